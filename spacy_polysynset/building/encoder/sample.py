"""Choosing the few passages of a corpus that are worth an encoder's time.

The choice rests on translations, not synsets, so that other merging settings reuse its encodings.
"""

from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.tally import Tally, chance, key_pairs, pair_keys, shares_within
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.encoder.parameters import PASSAGES
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.senses.fanout import ProtoSynsets
from spacy_polysynset.building.shards.shard import Shard
from spacy_polysynset.tagging.readers.passages import passage_ends


class Sample(NamedTuple):
    """Passages, the most useful first: the number of the shard, and the place in its words."""

    shard: np.ndarray
    start: np.ndarray
    end: np.ndarray


def choose_passages(
    shards: list[Shard],
    side: Side,
    partner: str,
    weights: dict[str, float],
    budget: int,
    workers: Workers,
) -> Sample:
    """Cover each of a word's translations into `partner`, with at most `budget` words."""
    counts = Tally.total(workers.map("Counting", _count, shards, side, partner, weights))
    unit, _ = key_pairs(counts.keys)
    plain, weighted = counts.sums.T
    shares = shares_within(unit, weighted)
    doubt = (1 - np.bincount(unit, shares**2)[unit]).clip(PASSAGES.min_doubt)
    claims = doubt * weighted**PASSAGES.count_power
    claims *= np.where(plain < PASSAGES.min_count, PASSAGES.rare_claim, 1)
    needs = Tally(counts.keys, np.c_[weighted, claims]).where(shares > PASSAGES.min_share)

    best = np.zeros((0, 4))
    for found in workers.map("Choosing passages", _rate, shards, side, partner, weights, needs):
        best = np.r_[best, found]
        best = best[np.argsort(-best[:, 0], kind="stable")]
        best = best[(best[:, 3] - best[:, 2]).cumsum() <= budget]
    return Sample(*best[:, 1:].astype(np.int64).T)


def partner_units(shard: Shard, language: str, target: str) -> np.ndarray:
    """Return the unit of `target` that translates each unit, or 0. One of the two is the pivot."""
    own, other = (ProtoSynsets.load(shard, name) for name in (language, target))
    if language != shard.languages[0]:
        return np.r_[other.units.unit, 0][own.partner]
    found = np.zeros(len(own.partner) + 1, np.int64)
    found[other.partner] = other.units.unit
    return found[:-1]


def _translated(shard: Shard, side: Side, partner: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the place of each translated content word, and a key for it and its translation."""
    units = ProtoSynsets.load(shard, side.language).units
    translations = partner_units(shard, side.language, partner)
    wanted = side.unit_is_content[units.unit] & (translations > 0)
    return units.start[wanted], pair_keys(units.unit[wanted], translations[wanted])


def _count(shard: Shard, side: Side, partner: str, weights: dict[str, float]) -> Tally:
    return Tally.of(_translated(shard, side, partner)[1]).weighted(weights.get(shard.corpus, 1.0))


def _rate(
    shard: Shard, side: Side, partner: str, weights: dict[str, float], needs: Tally
) -> np.ndarray:
    """Return a row for each passage of any use: its worth per word, shard, start and end."""
    ends = passage_ends(side.words(shard), PASSAGES.longest)
    places, keys = _translated(shard, side, partner)
    passage = ends.searchsorted(places, "right") - 1
    # All the words of a passage share its place in one queue, so they tend to pick the same ones.
    queue = chance(ends[:-1], shard.number, 2) / weights.get(shard.corpus, 1.0)
    counts, claims = needs.get(keys).T
    lengths = np.diff(ends)
    worth = np.bincount(
        passage, claims / (1 + (queue[passage] * counts / PASSAGES.quota) ** 2), len(lengths)
    )
    per_word = worth / (lengths + PASSAGES.overhead)
    rows = np.c_[per_word, np.full(len(worth), shard.number), ends[:-1], ends[1:]]
    return rows[(worth > 0) & (lengths >= PASSAGES.shortest)]
