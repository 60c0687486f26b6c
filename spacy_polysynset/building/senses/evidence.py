"""What the corpus shows of each translation: its topics, its part of speech, its companions."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from spacy_polysynset._shared.tally import (
    RunningTally,
    Tally,
    chance,
    key_pairs,
    pair_keys,
    shares_within,
    sum_rows,
)
from spacy_polysynset._shared.vectors import unit_rows
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.context.contexts import read_contexts
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.senses.parameters import EVIDENCE
from spacy_polysynset.building.senses.translations import Translations
from spacy_polysynset.building.shards.shard import Shard, ShardedCorpus
from spacy_polysynset.table.choices import PARTS_OF_SPEECH
from spacy_polysynset.tagging.context import ContextDescriber

# Gives a translation without sampled uses every part of speech alike.
POS_SMOOTHING = 0.001


def topic_trust(uses: np.ndarray) -> np.ndarray:
    """Return roughly the cosine between the sum of so many sampled topics and the true topic."""
    return np.sqrt(uses / (uses + EVIDENCE.topic_half_trust))


@dataclass(frozen=True)
class Evidence:
    """One row per translation."""

    # How many uses were sampled, and the sums of their topics and parts of speech.
    uses: np.ndarray
    # A topic is split into its shard's mean, which is the genre, and the rest.
    topics: np.ndarray
    genres: np.ndarray
    pos_sums: np.ndarray
    # How often two translations, in different languages, were in one proto-synset.
    pair_keys: np.ndarray
    pair_counts: np.ndarray

    @property
    def topic_trust(self) -> np.ndarray:
        return topic_trust(self.uses)

    @property
    def pos(self) -> np.ndarray:
        sums = self.pos_sums + POS_SMOOTHING
        return sums / sums.sum(axis=1, keepdims=True)

    @property
    def together(self) -> csr_array:
        half = csr_array((self.pair_counts, key_pairs(self.pair_keys)), (len(self.uses),) * 2)
        return half + half.T


def gather_evidence(
    corpus: ShardedCorpus,
    pivot: Side,
    describer: ContextDescriber,
    translations: Translations,
    word_pos: np.ndarray | None,
    weights: dict[str, float],
    workers: Workers,
) -> Evidence:
    width = len(PARTS_OF_SPEECH)
    if word_pos is None:
        word_pos = np.zeros((pivot.lexicon.unit_count, width), np.float32)
    priors = word_pos**EVIDENCE.pos_power + EVIDENCE.pos_floor
    sums = np.zeros((len(translations), 1 + width + describer.vectors.shape[1]), np.float32)
    genres = np.zeros((len(translations), describer.vectors.shape[1]), np.float32)
    together = RunningTally()
    shared = pivot, describer, translations, priors, weights
    for seen, rows, genre, pairs in workers.map(
        "Reading contexts", _observe, corpus.shards, *shared
    ):
        sums[seen] += rows
        genres[seen] += rows[:, :1] * genre
        together.add(pairs)
    uses, pos, topics = np.split(sums, [1, 1 + width], axis=1)
    pairs = together.total()
    return Evidence(uses[:, 0], topics - genres, genres, pos, pairs.keys, pairs.sums)


def _observe(
    shard: Shard,
    pivot: Side,
    describer: ContextDescriber,
    translations: Translations,
    pos_priors: np.ndarray,
    weights: dict[str, float],
) -> tuple[np.ndarray, np.ndarray, np.ndarray, Tally]:
    source, found = translations.in_shard(shard)
    pairs = [pair_keys(a, b)[(a >= 0) & (b >= 0)] for a, b in combinations(found, 2)]
    wanted = EVIDENCE.uses_per_translation * weights.get(shard.corpus, 1.0)
    rates = np.r_[wanted / translations.weight, 0]
    is_sampled = chance(np.arange(found.shape[1]), shard.number) < rates[found]
    sampled = np.flatnonzero(is_sampled.any(axis=0))

    words, units = pivot.words(shard), source.units.take(sampled)
    context = read_contexts(describer, words, units)
    pos = pos_priors[pivot.lexicon.surfaces(units, words)] * context.pos
    rows = np.c_[np.ones(len(pos), np.float32), pos / pos.sum(axis=1, keepdims=True), context.topic]
    language, use = is_sampled[:, sampled].nonzero()
    seen, which = np.unique(found[language, sampled[use]], return_inverse=True)
    sums = sum_rows(which, rows[use].astype(np.float32), len(seen))
    genre = context.topic.sum(axis=0) / (len(sampled) + EVIDENCE.genre_half_trust)
    return seen, sums, genre, Tally.of(np.concatenate([np.zeros(0, np.int64), *pairs]))


@dataclass(frozen=True)
class BackTranslations:
    """What else each translation's word translates: "rive" is also "shore", "banque" is not."""

    # Targets by pivot units: the square root of each unit's share.
    shares: csr_array
    # Per translation, without its own pivot unit: the others' direction, and the trust in it.
    meanings: np.ndarray
    trust: np.ndarray

    @classmethod
    def of(cls, translations: Translations, vectors: np.ndarray) -> "BackTranslations":
        target, pivot = translations.target, translations.pivot
        share = shares_within(target, translations.weight)
        roots = np.sqrt(share).astype(np.float32)
        shares = csr_array((roots, (target, pivot)), translations.matrix.shape[::-1])
        elsewhere = np.bincount(target, translations.count)[target] - translations.count
        meanings = (shares @ vectors)[target] - roots[:, None] * vectors[pivot]
        trust = elsewhere / (elsewhere + EVIDENCE.paraphrase_half_trust)
        trust *= np.sqrt((EVIDENCE.paraphrase_gain * (1 - share)).clip(0, 1))
        return cls(shares, unit_rows(meanings) * (trust > 0)[:, None], trust.astype(np.float32))
