"""Occurrences of words, phrases and senses, and finding a phrase's among those of its words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spacy_polysynset.concordance.postings import Segment

NOTHING = np.zeros(0, np.uint32)
_MAX_BITS_EACH = 4096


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

    @property
    def row_count(self) -> int:
        return int(np.count_nonzero(self._opens_row))

    def distinct_rows(self) -> np.ndarray:
        return self.rows[np.flatnonzero(self._opens_row)]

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


class Slot(NamedTuple):
    """What may stand at one place of a phrase."""

    place: int
    terms: Sequence[int]
    # For a term of which only some words will do, those words' variants.
    variants: Mapping[int, Sequence[int]]

    def read(self, segment: Segment) -> Iterable[list[np.ndarray]]:
        for term in self.terms:
            if (found := segment.read(term)) and term in self.variants:
                keep = np.isin(found[2], self.variants[term], kind="sort")
                found = [column[keep] for column in found]
            if found and len(found[0]):
                yield found[:2]


def find_runs(segment: Segment, slots: Sequence[Slot], rows: int, longest: int) -> list[np.ndarray]:
    """Return the rows and places where a phrase starts. The rarest slot had best come first."""
    if len(slots) == 1 and len(slots[0].terms) == 1:
        return next(iter(slots[0].read(segment)), [])
    # Each occurrence becomes one number: the row, then where the phrase would end in it.
    bits = (longest + len(slots)).bit_length()
    kind = np.uint32 if rows << bits < 1 << 32 else np.uint64
    ends: np.ndarray | None = None
    for slot in slots:
        found = []
        for own_rows, places in slot.read(segment):
            numbers: np.ndarray = own_rows.astype(kind, copy=False)
            numbers <<= bits
            numbers += places
            numbers += len(slots) - 1 - slot.place
            found.append(numbers)
        if not found:
            return []
        ends = _in_order(found) if ends is None else _common(ends, found)
        if not len(ends):
            return []
    assert ends is not None
    return [ends >> bits, (ends & (1 << bits) - 1) - (len(slots) - 1)]


def _in_order(parts: list[np.ndarray]) -> np.ndarray:
    return parts[0] if len(parts) == 1 else np.sort(np.concatenate(parts), kind="stable")


def _common(few: np.ndarray, parts: list[np.ndarray]) -> np.ndarray:
    """Return those of `few` that one of `parts` has. Each is sorted, and no number repeats."""
    low, high = min(part[0] for part in [few, *parts]), max(part[-1] for part in [few, *parts])
    if high - low > _MAX_BITS_EACH * len(few):
        many = _in_order(parts)
        return few[many.take(many.searchsorted(few), mode="clip") == few]
    # Where both words are frequent, a set of bits is quicker than searching or merging.
    bitmap = np.zeros((high - low) // 8 + 1, np.uint8)
    for part in parts:
        np.add.at(bitmap, *_byte_and_bit(part - low))
    byte, bit = _byte_and_bit(few - low)
    return few[np.flatnonzero(bitmap.take(byte) & bit != 0)]


def _byte_and_bit(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return (numbers >> 3).astype(np.intp), np.uint8(1) << (numbers.astype(np.uint8) & 7)
