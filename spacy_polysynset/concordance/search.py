"""Answering a query with readings, senses and examples, for the terminal, the page and the API."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from spacy_polysynset._shared.table_files import concordance_path
from spacy_polysynset.concordance.concordance import Concordance, stored_members
from spacy_polysynset.concordance.hits import Hits, SplitHits, Uses, merged
from spacy_polysynset.concordance.interpreting import Interpretation
from spacy_polysynset.concordance.readings import Reading
from spacy_polysynset.concordance.rows import Example
from spacy_polysynset.concordance.senses import Lemma, Sense, described, lemmas_of
from spacy_polysynset.concordance.split_verbs import may_be_split, used_with_particles
from spacy_polysynset.concordance.suggestions import near_matches, single_words
from spacy_polysynset.concordance.vocabulary import Vocabulary
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.table import Table
from spacy_polysynset.table.scripts import fitting_script

MAX_QUERY_LENGTH = 200
_RELATED_PHRASES = 8
_FITTING_WORDS = 24
# A word that is rarer than this may be a slip, in the query and in the corpus alike.
_RARE = 3


class MissingSenseError(PolysynsetError):
    """The query does not have the sense that is asked for."""


class Concordancer:
    """A table with its concordance, if it has one. It may be shared by threads."""

    def __init__(self, table: Table, concordance: Concordance | None = None) -> None:
        self.table = table
        self.concordance = concordance
        self._vocabularies: dict[str, Vocabulary] = {}

    @classmethod
    def open(cls, folder: str | Path | None = None, *, concordance: bool = True) -> Self:
        """Open a table, by default the bundled one, and any concordance beside it."""
        if folder and concordance and concordance_path(folder).exists():
            found = Concordance.for_table(folder)
            return cls(found.table, found)
        return cls(Table(folder))

    def vocabulary(self, language: str) -> Vocabulary:
        if language not in self._vocabularies:
            words = self.concordance.corpus_words(language) if self.concordance else None
            self._vocabularies[language] = Vocabulary(self.table.part(language), words)
        return self._vocabularies[language]

    @property
    def main_languages(self) -> list[str]:
        """The languages to show first: the corpus's, or in a general table those of its labels."""
        table = self.table
        return table.label_languages if table.is_general else table.corpus_languages

    def warm_up(self) -> None:
        """Unpack now what the first searches would have to."""
        for language in self.table.languages:
            self.vocabulary(language).warm_up(suggests=language in self.main_languages)
        self.table.get(next(iter(self.table), ""))

    def search(
        self,
        query: str,
        language: str | None = None,
        *,
        reading: str | None = None,
        sense: str | None = None,
        translation: tuple[str, str] | None = None,
        label_languages: str | Sequence[str] = (),
        prefer: str | None = None,
    ) -> "Search":
        """Look for a word or phrase, in any inflection, with or without its accents.

        `language` and `reading` choose among `Search.readings`; `prefer` is a language to choose
        only if it has the query. `sense`, a synset's ID, and `translation`, a language and a
        member, filter the examples. `label_languages` are those of the senses' labels, and by
        default the table's.
        """
        if len(query) > MAX_QUERY_LENGTH:
            raise PolysynsetError(
                f"A query may have {MAX_QUERY_LENGTH} characters; this one has {len(query):,}."
            )
        query = " ".join(query.split())
        language, prefer = (name and self.table.part(name).language for name in (language, prefer))
        labels = self.table.find_languages(label_languages)
        return Search(self, query, language or None, reading, sense, translation, labels, prefer)


class Search:
    """The answer to one query. Each part is worked out when it is first asked for."""

    def __init__(
        self,
        source: Concordancer,
        query: str,
        language: str | None,
        reading: str | None,
        sense: str | None,
        translation: tuple[str, str] | None,
        label_languages: list[str],
        prefer: str | None,
    ) -> None:
        self._source, self._table, self._concordance = source, source.table, source.concordance
        self.query, self.language = query, language
        self.sense, self.translation = sense, translation
        self._chosen_languages = label_languages
        self.label_languages = label_languages or source.table.label_languages
        self._interpretation = Interpretation(
            query, language, prefer, source.table, source.concordance, source.vocabulary
        )
        # Those of `readings` that are known without unpacking the unlikely languages.
        self.likely_readings = self._interpretation.likely
        fitting = (
            found
            for found in (self.readings if sense and not language else self.likely_readings)
            if reading in (None, found.text)
            and (not sense or sense in _ids(self._lemmas_of(found)))
        )
        self.reading = next(fitting, None)
        if sense and not self.reading and sense in self._table:
            self.reading = self._interpretation.as_member_of(self._table.numbers[sense])
        if sense and not self.reading:
            raise MissingSenseError(f"{query!r} has no sense {sense!r} in this table.")
        self.lemmas = self._lemmas_of(self.reading) if self.reading else []

    @property
    def readings(self) -> list[Reading]:
        """The ways to read the query in every language, the likeliest first."""
        return self._interpretation.everywhere

    def _lemmas_of(self, reading: Reading) -> list[Lemma]:
        return lemmas_of(self._table.part(reading.language), reading.lemmas)

    @cached_property
    def shown_languages(self) -> list[str]:
        """The languages whose members matter most: the query's, and the chosen or main ones."""
        wanted = self._chosen_languages or self._source.main_languages
        own = self.reading and self.reading.language
        return [name for name in self._table.languages if name in wanted or name == own]

    @property
    def _is_in_corpus_language(self) -> bool:
        return bool(self.reading and self._source.vocabulary(self.reading.language).has_sentences)

    @cached_property
    def _uses(self) -> dict[str, Uses]:
        """In a language that the corpus lacks, a word has all the uses of its senses."""
        if not self._concordance or not self.reading:
            return {}
        found = {uses.synset_id: uses for uses in self._concordance.uses_of(_ids(self.lemmas))}
        if self._is_in_corpus_language:
            part = self._table.part(self.reading.language)
            wanted = {member for members in self.reading.lemmas for member in members}
            for synset_id, uses in found.items():
                stored = stored_members(part, self._table.numbers[synset_id]).tolist()
                own = [number for number, member in enumerate(stored, 1) if member in wanted]
                found[synset_id] = uses.where(part.language, own)
        return found

    def describe(self, lemma: Lemma, sense: Sense, languages: Sequence[str]) -> dict[str, Any]:
        """Return one of `senses`, with its members in only some languages."""
        uses = self._uses.get(sense.id)
        return described(self._table, lemma, sense, uses, self.label_languages, languages)

    @cached_property
    def senses(self) -> list[dict[str, Any]]:
        """The typed word's own senses, then those of each word that it is a form of."""
        pairs = ((lemma, sense) for lemma in self.lemmas for sense in lemma.senses)
        return [self.describe(*pair, self._table.languages) for pair in pairs]

    @cached_property
    def phrases(self) -> list[dict[str, Any]]:
        """The table's phrases and split verbs that hold the word. They have senses of their own."""
        if not self.reading or len(self.reading.terms) > 1 or self.reading.is_pattern:
            return []
        vocabulary = self._source.vocabulary(self.reading.language)
        lemma = vocabulary.part.units[self.reading.lemmas[0][0]] if self.reading.lemmas else None
        units = vocabulary.phrases_with(self.reading.terms[0][0], lemma, _RELATED_PHRASES)
        if vocabulary.has_sentences and self.reading.text.islower():
            units = used_with_particles(vocabulary.part, self.reading.text) + units
        return [{"text": vocabulary.lexicon.spelling(unit)} for unit in units[:_RELATED_PHRASES]]

    @cached_property
    def fitting_words(self) -> list[dict[str, Any]]:
        """The table's commonest words that fit a pattern of one word, with each form's uses."""
        if not self.reading or not self.reading.fitting:
            return []
        vocabulary = self._source.vocabulary(self.reading.language)
        words = vocabulary.offerable(self.reading.fitting)[:_FITTING_WORDS]
        counts = vocabulary.own_uses(words).astype(int).tolist()
        return [
            {"text": vocabulary.spelling(word), "count": count if vocabulary.counts_forms else None}
            for word, count in zip(words, counts, strict=True)
        ]

    @cached_property
    def suggestions(self) -> list[dict[str, str]]:
        """Near matches for a query that may be a slip."""
        reading = self.reading
        if reading and not reading.is_guess and (reading.count >= _RARE or reading.lemmas):
            return []
        return [] if "*" in self._interpretation.wording else near_matches(*self._to_suggest_from)

    @cached_property
    def single_words(self) -> list[dict[str, Any]]:
        """For a phrase that finds nothing, those of its words that are found alone."""
        is_found = self.reading and (
            self.reading.count or self.hits if self._concordance else self.lemmas
        )
        return [] if is_found else single_words(*self._to_suggest_from)

    @property
    def _to_suggest_from(self) -> tuple[str, list[Vocabulary], Concordance | None]:
        """Where there are sentences, only what they have is worth suggesting."""
        concordance, wording = self._concordance, self._interpretation.wording
        every = concordance.languages if concordance else self._table.languages
        is_chosen = self.language in every
        languages = [str(self.language)] if is_chosen else fitting_script(wording, every)
        return wording, list(map(self._source.vocabulary, languages)), concordance

    @cached_property
    def hits(self) -> Hits:
        concordance, reading = self._concordance, self.reading
        if not concordance or not reading:
            return merged([])
        if not self.sense and not self.translation and self._is_in_corpus_language:
            vocabulary = self._source.vocabulary(reading.language)
            variants = vocabulary.variants(reading.fitting)
            whole = reading.hits or concordance.find(reading.language, reading.terms, {0: variants})
            if not any(may_be_split(vocabulary.part, own[0]) for own in reading.lemmas):
                return whole
            return SplitHits(whole, merged([found.hits for found in self._uses.values()]))
        uses = [self._uses[self.sense]] if self.sense else list(self._uses.values())
        if self.translation:
            uses = [concordance.with_member(found, *self.translation) for found in uses]
        return merged([found.hits for found in uses])

    @cached_property
    def synsets(self) -> set[int]:
        """The numbers of the senses of the query, or else of its words."""
        found = {self._table.numbers[synset_id] for synset_id in _ids(self.lemmas)}
        if self.reading and not found:
            terms = [term for options in self.reading.terms for term in options]
            return self._source.vocabulary(self.reading.language).synsets_of(terms)
        return found

    def examples(self, start: int = 0, end: int | None = None) -> Iterator[Example]:
        """Yield the rows that match, in corpus order."""
        if self._concordance:
            rows, senses = self.hits.distinct_rows(start, end), list(self._uses.values())
            yield from self._concordance.highlighted(rows, self.hits, senses, self.synsets)

    def examples_of(self, sense: str, limit: int) -> Iterator[Example]:
        """Yield the first rows that have the query in one of its senses."""
        if self._concordance and limit:
            uses = self._uses[sense]
            rows = uses.hits.distinct_rows(0, limit)
            yield from self._concordance.highlighted(rows, uses.hits, [uses])

    def to_json(self, start: int = 0, end: int = 0) -> dict[str, Any]:
        """Return everything as plain data, with the examples from `start` to `end`."""
        return {
            "query": self.query,
            "reading": self.reading.to_json() if self.reading else None,
            "readings": [reading.to_json() for reading in self.readings],
            "suggestions": self.suggestions,
            "single_words": self.single_words,
            "fitting_words": self.fitting_words,
            "senses": self.senses,
            "phrases": self.phrases,
            "uses": len(self.hits),
            "total": self.hits.row_count,
            "examples": list(map(vars, self.examples(start, end))),
        }


def _ids(lemmas: list[Lemma]) -> list[str]:
    return [sense.id for lemma in lemmas for sense in lemma.senses]
