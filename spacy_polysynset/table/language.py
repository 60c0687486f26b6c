"""One language's part of a table, unpacked piece by piece as it is needed."""

from dataclasses import replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset.table.choices import Choices
from spacy_polysynset.table.lexicon import Lexicon
from spacy_polysynset.table.schema import EncoderPart, Usage, WordClues

if TYPE_CHECKING:
    from spacy_polysynset.table.table import Table

_MAX_SEARCHES = 300


class LanguagePart:
    """A member is a unit in one of its synsets. Members are the options of `senses`."""

    def __init__(self, table: "Table", language: str) -> None:
        self.table = table
        self.language = language
        self._stored = stored = table.stored
        self._searches = 0
        # Each takes a target language; see `Contents`.
        self.translations = cache(partial(stored.translations, language))
        self.loose_translations = cache(partial(stored.loose_translations, language))

    @cached_property
    def lexicon(self) -> Lexicon:
        return self._stored.lexicon(self.language)

    @cached_property
    def clues(self) -> WordClues:
        return self._stored.clues(self.language)

    @cached_property
    def senses(self) -> Choices:
        senses = self._stored.senses(self.language)
        if senses.own_vectors is not None:
            return senses
        return replace(senses, vectors=self.table.synset_vectors)

    @cached_property
    def listed_concepts(self) -> Ragged | None:
        """The concepts that this language's wordnets list for each unit, if it has any."""
        return self._stored.listed_concepts(self.language)

    @cached_property
    def encoder(self) -> EncoderPart:
        """Only for the languages in `table.meta["encoder"]`."""
        return self._stored.encoder(self.language, self.table.languages)

    @cached_property
    def synsets(self) -> np.ndarray:
        """Each member's synset."""
        return self._stored.member_synsets(self.language)

    @cached_property
    def units(self) -> np.ndarray:
        """Each member's unit."""
        sizes = self._stored.unit_sizes(self.language)
        return np.arange(len(sizes)).repeat(sizes)

    @cached_property
    def usage(self) -> Usage:
        return self._stored.usage(self.language)

    @cached_property
    def counts(self) -> np.ndarray:
        """How often the corpus has each member."""
        return self.usage.counts

    @cached_property
    def uses(self) -> np.ndarray:
        """How often the corpus has each unit, tagged or not."""
        return self.usage.uses

    @cached_property
    def weights(self) -> np.ndarray:
        """How often each member is used in general. Without a dictionary, as in the corpus."""
        return self.counts

    @cached_property
    def unit_weights(self) -> np.ndarray:
        return self.uses

    @cached_property
    def total_weight(self) -> float:
        return float(self.unit_weights.sum())

    @cached_property
    def synset_weights(self) -> np.ndarray:
        return np.bincount(self.synsets, self.weights, len(self.table.ids))

    @cached_property
    def shares(self) -> np.ndarray:
        """Each member's share of its synset's uses in this language."""
        return self.weights / self.synset_weights.clip(1e-30)[self.synsets]

    @cached_property
    def synset_counts(self) -> np.ndarray:
        return np.bincount(self.synsets, self.counts, len(self.table.ids))

    @cached_property
    def glossary_ranks(self) -> np.ndarray:
        """2 for each member that is a glossary's main term, 1 for its synonyms, 0 for the rest."""
        return np.zeros(len(self.synsets), np.int8)

    @cached_property
    def by_synset(self) -> Ragged:
        """Each synset's members: a glossary's main terms, then the most frequent first."""
        order = self._ranked(slice(None))
        return Ragged(order, self.synsets[order].searchsorted(np.arange(len(self.table.ids) + 1)))

    def members_in(self, synset: int) -> np.ndarray:
        """Return `by_synset[synset]`. For the first few, a search is quicker than sorting all."""
        if self._searches >= _MAX_SEARCHES or "by_synset" in vars(self):
            return self.by_synset[synset]
        self._searches += 1
        (members,) = (self.synsets == synset).nonzero()
        return members[self._ranked(members)]

    def _ranked(self, own: np.ndarray | slice) -> np.ndarray:
        is_lesser = self.glossary_ranks[own] < 2
        return np.lexsort((-self.weights[own], -self.counts[own], is_lesser, self.synsets[own]))

    def name(self, member: int) -> str:
        """Return a member as it is written: a word's lemma, or a phrase's usual form."""
        unit, case = (
            self.units.item(member) + self.usage.shown.item(member),
            self.usage.case[member],
        )
        name = self.lexicon.spelling(unit)
        # 2 is all capitals and 3 a capital on each word. For the rest, see `Usage.case`.
        if case > 1 and name[1:] == name[1:].lower():
            return name.upper() if case == 2 else name.title()
        if not case or unit >= len(self.lexicon.words) or name[1:] != name[1:].lower():
            return name
        return name[:1].upper() + name[1:] if case > 0 else name.lower()

    def members_of(self, unit: int) -> range:
        return range(*self.units.searchsorted([unit, unit + 1]))

    def members_for(self, text: str) -> list[int]:
        """Return the members of a word or phrase in any inflection, the most frequent first."""
        return self.members_at(self.lexicon.surface_id(text))

    def members_at(self, surface: int) -> list[int]:
        """The same, for the id of a word as it is inflected or of a phrase."""
        members = self.members_of(self.lexicon.unit_at(surface))
        return sorted(members, key=lambda member: -self.counts[member])

    def form_shares(self, word: int) -> dict[int, float]:
        """Return the share of each lemma's uses that have this form, if the table knows."""
        return {}

    def lemmas(self, surfaces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the units that some words or phrases may be, and which of those each is for."""
        return self.lexicon.unit_of[surfaces], np.arange(len(surfaces))

    def lemma(self, word: str) -> str:
        return self.lexicon.lemma(word)

    def concept_choices(self, members: np.ndarray) -> tuple[Choices, np.ndarray]:
        """Return what holds this language's concepts, and the group there of each of `members`."""
        concepts = self.table.concepts
        assert concepts
        if self.language == self.table.pivot:
            return concepts.by_member, members
        return concepts.by_synset, self.synsets.take(members)
