"""The weights of the student, the small network that reads context by default.

They are keyed by the names of words and concepts, so adding to a table moves none of them.
"""

from dataclasses import dataclass

import numpy as np

# A word's vector is stored in whole multiples of this.
WORD_STEP = 1 / 16
# Marks the key of a vector that all of a lemma's forms share.
LEMMA_MARK = "="


@dataclass(frozen=True)
class StudentWeights:
    """What all languages share. `tagging.readers.student` shows how each part is used."""

    from_senses: np.ndarray
    capital: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    own_weight: float
    prior_power: float
    # What the student adds to the vectors of the commoner concepts.
    offset_keys: list[str]
    offsets: np.ndarray
    # Scores are divided by this, so that probabilities mean what they say.
    temperature: float = 1.0


@dataclass(frozen=True)
class WordVectors:
    """One language's commoner words. The rest are known by their senses alone."""

    keys: list[str]
    vectors: np.ndarray
