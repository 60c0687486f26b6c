"""A text as the tagger takes it."""

from typing import NamedTuple

import numpy as np

# How a word is written. One letter in upper case counts as a title.
LOWER, TITLE, UPPER = range(3)
# The parts of speech that follow `PARTS_OF_SPEECH`: names, auxiliaries, other closed classes.
NAME, AUXILIARY, FUNCTION = range(4, 7)
# The kinds of named entity, after 0 for none.
HUMAN, OTHER_ENTITY = 1, 2


class RunningText(NamedTuple):
    """One or more docs, as arrays with an item per word."""

    # Word ids, with a boundary at each end of each doc, and between sentences.
    words: np.ndarray
    # The number of each word's doc, in rising order.
    docs: np.ndarray
    cases: np.ndarray
    # What a trained pipeline said: the lemma's word id, and a part of speech or -1.
    lemmas: np.ndarray | None = None
    pos: np.ndarray | None = None
    entities: np.ndarray | None = None
    # How many words on its verb is from a particle, and 0 for other words.
    to_verb: np.ndarray | None = None
    starts_line: np.ndarray | None = None
    # Each word's text, for a reader that asks for it.
    written: np.ndarray | None = None

    def take(self, which: np.ndarray | slice) -> "RunningText":
        return RunningText._make(part if part is None else part[which] for part in self)
