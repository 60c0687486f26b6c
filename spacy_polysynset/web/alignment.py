"""One row's word links, for the API and for drawing."""

from collections.abc import Collection, Mapping
from itertools import accumulate
from typing import Any

import numpy as np

from spacy_polysynset.concordance.rows import StoredRow, StoredSentence
from spacy_polysynset.table import Table
from spacy_polysynset.table.lexicon import BOUNDARY_ID, Lexicon


def aligned(row: StoredRow, marked: Mapping[str, Collection[int]]) -> dict[str, Any]:
    _, *others = sentences = row.sentences.items()
    return {
        "row": row.number,
        "file": row.file,
        "line": row.line,
        "origins": row.origins,
        "texts": row.texts,
        "tokens": {name: sentence.tokens for name, sentence in sentences},
        "links": {name: sentence.links for name, sentence in others},
        "highlights": {name: sorted(marked[name]) for name in row.sentences},
    }


def in_whole_words(
    row: StoredRow, marked: Mapping[str, Collection[int]], table: Table
) -> dict[str, Any]:
    """Return `aligned`, but with the tokens joined that are pieces of one word."""
    found = aligned(row, marked)
    word_of = {
        name: _word_numbers(sentence, table.part(name).lexicon)
        for name, sentence in row.sentences.items()
    }
    for name, numbers in word_of.items():
        words = found["tokens"][name] = [""] * (numbers[-1] + 1)
        for number, token in zip(numbers, row.sentences[name].tokens, strict=True):
            words[number] += token
        found["highlights"][name] = {numbers[place] for place in marked[name]}
    for name, links in found["links"].items():
        links = {(word_of[table.pivot][i], word_of[name][j]) for i, j in links}
        found["links"][name] = sorted(links)
    return found


def _word_numbers(sentence: StoredSentence, lexicon: Lexicon) -> list[int]:
    """Number the words. "do" and "n't" are one, and so are the characters of a Chinese word."""
    units = lexicon.segment(np.array([*map(lexicon.word_id, sentence.tokens), BOUNDARY_ID]))
    unit_starts, tokens = set(units.start.tolist()), sentence.tokens

    def starts_word(place: int) -> bool:
        is_joined = place not in unit_starts or _run_on(tokens[place - 1][-1], tokens[place][:2])
        return bool(sentence.spaces[place - 1]) or not is_joined

    return list(accumulate(map(starts_word, range(1, len(tokens))), initial=0))


def _run_on(last: str, following: str) -> bool:
    """Whether two tokens meet in the middle of a word of a script that has spaces."""
    letters = last + following.lstrip("'’")[:1]
    return len(letters) == 2 and all(letter.lower() != letter.upper() for letter in letters)
