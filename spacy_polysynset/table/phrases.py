"""Finding known phrases in a run of lemmas."""

from collections.abc import Iterator

import numpy as np

from spacy_polysynset._shared.tally import pair_keys

MAX_PHRASE_LENGTH = 5


class PhraseFinder:
    """A trie that is walked from every position at once."""

    def __init__(self, phrases: np.ndarray, words: int) -> None:
        """`phrases` has one row of lemma ids per phrase, padded with zeros; or only zeros."""
        self._may_start = np.zeros(words, bool)
        self._may_start[phrases[:, 0]] = True
        self._may_start[0] = False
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
        starts = self._may_start.take(lemmas).nonzero()[0]
        nodes = lemmas[starts]
        for depth, (edges, ending) in enumerate(self._levels, 1):
            keys = pair_keys(nodes, lemmas[depth:][starts])
            nodes = edges.searchsorted(keys)
            alive = (edges.take(nodes, mode="clip") == keys).nonzero()[0]
            if not len(alive):
                return
            starts, nodes = starts[alive], nodes[alive]
            numbers = ending[nodes]
            is_whole = numbers >= 0
            yield depth + 1, starts[is_whole], numbers[is_whole]

    def longest(self, lemmas: np.ndarray) -> list[tuple[int, int, int]]:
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
