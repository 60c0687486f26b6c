"""Finding a phrase among the occurrences of its words.

From format 2 on, an occurrence says which of the language's commonest terms stands on each side of
it. Their own occurrences, which take longest to read, are then seldom needed.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from spacy_polysynset.concordance.hits import NOTHING, joined
from spacy_polysynset.concordance.postings import Segment

# Each side has half a byte: a place among the commonest terms from 1, or else 0.
NEIGHBOUR_BITS = 4
COMMONEST_TERMS = 2**NEIGHBOUR_BITS - 1
# More occurrences than this are quicker to search on their own than to merge with others.
_FEW = 1000


class _Part(NamedTuple):
    """Some occurrences: their rows, places and, from format 2 on, neighbours."""

    columns: list[np.ndarray]
    is_sorted: bool


class Slot:
    """What may stand at one place of a phrase."""

    def __init__(
        self,
        place: int,
        terms: Sequence[int],
        variants: Mapping[int, Sequence[int]],
        commonest: list[int],
    ) -> None:
        """`variants` are those that will do, for each term of which not all will."""
        self.place, self.terms, self._variants = place, terms, variants
        known = [term for term in commonest if term in terms and term not in variants]
        # How an occurrence beside this place names those of its terms that it knows.
        self.codes = [commonest.index(term) + 1 for term in known]
        self.other_terms = sorted(set(terms) - set(known))
        # Terms to read together. Merging those that occur most would take longer than all else.
        self.groups = [*([term] for term in known), self.other_terms]

    def read(self, segment: Segment, terms: Sequence[int]) -> Iterator[_Part]:
        """`terms` are one of `groups`."""
        whole = list(filterfalse(self._variants.__contains__, terms))
        for found, is_sorted in segment.read_many(whole):
            yield _Part(found[:3], is_sorted)
        for term in filter(self._variants.__contains__, terms):
            if self._variants[term] and (found := segment.read(term)):
                (kept,) = _is_among(found[3], self._variants[term]).nonzero()
                if len(kept):
                    yield _Part([column.take(kept) for column in found[:3]], True)


class PhraseFinder:
    """Each occurrence becomes one number: the row, then where the phrase would end in it."""

    def __init__(self, slots: Sequence[Slot], rows: int, longest: int) -> None:
        """The rarest slot had best come first."""
        self._slots = slots
        self._bits = (longest + len(slots)).bit_length()
        self._kind = np.uint32 if rows << self._bits < 1 << 32 else np.uint64

    def __call__(self, segment: Segment) -> list[np.ndarray]:
        """Return the rows and places where the phrase starts."""
        first, length = self._slots[0], len(self._slots)
        if length == len(first.terms) == 1:
            return next((part.columns for part in first.read(segment, first.terms)), [])
        found = [own for terms in first.groups if len(own := self._complete(segment, terms))]
        if not found:
            return []
        ends = found[0] if len(found) == 1 else np.sort(np.concatenate(found), kind="stable")
        return [ends >> self._bits, (ends & (1 << self._bits) - 1) - (length - 1)]

    def _complete(self, segment: Segment, terms: Sequence[int]) -> np.ndarray:
        """Return those occurrences of some of the first slot's terms that the other slots fit."""
        first, *rest = self._slots
        if not (parts := list(first.read(segment, terms))):
            return NOTHING
        ends, neighbours = self._ends(first, parts)
        beside, knows_neighbours = _beside(first, neighbours, rest), neighbours is not None
        while rest and len(ends):
            slot, *rest = rest
            keep, groups = np.zeros(len(ends), bool), slot.groups
            side = beside.pop(slot.place, None)
            neighbours = np.zeros(len(ends), np.uint8) if knows_neighbours else None
            if side is not None and slot.codes:
                keep, groups, neighbours = _is_among(side, slot.codes), [slot.other_terms], None
            for batch in _batches(part for group in groups for part in slot.read(segment, group)):
                own, own_neighbours = self._ends(slot, batch)
                matched, matches = _common(ends, own)
                keep[matched] = True
                if neighbours is not None and own_neighbours is not None:
                    neighbours[matched] = own_neighbours[matches]
            beside |= _beside(slot, neighbours, rest)
            (kept,) = keep.nonzero()
            ends, beside = ends.take(kept), {at: side.take(kept) for at, side in beside.items()}
        return ends

    def _ends(self, slot: Slot, parts: list[_Part]) -> tuple[np.ndarray, np.ndarray | None]:
        """Return the sorted numbers of some occurrences, and any neighbours."""
        columns = [part.columns for part in parts]
        rows, places, *neighbours = columns[0] if len(parts) == 1 else joined(columns, 3)
        numbers: np.ndarray = rows.astype(self._kind, copy=False)
        numbers <<= self._bits
        numbers += places
        if to_end := len(self._slots) - 1 - slot.place:
            numbers += to_end
        if len(parts) > 1 or not parts[0].is_sorted:
            order = numbers.argsort(kind="stable")
            numbers, neighbours = numbers.take(order), [own.take(order) for own in neighbours]
        return numbers, neighbours[0] if neighbours else None


def _batches(parts: Iterable[_Part]) -> Iterator[list[_Part]]:
    """Yield each large part alone, and then all the small ones."""
    small = []
    for part in parts:
        if part.is_sorted and len(part.columns[0]) > _FEW:
            yield [part]
        else:
            small.append(part)
    if small:
        yield small


def _beside(slot: Slot, neighbours: np.ndarray | None, rest: list[Slot]) -> dict[int, np.ndarray]:
    """Return what stands at those places next to a slot that are still to be matched."""
    shifts = {slot.place - 1: NEIGHBOUR_BITS, slot.place + 1: 0}
    return {
        other.place: neighbours >> shifts[other.place] & COMMONEST_TERMS
        for other in rest
        if other.place in shifts and neighbours is not None
    }


def _is_among(numbers: np.ndarray, few: Sequence[int]) -> np.ndarray:
    """Several times as fast as `np.isin`."""
    found = np.zeros(len(numbers), bool)
    for number in few:
        found |= numbers == number
    return found


def _common(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return where two sorted arrays have the same numbers, in each."""
    if len(first) > len(second):
        return _common(second, first)[::-1]
    places = second.searchsorted(first)
    (found,) = (second.take(places, mode="clip") == first).nonzero()
    return found, places[found]
