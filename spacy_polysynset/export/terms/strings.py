"""Whole strings that have one source and different translations."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.tally import scramble
from spacy_polysynset.concordance import Concordance
from spacy_polysynset.export.terms.spelling import is_copy
from spacy_polysynset.export.terms.text import CONTENT, FUNCTION, MARK, Text, numbered

# Access keys and closing marks make no other string.
_DECORATION = re.compile(r"[_&~]|[\s.:…]+$")


class Wording(NamedTuple):
    """One translation of a string, as it is first written, with all its rows."""

    source: str
    text: str
    words: list[str]
    rows: list[int]


def rival_strings(
    concordance: Concordance, source: Text, target: Text
) -> Iterator[tuple[list[Wording], bool]]:
    """Yield each such string's translations, and whether it is telling; the shortest first.

    A lone word is not, as an interface often has several uses for it. Nor is a string whose
    translations differ only by more words, or just as an earlier one's do.
    """
    differences = set()
    for wordings in sorted(_wordings(concordance, source, target), key=lambda w: len(w[0].source)):
        rivals: list[Wording] = []
        for own in sorted(wordings, key=lambda wording: -len(wording.rows)):
            if not any(target.grammar.differ_in_grammar(own.words, r.words) for r in rivals):
                rivals.append(own)
        if len(rivals) > 1:
            one, other = (frozenset(map(target.grammar.key, r.words)) for r in rivals[:2])
            difference = one ^ other
            is_telling = " " in rivals[0].source.strip() and difference not in differences
            is_telling &= not (one <= other or other <= one)
            differences.add(difference)
            yield rivals, is_telling


def _wordings(concordance: Concordance, source: Text, target: Text) -> Iterator[list[Wording]]:
    # Hashes rule out nearly all rows, so that few are read as text.
    ours = _row_hashes(source, numbered(source.normalised) * (source.kinds != MARK))
    has_meaning = (target.kinds > FUNCTION) | target.among(target.grammar.negations)
    theirs = _row_hashes(target, target.keys * has_meaning)
    has_words = _row_hashes(source, source.kinds == CONTENT) != 0
    rows = np.flatnonzero(has_words & (theirs != 0))
    rows = rows[np.lexsort((theirs[rows], ours[rows]))]
    differs = (np.diff(ours[rows]) == 0) & (np.diff(theirs[rows]) != 0)
    rows = np.sort(rows[np.isin(ours[rows], ours[rows[1:][differs]])])

    found: dict[str, dict[int, Wording]] = defaultdict(dict)
    for row in concordance.rows(rows):
        one, other = row.sentences[source.language], row.sentences[target.language]
        if not is_copy(one.text, other.text):
            key = _DECORATION.sub("", " ".join(one.written.split()))
            # A lone word's case tells a label from a piece of a sentence: "Last", "last".
            own = found[key.casefold() if " " in key else key]
            words = [
                part for word in target.words_of(row.number) for part in word.split("_") if part
            ]
            wording = Wording(one.written, other.written, words, [])
            own.setdefault(theirs.item(row.number), wording).rows.append(row.number)
    return (list(own.values()) for own in found.values())


def _row_hashes(text: Text, values: np.ndarray) -> np.ndarray:
    """Hash each row by its words' values, in any order. Zeros do not count."""
    hashes = scramble(values) * (values != 0)
    sums = [np.add.reduceat(hashes[part.written], part.starts[:-1]) for part in text.stretches]
    return np.concatenate(sums)
