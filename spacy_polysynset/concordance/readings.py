"""The ways to read a query, in every language, and what else it may have meant."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from spacy_polysynset.concordance.concordance import Concordance, Hits
from spacy_polysynset.concordance.vocabulary import Match, Vocabulary, is_punctuation, plain

# A word as it was typed comes before one with more accents, unless that is this much commoner.
_EXACT_PREFERENCE = 20
_SUGGESTIONS = 6
_ROWS_SAMPLED = 10


@dataclass(frozen=True)
class Reading:
    language: str
    # A word's lemma, or a phrase.
    text: str
    count: int
    # The options for each word, and the table's units that they spell.
    terms: list[list[int]]
    units: list[int]
    is_exact: bool
    is_guess: bool
    # Known already for a phrase, as they are how it is counted.
    hits: Hits | None = field(default=None, repr=False)

    def to_json(self) -> dict[str, Any]:
        return {"language": self.language, "text": self.text, "count": self.count}


def chunks_of(query: str) -> list[str]:
    return [chunk for chunk in query.split() if not is_punctuation(chunk)]


def read_query(
    query: str, vocabularies: Mapping[str, Vocabulary], concordance: Concordance | None
) -> list[Reading]:
    """Return the readings that the table or the corpus has, the likeliest first."""
    readings: list[Reading] = []
    for vocabulary in vocabularies.values():
        whole, apart = (_matches(query, vocabulary, apart) for apart in (False, True))
        found = _readings(vocabulary, whole, query, concordance)
        # A stray "don`t" in the corpus is one word, and must not hide every "do" and "n't".
        if apart != whole:
            rivals = _readings(vocabulary, apart, query, concordance)
            if _count(rivals) > _EXACT_PREFERENCE * _count(found):
                found = rivals
        readings += found
    readings = [reading for reading in readings if not reading.is_guess] or readings
    if not concordance:
        readings = [reading for reading in readings if reading.count] or readings[:1]
    return sorted(readings, key=lambda r: -r.count * (_EXACT_PREFERENCE if r.is_exact else 1))


def _matches(query: str, vocabulary: Vocabulary, apart: bool) -> list[Match]:
    chunks = [vocabulary.read(chunk, apart=apart) for chunk in chunks_of(query)]
    return [match for chunk in chunks for match in chunk] if all(chunks) else []


def _count(readings: list[Reading]) -> int:
    return sum(reading.count for reading in readings)


def _readings(
    vocabulary: Vocabulary, matches: list[Match], query: str, concordance: Concordance | None
) -> list[Reading]:
    if len(matches) > 1:
        return list(_phrase_readings(vocabulary, matches, query, concordance))
    return list(_word_readings(vocabulary, matches[0])) if matches else []


def _word_readings(vocabulary: Vocabulary, match: Match) -> Iterator[Reading]:
    for term in dict.fromkeys(vocabulary.terms[match.words].tolist()):
        spellings = [vocabulary.words[w] for w in match.words if vocabulary.terms[w] == term]
        yield Reading(
            language=vocabulary.part.language,
            text=vocabulary.spelling(term),
            count=int(vocabulary.counts[term]),
            terms=[[term]],
            units=[term] if term < len(vocabulary.lexicon.words) else [],
            is_exact=match.typed in spellings,
            is_guess=match.is_guess,
        )


def _phrase_readings(
    vocabulary: Vocabulary, matches: list[Match], query: str, concordance: Concordance | None
) -> Iterator[Reading]:
    part = vocabulary.part
    terms = [sorted(set(vocabulary.terms[match.words].tolist())) for match in matches]
    units = sorted(vocabulary.phrase_units(terms), key=lambda unit: -part.uses[unit])
    hits = concordance.find(part.language, terms) if concordance else None
    count = int(part.uses[units].sum()) if hits is None else len(hits)
    if count:
        text = part.lexicon.spelling(units[0]) if units else query
        is_guess = any(match.is_guess for match in matches)
        if is_guess and concordance and hits:
            # "cannot" is how the corpus writes "can" and "not"; "Wein" is never "we in".
            rows = concordance.rows(hits.rows[:: len(hits) // _ROWS_SAMPLED + 1])
            typed = query.casefold()
            is_guess = not any(typed in r.sentences[part.language].text.casefold() for r in rows)
        yield Reading(part.language, text, count, terms, units, True, is_guess, hits)


def suggest(query: str, vocabularies: Mapping[str, Vocabulary]) -> list[dict[str, str]]:
    """Return words spelled like the query, and the query with a misspelled word mended."""
    chunks, found = chunks_of(query), []
    for language, vocabulary in vocabularies.items():
        # The query as one word, for "peut être", and then its only unknown word.
        tries = [(0, len(chunks))] if chunks else []
        unknown = [at for at, chunk in enumerate(chunks) if _is_unknown(vocabulary.read(chunk))]
        if len(chunks) > 1 and len(unknown) == 1:
            tries.append((unknown[0], unknown[0] + 1))
        for start, end in tries:
            for edits, word in vocabulary.near(" ".join(chunks[start:end])):
                text = " ".join([*chunks[:start], vocabulary.spelling(word), *chunks[end:]])
                found.append((edits, -vocabulary.count(word), language, text))
    best: dict[str, dict[str, str]] = {}
    for edits, _, language, text in sorted(found):
        if edits:
            best.setdefault(plain(text.casefold()), {"language": language, "text": text})
    return list(best.values())[:_SUGGESTIONS]


def _is_unknown(matches: list[Match]) -> bool:
    return all(match.is_guess for match in matches)
