"""The table's linear models: an option's prior, plus terms for nearby words, topic and grammar."""

from dataclasses import dataclass

import numpy as np

from spacy_polysynset.table.choices import PARTS_OF_SPEECH, Choices
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import UNKNOWN_ID, Units
from spacy_polysynset.table.ranking import Ranking
from spacy_polysynset.table.weights import option_hashes, sum_weights
from spacy_polysynset.tagging.context import Context, ContextDescriber
from spacy_polysynset.tagging.grammar.kinds import Profile
from spacy_polysynset.tagging.grammar.parser import Parse
from spacy_polysynset.tagging.grammar.roles import IS_NAME
from spacy_polysynset.tagging.text import AUXILIARY, RunningText

# How likely each part of speech is when a tagger has named one.
_TAGGED_POS = np.eye(len(PARTS_OF_SPEECH), dtype=np.float32) + np.float32(1e-4)
# To these models a name is a noun, and an auxiliary a verb.
_OPEN_POS = np.array([0, 1, 2, 3, 0, 1, -1, -1])


def logits(choices: Choices, groups: np.ndarray, context: Context | None) -> Ranking:
    """Score the options of one group per row of `context`. Training and tagging both use this."""
    ranking = choices.priors(groups)
    if context is None:
        return ranking
    options, owners, _, scores = ranking
    if choices.weights is not None:
        hashes = context.features.take(owners, 0)
        hashes += option_hashes(options)[:, None]
        scores += sum_weights(choices.weights, hashes)
    if choices.topic_weight:
        topics = context.topic.take(owners, 0)
        scores += choices.topic_weight * np.vecdot(choices.topics(options), topics)
    if choices.pos is not None:
        shares = choices.pos.take(options, 0).astype(np.float32)
        scores += np.log(np.vecdot(shares, context.pos.take(owners, 0)))
    if choices.temperature != 1:
        scores /= choices.temperature
    return ranking


@dataclass
class LinearReading:
    """Each answer lists its options as `Choices.priors` does."""

    part: LanguagePart
    units: Units
    context: Context | None

    def members(self) -> Ranking:
        return logits(self.part.senses, self.units.unit, self.context)

    def concepts(self, members: np.ndarray) -> Ranking:
        model, groups = self.part.concept_choices(members)
        return model.as_outcomes(logits(model, groups, self.context))

    def translations(self, unit: int, members: np.ndarray, target: LanguagePart) -> Ranking | None:
        if not (model := self.part.translations(target.language)):
            return None
        context = self.context and self.context.take(np.full(len(members), unit))
        return model.as_outcomes(logits(model, members, context))


class LinearReader:
    """Without `use_context`, only the priors count, so the most frequent option wins."""

    reads_text = False
    min_probability = 0.0
    min_sense_probability = 0.1
    threshold = 0.5
    translation_weight = translation_temperature = 1.0

    def __init__(self, part: LanguagePart, use_context: bool = True) -> None:
        self._part = part
        self._describer = ContextDescriber.of(part) if use_context else None
        self.profile = Profile.without_dictionary(part.lexicon)
        self._has_senses = np.diff(part.senses.offsets) > 0

    def read(
        self, text: RunningText, parse: Parse, wanted: np.ndarray | np.bool_
    ) -> tuple[Units, LinearReading]:
        units = parse.units if text.lemmas is None else self._with_lemmas(text, parse)
        is_read = self._has_senses.take(units.unit) & wanted & (parse.roles != AUXILIARY)
        if text.entities is not None:
            # Capitals alone are not believed, as one corpus cannot show which words need them.
            names = (
                is_read & IS_NAME.take(parse.roles) & (text.entities[units.start] > 0)
            ).nonzero()[0]
            spelling = self._part.lexicon.spelling
            is_read[names] = [not spelling(unit).islower() for unit in units.unit[names].tolist()]
        units = units.take(is_read.nonzero()[0])
        context = self._describer.describe(text.words, units) if self._describer else None
        if context and text.pos is not None:
            named = np.where(units.end - units.start == 1, _OPEN_POS[text.pos[units.start]], -1)
            context.pos[named >= 0] = _TAGGED_POS[named[named >= 0]]
        return units, LinearReading(self._part, units, context)

    def _with_lemmas(self, text: RunningText, parse: Parse) -> Units:
        """Prefer a pipeline's lemmas to the table's."""
        units, lemmas = parse.units, text.lemmas
        assert lemmas is not None
        given = self._part.lexicon.lemma_of[lemmas[units.start]]
        # A pipeline's lemma for a function word ("its" to "it") would only add wrong senses.
        is_open = self._has_senses[units.unit] | (units.unit == UNKNOWN_ID)
        is_usable = (parse.surfaces == text.words[units.start]) & is_open & self._has_senses[given]
        return units._replace(unit=np.where(is_usable, given, units.unit))
