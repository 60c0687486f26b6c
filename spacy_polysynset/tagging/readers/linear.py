"""The table's linear models: an option's prior, plus terms for nearby words, topic and grammar."""

from dataclasses import dataclass

import numpy as np

from spacy_polysynset.table.choices import PARTS_OF_SPEECH, Choices
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import Units
from spacy_polysynset.table.ranking import Ranking
from spacy_polysynset.table.weights import option_hashes, sum_weights
from spacy_polysynset.tagging.context import Context, ContextDescriber
from spacy_polysynset.tagging.text import RunningText

# How likely each part of speech is when a tagger has named one.
_TAGGED_POS = np.eye(len(PARTS_OF_SPEECH), dtype=np.float32) + np.float32(1e-4)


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

    reads_unknown_words = False

    def __init__(self, part: LanguagePart, use_context: bool = True) -> None:
        self._part = part
        self._describer = ContextDescriber.of(part) if use_context else None

    def read(self, text: RunningText, units: Units) -> LinearReading:
        context = self._describer.describe(text.words, units) if self._describer else None
        if context and text.pos is not None:
            named = np.where(units.end - units.start == 1, text.pos[units.start], -1)
            context.pos[named >= 0] = _TAGGED_POS[named[named >= 0]]
        return LinearReading(self._part, units, context)
