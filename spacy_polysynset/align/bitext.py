"""What goes into the aligner, and what comes out."""

from dataclasses import dataclass

import numpy as np

from spacy_polysynset._shared.ragged import Ragged, offsets_of

Bitext = tuple[Ragged, Ragged]
"""Source and target sentences, as int32 indices into a word list each."""

MAX_LENGTH = 1000
"""Tokens in the longest sentence that can be aligned. Time grows with the cube of the length."""

BEST_CONFIDENCE = 0.5


@dataclass(frozen=True)
class Links:
    """Links `offsets[n]:offsets[n + 1]` are those of pair `n`, by source and then target position.

    `source_posterior` is the probability that the source token picks the target token, when each
    source token picks one or none. `target_posterior` is the same the other way round.
    """

    offsets: np.ndarray
    source: np.ndarray
    target: np.ndarray
    source_posterior: np.ndarray
    target_posterior: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, pair: int) -> list[tuple[int, int]]:
        """The (source, target) positions linked in one sentence pair."""
        span = slice(self.offsets[pair], self.offsets[pair + 1])
        return list(zip(self.source[span].tolist(), self.target[span].tolist(), strict=True))

    @property
    def confidence(self) -> np.ndarray:
        return (self.source_posterior + self.target_posterior) / 2

    def where(self, keep: np.ndarray) -> "Links":
        """The links for which `keep` is true."""
        return Links(
            offsets_of(keep)[self.offsets],
            self.source[keep],
            self.target[keep],
            self.source_posterior[keep],
            self.target_posterior[keep],
        )

    def best(self) -> "Links":
        """The links that agree best with people's."""
        return self.where(self.confidence > BEST_CONFIDENCE)
