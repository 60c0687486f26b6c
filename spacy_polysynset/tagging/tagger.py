"""Tagging word ids with senses and concepts. The spaCy pipe is a thin layer over this."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import Units
from spacy_polysynset.table.ranking import Ranking
from spacy_polysynset.tagging.grammar.parser import Parse, Parser
from spacy_polysynset.tagging.parallel import Places, Translation
from spacy_polysynset.tagging.readers.protocol import Reader, Reading
from spacy_polysynset.tagging.text import RunningText

_LEAST_SENSE_PROBABILITY = 0.1
# The log-odds that a concept gains where a translation has one of its words in the same place.
_LISTED_WEIGHT = 0.9


class Tagging(NamedTuple):
    units: Units
    # By the place of each split verb among the words, that of its particle.
    particles: dict[int, int]
    # Each unit's members with their probabilities, the likeliest first. Some units have none.
    senses: Ranking
    # Each unit's first member there. A unit without any has the likeliest that was left out.
    best: np.ndarray
    reading: Reading
    # The text's translations and, if there are any, where each unit is.
    translations: Sequence[Translation]
    places: Places | None


class Tagger:
    def __init__(self, part: LanguagePart, reader: Reader) -> None:
        self.part = part
        self.reader = reader
        self.parser = Parser(reader.profile, part.language)
        self._synsets, self._ilis = part.synsets, part.table.ilis
        self._has_ili = self._ilis != ""
        self._is_sense = self._synsets > 0
        # Each member's synset ID.
        self.ids = part.table.ids[self._synsets]

    def tag(self, text: RunningText, translations: Sequence[Translation] = ()) -> Tagging:
        """Rank the senses of every word and phrase that has any."""
        return self.rank(text, self.parser.parse(text), np.True_, translations, is_strict=True)

    def rank(
        self,
        text: RunningText,
        parse: Parse,
        wanted: np.ndarray | np.bool_,
        translations: Sequence[Translation] = (),
        is_strict: bool = False,
    ) -> Tagging:
        """Rank the senses of the `wanted` units of `parse`, if they have any.

        Unless `is_strict`, as for translating, even the unlikely senses are kept.
        """
        min_probability = self.reader.min_probability * is_strict
        min_total = self.reader.min_sense_probability if is_strict else _LEAST_SENSE_PROBABILITY
        units, reading = self.reader.read(text, parse, wanted)
        senses, places = reading.members(), None
        if translations:
            places = Places.of(text.docs).take(units.start)
            sought = self._synsets[senses.options], places.take(senses.owners)
            odds = [other.synset_odds(*sought) for other in translations]
            senses = self._told(senses, self.reader.translation_weight * np.log1p(odds).sum(axis=0))
        senses = senses.softmax()
        if min_probability:
            # However many senses a word has, its best has at least an even share.
            even = 0.99 / (senses.offsets[1:] - senses.offsets[:-1])
            senses = senses.where(
                senses.scores >= np.minimum(even, min_probability).take(senses.owners)
            )
        senses = senses.best_first()
        best = senses.options[senses.offsets[:-1]]
        is_sense = self._is_sense[senses.options]
        if np.count_nonzero(is_sense) < len(is_sense):
            senseless = np.bincount(senses.owners, senses.scores * ~is_sense)
            is_tagged = 1 - senseless > min_total
            senses = senses.where(is_sense & is_tagged[senses.owners])
            best[is_tagged] = senses.options[senses.offsets[:-1][is_tagged]]
        return Tagging(units, parse.particles, senses, best, reading, translations, places)

    def _told(self, ranking: Ranking, odds: np.ndarray) -> Ranking:
        """Add what translations say. It partly repeats the context, so the sum is tempered."""
        is_told = np.bincount(ranking.owners, odds).take(ranking.owners) > 0
        temperatures = np.where(is_told, self.reader.translation_temperature, 1)
        return ranking._replace(scores=(ranking.scores + odds) / temperatures)

    def concepts(self, tagging: Tagging) -> tuple[np.ndarray, np.ndarray]:
        """Return each unit's best interlingual index within its best member, and how likely."""
        if len(self._ilis) == 1 or not len(tagging.senses.options):
            return np.full(len(tagging.best), "", object), np.zeros(len(tagging.best))
        concepts = tagging.reading.concepts(tagging.best)
        listing = [other for other in tagging.translations if other.lists_concepts]
        if listing and tagging.places:
            wanted = concepts.options, tagging.places.take(concepts.owners)
            nearness = [other.concept_nearness(*wanted) for other in listing]
            concepts = self._told(concepts, _LISTED_WEIGHT * np.sum(nearness, axis=0))
        found, shares = concepts.softmax().best()
        shares *= tagging.senses.scores.take(tagging.senses.offsets[:-1], mode="clip")
        return self._ilis.take(found), shares * self._has_ili.take(found)
