"""The table as users see it: a mapping from IDs to synsets."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self, cast

import numpy as np

from spacy_polysynset._shared.archive import Archive
from spacy_polysynset._shared.words import base_language
from spacy_polysynset.errors import PolysynsetError, TableError
from spacy_polysynset.table.choices import PARTS_OF_SPEECH
from spacy_polysynset.table.dictionary import Definitions, Dictionary
from spacy_polysynset.table.dictionary_part import DictionaryPart
from spacy_polysynset.table.dictionary_schema import StoredDictionary
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.relations import Relations
from spacy_polysynset.table.schema import Concepts
from spacy_polysynset.table.storage import (
    BUNDLED,
    check_replaceable,
    read_meta,
    read_table,
    write_table,
)
from spacy_polysynset.table.synset import Synset

_LABEL_LANGUAGES = 3
_RECENT_SYNSETS = 8192


class Table(Mapping[str, Synset]):
    """Synsets by ID. A table is read-only, needs no pipeline, and may be shared by threads."""

    def __init__(self, source: str | Path | Archive | None = None) -> None:
        """Open a table's folder; by default, the bundled table."""
        self.archive = (
            source if isinstance(source, Archive) else read_table(Path(source or BUNDLED))
        )
        self.meta: dict[str, Any] = read_meta(self.archive)
        self.stored = StoredDictionary(self.archive)
        self.languages: list[str] = self.meta["languages"]
        self.pivot = self.languages[0]
        self.fingerprint: str = self.meta["fingerprint"]
        kind = DictionaryPart if self.stored.has_dictionary else LanguagePart
        self._parts = {language: kind(self, language) for language in self.languages}

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return cls(Archive(content, "The table"))

    def to_bytes(self) -> bytes:
        return self.archive.content

    def to_disk(self, path: str | Path) -> None:
        check_replaceable(Path(path))
        write_table(Path(path), self.to_bytes())

    def __reduce__(self) -> tuple[type, tuple[Archive]]:
        return Table, (self.archive,)

    def __repr__(self) -> str:
        return f"<Table of {len(self):,} synsets in {', '.join(self.languages)}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __len__(self) -> int:
        return len(self.ids) - 1

    def __iter__(self) -> Iterator[str]:
        return iter(self.ids[1:])

    def __contains__(self, synset_id: object) -> bool:
        return synset_id in self.numbers

    def __getitem__(self, synset_id: str) -> Synset:
        return Synset(synset_id, self._recent_labels(synset_id), self)

    def label(self, synset_id: str, languages: str | Sequence[str] | None = None) -> str:
        """Return a synset's commonest member in each of `languages` that has one.

        By default they are `label_languages`. If none has, any language's member will do.
        """
        number = self.numbers[synset_id]
        wanted = self.find_languages(languages or ()) or self.label_languages
        label = " | ".join(self._commonest_members(number, wanted))
        return label or next(self._commonest_members(number, self.languages), synset_id)

    def _commonest_members(self, number: int, languages: list[str]) -> Iterator[str]:
        for part in map(self._parts.__getitem__, languages):
            if len(members := part.members_in(number)):
                yield part.name(members[0])

    @cached_property
    def label_languages(self) -> list[str]:
        """Up to three. Without a dictionary: the pivot, and those that have the most synsets."""
        languages = self.meta.get("label_languages", self.languages)
        if self.stored.has_dictionary or len(languages) <= _LABEL_LANGUAGES:
            return languages[:_LABEL_LANGUAGES]
        known = {name: np.count_nonzero(np.bincount(self.part(name).synsets)) for name in languages}
        best = sorted(languages, key=lambda name: (name != self.pivot, -known[name]))
        return sorted(best[:_LABEL_LANGUAGES], key=languages.index)

    @cached_property
    def corpus_languages(self) -> list[str]:
        """The languages of the table's own corpus. Any others come from its base."""
        if not self.stored.has_dictionary:
            return self.languages
        return [language for language in self.languages if self.stored.counts(language)]

    @cached_property
    def is_general(self) -> bool:
        """Whether the table stands for language at large, as the bundled one does.

        Its corpus, if it has one, only served to revise its dictionary.
        """
        revises = self.meta.get("settings", {}).get("base", {}).get("revise", True)
        return self.stored.has_dictionary and revises

    def gloss(self, synset_id: str) -> str:
        """Return `table[synset_id].gloss`, without unpacking any language."""
        first = self._first_concept(synset_id)
        return self.definitions.glosses[first] if first else ""

    def category(self, synset_id: str) -> str:
        """Return `table[synset_id].category`, without unpacking any language."""
        first = self._first_concept(synset_id)
        return self.definitions.categories[first] if first else ""

    def _first_concept(self, synset_id: str) -> int:
        number = self.numbers[synset_id]
        return self.dictionary.offsets[number] if self.dictionary else 0

    def hypernyms(self, synset_id: str) -> list[str]:
        """Return the IDs of all broader synsets, the nearest first; none without a dictionary."""
        return [self.ids[number] for number in self._relations.hypernyms(self.numbers[synset_id])]

    def similar(self, synset_id: str, limit: int = 10) -> list[tuple[str, float]]:
        """Return the synsets nearest in meaning, with similarities from 0 to 1, the best first."""
        if limit < 0:
            raise PolysynsetError(f"limit must be at least 0, not {limit}.")
        found = self._relations.similar(self.numbers[synset_id], limit)
        return [(self.ids[number], similarity) for number, similarity in found]

    @cached_property
    def _relations(self) -> Relations:
        return Relations(self)

    def member_counts(self, synset_id: str, language: str) -> dict[str, int]:
        """Return `table[synset_id].counts[language]`, without unpacking the other languages."""
        # A copy, so that a caller's changes do not reach the next caller.
        return self._recent_counts(synset_id, language).copy()

    @cached_property
    def _recent_labels(self) -> Callable[[str], str]:
        return lru_cache(_RECENT_SYNSETS)(self.label)

    @cached_property
    def _recent_counts(self) -> Callable[[str, str], dict[str, int]]:
        return lru_cache(_RECENT_SYNSETS * len(self.languages))(self._count_members)

    def _count_members(self, synset_id: str, language: str) -> dict[str, int]:
        part, counts = self.part(language), dict[str, int]()
        for member in part.members_in(self.numbers[synset_id]).tolist():
            name = part.name(member)
            counts[name] = counts.get(name, 0) + part.counts.item(member)
        return counts

    def concepts_of(self, number: int) -> tuple[list[tuple[str, float]], str]:
        """Return the weighted ILIs of the synset with this number, and its part of speech."""
        ranked, described = self._ranked_concepts(number), self.dictionary or self.concepts
        ilis = [(key, weight) for _, key, weight in ranked if ":" not in key]
        pos = described.pos[ranked[0][0]] if described and ranked else -1
        return ilis, PARTS_OF_SPEECH[pos] if pos >= 0 else ""

    def concept_keys(self, number: int) -> list[tuple[str, float]]:
        """Return all of a synset's concepts with their weights, those that WordNet lacks too."""
        return [(key, weight) for _, key, weight in self._ranked_concepts(number)]

    def _ranked_concepts(self, number: int) -> list[tuple[int, str, float]]:
        """Return a synset's concepts, the likeliest first, each with its key and its share."""
        if not (described := self.dictionary or self.concepts):
            return []
        keys = described.keys if isinstance(described, Dictionary) else described.ilis
        concepts, offsets, weights = self._concept_weights
        own = slice(offsets[number], offsets[number + 1])
        pairs = list(zip(concepts[own].tolist(), weights[own].tolist(), strict=True))
        total = sum(weight for _, weight in pairs)
        pairs.sort(key=lambda pair: -pair[1])
        return [(concept, keys[concept], round(weight / total, 3)) for concept, weight in pairs]

    @cached_property
    def _concept_weights(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The synsets' concepts in one list, where each synset's begin, and their weights."""
        if dictionary := self.dictionary:
            meanings = cast(DictionaryPart, self.part(self.pivot)).word_senses.meanings
            size = len(dictionary.pos)
            weights = np.bincount(meanings.concept, meanings.weight, size) + 1e-3
            return np.arange(size), dictionary.offsets, weights
        assert self.concepts
        choices = self.concepts.by_synset
        ranking = choices.as_outcomes(choices.priors(np.arange(len(self.ids)))).softmax()
        return ranking.options, ranking.offsets, ranking.scores

    def lookup(self, word: str, language: str | None = None) -> list[Synset]:
        """Return the synsets of a word or phrase in any inflection, the most frequent first.

        A word's own senses come before those of the words that it is a form of. Without a
        language, all are searched, and those in which the word is commoner come first.
        """
        found = [
            (part, part.members_for(word))
            for part in map(self.part, [language] if language else self.languages)
        ]
        found.sort(key=lambda pair: -pair[0].weights[pair[1]].sum() / (pair[0].total_weight + 1))
        numbers = dict.fromkeys(
            part.synsets[member] for part, members in found for member in members
        )
        return [self[self.ids[number]] for number in numbers if number]

    def lemma(self, word: str, language: str) -> str:
        """Return the key under which the table files a word."""
        return self.part(language).lemma(word)

    def part(self, language: str) -> LanguagePart:
        """Return a language's part; "pt" finds "pt-BR" if that is the only Portuguese."""
        if language in self._parts:
            return self._parts[language]
        return self._parts[find_language(language, self.languages)]

    def find_languages(self, languages: str | Sequence[str]) -> list[str]:
        """Return the table's names for some languages, given as a list or as "en,de"."""
        names = languages.replace(",", " ").split() if isinstance(languages, str) else languages
        return list(dict.fromkeys([self.part(name).language for name in names]))

    @cached_property
    def ids(self) -> np.ndarray:
        """The ID of each synset number. Number 0 stands for no sense, and its ID is empty."""
        return np.array(self.stored.ids(), object)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.ids[1:].tolist(), range(1, len(self.ids)), strict=True))

    @cached_property
    def ilis(self) -> np.ndarray:
        """Each concept's interlingual index, if it has one. The last is for -1, which is none."""
        if self.dictionary:
            return np.array(
                ["" if ":" in key else key for key in [*self.dictionary.keys, ""]], object
            )
        return np.array([*(self.concepts.ilis if self.concepts else ()), ""], object)

    @cached_property
    def word_vectors(self) -> np.ndarray:
        return self.stored.word_vectors()

    @cached_property
    def synset_vectors(self) -> np.ndarray:
        return self.stored.synset_vectors()

    @cached_property
    def dictionary(self) -> Dictionary | None:
        """None for a table built without a base."""
        return self.stored.dictionary()

    @cached_property
    def definitions(self) -> Definitions:
        """Only for a table with a dictionary."""
        return self.stored.definitions()

    @cached_property
    def concepts(self) -> Concepts | None:
        """The linear models' concepts; None for a table built on a base, or without a wordnet."""
        return self.stored.concepts()


def find_language(language: str, languages: list[str]) -> str:
    """Return the one of a table's `languages` that a user means."""
    wanted = language.replace("_", "-").lower()
    matches = [name for name in languages if name.lower() == wanted] or [
        name for name in languages if name == base_language(wanted) or base_language(name) == wanted
    ]
    if len(matches) > 1:
        raise TableError(
            f"The table has several varieties of '{language}': {', '.join(matches)}. "
            f'Name one; in a pipeline, with config={{"language": "{matches[0]}"}}.'
        )
    if not matches:
        raise TableError(f"The table has no '{language}'. It has: {', '.join(languages)}.")
    return matches[0]
