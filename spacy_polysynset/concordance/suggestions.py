"""What to offer in place of a query that finds little or nothing. Every offer finds something."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from spacy_polysynset.concordance.concordance import Concordance
from spacy_polysynset.concordance.readings import Reading, chunks_of, likeliest_first, read_query
from spacy_polysynset.concordance.spellings import plain
from spacy_polysynset.concordance.vocabulary import Vocabulary

_SUGGESTIONS = 6
# A mended phrase has to be searched for, which takes time.
_MAX_TRIES = 12
_SINGLE_WORDS = 12
_LONGEST_WORD = 12


def near_matches(
    query: str, vocabularies: Sequence[Vocabulary], concordance: Concordance | None
) -> list[dict[str, str]]:
    """Return words spelled like the query, and the query with a misspelled word mended."""
    chunks, tries = chunks_of(query), []
    unknown = [_unknown(chunks, vocabulary) for vocabulary in vocabularies]
    for number, vocabulary in enumerate(vocabularies):
        # The query as one word, for "peut être"; then its only unknown word, unless some language
        # knows them all.
        stretches = [(0, len(chunks))] * bool(chunks)
        if len(unknown[number]) == 1 and all(unknown):
            stretches += [(at, at + 1) for at in unknown[number]]
        for start, end in stretches:
            for edits, word in vocabulary.near(" ".join(chunks[start:end])):
                text = " ".join([*chunks[:start], vocabulary.spelling(word), *chunks[end:]])
                tries += [(edits, -vocabulary.frequency(word), text, number)] * bool(edits)
    best: dict[str, dict[str, str]] = {}
    for _, _, text, number in sorted(tries)[:_MAX_TRIES]:
        key = plain(text.casefold())
        if key not in best and (reading := _fruitful(text, vocabularies[number], concordance)):
            best[key] = {"language": reading.language, "text": text}
            if len(best) == _SUGGESTIONS:
                break
    return list(best.values())


def _unknown(chunks: list[str], vocabulary: Vocabulary) -> list[int]:
    """Return the places of a phrase's first two unknown words."""
    matches = enumerate(map(vocabulary.read, chunks if len(chunks) > 1 else ()))
    return list(islice((at for at, found in matches if all(m.is_guess for m in found)), 2))


def single_words(
    query: str, vocabularies: Sequence[Vocabulary], concordance: Concordance | None
) -> list[dict[str, Any]]:
    """Return those words of a phrase that are found alone, where possible in one language."""
    words = [word for chunk in chunks_of(query) for word in _words_in(chunk, vocabularies)]
    if len(words) < 2:
        return []
    words = list(dict.fromkeys(words))[:_SINGLE_WORDS]
    found = [[_fruitful(word, own, concordance) for word in words] for own in vocabularies]
    counts = [[reading.own_count for reading in own if reading] for own in found]
    order = sorted(range(len(found)), key=lambda at: (-len(counts[at]), -sum(counts[at])))
    best = (next(filter(None, (found[at][i] for at in order)), None) for i in range(len(words)))
    return [r.to_json() | {"text": word} for word, r in zip(words, best, strict=True) if r]


def _words_in(chunk: str, vocabularies: Sequence[Vocabulary]) -> list[str]:
    """Cut a run of Chinese or Japanese into the longest words that are known."""
    if chunk.upper() != chunk.lower():
        return [chunk.strip('.,;:!?"()«»“”„')]
    return min((_longest_words(chunk, own) for own in vocabularies), key=_shortfall, default=[])


def _longest_words(text: str, vocabulary: Vocabulary) -> list[str]:
    words, start = [], 0
    while start < len(text):
        pieces = (text[start:end] for end in range(start + _LONGEST_WORD, start, -1))
        word = next(filter(vocabulary.has, pieces), "")
        words += [word] * bool(word)
        start += len(word) or 1
    return words


def _shortfall(words: list[str]) -> tuple[int, int]:
    return -sum(map(len, words)), len(words)


def _fruitful(text: str, vocabulary: Vocabulary, concordance: Concordance | None) -> Reading | None:
    """Return the reading that a search would open, if it has examples, or else senses."""
    readings = read_query(text, vocabulary, concordance)
    for reading in likeliest_first(readings, by_count=bool(concordance))[:1]:
        if reading.count if concordance else reading.lemmas:
            return reading
    return None
