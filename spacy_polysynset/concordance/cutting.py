"""Cutting a query as the corpus's tokeniser did, where the likeliest cut finds nothing.

Tokenisers cut "--full-time" and Japanese in ways of their own, and a search loads none of them.
"""

from functools import cache

import numpy as np

from spacy_polysynset.concordance.concordance import Concordance
from spacy_polysynset.concordance.spellings import plain
from spacy_polysynset.concordance.vocabulary import Match, Vocabulary, search_key


def cut_as_in_corpus(
    chunks: list[str], vocabulary: Vocabulary, concordance: Concordance
) -> list[Match]:
    """Return known words that spell the chunks and follow each other in some row; or none."""
    text = plain(" ".join(map(search_key, chunks)))

    @cache
    def occurrences(*terms: int) -> np.ndarray:
        hits = concordance.find(vocabulary.part.language, [terms])
        return (hits.rows.astype(np.int64) << 32) + hits.places

    # The cuts that lead on to the end of the text, found backwards, so that no other is searched.
    onward: dict[int, list[tuple[int, list[int]]]] = {len(text): []}
    for start in reversed(range(len(text))):
        if pieces := [piece for piece in vocabulary.pieces_at(text, start) if piece[0] in onward]:
            onward[start] = pieces

    # Each has where it has got to, its words, and where the next word would have to occur.
    paths: list[tuple[int, list[Match], np.ndarray | None]] = [(0, [], None)]
    while paths:
        start, matches, wanted = paths.pop()
        if start == len(text):
            return matches
        for end, words in onward.get(start, ()):
            if not words:
                paths.append((end, matches, wanted))
                continue
            found = occurrences(*vocabulary.distinct_terms(words))
            if wanted is not None and len(found):
                found = wanted[found.take(found.searchsorted(wanted), mode="clip") == wanted]
            if len(found):
                paths.append((end, [*matches, Match(text[start:end], words)], found + 1))
    return []
