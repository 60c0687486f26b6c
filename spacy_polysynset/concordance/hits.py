"""Occurrences of words, phrases and senses."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.output import counted
from spacy_polysynset._shared.tally import key_pairs, pair_keys

NOTHING = np.zeros(0, np.uint32)
# Of a segment that has more hits than this, only the counts are kept.
_KEPT_HITS = 10_000


class Hits:
    """Occurrences in corpus order: of `length` words in `language`, or else of tagged units."""

    language, length = "", 0

    def __init__(self, rows: np.ndarray, places: np.ndarray) -> None:
        # A place is that among the row's words; for a tagged unit, its anchor.
        self.rows, self.places = rows, places

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def _opens_row(self) -> np.ndarray:
        opens = np.ones(len(self), bool)
        np.not_equal(self.rows[1:], self.rows[:-1], out=opens[1:])
        return opens

    @cached_property
    def row_count(self) -> int:
        return int(np.count_nonzero(self._opens_row))

    @property
    def summary(self) -> str:
        return f"{counted(len(self), 'use')} in {counted(self.row_count, 'sentence')}"

    def distinct_rows(self, start: int = 0, end: int | None = None) -> np.ndarray:
        return self.rows[np.flatnonzero(self._opens_row)[start:end]]

    def places_in(self, row: int) -> list[int]:
        # A needle of another type would have the whole array converted.
        start, end = self.rows.searchsorted(np.array([row, row + 1], self.rows.dtype))
        return self.places[start:end].tolist()


class WordHits(Hits):
    """Counted segment by segment. Finding one segment's again is quicker than holding millions."""

    def __init__(
        self, language: str, length: int, segments: int, find: Callable[[int], list[np.ndarray]]
    ) -> None:
        self.language, self.length, self._find = language, length, find
        self._count, self._kept = 0, dict[int, Hits]()
        # For each segment that has any: its number, its first row, and the rows before it.
        self._segments, self._first_rows, self._rows_before = list[int](), list[int](), [0]
        for segment in range(segments):
            if found := find(segment):
                hits = Hits(*found[:2])
                if len(hits) <= _KEPT_HITS or not self._segments:
                    self._kept[segment] = hits
                self._count += len(hits)
                self._segments.append(segment)
                self._first_rows.append(hits.rows.item(0))
                self._rows_before.append(self._rows_before[-1] + hits.row_count)
        self.row_count = self._rows_before.pop()

    def __len__(self) -> int:
        return self._count

    def _in(self, segment: int) -> Hits:
        if segment not in self._kept:
            self._kept[segment] = Hits(*self._find(segment)[:2])
        return self._kept[segment]

    @cached_property
    def rows(self) -> np.ndarray:  # type: ignore[override]
        return np.concatenate([NOTHING, *(self._in(own).rows for own in self._segments)])

    @cached_property
    def places(self) -> np.ndarray:  # type: ignore[override]
        return np.concatenate([NOTHING, *(self._in(own).places for own in self._segments)])

    def distinct_rows(self, start: int = 0, end: int | None = None) -> np.ndarray:
        start, end, _ = slice(start, end).indices(self.row_count)
        first = max(bisect_right(self._rows_before, start) - 1, 0)
        found = [
            self._in(segment).distinct_rows(max(start - before, 0), end - before)
            for segment, before in zip(
                self._segments[first:], self._rows_before[first:], strict=True
            )
            if before < end
        ]
        return np.concatenate([NOTHING, *found])

    def places_in(self, row: int) -> list[int]:
        at = bisect_right(self._first_rows, row) - 1
        return self._in(self._segments[at]).places_in(row) if at >= 0 else []


class SplitHits(Hits):
    """A verb as it is written whole, and its tagged uses, which may have their particle apart."""

    def __init__(self, whole: Hits, tagged: Hits) -> None:
        self.language, self.whole, self.tagged = whole.language, whole, tagged
        # A use may be in both lists, so a row has as many as the longer gives it.
        keys = [
            pair_keys(own.rows, np.arange(len(own)) - own.rows.searchsorted(own.rows))
            for own in (whole, tagged)
        ]
        self.rows = key_pairs(np.union1d(*keys))[0].astype(np.uint32)


class Uses(NamedTuple):
    """Where one synset is used, and by which member of each language (see `stored_members`)."""

    synset_id: str
    hits: Hits
    members: dict[str, np.ndarray]

    def where(self, language: str, members: Sequence[int]) -> "Uses":
        column = self.members.get(language, NOTHING)
        keep = np.flatnonzero(np.isin(column, members, kind="sort"))
        hits = Hits(self.hits.rows[keep], self.hits.places[keep])
        return Uses(self.synset_id, hits, {k: column[keep] for k, column in self.members.items()})


def merged(parts: Sequence[Hits]) -> Hits:
    if len(parts) == 1:
        return parts[0]
    rows = np.concatenate([NOTHING, *(part.rows for part in parts)])
    order = rows.argsort(kind="stable")
    return Hits(rows[order], np.concatenate([NOTHING, *(part.places for part in parts)])[order])


def joined(segments: Iterable[list[np.ndarray]], width: int) -> list[np.ndarray]:
    """Join the first `width` columns of some segments' postings."""
    columns = list(zip(*filter(None, segments), strict=True))[:width]
    return list(map(np.concatenate, columns)) or [NOTHING] * width
