"""Which of a table's languages a text is in."""

import re
from collections.abc import Container, Iterator
from itertools import islice

import numpy as np

from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import UNKNOWN_ID
from spacy_polysynset.table.scripts import fitting_script
from spacy_polysynset.table.table import Table

_WORDS = 100
# Kana and Chinese characters, which are written without spaces.
_UNSPACED = "\u3041-\u30ff\u3400-\u9fff"
_RUN = re.compile(rf"([{_UNSPACED}]+)|[^\s{_UNSPACED}\u3001-\u3003，！？]+")
_LONGEST_UNSPACED_WORD = 6


def familiarity(table: Table, text: str) -> dict[str, float]:
    """Rate the start of a text in each language. Prose in that language gets about 1."""
    fitting = fitting_script(text, table.languages)
    return {
        language: _rating(table.part(language), text) if language in fitting else 0.0
        for language in table.languages
    }


def likeliest_language(table: Table, text: str) -> str:
    fitting = fitting_script(text, table.languages) or [table.pivot]
    if len(fitting) == 1:
        return fitting[0]
    return max(fitting, key=lambda language: _rating(table.part(language), text))


def _rating(part: LanguagePart, text: str) -> float:
    """Every corpus quotes other languages, and dictionaries list their words.

    So a word counts for up to 1 by how frequent it is, and a function word for 1 more.
    """
    lexicon = part.lexicon
    chunks = list(islice(_chunks(text, lexicon.ids), _WORDS))
    words = np.array([word for word in map(lexicon.word_id, chunks) if word > UNKNOWN_ID], int)
    units, which = part.lemmas(words)
    uses = np.bincount(which, part.unit_weights[units], len(words))
    total = ((uses + 1) / (uses + 5)).sum() + (~lexicon.is_content[words]).sum()
    return float(total) / max(len(chunks), 1)


def _chunks(text: str, known: Container[str]) -> Iterator[str]:
    """Cut at spaces and, in text that has none, after the longest known word."""
    for run in _RUN.finditer(text):
        if not (rest := run[1]):
            yield run[0]
        while rest:
            starts = (rest[:length] for length in range(_LONGEST_UNSPACED_WORD, 1, -1))
            word = next((start for start in starts if start in known), rest[0])
            yield word
            rest = rest[len(word) :]
