"""What there is to choose from: a word's senses, a sense's translations, a sense's concepts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spacy_polysynset._shared.ragged import Ragged, expand
from spacy_polysynset.table.ranking import Ranking

PARTS_OF_SPEECH = ("NOUN", "VERB", "ADJ", "ADV")
# Stored log-odds are whole multiples of this.
# As an array it keeps scores in single precision, and NumPy need not convert it in each call.
LOGIT_STEP = np.array(1 / 16, np.float32)


@dataclass(frozen=True)
class Choices:
    """Groups of options, each group with the numbers of a linear model that chooses among them.

    Group `g` has the options `offsets[g]:offsets[g + 1]`, the most frequent first.
    """

    offsets: np.ndarray
    # Per option: what it stands for, its log-odds without context, its parts of speech.
    outcomes: np.ndarray
    bias: np.ndarray
    pos: np.ndarray | None = None
    # See `pack_weights`.
    weights: np.ndarray | None = None
    # The topics that each outcome goes with; or, in their stead, each option.
    vectors: np.ndarray | None = None
    own_vectors: np.ndarray | None = None
    topic_weight: float = 0.0
    temperature: float = 1.0
    # Only a group's first options are ranked; the rest are too rare to be worth the time.
    limit: int = 1000

    @property
    def groups(self) -> np.ndarray:
        """Each option's group."""
        return Ragged(self.outcomes, self.offsets).owners

    @cached_property
    def _ranked_ends(self) -> np.ndarray:
        return np.minimum(self.offsets[1:], self.offsets[:-1] + self.limit)

    def priors(self, groups: np.ndarray) -> Ranking:
        """Return the ranked options of each of `groups`, with their log-odds without context."""
        options, owners, offsets = expand(self.offsets.take(groups), self._ranked_ends.take(groups))
        return Ranking(options, owners, offsets, self.bias.take(options) * LOGIT_STEP)

    def as_outcomes(self, ranking: Ranking) -> Ranking:
        """Replace each option by what it stands for."""
        options, owners, offsets, scores = ranking
        return Ranking(self.outcomes.take(options), owners, offsets, scores)

    def topics(self, options: np.ndarray) -> np.ndarray:
        if self.own_vectors is not None:
            return self.own_vectors.take(options, 0).astype(np.float32)
        assert self.vectors is not None
        return self.vectors.take(self.outcomes.take(options), 0).astype(np.float32)


def stored_logits(logits: np.ndarray, steps: int = 1) -> np.ndarray:
    """Round to multiples of `steps` times `LOGIT_STEP`. Coarser ones compress better."""
    return np.rint(logits / (steps * LOGIT_STEP)).astype(np.int16) * steps


def stored_shares(shares: np.ndarray) -> np.ndarray:
    """Round to a few levels, none zero: a tagger's mistake must not rule a sense out."""
    return (1 + 8 * np.rint(shares * 8)).astype(np.uint8)
