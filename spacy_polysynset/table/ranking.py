"""The scored options of several units."""

from typing import NamedTuple

import numpy as np

# A float holds the odds of twice this. Only such text as one word a thousand times goes past it.
_SAFE_LOG_ODDS = 300


class Ranking(NamedTuple):
    """The options of several units in one list: unit `i` owns `offsets[i]:offsets[i + 1]`."""

    options: np.ndarray
    owners: np.ndarray
    offsets: np.ndarray
    # Log-odds; after `softmax`, probabilities.
    scores: np.ndarray

    def plus(self, scores: np.ndarray) -> "Ranking":
        return Ranking(self.options, self.owners, self.offsets, self.scores + scores)

    def softmax(self) -> "Ranking":
        """No probability is 0, so each has a logarithm."""
        scores = self.scores
        if np.maximum.reduce(abs(scores), initial=0) > _SAFE_LOG_ODDS:
            scores = (scores - self.best()[1].take(self.owners)).clip(-2 * _SAFE_LOG_ODDS)
        odds = np.exp(scores, dtype=np.float64)
        odds /= np.bincount(self.owners, odds).take(self.owners)
        return Ranking(self.options, self.owners, self.offsets, odds)

    def best_first(self) -> "Ranking":
        """Order each unit's options by probability; ties go to the earlier."""
        # Half a probability is less than the step between two owners, so one key sorts by both.
        # It is nearly in order already, which makes this several times as fast as `lexsort`.
        order = (self.owners - 0.5 * self.scores).argsort(kind="stable")
        return Ranking(self.options[order], self.owners, self.offsets, self.scores[order])

    def where(self, keep: np.ndarray) -> "Ranking":
        kept = keep.nonzero()[0]
        offsets = kept.searchsorted(self.offsets)
        return Ranking(self.options[kept], self.owners[kept], offsets, self.scores[kept])

    def best(self) -> tuple[np.ndarray, np.ndarray]:
        """Return each unit's first option with the highest score, and that; or -1 and 0."""
        first = self.offsets[:-1]
        options, scores = np.full(len(first), -1), np.zeros(len(first))
        filled = (first < self.offsets[1:]).nonzero()[0]
        first = first.take(filled)
        scores[filled] = np.maximum.reduceat(self.scores, first)
        winners = (self.scores == scores.take(self.owners)).nonzero()[0]
        options[filled] = self.options.take(winners.take(winners.searchsorted(first)))
        return options, scores
