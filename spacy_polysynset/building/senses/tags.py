"""Tagging the corpus with its own synsets."""

from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.tally import Tally, pair_keys, totals_by_name
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.senses.fanout import ProtoSynsets, held_out
from spacy_polysynset.building.senses.parameters import MEMBERS
from spacy_polysynset.building.senses.synsets import Synsets
from spacy_polysynset.building.senses.translations import Translations
from spacy_polysynset.building.shards.shard import Shard, ShardedCorpus


class Tags(NamedTuple):
    """One language's units in a shard, with their synsets; 0 where they have none."""

    protos: ProtoSynsets
    synsets: np.ndarray

    @classmethod
    def load(cls, shard: Shard, language: str) -> "Tags":
        """Where a form has several lemmas, its tag has settled which one it is."""
        found, partner = ProtoSynsets.load(shard, language)
        synsets, units = shard.load(f"tags.{language}", "synsets", "units")
        return cls(ProtoSynsets(found._replace(unit=units), partner), synsets)


def tag_corpus(
    corpus: ShardedCorpus,
    sides: dict[str, Side],
    translations: Translations,
    synsets: Synsets,
    weights: dict[str, float],
    holds_out: bool,
    workers: Workers,
) -> dict[str, Tally]:
    """Save the shards' tags. Tally synsets with each language's forms, and with "translations"."""
    shared = sides, translations, synsets.synset_of, weights, holds_out
    return totals_by_name(workers.map("Tagging the corpus", _tag_shard, corpus.shards, *shared))


def _tag_shard(
    shard: Shard,
    sides: dict[str, Side],
    translations: Translations,
    synset_of: np.ndarray,
    weights: dict[str, float],
    holds_out: bool,
) -> dict[str, Tally]:
    source, found = translations.in_shard(shard)
    votes = np.r_[synset_of, 0][found]
    # The languages vote; in a tie, the rarer translation is the more telling. The fraction that
    # says so is at most a half, so it never outweighs a vote.
    support = sum(votes == row for row in votes) + 1 / (2 + np.r_[translations.weight, 0][found])
    winners = np.take_along_axis(votes, (support * (votes > 0)).argmax(axis=0)[None], 0)[0]
    is_trained_on = ~(held_out(shard, shard.languages[0], source.units.start) & holds_out)
    values = np.c_[np.ones(len(winners)), is_trained_on * weights.get(shard.corpus, 1.0)]

    language, tagged = (votes > 0).nonzero()
    keys = pair_keys(winners[tagged], found[language, tagged])
    tallies = {"translations": Tally.of(keys, values[tagged])}
    for number, name in enumerate(shard.languages):
        units, partner = ProtoSynsets.load(shard, name)
        if number == 0:
            tags, partner = winners, np.arange(len(winners))
        else:
            tags = np.where((partner >= 0) & (votes[number - 1, partner] > 0), winners[partner], 0)
        shard.save(f"tags.{name}", synsets=tags.astype(np.int32), units=units.unit)
        words, units, partner = sides[name].words(shard), units.take(tags > 0), partner[tags > 0]
        # Capitals must be the rule, away from the start of a sentence, for a member to have one.
        case = np.where(sides[name].capitals(shard)[units.start], 1, -MEMBERS.lower_case_votes)
        case *= words[units.start - 1] > 0
        keys = pair_keys(tags[tags > 0], sides[name].lexicon.surfaces(units, words))
        tallies[name] = Tally.of(keys, np.c_[values[partner], case])
    return tallies
