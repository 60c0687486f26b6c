"""One language of a table that has a dictionary. Its members follow from its meanings."""

from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from spacy_polysynset._shared.ragged import Ragged, expand, offsets_of
from spacy_polysynset._shared.tally import find, pair_keys
from spacy_polysynset._shared.words import normalise
from spacy_polysynset.table.deferred import deferred
from spacy_polysynset.table.dictionary import ANY_POS, Dictionary, WordSenses
from spacy_polysynset.table.dictionary_schema import Counts
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import UNKNOWN_ID
from spacy_polysynset.table.schema import Usage

if TYPE_CHECKING:
    from spacy_polysynset.table.table import Table


class DictionaryPart(LanguagePart):
    """Member 0 stands for no sense."""

    def __init__(self, table: "Table", language: str) -> None:
        super().__init__(table, language)
        # Takes the other language.
        self.pairs = cache(partial(table.stored.pairs, language))

    @property
    def dictionary(self) -> Dictionary:
        assert self.table.dictionary
        return self.table.dictionary

    @cached_property
    def word_senses(self) -> WordSenses:
        return self.table.stored.word_senses(self.language)

    @property
    def _unit_count(self) -> int:
        """`lexicon.unit_count` would unpack the phrases."""
        return len(self.word_senses.senseless)

    @cached_property
    def meaning_members(self) -> np.ndarray:
        return self.word_senses.meanings.members(self.dictionary)

    @cached_property
    def first_meanings(self) -> np.ndarray:
        """Member `m` has the meanings `first_meanings[m]:first_meanings[m + 1]`."""
        opens = self.word_senses.meanings.opens_member(self.dictionary)
        return np.r_[0, np.flatnonzero(opens), len(opens)]

    @cached_property
    def _member_keys(self) -> tuple[np.ndarray, np.ndarray]:
        return self.word_senses.meanings.member_keys(self.dictionary)

    @cached_property
    def units(self) -> np.ndarray:
        return self._member_keys[0]

    @cached_property
    def synsets(self) -> np.ndarray:
        return self._member_keys[1]

    @cached_property
    def weights(self) -> np.ndarray:
        return np.bincount(self.meaning_members, self.word_senses.meanings.weight, 1)

    @cached_property
    def usage(self) -> Usage:
        zeros, meanings = np.zeros(len(self.units), np.int32), self.word_senses.meanings
        case = np.insert(meanings.case[meanings.opens_member(self.dictionary)], 0, 0)
        counts = self.table.stored.counts(self.language)
        counts = counts or Counts(zeros, np.zeros(self._unit_count, np.int32))
        own = {"counts": "members", "uses": "units"}
        return deferred(Usage, lambda name: getattr(counts, own[name]), shown=zeros, case=case)

    @cached_property
    def glossary_ranks(self) -> np.ndarray:
        ranks = np.zeros(len(self.units), np.int8)
        if listed := self.table.stored.listed(self.language):
            found = find(pair_keys(self.units, self.synsets), pair_keys(listed.unit, listed.synset))
            np.maximum.at(ranks, found[found >= 0], 1 + listed.is_main[found >= 0])
        return ranks

    @cached_property
    def unit_weights(self) -> np.ndarray:
        return np.bincount(self.units, self.weights, self._unit_count)

    @cached_property
    def listed_concepts(self) -> Ragged | None:
        meanings = self.word_senses.meanings
        sizes = np.bincount(meanings.unit, minlength=self.lexicon.unit_count)
        return Ragged(meanings.concept, offsets_of(sizes))

    def lemmas(self, surfaces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        forms = self.word_senses.inflections
        rows, which, offsets = expand(*forms.word.searchsorted([surfaces, surfaces + 1]))
        plain = np.flatnonzero(np.diff(offsets) == 0)
        units = np.r_[forms.unit[rows], self.lexicon.unit_of[surfaces[plain]]]
        return units, np.r_[which, plain]

    def members_at(self, surface: int) -> list[int]:
        """The typed word's own senses come before those of its other lemmas."""
        forms = self.word_senses.inflections
        rows = range(*forms.word.searchsorted([surface, surface + 1]))
        lemmas = {forms.unit[row]: int(forms.pos[row]) for row in rows}
        pos = self.dictionary.synset_pos
        found = [
            (unit != surface, -self.weights[member], member)
            for unit, allowed in (lemmas or {self.lexicon.unit_at(surface): ANY_POS}).items()
            for member in self.members_of(unit)
            if member and allowed >> max(pos[self.synsets[member]], 0) & 1
        ]
        return [member for *_, member in sorted(found)]

    def form_shares(self, word: int) -> dict[int, float]:
        forms = self.word_senses.inflections
        rows = slice(*forms.word.searchsorted([word, word + 1]))
        return dict(zip(forms.unit[rows].tolist(), forms.share[rows].tolist(), strict=True))

    def lemma(self, word: str) -> str:
        """Of several lemmas, return the commonest."""
        units = self.lemmas(np.array([self.lexicon.word_id(word)]))[0]
        unit = units[self.unit_weights[units].argmax()]
        return self.lexicon.words[unit] if unit > UNKNOWN_ID else normalise(word)

    def links(self, member: int, target: "DictionaryPart", options: list[int]) -> list[float]:
        """Return how often a corpus linked a member to each of some of its synset's in `target`."""
        synset, own = self.synsets.item(member), self.units.item(member)
        forward, backward = self._links(target, synset), target._links(self, synset)
        spelling = self.lexicon.spelling(own)
        return [
            forward.get((own, target.lexicon.spelling(unit)), 0) + backward.get((unit, spelling), 0)
            for unit in map(target.units.item, options)
        ]

    def _links(self, other: "DictionaryPart", synset: int) -> dict[tuple[int, str], float]:
        if not (pairs := self.pairs(other.language)):
            return {}
        rows = slice(*pairs.synset.searchsorted([synset, synset + 1]).tolist())
        keys = zip(pairs.unit[rows].tolist(), pairs.other[rows], strict=True)
        return dict(zip(keys, pairs.weight[rows].tolist(), strict=True))
