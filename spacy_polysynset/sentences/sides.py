"""One language's sentences, as the arrays that the aligner reads."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.compiled import kernel
from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset._shared.words import normalise
from spacy_polysynset.sentences.marks import QUOTES, UNSPACED, UNSPACED_RUN, ending_of
from spacy_polysynset.sentences.splitting import Sentence

_WORD = re.compile(rf"\d+|[{UNSPACED}]+|[^\s\d{UNSPACED}]+")
_IDEOGRAPH = re.compile("[\u3400-\u9fff]")
# Comparing two sentences takes up to the product of their words, so only the first are read.
_MOST_WORDS = 300
# A short text counts as part of a longer one, or each of its words would seem common.
_UNSEEN_WORDS = 1000


class _Spacing(dict[int, str]):
    """Sets apart the marks that translators keep, and blanks the rest."""

    def __missing__(self, code: int) -> str:
        mark = chr(code)
        if mark in QUOTES:
            mark = ' " '
        elif mark in ".,'’-、。":
            mark = " "
        elif unicodedata.category(mark)[0] in "PS":
            mark = f" {mark} "
        self[code] = mark
        return mark


_SPACING = _Spacing()


class Text(NamedTuple):
    """One document, for compiled code. Sentence i is `words[offsets[i]:offsets[i + 1]]`."""

    words: np.ndarray
    offsets: np.ndarray
    lengths: np.ndarray
    endings: np.ndarray
    # How much it tells that a paragraph ends after each sentence; 0 if none does.
    breaks: np.ndarray


@dataclass(frozen=True)
class Side:
    """The sentences of all documents, one after another."""

    words: list[str]
    sentences: Ragged
    lengths: np.ndarray
    endings: np.ndarray
    ends_paragraph: np.ndarray

    @cached_property
    def shares(self) -> np.ndarray:
        """Each word's share of the text."""
        counts = np.bincount(self.sentences.values, minlength=len(self.words))
        return counts / (counts.sum() + _UNSEEN_WORDS)

    def text(self, start: int, end: int, scale: float) -> Text:
        """Return these sentences, with their lengths times `scale`."""
        ends = self.ends_paragraph[start:end]
        return Text(
            self.sentences.values,
            self.sentences.offsets[start : end + 1],
            self.lengths[start:end] * scale,
            self.endings[start:end],
            ends * np.log((len(ends) + 1) / (ends.sum() + 1)),
        )


def read_side(given: Sequence[str | Sentence], cut: Callable[[str], Iterable[str]]) -> Side:
    """`cut` divides a run of unspaced text."""
    texts = [(item if isinstance(item, str) else item.text).strip() for item in given]
    ids: dict[str, int] = defaultdict(count().__next__)
    known: dict[str, list[int]] = {}
    sentences = []
    for text in texts:
        sentence: list[int] = []
        spaced = unicodedata.normalize("NFKC", text).translate(_SPACING)
        for run in _WORD.findall(spaced)[:_MOST_WORDS]:
            if run not in known:
                known[run] = [ids[word] for word in _words(run, cut)]
            sentence += known[run]
        sentences.append(sentence[:_MOST_WORDS])
    # An ideograph says about as much as three letters.
    lengths = [len("".join(text.split())) + 2 * len(_IDEOGRAPH.findall(text)) for text in texts]
    return Side(
        list(ids),
        Ragged.from_lists(sentences),
        np.array(lengths, float).clip(1),
        np.fromiter(map(ending_of, texts, [*texts[1:], ""]), np.int64),
        np.array([not isinstance(item, str) and item.ends_paragraph for item in given], bool),
    )


def _words(run: str, cut: Callable[[str], Iterable[str]]) -> Iterable[str]:
    if run.isdecimal():
        return ["".join(str(int(digit)) for digit in run)]
    return cut(run) if UNSPACED_RUN.match(run) else [normalise(run)]


@kernel
def length_gap(first: float, second: float) -> float:
    """How unlike two lengths are. As in Gale and Church (1993), longer ones may differ more."""
    return np.log1p((first - second) ** 2 / (4 * (first + second + 20)))
