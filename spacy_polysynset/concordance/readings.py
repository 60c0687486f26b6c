"""The ways to read a query, in every language, and what else it may have meant."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.concordance.concordance import Concordance
from spacy_polysynset.concordance.hits import Hits
from spacy_polysynset.concordance.vocabulary import Match, Vocabulary, is_punctuation, plain
from spacy_polysynset.table.language import LanguagePart

# A word as it was typed comes before one with more accents, unless that is this much commoner.
_EXACT_PREFERENCE = 20
# A word with a capital is typed without it this often: "banks" is English before it is German.
_UNCAPITALISED_SHARE = 0.1
_SUGGESTIONS = 6
_ROWS_SAMPLED = 10
_CAPITALISES_NOUNS = {"de", "lb"}


@dataclass(frozen=True, eq=False)
class Reading:
    language: str
    # A word's lemma, or a phrase.
    text: str
    # Its uses in the corpus, and its share of all uses of the language in general.
    count: int
    frequency: float
    # The options for each word.
    terms: list[list[int]]
    # The table's members, for each lemma that it may be a form of.
    lemmas: list[list[int]]
    is_exact: bool
    is_guess: bool
    # Known already for a phrase, as they are how it is counted.
    hits: Hits | None = field(default=None, repr=False)

    def to_json(self) -> dict[str, Any]:
        return {"language": self.language, "text": self.text, "count": self.count}


def chunks_of(query: str) -> list[str]:
    return [chunk for chunk in query.split() if not is_punctuation(chunk)]


def read_query(
    query: str, vocabulary: Vocabulary, concordance: Concordance | None
) -> list[Reading]:
    """Return one language's readings."""
    concordance = concordance if vocabulary.has_sentences else None
    whole, apart = (_matches(query, vocabulary, apart) for apart in (False, True))
    found = _readings(vocabulary, whole, query, concordance)
    # A stray "don`t" in the corpus is one word, and must not hide every "do" and "n't".
    if apart != whole:
        rivals = _readings(vocabulary, apart, query, concordance)
        if _count(rivals) > _EXACT_PREFERENCE * _count(found):
            found = rivals
    if vocabulary.part.table.dictionary and not any(r.lemmas and not r.is_guess for r in found):
        listed = _listed_phrase(vocabulary, query, concordance)
        found = listed or found or _without_endings(vocabulary, whole, query)
    return found


def likeliest_first(readings: Iterable[Reading], by_count: bool) -> list[Reading]:
    """Keep the readings that the table or the corpus has. Without `by_count`, go by frequency."""

    def rank(reading: Reading) -> tuple[float, float]:
        preference = _EXACT_PREFERENCE if reading.is_exact else 1
        return -preference * reading.count * by_count, -preference * reading.frequency

    every = list(readings)
    sure = [reading for reading in every if not reading.is_guess] or every
    return sorted([r for r in sure if r.count or r.lemmas] or sure[:1], key=rank)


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
    return _word_readings(vocabulary, matches[0], query) if matches else []


def _word_readings(vocabulary: Vocabulary, match: Match, query: str) -> list[Reading]:
    part, readings = vocabulary.part, dict[str, Reading]()
    for word in sorted(match.words, key=lambda word: vocabulary.words[word] != match.typed):
        lemmas, term = vocabulary.lemmas(word), int(vocabulary.terms[word])
        if query.islower() and base_language(part.language) not in _CAPITALISES_NOUNS:
            # "banks" is a plural before it is Sir Joseph Banks.
            lemmas.sort(key=lambda members: all(part.name(m)[:1].isupper() for m in members))
        has_own_name = lemmas and part.table.dictionary
        text = part.name(lemmas[0][0]) if has_own_name else vocabulary.spelling(term)
        others = (int(vocabulary.terms[part.units[members[0]]]) for members in lemmas)
        terms = list(dict.fromkeys([term, *others]))
        share = _UNCAPITALISED_SHARE if query.islower() and text[:1].isupper() else 1
        reading = Reading(
            language=part.language,
            text=text,
            count=int(vocabulary.counts[terms].sum()),
            frequency=share * _frequency(part, lemmas[0] if lemmas else []),
            terms=[terms],
            lemmas=lemmas,
            is_exact=vocabulary.words[word] == match.typed,
            is_guess=match.is_guess,
        )
        readings.setdefault(text, reading)
    return list(readings.values())


def _frequency(part: LanguagePart, members: list[int]) -> float:
    """Without a dictionary, a table knows nothing of the language in general."""
    if not part.table.dictionary:
        return 0.0
    return float(part.weights[members].sum()) / (part.total_weight + 1)


def _listed_phrase(
    vocabulary: Vocabulary, query: str, concordance: Concordance | None
) -> list[Reading]:
    """Find a phrase by its spelling, as Japanese may be cut otherwise than the table cut it."""
    unit = vocabulary.lexicon.surface_id(query) if chunks_of(query) else 0
    if unit < len(vocabulary.lexicon.words):
        return []
    terms = [[term] for term in vocabulary.terms_of(unit)]
    return [_phrase(vocabulary.part, query, terms, [unit], concordance)] if terms else []


def _without_endings(vocabulary: Vocabulary, matches: list[Match], query: str) -> list[Reading]:
    """Japanese inflects by adding function words: "食べた" is "食べ" and "た"."""
    if len(matches) < 2 or base_language(vocabulary.part.language) != "ja":
        return []
    is_content = vocabulary.lexicon.is_content
    if any(word >= len(is_content) or is_content[word] for m in matches[1:] for word in m.words):
        return []
    return _word_readings(vocabulary, matches[0]._replace(is_guess=True), query)


def _phrase(
    part: LanguagePart,
    query: str,
    terms: list[list[int]],
    units: list[int],
    concordance: Concordance | None,
) -> Reading:
    hits = concordance.find(part.language, terms) if concordance else None
    text = part.lexicon.spelling(units[0]) if units else query
    members = [member for unit in units for member in part.members_of(unit)]
    return Reading(
        language=part.language,
        text=text,
        count=int(part.uses[units].sum()) if hits is None else len(hits),
        frequency=_frequency(part, members),
        terms=terms,
        lemmas=[members] if members else [],
        # Chinese is also found in its other script, which may be the spelling of a Japanese word.
        is_exact=text == query or not query.isalpha(),
        is_guess=False,
        hits=hits,
    )


def _phrase_readings(
    vocabulary: Vocabulary, matches: list[Match], query: str, concordance: Concordance | None
) -> Iterator[Reading]:
    part = vocabulary.part
    terms = [sorted(set(vocabulary.terms[match.words].tolist())) for match in matches]
    units = sorted(vocabulary.phrase_units(terms), key=lambda unit: -part.unit_weights[unit])
    reading = _phrase(part, query, terms, units, concordance)
    if reading.count or (reading.lemmas and part.table.dictionary):
        is_guess, hits = any(match.is_guess for match in matches), reading.hits
        if is_guess and concordance and hits:
            # "cannot" is how the corpus writes "can" and "not"; "Wein" is never "we in".
            rows = concordance.rows(hits.rows[:: len(hits) // _ROWS_SAMPLED + 1])
            typed = query.casefold()
            is_guess = not any(typed in r.sentences[part.language].text.casefold() for r in rows)
        yield replace(reading, is_guess=is_guess)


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
                found.append((edits, -vocabulary.frequency(word), language, text))
    best: dict[str, dict[str, str]] = {}
    for edits, _, language, text in sorted(found):
        if edits:
            best.setdefault(plain(text.casefold()), {"language": language, "text": text})
    return list(best.values())[:_SUGGESTIONS]


def _is_unknown(matches: list[Match]) -> bool:
    return all(match.is_guess for match in matches)
