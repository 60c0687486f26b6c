"""Occurrences of words, phrases and senses."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.output import counted

NOTHING = np.zeros(0, np.uint32)


@dataclass(frozen=True)
class Hits:
    """Occurrences in corpus order: of `length` words in `language`, or else of tagged units."""

    rows: np.ndarray
    # The place among the row's words; for a tagged unit, its anchor.
    places: np.ndarray
    language: str = ""
    length: int = 0

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def _opens_row(self) -> np.ndarray:
        return np.r_[True, self.rows[1:] != self.rows[:-1]][: len(self)]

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
