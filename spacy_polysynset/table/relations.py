"""How synsets relate: which are broader, and which are near in meaning."""

from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np

from spacy_polysynset._shared.vectors import unit_rows
from spacy_polysynset.table.choices import PARTS_OF_SPEECH
from spacy_polysynset.table.lexicon import UNKNOWN_ID

if TYPE_CHECKING:
    from spacy_polysynset.table.table import Table

_NOUN = PARTS_OF_SPEECH.index("NOUN")
# The head of an English noun phrase is its last word before any of these.
_PREPOSITIONS = {"of", "in", "on", "for", "at", "to", "by", "with", "from"}
# Where WordNet does not place a phrase, a sense of its head must be this similar to it.
_MIN_HEAD_SIMILARITY = 0.6


class Relations:
    """Takes and returns synset numbers."""

    def __init__(self, table: "Table") -> None:
        self._table = table
        self._parents = cache(self._find_parents)

    def hypernyms(self, synset: int) -> list[int]:
        dictionary = self._table.dictionary
        if not dictionary:
            return []
        # The walk is over concepts, so a broader synset's other concepts lead nowhere.
        queue = list(range(*dictionary.offsets[synset : synset + 2]))
        for concept in queue:
            queue += [parent for parent in self._parents(concept) if parent not in queue]
        found = dict.fromkeys(dictionary.synsets[queue].tolist())
        return [number for number in found if number not in (0, synset)]

    def similar(self, synset: int, limit: int) -> list[tuple[int, float]]:
        similarities = self._directions @ self._directions[synset]
        similarities[[0, synset]] = 0
        found = np.flatnonzero(similarities > 0)
        if len(found) > limit:
            found = np.sort(found[(-similarities[found]).argpartition(limit)[:limit]])
        found = found[(-similarities[found]).argsort(kind="stable")]
        return [(number, round(min(similarities.item(number), 1), 3)) for number in found.tolist()]

    @cached_property
    def _directions(self) -> np.ndarray:
        if dictionary := self._table.dictionary:
            return unit_rows(dictionary.vectors[dictionary.offsets[:-1]])
        # Only a synset that has rivals has a vector. Any other takes its words'.
        vectors = unit_rows(self._table.synset_vectors)
        return np.where(vectors.any(axis=1, keepdims=True), vectors, self._word_directions())

    def _word_directions(self) -> np.ndarray:
        """Sum the vectors of the words of each synset's members in the pivot language."""
        table, pivot = self._table, self._table.part(self._table.pivot)
        words = unit_rows(table.word_vectors[pivot.clues.vector_rows])
        words[: UNKNOWN_ID + 1] = 0
        units = np.r_[words, unit_rows(words[pivot.lexicon.phrases].sum(axis=1))]
        sums = np.zeros((len(table.ids), words.shape[1]), np.float32)
        np.add.at(sums, pivot.synsets, units[pivot.units] * pivot.shares[:, None])
        return unit_rows(sums)

    def _find_parents(self, concept: int) -> list[int]:
        listed = self._table.definitions.hypernyms[concept].tolist()
        return [*self._head_sense(concept, listed), *listed]

    def _head_sense(self, concept: int, parents: list[int]) -> list[int]:
        """Lead from "central bank" to "bank", which WordNet has beside it and not above it."""
        dictionary, hypernyms = self._table.dictionary, self._table.definitions.hypernyms
        assert dictionary
        if dictionary.pos[concept] not in (_NOUN, -1):
            return []
        senses = self._head_concepts(dictionary.synsets[concept])
        senses = [sense for sense in senses if dictionary.pos[sense] == _NOUN]
        if not senses or not set(parents).isdisjoint(senses):
            return []
        similarities = unit_rows(dictionary.vectors[senses]) @ unit_rows(
            dictionary.vectors[concept]
        )
        # A "hot dog" is no dog.
        fitting = [
            (similarity, sense)
            for similarity, sense in zip(similarities.tolist(), senses, strict=True)
            if not set(parents).isdisjoint(hypernyms[sense].tolist())
            or (not parents and similarity >= _MIN_HEAD_SIMILARITY)
        ]
        return [max(fitting)[1]] if fitting else []

    def _head_concepts(self, synset: int) -> list[int]:
        """If a synset's commonest English member is a phrase, return what its head may mean."""
        if "en" not in self._table.languages:
            return []
        english = self._table.part("en")
        words = [word for m in english.by_synset[synset][:1] for word in english.name(m).split()]
        if len(words) < 2:
            return []
        end = next((i for i, word in enumerate(words) if i and word in _PREPOSITIONS), len(words))
        # A name has no head: "Charlotte Bronte" is no "Bronte".
        if not words[end - 1].islower():
            return []
        units = english.lemmas(np.array([english.lexicon.word_id(words[end - 1])]))[0]
        assert english.listed_concepts
        return english.listed_concepts.take(units).values.tolist()
