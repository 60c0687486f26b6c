"""Finding a phrase among the occurrences of its words.

From format 2 on, an occurrence says which of the language's commonest terms stands on each side of
it. Their own occurrences, which take longest to read, are then seldom needed.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from spacy_polysynset.concordance.hits import NOTHING, joined
from spacy_polysynset.concordance.postings import Segment

# Each side has half a byte: a place among the commonest terms from 1, or else 0.
NEIGHBOUR_BITS = 4
COMMONEST_TERMS = 2**NEIGHBOUR_BITS - 1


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
        self.other_terms = [term for term in terms if term not in known]
        # Terms to read together. Merging those that occur most would take longer than all else.
        self.groups = [*([term] for term in known), self.other_terms]

    def read(self, segment: Segment, terms: Sequence[int]) -> Iterator[list[np.ndarray]]:
        """Yield each term's rows, places and neighbours."""
        for term, found in zip(terms, map(segment.read, terms), strict=True):
            if found and term in self._variants:
                (kept,) = _is_among(found[3], self._variants[term]).nonzero()
                found = [column.take(kept) for column in found[:3]]
            if found and len(found[0]):
                yield found[:3]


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
            return next(first.read(segment, first.terms), [])
        ends = np.concatenate([self._complete(segment, terms) for terms in first.groups])
        ends.sort(kind="stable")
        return [ends >> self._bits, (ends & (1 << self._bits) - 1) - (length - 1)]

    def _complete(self, segment: Segment, terms: Sequence[int]) -> np.ndarray:
        """Return those occurrences of some of the first slot's terms that the other slots fit."""
        first, *rest = self._slots
        ends, neighbours = self._ends(segment, first, terms)
        beside, knows_neighbours = _beside(first, neighbours, rest), neighbours is not None
        while rest and len(ends):
            slot, *rest = rest
            keep, groups = np.zeros(len(ends), bool), slot.groups
            side = beside.pop(slot.place, None)
            neighbours = np.zeros(len(ends), np.uint8) if knows_neighbours else None
            if side is not None and slot.codes:
                keep, groups, neighbours = _is_among(side, slot.codes), [slot.other_terms], None
            for group in groups:
                own, own_neighbours = self._ends(segment, slot, group)
                matched, matches = _common(ends, own)
                keep[matched] = True
                if neighbours is not None and own_neighbours is not None:
                    neighbours[matched] = own_neighbours[matches]
            beside |= _beside(slot, neighbours, rest)
            (kept,) = keep.nonzero()
            ends, beside = ends.take(kept), {at: side.take(kept) for at, side in beside.items()}
        return ends

    def _ends(
        self, segment: Segment, slot: Slot, terms: Sequence[int]
    ) -> tuple[np.ndarray, np.ndarray | None]:
        """Return the sorted numbers of some terms' occurrences, and any neighbours."""
        if not (parts := list(slot.read(segment, terms))):
            return NOTHING, None
        rows, places, *neighbours = parts[0] if len(parts) == 1 else joined(parts, 3)
        numbers: np.ndarray = rows.astype(self._kind, copy=False)
        numbers <<= self._bits
        numbers += places
        numbers += len(self._slots) - 1 - slot.place
        order = numbers.argsort(kind="stable") if len(parts) > 1 else slice(None)
        return numbers[order], neighbours[0][order] if neighbours else None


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
