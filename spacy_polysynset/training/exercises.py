"""What the student learns from: labelled units, seen as they will be when tagging."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from spacy_polysynset._shared.tally import shares_within
from spacy_polysynset.table.dictionary import VECTOR_STEP
from spacy_polysynset.table.dictionary_part import DictionaryPart
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.ranking import Ranking
from spacy_polysynset.tagging.readers.options import Options
from spacy_polysynset.tagging.readers.scoring import priors
from spacy_polysynset.tagging.readers.student import (
    Surroundings,
    stretches,
    topic_weights,
    vector_keys,
)
from spacy_polysynset.training.texts import CONTEXT_STEP, TokenisedText

# A tag that was counted into a prior must not give itself away, nor vanish from it.
_LEAST_LEFT = 0.25
_MIN_KEY_USES = 3


class Pupil:
    """One language of a table."""

    def __init__(self, part: LanguagePart) -> None:
        assert isinstance(part, DictionaryPart)
        self.language, self.lexicon = part.language, part.lexicon
        self.dictionary, self.meanings = part.dictionary, part.word_senses.meanings
        self.senseless = part.word_senses.senseless
        self.options = Options.of(part.lexicon, part.word_senses, self.dictionary)

    @cached_property
    def senses(self) -> np.ndarray:
        parts = np.array_split(np.arange(self.lexicon.unit_count), 50)
        means = [self.options.mean_vectors(part, self.dictionary.vectors) for part in parts]
        return np.concatenate(means) * VECTOR_STEP

    def commonest_keys(
        self, texts: Sequence[np.ndarray], size: int
    ) -> tuple[list[str], np.ndarray]:
        """Choose who gets a vector. Return the keys, and each word's two rows from 1, or 0."""
        uses = np.bincount(np.concatenate(texts), minlength=self.lexicon.unit_count)
        keys = list(zip(*vector_keys(self.lexicon, list(range(len(uses)))), strict=True))
        counts = Counter[str]()
        for (form, lemma), count in zip(keys, uses.tolist(), strict=True):
            # A form adds little to its lemma, unless it is common.
            counts[form] += count // 6
            counts[lemma] += count
        del counts[""]
        kept = sorted(key for key, count in counts.most_common(size) if count >= _MIN_KEY_USES)
        rows = {key: row for row, key in enumerate(kept, 1)}
        return kept, np.array([(rows.get(form, 0), rows.get(lemma, 0)) for form, lemma in keys])


class Exercises:
    """The units of one text that have a label and a choice to make."""

    def __init__(
        self, pupil: Pupil, text: TokenisedText, prior_power: float, weight: float = 1.0
    ) -> None:
        """`prior_power` is how far this text's senses follow their frequencies."""
        self.pupil, self.prior_power, self.weight = pupil, prior_power, weight
        self.sequence, units = text.units(pupil.lexicon)
        first, last = pupil.options.spans(self.sequence.surfaces, self.sequence.capitals)
        is_wanted = last - first > 1
        if text.lengths is not None:
            is_wanted &= text.lengths[units.start] == units.end - units.start
        self.places = np.flatnonzero(is_wanted)
        self.concepts = text.concepts if text.concepts is None else text.concepts[units.start]
        if self.concepts is not None:
            ranking = priors(pupil.options, self.sequence, self.places)
            is_right = self.is_right(np.arange(len(self.places)), ranking)
            self.places = self.places[np.unique(ranking.owners[is_right])]
        starts = units.start[self.places]
        self.contexts = text.contexts if text.contexts is None else text.contexts[starts]

        weights, neighbours, topics = topic_weights(pupil.options), [], []
        for part, own, start in stretches(self.sequence, self.places):
            found = Surroundings.of(part, own, weights[part.surfaces], pupil.senses, part.surfaces)
            neighbours.append((found.neighbours + start).astype(np.int32))
            topics.append(found.topics.astype(np.float16))
        self.neighbours, self.topics = np.concatenate(neighbours), np.concatenate(topics)

    def options(self, chosen: np.ndarray) -> tuple[Ranking, np.ndarray]:
        """Return some units' options with their weighted priors, and the options' concepts."""
        options = self.pupil.options
        ranking = priors(options, self.sequence, self.places[chosen])
        concepts, scores = options.concept[ranking.options], ranking.scores
        if self.concepts is not None:
            uses = self.pupil.meanings.weight[options.meaning[ranking.options]]
            left = np.log((1 - 1 / uses.clip(1)).clip(_LEAST_LEFT))
            scores = scores + left * (self.is_right(chosen, ranking) & (concepts > 0))
        return ranking._replace(scores=(self.prior_power * scores).astype(np.float32)), concepts

    def answers(self, chosen: np.ndarray, ranking: Ranking, vectors: np.ndarray) -> np.ndarray:
        """Return the probability that each option should get."""
        if self.contexts is None:
            odds = np.exp(ranking.scores) * self.is_right(chosen, ranking)
            return shares_within(ranking.owners, odds)
        contexts = self.contexts[chosen] * np.float32(CONTEXT_STEP)
        return ranking.plus(np.vecdot(vectors, contexts[ranking.owners])).softmax().scores

    def concept_uses(self, size: int) -> np.ndarray:
        """Estimate how much these exercises say of each concept."""
        options = self.pupil.options
        uses = np.bincount(self.sequence.surfaces[self.places], minlength=len(options.uses))
        expected = uses.repeat(np.diff(options.offsets)) * np.exp(options.prior / 2)
        return np.bincount(options.concept, expected, size)

    def is_right(self, chosen: np.ndarray, ranking: Ranking) -> np.ndarray:
        assert self.concepts is not None
        right = self.concepts[self.places[chosen]][ranking.owners]
        return (right == self.pupil.options.concept[ranking.options][:, None]).any(axis=1)
