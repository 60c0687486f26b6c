"""Finding known phrases in a run of lemmas."""

from collections.abc import Iterator

import numpy as np

from spacy_polysynset._shared.tally import pair_keys

MAX_PHRASE_LENGTH = 5
_PAIR_SLOTS, _PAIR_FACTOR = 2**20, np.int32(40_503)

# Where a phrase starts and ends, and its number.
Phrase = tuple[int, int, int]


class PhraseFinder:
    """A trie that is walked from every position at once."""

    def __init__(self, phrases: np.ndarray) -> None:
        """`phrases` has one row of lemma ids per phrase, padded with zeros; or only zeros."""
        # A hash of two lemmas rules out most places sooner than a search would.
        self._may_start = np.zeros(_PAIR_SLOTS, bool)
        self._may_start[_pair_slots(phrases[:, 0], phrases[:, 1])] = True
        self._levels = []
        numbers, nodes = np.arange(len(phrases)), phrases[:, 0]
        lengths = (phrases > 0).sum(axis=1)
        for depth in range(1, int(lengths.max(initial=0))):
            longer = lengths[numbers] > depth
            numbers = numbers[longer]
            keys = pair_keys(nodes[longer], phrases[numbers, depth])
            edges, nodes = np.unique(keys, return_inverse=True)
            ending = np.full(len(edges), -1)
            complete = lengths[numbers] == depth + 1
            ending[nodes[complete]] = numbers[complete]
            self._levels.append((edges, ending))

    def matches(self, lemmas: np.ndarray) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """Yield a length, and the starts and numbers of the phrases of that length.

        `lemmas` must end in a boundary, which no phrase holds.
        """
        starts = self._may_start.take(_pair_slots(lemmas[:-1], lemmas[1:])).nonzero()[0]
        nodes = lemmas[starts]
        for depth, (edges, ending) in enumerate(self._levels if len(starts) else (), 1):
            keys = pair_keys(nodes, lemmas[depth:][starts])
            nodes = edges.searchsorted(keys)
            alive = (edges.take(nodes, mode="clip") == keys).nonzero()[0]
            if not len(alive):
                return
            starts, nodes = starts[alive], nodes[alive]
            numbers = ending[nodes]
            is_whole = numbers >= 0
            yield depth + 1, starts[is_whole], numbers[is_whole]

    def longest(self, lemmas: np.ndarray) -> list[Phrase]:
        """Return the start, end and number of each phrase; the earlier, then the longer, wins."""
        found = {}
        for length, starts, numbers in self.matches(lemmas):
            for start, number in zip(starts.tolist(), numbers.tolist(), strict=True):
                found[start] = (start, start + length, number)
        chosen, free = [], 0
        for start in sorted(found):
            if start >= free:
                chosen.append(found[start])
                free = found[start][1]
        return chosen


def _pair_slots(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first * _PAIR_FACTOR + second) & (_PAIR_SLOTS - 1)
