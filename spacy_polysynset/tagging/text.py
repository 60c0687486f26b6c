"""A text as the tagger takes it."""

from typing import NamedTuple

import numpy as np


class RunningText(NamedTuple):
    """One or more docs, as arrays with an item per word."""

    # Word ids, with a boundary at each end of each doc, and between sentences.
    words: np.ndarray
    # The number of each word's doc, in rising order.
    docs: np.ndarray
    # What a trained pipeline said: the lemma's word id, and a place in `PARTS_OF_SPEECH` or -1.
    lemmas: np.ndarray | None = None
    pos: np.ndarray | None = None
    # How the words that the table lacks are written, for a reader that asks for them.
    unknown: np.ndarray | None = None

    def take(self, which: np.ndarray | slice) -> "RunningText":
        return RunningText._make(part if part is None else part[which] for part in self)
