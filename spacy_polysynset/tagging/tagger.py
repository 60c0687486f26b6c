"""Tagging word ids with senses and concepts. The spaCy pipe is a thin layer over this."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import UNKNOWN_ID, Units
from spacy_polysynset.table.ranking import Ranking
from spacy_polysynset.tagging.parallel import Places, Translation
from spacy_polysynset.tagging.readers.protocol import Reader, Reading
from spacy_polysynset.tagging.text import RunningText

# A word that most likely has no sense, such as an auxiliary, gets no candidates.
_MIN_SENSE_PROBABILITY = 0.1
# The log-odds that a concept gains where a translation has one of its words in the same place.
_LISTED_WEIGHT = 0.9


class Tagging(NamedTuple):
    units: Units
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
        self._synsets, concepts = part.senses.outcomes, part.table.concepts
        self._is_sense = self._synsets > 0
        self._has_senses = np.diff(part.senses.offsets) > 0
        # The last is for concept -1, which is none.
        self._ilis = np.array([*concepts.ilis, ""], object) if concepts else None
        # Each member's synset ID.
        self.ids = part.table.ids[self._synsets]

    def tag(self, text: RunningText, translations: Sequence[Translation] = ()) -> Tagging:
        """Rank the senses of every word and phrase that has any."""
        return self.rank(text, self.part.lexicon.segment(text.words), translations)

    def rank(
        self, text: RunningText, units: Units, translations: Sequence[Translation] = ()
    ) -> Tagging:
        """Rank the senses of those of `units` that have any."""
        if text.lemmas is not None:
            units = self._with_lemmas(units, text.lemmas)
        units = units.take(self._has_senses.take(units.unit).nonzero()[0])
        reading = self.reader.read(text, units)
        senses, places = reading.members(), None
        if translations:
            places = Places.of(text.docs).take(units.start)
            wanted = self._synsets[senses.options], places.take(senses.owners)
            odds = [other.synset_odds(*wanted) for other in translations]
            senses = senses.plus(np.log1p(odds).sum(axis=0))
        senses = senses.softmax().best_first()
        best = senses.options[senses.offsets[:-1]]
        is_sense = self._is_sense[senses.options]
        if np.count_nonzero(is_sense) < len(is_sense):
            is_tagged = (
                np.bincount(senses.owners, senses.scores * is_sense) > _MIN_SENSE_PROBABILITY
            )
            senses = senses.where(is_sense & is_tagged[senses.owners])
            best[is_tagged] = senses.options[senses.offsets[:-1][is_tagged]]
        return Tagging(units, senses, best, reading, translations, places)

    def ilis(self, tagging: Tagging) -> list[str]:
        """Return, for each unit, the best interlingual index given its best member."""
        if self._ilis is None or not len(tagging.senses.options):
            return [""] * len(tagging.best)
        concepts = tagging.reading.concepts(tagging.best)
        listing = [other for other in tagging.translations if other.lists_concepts]
        if listing and tagging.places:
            wanted = concepts.options, tagging.places.take(concepts.owners)
            nearness = [other.concept_nearness(*wanted) for other in listing]
            concepts = concepts.plus(_LISTED_WEIGHT * np.sum(nearness, axis=0))
        return self._ilis.take(concepts.best()).tolist()

    def _with_lemmas(self, units: Units, lemmas: np.ndarray) -> Units:
        """Prefer a pipeline's lemmas to the table's."""
        given = self.part.lexicon.lemma_of[lemmas[units.start]]
        # A pipeline's lemma for a function word ("its" to "it") would only add wrong senses.
        is_open = self._has_senses[units.unit] | (units.unit == UNKNOWN_ID)
        is_usable = (units.end - units.start == 1) & is_open & self._has_senses[given]
        return units._replace(unit=np.where(is_usable, given, units.unit))
