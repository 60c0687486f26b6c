"""The table as users see it: a mapping from IDs to synsets."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from spacy_polysynset._shared.archive import Archive
from spacy_polysynset._shared.words import base_language
from spacy_polysynset.errors import TableError
from spacy_polysynset.table.choices import PARTS_OF_SPEECH
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.ranking import Ranking
from spacy_polysynset.table.schema import Concepts, StoredContents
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
        self.stored = StoredContents(self.archive)
        self.languages: list[str] = self.meta["languages"]
        self.pivot = self.languages[0]
        self.fingerprint: str = self.meta["fingerprint"]
        self._parts = {language: LanguagePart(self, language) for language in self.languages}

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
        label, counts, ilis, pos = self._recent_synsets(synset_id)
        # Copies, so that a caller's changes do not reach the next caller.
        counts = {language: members.copy() for language, members in counts.items()}
        return Synset(synset_id, label, counts, ilis.copy(), pos)

    def label(self, synset_id: str) -> str:
        """Return `table[synset_id].label`, unpacking only the languages that it shows."""
        number = self.numbers[synset_id]
        totals = {part: part.synset_counts[number] for part in self._parts.values()}
        best = sorted(totals, key=totals.__getitem__, reverse=True)[:_LABEL_LANGUAGES]
        shown = (part for part, total in totals.items() if total and part in best)
        return " | ".join([part.name(part.by_synset[number][0]) for part in shown])

    @cached_property
    def _recent_synsets(self) -> Callable[[str], tuple]:
        return lru_cache(_RECENT_SYNSETS)(self._describe)

    def _describe(self, synset_id: str) -> tuple:
        number = self.numbers[synset_id]
        counts: dict[str, dict[str, int]] = {}
        for language, part in self._parts.items():
            own = counts[language] = {}
            for member in part.by_synset[number].tolist():
                name = part.name(member)
                own[name] = own.get(name, 0) + part.counts.item(member)
        return self.label(synset_id), counts, *self.concepts_of(number)

    def concepts_of(self, number: int) -> tuple[list[tuple[str, float]], str]:
        """Return the weighted ILIs of the synset with this number, and its part of speech."""
        if not (concepts := self.concepts):
            return [], ""
        found, _, offsets, weights = self._ranked_concepts
        own = slice(offsets[number], offsets[number + 1])
        names = [concepts.ilis[concept] for concept in found[own].tolist()]
        ilis = list(zip(names, weights[own].tolist(), strict=True))
        return ilis, PARTS_OF_SPEECH[concepts.pos[found[own.start]]] if ilis else ""

    @cached_property
    def _ranked_concepts(self) -> Ranking:
        assert self.concepts
        choices = self.concepts.by_synset
        ranking = choices.priors(np.arange(len(self.ids))).softmax().best_first()
        return choices.as_outcomes(ranking)._replace(scores=ranking.scores.round(3))

    def lookup(self, word: str, language: str | None = None) -> list[Synset]:
        """Return the synsets of a word or phrase in any inflection, the most frequent first.

        Without a language, all are searched.
        """
        found = []
        for part in map(self.part, [language] if language else self.languages):
            members = part.members_of(part.lexicon.unit_id(word))
            found += [(part.counts[member], part.synsets[member]) for member in members]
        found.sort(key=lambda pair: -pair[0])
        return [self[self.ids[number]] for number in dict.fromkeys(n for _, n in found) if number]

    def lemma(self, word: str, language: str) -> str:
        """Return the key under which the table files a word."""
        return self.part(language).lexicon.lemma(word)

    def part(self, language: str) -> LanguagePart:
        """Return a language's part; "pt" finds "pt-BR" if that is the only Portuguese."""
        if language in self._parts:
            return self._parts[language]
        return self._parts[find_language(language, self.languages)]

    @cached_property
    def ids(self) -> np.ndarray:
        """The ID of each synset number. Number 0 stands for no sense, and its ID is empty."""
        return np.array(self.stored.ids(), object)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.ids[1:].tolist(), range(1, len(self.ids)), strict=True))

    @cached_property
    def word_vectors(self) -> np.ndarray:
        return self.stored.word_vectors()

    @cached_property
    def synset_vectors(self) -> np.ndarray:
        return self.stored.synset_vectors()

    @cached_property
    def concepts(self) -> Concepts | None:
        """None for a table built without a wordnet."""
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
