"""One language's part of a table, unpacked piece by piece as it is needed."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from spacy_polysynset._shared.ragged import Ragged, offsets_of
from spacy_polysynset.table.choices import Choices
from spacy_polysynset.table.context import ContextReader
from spacy_polysynset.table.lexicon import Lexicon

if TYPE_CHECKING:
    from spacy_polysynset.table.table import Table


class LanguagePart:
    """A member is a unit in one of its synsets. Members are the options of `senses`."""

    def __init__(self, table: "Table", language: str) -> None:
        self.table = table
        self.language = language
        self._models: dict[str, Choices | None] = {}

    def _stored(self, name: str) -> np.ndarray:
        return self.table.archive[f"{self.language}/{name}"]

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.unpack(self.table.archive.section(f"{self.language}/lexicon/"))

    @cached_property
    def reader(self) -> ContextReader:
        arrays = map(self._stored, ("vector_rows", "pos_after", "pos_before"))
        return ContextReader(self.lexicon, self.table.word_vectors, *arrays)

    @cached_property
    def senses(self) -> Choices:
        entries = self.table.archive.section(f"{self.language}/senses/")
        shared = None if "own_vectors" in entries else self.table.synset_vectors
        return Choices.unpack(entries, shared)

    @cached_property
    def concepts(self) -> Ragged:
        """The concepts that this language's wordnets list for each unit."""
        stored = self.table.archive.section(f"{self.language}/concepts/")
        sizes = stored.get("sizes", np.zeros(len(self.uses), np.int32))
        return Ragged(stored.get("values", sizes[:0]), offsets_of(sizes))

    @cached_property
    def synsets(self) -> np.ndarray:
        """Each member's synset."""
        return self._stored("senses/outcomes")

    @cached_property
    def units(self) -> np.ndarray:
        """Each member's unit."""
        sizes = self._stored("senses/sizes")
        return np.arange(len(sizes)).repeat(sizes)

    @cached_property
    def counts(self) -> np.ndarray:
        """How often the corpus has each member."""
        return self._stored("counts")

    @cached_property
    def uses(self) -> np.ndarray:
        """How often the corpus has each unit, tagged or not."""
        return self._stored("uses")

    @cached_property
    def total_uses(self) -> int:
        return int(self.uses.sum())

    @cached_property
    def shares(self) -> np.ndarray:
        """Each member's share of its synset's uses in this language."""
        return self.counts / self.synset_counts.clip(1)[self.synsets]

    @cached_property
    def synset_counts(self) -> np.ndarray:
        return np.bincount(self.synsets, self.counts, len(self.table.ids))

    @cached_property
    def by_synset(self) -> Ragged:
        """Each synset's members, the most frequent first."""
        order = np.lexsort((-self.counts, self.synsets))
        return Ragged(order, self.synsets[order].searchsorted(np.arange(len(self.table.ids) + 1)))

    @cached_property
    def _shown(self) -> np.ndarray:
        return self.units + self._stored("shown")

    @cached_property
    def _case(self) -> np.ndarray:
        return self._stored("case")

    def name(self, member: int) -> str:
        """Return a member as it is written: a word's lemma, or a phrase's usual form."""
        unit, case = self._shown[member], self._case[member]
        name = self.lexicon.spelling(unit)
        if not case or unit >= len(self.lexicon.words) or name[1:] != name[1:].lower():
            return name
        return name[:1].upper() + name[1:] if case > 0 else name.lower()

    def members_of(self, unit: int) -> range:
        return range(*self.units.searchsorted([unit, unit + 1]))

    def translations(self, target: str) -> Choices | None:
        """Return the model from this language's members to the target's, if the table has one."""
        return self._model(f"into/{target}")

    def loose_translations(self, target: str) -> Choices | None:
        """Return each unit's rarer translations, as the target's units with their shares."""
        return self._model(f"loose/{target}")

    def _model(self, name: str) -> Choices | None:
        if name not in self._models:
            entries = self.table.archive.section(f"{self.language}/{name}/")
            self._models[name] = Choices.unpack(entries) if entries else None
        return self._models[name]
