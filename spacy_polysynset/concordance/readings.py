"""The ways to read a query, in every language."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.concordance.concordance import Concordance
from spacy_polysynset.concordance.cutting import cut_as_in_corpus
from spacy_polysynset.concordance.hits import Hits
from spacy_polysynset.concordance.split_verbs import joined_verbs
from spacy_polysynset.concordance.vocabulary import (
    NO_TERM,
    Match,
    Vocabulary,
    is_one_word,
    is_punctuation,
)
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.tagging.grammar.languages import language_named

# A word as it was typed comes before one with more accents, unless that is this much commoner.
_EXACT_PREFERENCE = 20
# A word is typed in the other case this often: "gift" is English, and "Gift" German.
_OTHER_CASE_SHARE = 0.1
# Of a general table's languages, people ask about the pivot most: "bank" is English before Dutch.
_PIVOT_PREFERENCE = 2.5
_MAY_BE_MARKUP = re.compile(r"[<%{&_$\\~\[]|(?<!\S):\w")
_ROWS_SAMPLED = 10
# A phrase that has more unknown words is in another language.
_MAX_GUESSES = 3


@dataclass(frozen=True, eq=False)
class Reading:
    language: str
    # A word's lemma, or a phrase.
    text: str
    # Its uses in the corpus, in any inflection.
    count: int
    # Of the form that was typed: its uses there, and its share of the language in general.
    own_count: float
    frequency: float
    # The options for each word.
    terms: list[list[int]]
    # The table's members, for each lemma that it may be a form of.
    lemmas: list[list[int]]
    is_exact: bool
    is_guess: bool
    # Known already for a phrase, as they are how it is counted.
    hits: Hits | None = field(default=None, repr=False)
    is_pattern: bool = False
    # The words that fit a pattern of one word, the commonest first.
    fitting: list[int] = field(default_factory=list)

    @property
    def is_known(self) -> bool:
        """Whether the table or the corpus has it."""
        return bool(self.count or self.lemmas or self.fitting)

    @property
    def is_found(self) -> bool:
        return self.is_known and not self.is_guess

    def to_json(self) -> dict[str, Any]:
        return {"language": self.language, "text": self.text, "count": self.count}


def chunks_of(query: str) -> list[str]:
    return [chunk for chunk in query.split() if not is_punctuation(chunk)]


def wordings(query: str) -> list[str]:
    """Return what to look for, until one is found: a pasted string is indexed without markup."""
    found = [query]
    if _MAY_BE_MARKUP.search(query):
        from spacy_polysynset.corpus.markup.written import without_markup

        found = without_markup(query)
    # An asterisk may be only that.
    return found + [text.replace("*", " ") for text in found if "*" in text]


def read_query(
    query: str, vocabulary: Vocabulary, concordance: Concordance | None, guess: bool = True
) -> list[Reading]:
    """Return one language's readings. Without `guess`, an unknown word is left at that."""
    whole = apart = _matches(query, vocabulary, False, guess)
    if not query.replace(" ", "").isalnum():
        apart = _matches(query, vocabulary, True, guess)
    found = _readings(vocabulary, whole, query, concordance)
    # A stray "don`t" in the corpus is one word, and must not hide every "do" and "n't".
    if apart != whole:
        rivals = _readings(vocabulary, apart, query, concordance)
        if _count(rivals) > _EXACT_PREFERENCE * _count(found):
            found = rivals
    is_settled = is_one_word(query) or any(r.lemmas and not r.is_guess for r in found)
    if vocabulary.part.table.dictionary and not is_settled and "*" not in query:
        listed = _listed_phrase(vocabulary, query, concordance)
        found = listed or found or _without_endings(vocabulary, whole, query)
    if len(whole) == 2 and not is_settled:
        found = found + _split_verb(vocabulary, whole, query)
    return found


def read_as_cut(query: str, vocabulary: Vocabulary, concordance: Concordance) -> list[Reading]:
    """Read a phrase as the corpus has it cut, which is slower."""
    matches = [] if "*" in query else cut_as_in_corpus(chunks_of(query), vocabulary, concordance)
    return _readings(vocabulary, matches, query, concordance)


def likeliest_first(readings: Iterable[Reading], by_count: bool) -> list[Reading]:
    """Keep the readings that the table or the corpus has. Without `by_count`, go by frequency."""

    def rank(reading: Reading) -> tuple[float, int, float]:
        preference = _EXACT_PREFERENCE if reading.is_exact else 1
        own, count = reading.own_count * by_count, reading.count * by_count
        return -preference * own, -count, -preference * reading.frequency

    every = list(readings)
    sure = [reading for reading in every if not reading.is_guess] or every
    return sorted([reading for reading in sure if reading.is_known] or sure[:1], key=rank)


def _matches(query: str, vocabulary: Vocabulary, apart: bool, guess: bool) -> list[Match]:
    matches, guesses = [], 0
    for chunk in chunks_of(query):
        found = vocabulary.read(chunk, apart=apart, guess=guess and guesses < _MAX_GUESSES)
        if not found:
            return []
        matches += found
        guesses += found[0].is_guess
    return matches


def _count(readings: list[Reading]) -> int:
    return sum(reading.count for reading in readings)


def _readings(
    vocabulary: Vocabulary, matches: list[Match], query: str, concordance: Concordance | None
) -> list[Reading]:
    if len(matches) > 1:
        return list(_phrase_readings(vocabulary, matches, query, concordance))
    if matches and matches[0].is_pattern:
        return [_pattern_reading(vocabulary, matches[0])]
    return _word_readings(vocabulary, matches[0], query) if matches else []


def _pattern_reading(vocabulary: Vocabulary, match: Match) -> Reading:
    terms = vocabulary.distinct_terms(match.words)
    uses = vocabulary.own_uses(match.words) if vocabulary.counts_forms else vocabulary.counts[terms]
    count, listed = uses.sum(), [term for term in terms if term < len(vocabulary.lexicon.words)]
    return Reading(
        language=vocabulary.part.language,
        text=match.typed,
        count=int(count),
        own_count=float(count),
        frequency=_frequency(vocabulary.part, _weight(vocabulary.part, listed)),
        terms=[terms],
        lemmas=[],
        is_exact=True,
        is_guess=False,
        is_pattern=True,
        fitting=match.words,
    )


def _word_readings(vocabulary: Vocabulary, match: Match, query: str) -> list[Reading]:
    part, readings = vocabulary.part, dict[str, Reading]()
    for word in sorted(match.words, key=lambda word: vocabulary.words[word] != match.typed):
        lemmas, term = vocabulary.lemmas(word), int(vocabulary.terms[word])
        if query.islower() and not language_named(part.language).capitalises_nouns:
            # "banks" is a plural before it is Sir Joseph Banks.
            lemmas.sort(key=lambda members: all(part.name(m)[:1].isupper() for m in members))
        has_own_name = lemmas and part.table.dictionary
        text = part.name(lemmas[0][0]) if has_own_name else vocabulary.spelling(term)
        others = (int(vocabulary.terms[part.units[members[0]]]) for members in lemmas)
        terms = list(dict.fromkeys([term, *others]))
        is_other_case = query.islower() if text[:1].isupper() else query.istitle()
        share = _OTHER_CASE_SHARE if is_other_case else 1
        reading = Reading(
            language=part.language,
            text=text,
            count=int(vocabulary.counts[terms].sum()),
            own_count=vocabulary.own_uses([word]).item(),
            frequency=_frequency(part, share * vocabulary.own_weight(word)),
            terms=[terms],
            lemmas=lemmas,
            is_exact=vocabulary.words[word] == match.typed,
            is_guess=match.is_guess,
        )
        readings.setdefault(text, reading)
    return list(readings.values())


def _weight(part: LanguagePart, units: list[int]) -> float:
    """Without a dictionary, a table knows nothing of the language in general."""
    return float(part.unit_weights[units].sum()) if part.table.dictionary else 0.0


def _frequency(part: LanguagePart, weight: float) -> float:
    preference = _PIVOT_PREFERENCE if part.language == part.table.pivot else 1
    return weight and preference * weight / (part.total_weight + 1)


def _listed_phrase(
    vocabulary: Vocabulary, query: str, concordance: Concordance | None
) -> list[Reading]:
    """Find a phrase by its spelling, as Japanese may be cut otherwise than the table cut it."""
    unit = vocabulary.lexicon.surface_id(query) if chunks_of(query) else 0
    if unit < len(vocabulary.lexicon.words):
        return []
    return [_unit(vocabulary, query, unit, concordance)] if vocabulary.terms_of(unit) else []


def read_member(member: int, vocabulary: Vocabulary, concordance: Concordance | None) -> Reading:
    """Return the reading that is one of the table's members."""
    part, concordance = vocabulary.part, concordance if vocabulary.has_sentences else None
    reading = _unit(vocabulary, part.name(member), part.units.item(member), concordance)
    return replace(reading, text=part.name(member))


def _unit(
    vocabulary: Vocabulary, query: str, unit: int, concordance: Concordance | None
) -> Reading:
    terms = [[term] for term in vocabulary.terms_of(unit) or [NO_TERM]]
    hits = concordance.find(vocabulary.part.language, terms) if concordance else None
    return _phrase(vocabulary.part, query, terms, [unit], hits)


def _split_verb(vocabulary: Vocabulary, matches: list[Match], query: str) -> list[Reading]:
    """Read "sagte ab" as "absagen". Where the corpus has the two side by side, that comes first."""
    if any(match.is_guess or match.is_pattern for match in matches):
        return []
    words = joined_verbs(vocabulary.part, *(match.typed for match in matches))
    found = _word_readings(vocabulary, Match(query, words), query)
    return [replace(own, own_count=0) for own in found if own.lemmas and own.text.islower()]


def _without_endings(vocabulary: Vocabulary, matches: list[Match], query: str) -> list[Reading]:
    """Japanese inflects by adding function words: "食べた" is "食べ" and "た"."""
    if len(matches) < 2 or base_language(vocabulary.part.language) != "ja":
        return []
    is_content = vocabulary.lexicon.is_content
    if any(word >= len(is_content) or is_content[word] for m in matches[1:] for word in m.words):
        return []
    return _word_readings(vocabulary, matches[0]._replace(is_guess=True), query)


def _phrase(
    part: LanguagePart, query: str, terms: list[list[int]], units: list[int], hits: Hits | None
) -> Reading:
    count = int(part.uses[units].sum()) if hits is None else len(hits)
    text = part.lexicon.spelling(units[0]) if units else query
    members = [member for unit in units for member in part.members_of(unit)]
    return Reading(
        language=part.language,
        text=text,
        count=count,
        own_count=count,
        frequency=_frequency(part, _weight(part, units)),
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
    terms = [vocabulary.distinct_terms(match.words) for match in matches]
    variants = {at: vocabulary.variants(m.words) for at, m in enumerate(matches) if m.is_pattern}
    units = [] if variants else vocabulary.phrase_units(terms)
    units.sort(key=lambda unit: -part.unit_weights[unit])
    hits = concordance.find(part.language, terms, variants) if concordance else None
    if not units and not hits:
        return
    reading = _phrase(part, query, terms, units, hits)
    if reading.count or (reading.lemmas and part.table.dictionary):
        is_guess = any(match.is_guess for match in matches)
        if is_guess and concordance and hits:
            # "cannot" is how the corpus writes "can" and "not"; "Wein" is never "we in".
            rows = concordance.rows(hits.rows[:: len(hits) // _ROWS_SAMPLED + 1])
            typed = query.casefold()
            is_guess = not any(typed in r.sentences[part.language].text.casefold() for r in rows)
        yield replace(reading, is_guess=is_guess, is_pattern=bool(variants))
