"""What the bundled table knows of a language at large."""

import math
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.ragged import offsets_of
from spacy_polysynset._shared.words import base_language, normalise
from spacy_polysynset.table import Table
from spacy_polysynset.table.choices import PARTS_OF_SPEECH
from spacy_polysynset.table.dictionary import Inflections
from spacy_polysynset.table.dictionary_part import DictionaryPart

NOUN, VERB, ADJ, ADV = PARTS_OF_SPEECH
# Dictionaries list a rare reading for almost any word.
_MIN_SHARE = 0.02


class Reading(NamedTuple):
    """A word as one part of speech."""

    lemma: str
    weight: float


Readings = dict[str, Reading]


class GeneralLanguage:
    """Of a language that the bundled table lacks, it knows no word."""

    def __init__(self, bundled: Table, language: str) -> None:
        name = base_language(language)
        part = bundled.part(name) if name in bundled.languages else None
        self.part = part if isinstance(part, DictionaryPart) else None
        self.readings = cache(self._readings)

    def _readings(self, word: str) -> Readings:
        """Return what a word may be. The weights are shares."""
        if not self.part or (surface := self._surfaces.get(normalise(word))) is None:
            return {}
        forms, (weights, members) = self._forms, self._by_pos
        found: dict[str, tuple[float, int]] = {}
        for row in range(*self._form_offsets[surface : surface + 2]):
            unit, allowed, share = forms.unit.item(row), forms.pos.item(row), forms.share.item(row)
            for number, weight in enumerate(weights[unit].tolist()):
                pos = PARTS_OF_SPEECH[number]
                if allowed >> number & 1 and weight * share > found.get(pos, (0,))[0]:
                    found[pos] = weight * share, members.item(unit, number)
        total = sum(weight for weight, _ in found.values())
        return {
            pos: Reading(self.part.name(member), weight / total)
            for pos, (weight, member) in found.items()
            if weight >= _MIN_SHARE * total
        }

    def lemma(self, word: str) -> str:
        """Return the usual lemma of a normalised word, or nothing."""
        number = self.part.lexicon.ids.get(word) if self.part else None
        if not self.part or number is None:
            return ""
        return self.part.lexicon.words[self.part.lexicon.lemma_of[number]]

    def rate(self, term: str) -> float:
        """Return a word's or a phrase's share of all words."""
        if not self.part or (surface := self._surfaces.get(normalise(term))) is None:
            return 0.0
        weights, lemma = self.part.unit_weights, self.part.lexicon.unit_of[surface]
        return float(weights[surface] or weights[lemma]) / self.part.total_weight

    def likeness(self, one: str, other: str) -> float:
        """Rate two terms from 0 to 1 by the senses that they share."""
        if not self.part:
            return 0.0
        ours, theirs = self._senses(one), self._senses(other)
        return sum(math.sqrt(ours[sense] * theirs[sense]) for sense in ours.keys() & theirs.keys())

    def _senses(self, term: str) -> dict[int, float]:
        assert self.part
        members = list(self.part.members_of(self._surfaces.get(normalise(term), -1)))
        weights = self.part.weights[members]
        shares = weights / (weights.sum() or 1)
        return dict(zip(self.part.synsets[members].tolist(), shares.tolist(), strict=True))

    @cached_property
    def _surfaces(self) -> dict[str, int]:
        assert self.part
        lexicon, size = self.part.lexicon, len(self.part.lexicon.words)
        phrases = map(str.casefold, lexicon.spellings[size:])
        return dict(zip(phrases, range(size, lexicon.unit_count), strict=True)) | lexicon.ids

    @cached_property
    def _forms(self) -> Inflections:
        assert self.part
        return self.part.word_senses.inflections.completed(self.part.lexicon.unit_of)

    @cached_property
    def _form_offsets(self) -> np.ndarray:
        return offsets_of(np.bincount(self._forms.word))

    @cached_property
    def _by_pos(self) -> tuple[np.ndarray, np.ndarray]:
        """By unit and part of speech: the weight, and the commonest member."""
        part = self.part
        assert part
        pos = part.dictionary.synset_pos[part.synsets]
        members = np.flatnonzero((pos >= 0) & (part.synsets > 0))
        members = members[part.weights[members].argsort()]
        cells = part.units[members] * len(PARTS_OF_SPEECH) + pos[members]
        shape = part.lexicon.unit_count, len(PARTS_OF_SPEECH)
        commonest = np.zeros(shape, np.int32)
        commonest.flat[cells] = members
        return np.bincount(cells, part.weights[members], commonest.size).reshape(shape), commonest
