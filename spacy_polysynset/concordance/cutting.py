"""Cutting a query as the corpus's tokeniser did, where the likeliest cut finds nothing.

Tokenisers cut "--full-time" and Japanese in ways of their own, and a search loads none of them.
"""

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.concordance.concordance import Concordance
from spacy_polysynset.concordance.spellings import plain
from spacy_polysynset.concordance.vocabulary import Match, Vocabulary, is_one_word, search_key

# By its start, each known word of a text: its end, and what it may be. Punctuation is nothing.
_Pieces = dict[int, list[tuple[int, list[int]]]]


def cut_as_in_corpus(
    chunks: list[str], vocabulary: Vocabulary, concordance: Concordance
) -> list[Match]:
    """Return known words that spell the chunks and follow each other in some row; or none."""
    keys = list(map(search_key, chunks))
    # In Chinese, even a word in Latin letters may be cut up.
    keeps_words = base_language(vocabulary.part.language) != "zh"
    if keeps_words and all(is_one_word(key.replace("'", "")) for key in keys):
        return []
    text, pieces = plain(" ".join(keys)), _pieces(keys, vocabulary, keeps_words)
    # Each has where it has got to, its words, and whether it has to be checked.
    paths: list[tuple[int, list[Match], bool]] = [(0, [], False)]
    while paths:
        start, matches, is_doubtful = paths.pop()
        if len(matches) > 1 and (is_doubtful or start == len(text)):
            terms = [vocabulary.distinct_terms(match.words) for match in matches]
            if not concordance.find(vocabulary.part.language, terms):
                continue
        if start == len(text):
            return matches
        for end, words in pieces.get(start, ()):
            longer = [*matches, Match(text[start:end], words)] if words else matches
            paths.append((end, longer, len(pieces[start]) > 1))
    return []


def _pieces(keys: list[str], vocabulary: Vocabulary, keeps_words: bool) -> _Pieces:
    """Return only those that lead on to the end of the text."""
    text, whole, start = plain(" ".join(keys)), {}, 0
    for key in map(plain, keys):
        if keeps_words and key.isalpha() and all(map(is_one_word, key)):
            whole[start] = start + len(key)
        start += len(key) + 1
    onward: _Pieces = {len(text): []}
    for start in reversed(range(len(text))):
        found = vocabulary.pieces_at(text, start)
        if own := [(end, w) for end, w in found if end in onward and end == whole.get(start, end)]:
            onward[start] = own
    return onward
