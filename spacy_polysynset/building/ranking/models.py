"""The linear models that choose a sense, and a translation of it."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from spacy_polysynset._shared.tally import PairIndex, Tally, key_pairs, shares_within
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.ranking.calibration import Calibration, calibrate
from spacy_polysynset.building.ranking.parameters import SENSE_MODELS, SIZES, TRANSLATION_MODELS
from spacy_polysynset.building.ranking.training import Task, train
from spacy_polysynset.building.senses.members import Members
from spacy_polysynset.building.senses.synsets import Synsets
from spacy_polysynset.building.senses.tags import Tags
from spacy_polysynset.building.senses.translations import Translations
from spacy_polysynset.building.settings import Settings
from spacy_polysynset.building.shards.shard import Shard, ShardedCorpus
from spacy_polysynset.table.choices import Choices, stored_shares
from spacy_polysynset.table.lexicon import Units
from spacy_polysynset.tagging.context import ContextDescriber


def stored_vectors(vectors: np.ndarray, needed: np.ndarray) -> tuple[np.ndarray, float]:
    """Return unit vectors in a few bits, with only the `needed` rows kept, and their scale."""
    scale = float(SIZES.vector_steps * np.sqrt(vectors.shape[1]))
    stored = np.zeros(vectors.shape, np.int8)
    stored[needed] = np.rint(vectors[needed] * scale)
    return stored, scale


@dataclass(frozen=True)
class SenseModels:
    synset_vectors: np.ndarray
    # By language. One with too few held-out rows has no calibration.
    choices: dict[str, Choices]
    calibrations: dict[str, Calibration | None]


@dataclass(frozen=True)
class Trainer:
    corpus: ShardedCorpus
    sides: dict[str, Side]
    describers: dict[str, ContextDescriber]
    members: dict[str, Members]
    settings: Settings
    holds_out: bool
    workers: Workers

    def sense_models(self, synsets: Synsets) -> SenseModels:
        others = [self.members[language] for language in self.corpus.others]
        rivals = [members.synset[_has_rivals(members)] for members in others]
        vectors, scale = stored_vectors(synsets.vectors, np.concatenate(rivals))
        models = SenseModels(vectors, {}, {})
        for language, members in self.members.items():
            is_pivot = language == self.corpus.pivot
            choices = Choices(
                offsets=members.unit.searchsorted(np.arange(self._units(language) + 1)),
                outcomes=members.synset.astype(np.int32),
                bias=np.zeros(len(members.unit), np.int16),
                pos=stored_shares(_sharpened(members.pos)) if synsets.wordnet else None,
                vectors=vectors,
                topic_weight=SENSE_MODELS.borrowed_topic_weight / scale,
                limit=SENSE_MODELS.max_candidates,
            )
            shares = _corpus_shares(members)
            if is_pivot:
                choices, shares = _by_own_senses(choices, shares, members, synsets)
            power = 1 if is_pivot else SENSE_MODELS.borrowed_prior_power
            priors = self.settings.rank.prior_power**power * np.log(shares)
            task = self._task(
                language, choices, members.weight, partial(_senses, language, members)
            )
            shards = self.corpus.shards_with(language)
            budget = (SIZES.pivot_senses if is_pivot else SIZES.other_senses) * self._share(
                language
            )
            choices = self._train(task, shards, priors, budget)
            calibration = calibrate(replace(task, choices=choices), shards, self.workers)
            if calibration:
                choices = replace(choices, temperature=calibration.temperature)
            models.choices[language], models.calibrations[language] = choices, calibration
        return models

    def translation_models(
        self, translations: Translations, tally: Tally
    ) -> dict[tuple[str, str], Choices]:
        """`tally` counts synsets with translations. Models go to and from the pivot."""
        synset, translation = key_pairs(tally.keys)
        pivot = self.corpus.pivot
        models = {}
        for other in self.corpus.others:
            own = translations.language[translation] == translations.languages.index(other)
            ends = {
                pivot: self.members[pivot].find(translations.pivot[translation[own]], synset[own]),
                other: self.members[other].find(translations.unit[translation[own]], synset[own]),
            }
            is_kept = (ends[pivot] >= 0) & (ends[other] >= 0)
            weight = tally.sums[own, 1][is_kept] + TRANSLATION_MODELS.smoothing
            for source, target in ((pivot, other), (other, pivot)):
                groups, outcomes = ends[source][is_kept], ends[target][is_kept]
                order = np.lexsort((-weight, groups))
                groups, outcomes = groups[order], outcomes[order]
                choices = Choices(
                    offsets=groups.searchsorted(np.arange(len(self.members[source].unit) + 1)),
                    outcomes=outcomes.astype(np.int32),
                    bias=np.zeros(len(order), np.int16),
                    limit=TRANSLATION_MODELS.max_candidates,
                )
                options = PairIndex(groups, outcomes)
                members = {language: self.members[language] for language in (source, target)}
                task = self._task(
                    source, choices, weight[order], partial(_translations, members, options)
                )
                share = SIZES.from_pivot if source == pivot else SIZES.into_pivot
                shares = shares_within(groups, weight[order])
                priors = TRANSLATION_MODELS.prior_power * np.log(shares)
                shards, budget = self.corpus.shards_with(other), share * self._share(other)
                models[source, target] = self._train(task, shards, priors, budget)
        return models

    def _units(self, language: str) -> int:
        return self.sides[language].lexicon.unit_count

    def _share(self, language: str) -> float:
        """Return a language's claim on the stored weights, by its amount of text."""
        claims = {name: own.count.sum() ** SIZES.text_power for name, own in self.members.items()}
        return claims[language] / (sum(claims.values()) + 1e-9)

    def _task(self, language: str, choices: Choices, frequencies: np.ndarray, answers: Any) -> Task:
        side, describer = self.sides[language], self.describers[language]
        weights = self.settings.corpus.weights
        return Task(side, describer, choices, frequencies, answers, weights, self.holds_out)

    def _train(self, task: Task, shards: list[Shard], priors: np.ndarray, share: float) -> Choices:
        return train(
            task, shards, priors, int(share * self.settings.rank.max_weights), self.workers
        )


def _by_own_senses(
    choices: Choices, shares: np.ndarray, members: Members, synsets: Synsets
) -> tuple[Choices, np.ndarray]:
    """Each of the pivot's members is a sense, with topics and wordnet counts of its own."""
    senses = synsets.find_senses(members.unit, members.synset)
    vectors = synsets.sense_vectors[senses] * (senses >= 0)[:, None]
    vectors, scale = stored_vectors(vectors, _has_rivals(members))
    if synsets.wordnet:
        counted = np.r_[synsets.wordnet.shares, 0][senses]
        shares = shares_within(members.unit, shares + SENSE_MODELS.wordnet_counts * counted)
    return replace(
        choices, own_vectors=vectors, topic_weight=SENSE_MODELS.topic_weight / scale
    ), shares


def _has_rivals(members: Members) -> np.ndarray:
    return np.bincount(members.unit)[members.unit] > 1


def _corpus_shares(members: Members) -> np.ndarray:
    """Return each member's share of its unit. A few uses in a favoured corpus are still few."""
    counts = np.where(members.synset > 0, members.count, members.weight)
    weighted = members.weight**SENSE_MODELS.weighted_count_power
    return shares_within(members.unit, weighted * counts**SENSE_MODELS.plain_count_power)


def _sharpened(shares: np.ndarray) -> np.ndarray:
    """Parts of speech are guessed use by use, and the slips blur their mean."""
    raised = shares**SENSE_MODELS.pos_power
    return raised / raised.sum(axis=1, keepdims=True)


def _senses(language: str, members: Members, shard: Shard) -> tuple[Units, np.ndarray]:
    (units, _), synsets = Tags.load(shard, language)
    may_be_senseless = np.zeros(units.unit.max() + 1, bool)
    idle = members.unit[members.synset == 0]
    may_be_senseless[idle[idle < len(may_be_senseless)]] = True
    wanted = (synsets > 0) | may_be_senseless[units.unit]
    return units.take(wanted), members.find(units.unit[wanted], synsets[wanted])


def _translations(
    members: dict[str, Members], options: PairIndex, shard: Shard
) -> tuple[Units, np.ndarray]:
    """`members` has the source language, then the target; `options` has their pairs."""
    source, target = members
    pivot = shard.languages[0]
    other = target if source == pivot else source
    (units, partner), synsets = Tags.load(shard, other)
    tagged = synsets > 0
    ends = {
        other: units.take(tagged),
        pivot: Tags.load(shard, pivot).protos.units.take(partner[tagged]),
    }
    found = [members[name].find(ends[name].unit, synsets[tagged]) for name in members]
    return ends[source], options.find(*found)
