"""Answering a query with readings, senses and examples, for the terminal, the page and the API."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from spacy_polysynset._shared.table_files import concordance_path
from spacy_polysynset.concordance.concordance import Concordance, Hits, Uses, merged, stored_members
from spacy_polysynset.concordance.readings import Reading, read_query, suggest
from spacy_polysynset.concordance.rows import Example
from spacy_polysynset.concordance.vocabulary import Vocabulary
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.table import Table

MAX_QUERY_LENGTH = 200
_RELATED_PHRASES = 8
# A word that is rarer than this may be a slip, in the query and in the corpus alike.
_RARE = 3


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

    def warm_up(self) -> None:
        """Unpack now what the first search would have to."""
        for language in self.table.languages:
            self.vocabulary(language).warm_up()
        self.table.get(next(iter(self.table), ""))

    def search(
        self,
        query: str,
        language: str | None = None,
        *,
        reading: str | None = None,
        sense: str | None = None,
        translation: tuple[str, str] | None = None,
    ) -> "Search":
        """Look for a word or phrase, in any inflection, with or without its accents.

        `language` and `reading` choose among `Search.readings`. `sense`, a synset's ID, and
        `translation`, a language and a member, filter the examples.
        """
        if len(query) > MAX_QUERY_LENGTH:
            raise PolysynsetError(
                f"A query may have {MAX_QUERY_LENGTH} characters; this one has {len(query):,}."
            )
        query = " ".join(query.split())
        language = self.table.part(language).language if language else None
        return Search(self, query, language, reading, sense, translation)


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
    ) -> None:
        self._table, self._concordance = source.table, source.concordance
        self._vocabularies = {name: source.vocabulary(name) for name in source.table.languages}
        self.query, self.language = query, language
        self.sense, self.translation = sense, translation
        self.readings = read_query(query, self._vocabularies, self._concordance)
        fitting = [
            found
            for found in self.readings
            if language in (None, found.language)
            and reading in (None, found.text)
            and (not sense or sense in self._count_senses(found))
        ]
        if sense and not fitting:
            raise PolysynsetError(f"{query!r} has no sense {sense!r} in this table.")
        self.reading = fitting[0] if fitting else None
        self._sense_counts = self._count_senses(fitting[0]) if fitting else {}

    def _count_senses(self, reading: Reading) -> dict[str, int]:
        """Return a reading's uses in each of its senses, the most frequent first."""
        part, counts = self._table.part(reading.language), Counter[str]()
        for unit in reading.units:
            for member in part.members_of(unit):
                if part.synsets[member]:
                    counts[self._table.ids[part.synsets[member]]] += int(part.counts[member])
        return dict(counts.most_common())

    @cached_property
    def _uses(self) -> dict[str, Uses]:
        if not self._concordance or not self.reading:
            return {}
        part, found = self._table.part(self.reading.language), {}
        for synset_id in self._sense_counts:
            units = part.units[stored_members(part, self._table.numbers[synset_id])].tolist()
            own = [number for number, unit in enumerate(units, 1) if unit in self.reading.units]
            found[synset_id] = self._concordance.uses(synset_id).where(part.language, own)
        return found

    @cached_property
    def senses(self) -> list[dict[str, Any]]:
        total = sum(self._sense_counts.values()) or 1
        return [
            {
                "id": synset_id,
                "label": (synset := self._table[synset_id]).label,
                "pos": synset.pos,
                "count": count,
                "share": round(count / total, 4),
                "ilis": [{"ili": ili, "weight": weight} for ili, weight in synset.ilis],
                "members": {
                    language: self._members(synset_id, language, counts)
                    for language, counts in synset.counts.items()
                },
            }
            for synset_id, count in self._sense_counts.items()
        ]

    def _members(self, synset_id: str, language: str, counts: dict[str, int]) -> list[dict]:
        members: list[dict] = [{"text": text, "count": count} for text, count in counts.items()]
        if not self._uses or not members:
            return members
        part, together = self._table.part(language), dict.fromkeys(counts, 0)
        stored = stored_members(part, self._table.numbers[synset_id]).tolist()
        tally = np.bincount(self._uses[synset_id].members[language], minlength=len(stored) + 1)
        for member, count in zip(stored, tally[1:].tolist(), strict=True):
            together[part.name(member)] += count
        members = [member | {"with_query": together[member["text"]]} for member in members]
        return sorted(members, key=lambda member: -member["with_query"])

    @cached_property
    def phrases(self) -> list[dict[str, Any]]:
        """The table's phrases that hold the word. They have senses of their own."""
        if not self.reading or len(self.reading.terms) > 1:
            return []
        vocabulary = self._vocabularies[self.reading.language]
        units = vocabulary.phrases_with(self.reading.terms[0][0], _RELATED_PHRASES)
        return [{"text": vocabulary.lexicon.spelling(unit)} for unit in units]

    @cached_property
    def suggestions(self) -> list[dict[str, str]]:
        reading = self.reading
        if reading and not reading.is_guess and (reading.count >= _RARE or self._sense_counts):
            return []
        languages = [self.language] if self.language else self._table.languages
        return suggest(self.query, {name: self._vocabularies[name] for name in languages})

    @cached_property
    def hits(self) -> Hits:
        concordance, reading = self._concordance, self.reading
        if not concordance or not reading:
            return merged([])
        if not self.sense and not self.translation:
            return reading.hits or concordance.find(reading.language, reading.terms)
        uses = [self._uses[self.sense]] if self.sense else list(self._uses.values())
        if self.translation:
            uses = [concordance.with_member(found, *self.translation) for found in uses]
        return merged([found.hits for found in uses])

    def examples(self, start: int = 0, end: int | None = None) -> Iterator[Example]:
        """Yield the rows that match, in corpus order."""
        if self._concordance:
            rows = self.hits.distinct_rows()[start:end]
            yield from self._concordance.highlighted(rows, self.hits, list(self._uses.values()))

    def examples_of(self, sense: str, limit: int) -> Iterator[Example]:
        """Yield the first rows that have the query in one of its senses."""
        if self._concordance:
            uses = self._uses[sense]
            rows = uses.hits.distinct_rows()[:limit]
            yield from self._concordance.highlighted(rows, uses.hits, [uses])

    def to_json(self, start: int = 0, end: int = 0) -> dict[str, Any]:
        """Return everything as plain data, with the examples from `start` to `end`."""
        return {
            "query": self.query,
            "reading": self.reading.to_json() if self.reading else None,
            "readings": [reading.to_json() for reading in self.readings],
            "suggestions": self.suggestions,
            "senses": self.senses,
            "phrases": self.phrases,
            "uses": len(self.hits),
            "total": self.hits.row_count,
            "examples": list(map(vars, self.examples(start, end))),
        }
