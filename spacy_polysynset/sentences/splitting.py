"""From plain text to sentences that know their lines."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import sentencex

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.sentences.marks import ENCLOSING
from spacy_polysynset.sentences.paragraphs import find_paragraphs

# The library splits nothing that is enclosed, so one stray mark could make a sentence of a page.
_UNENCLOSED = str.maketrans(dict.fromkeys(ENCLOSING, " "))
# After a sentence's last mark: all that touches it, and French's loose guillemet.
_CLOSING = re.compile(rf"(?:[{re.escape(ENCLOSING)}]+(?= |$)|[”’」』）》)]*)(?: [»›](?= |$))? ?")
_WORD = re.compile(r"[^\W\d_]{2}|[^\W\d_a-zA-Zа-яА-Я]")


class Sentence(NamedTuple):
    text: str
    # Where it starts, counted from 1.
    line: int
    ends_paragraph: bool


def split_sentences(text: str | Iterable[str], language: str) -> list[Sentence]:
    """Return the sentences of a text, or of its lines. Wrapped lines are joined first."""
    lines = re.split(r"\r\n?|\n", text) if isinstance(text, str) else list(text)
    sentences = []
    for first, pieces in find_paragraphs(lines):
        paragraph, line_ends = "".join(pieces), list(accumulate(map(len, pieces)))
        edges = [0, *_cuts(paragraph, base_language(language)), len(paragraph)]
        for start, end in pairwise(edges):
            line = first + bisect_right(line_ends, start)
            sentences.append(Sentence(paragraph[start:end].strip(), line, end == len(paragraph)))
    return sentences


def _cuts(paragraph: str, language: str) -> Iterator[int]:
    start = last = 0
    for piece in sentencex.segment(language, paragraph.translate(_UNENCLOSED)):
        closing = _CLOSING.match(paragraph, start + len(piece.rstrip()))
        assert closing
        start += len(piece)
        # A list's number, or an initial, belongs to what follows.
        if last < closing.end() < len(paragraph) and _WORD.search(piece):
            yield (last := closing.end())
