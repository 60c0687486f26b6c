"""The stretches of a text that an encoder reads at once. Training and tagging both use this."""

import numpy as np

from spacy_polysynset._shared.ragged import expand
from spacy_polysynset.table.lexicon import BOUNDARY_ID


def passage_ends(words: np.ndarray, longest: int) -> np.ndarray:
    """Cut after each boundary, and long sentences into equal parts. The first end is 1."""
    ends = (words == BOUNDARY_ID).nonzero()[0] + 1
    lengths = np.diff(ends)
    parts = -(-lengths // longest)
    part, sentence, _ = expand(np.ones_like(parts), parts + 1)
    return np.r_[1, ends[sentence] + lengths[sentence] * part // parts[sentence]]
