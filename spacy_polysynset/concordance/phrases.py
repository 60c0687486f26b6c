"""Finding a phrase among the occurrences of its words.

From format 2 on, an occurrence says which of the language's commonest terms stands on each side of
it. Their own occurrences, which take longest to read, are then seldom needed.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from spacy_polysynset.concordance.hits import NOTHING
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
        known = set(terms).intersection(commonest).difference(variants)
        self.fitting_neighbours = np.zeros(COMMONEST_TERMS + 1, bool)
        self.fitting_neighbours[[commonest.index(term) + 1 for term in known]] = True
        self.other_terms = [term for term in terms if term not in known]

    def read(self, segment: Segment, terms: Sequence[int]) -> Iterator[list[np.ndarray]]:
        """Yield each term's rows, places and neighbours."""
        for term, found in zip(terms, map(segment.read, terms), strict=True):
            if found and term in self._variants:
                keep = np.isin(found[3], self._variants[term], kind="sort")
                found = [column[keep] for column in found]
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
        first, *rest = self._slots
        if not rest and len(first.terms) == 1:
            return next(first.read(segment, first.terms), [])
        ends, *neighbours = self._ends(segment, first, first.terms)
        beside = self._beside(first, neighbours, rest)
        while rest and len(ends):
            slot, *rest = rest
            keep, terms = np.zeros(len(ends), bool), slot.terms
            if slot.place in beside:
                keep, terms = slot.fitting_neighbours.take(beside.pop(slot.place)), slot.other_terms
            own, *neighbours = self._ends(segment, slot, terms)
            matched, matches = _common(ends, own)
            keep[matched] = True
            (kept,) = keep.nonzero()
            ends, beside = ends.take(kept), {at: side.take(kept) for at, side in beside.items()}
            if len(kept) == len(matches):
                beside |= self._beside(slot, [side[matches] for side in neighbours], rest)
        return [ends >> self._bits, (ends & (1 << self._bits) - 1) - (len(self._slots) - 1)]

    def _ends(self, segment: Segment, slot: Slot, terms: Sequence[int]) -> list[np.ndarray]:
        """Return the sorted numbers of some terms' occurrences, and any neighbours."""
        parts = sorted(slot.read(segment, terms), key=lambda part: len(part[0]))
        if not parts:
            return [NOTHING]
        largest = self._numbered(slot, *parts.pop())
        if not parts:
            return largest
        others = self._numbered(slot, *map(np.concatenate, zip(*parts, strict=True)))
        order = others[0].argsort()
        places = largest[0].searchsorted(others[0][order])
        pairs = zip(largest, others, strict=True)
        return [np.insert(own, places, more[order]) for own, more in pairs]

    def _numbered(
        self, slot: Slot, rows: np.ndarray, places: np.ndarray, *neighbours: np.ndarray
    ) -> list[np.ndarray]:
        numbers: np.ndarray = rows.astype(self._kind, copy=False)
        numbers <<= self._bits
        numbers += places
        numbers += len(self._slots) - 1 - slot.place
        return [numbers, *neighbours[: len(self._slots) > 1]]

    @staticmethod
    def _beside(
        slot: Slot, neighbours: list[np.ndarray], rest: list[Slot]
    ) -> dict[int, np.ndarray]:
        """Return what stands at those places next to a slot that are still to be matched."""
        shifts = {slot.place - 1: NEIGHBOUR_BITS, slot.place + 1: 0}
        return {
            other.place: both >> shifts[other.place] & COMMONEST_TERMS
            for both in neighbours
            for other in rest
            if other.place in shifts
        }


def _common(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return where two sorted arrays have the same numbers, in each."""
    if len(first) > len(second):
        return _common(second, first)[::-1]
    places = second.searchsorted(first)
    (found,) = (second.take(places, mode="clip") == first).nonzero()
    return found, places[found]
