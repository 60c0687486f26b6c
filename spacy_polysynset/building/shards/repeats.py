"""Recognising sentence pairs that have been seen before."""

import zlib
from collections.abc import Sequence

import numpy as np

from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset._shared.tally import scramble
from spacy_polysynset._shared.words import normalise


class SentenceHasher:
    """Hashes sentences by their words, so that case, punctuation and spacing do not count."""

    def __init__(self) -> None:
        self._form_hashes = np.zeros(0, np.uint64)

    def __call__(self, sentences: Ragged, forms: Sequence[str]) -> np.ndarray:
        new = np.fromiter(map(_word_hash, forms[len(self._form_hashes) :]), np.uint64)
        self._form_hashes = np.concatenate([self._form_hashes, new])
        hashes = self._form_hashes[sentences.values]
        words = sentences.where(hashes > 0)
        return Ragged(scramble(hashes[hashes > 0], words.places), words.offsets).sums()


def _word_hash(form: str) -> int:
    if not any(map(str.isalnum, form)):
        return 0
    word = form if form[0].isdigit() else normalise(form)
    return zlib.crc32(word.encode(errors="replace")) + 1


class SeenPairs:
    """The hashes of all the pairs so far: eight bytes each."""

    def __init__(self) -> None:
        # Sorted, each over twice as long as the next, so that adding to them stays cheap.
        self._runs: list[np.ndarray] = []

    def admit(self, hashes: np.ndarray) -> np.ndarray:
        """Remember `hashes`, and return which of them are here for the first time."""
        distinct, first = np.unique(hashes, return_index=True)
        for run in self._runs:
            unseen = run.take(run.searchsorted(distinct), mode="clip") != distinct
            distinct, first = distinct[unseen], first[unseen]
        while self._runs and len(self._runs[-1]) <= 2 * len(distinct):
            distinct = np.concatenate([self._runs.pop(), distinct])
            distinct.sort(kind="stable")
        if len(distinct):
            self._runs.append(distinct)
        is_new = np.zeros(len(hashes), bool)
        is_new[first] = True
        return is_new
