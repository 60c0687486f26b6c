"""Tagging the corpus with its own synsets, and counting each synset's members."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spacy_polysynset.corpus.shards import EncodedCorpus, Shard
from spacy_polysynset.induce.fanout import ProtoSynsets, held_out
from spacy_polysynset.induce.function_words import stop_words
from spacy_polysynset.induce.synsets import Synsets
from spacy_polysynset.induce.translations import Translations
from spacy_polysynset.induce.vocabulary import Side
from spacy_polysynset.table.context import PARTS_OF_SPEECH
from spacy_polysynset.tally import (
    Tally,
    add_tallies,
    find,
    key_pairs,
    pair_keys,
    rank_within,
    shares_within,
    sum_rows,
)
from spacy_polysynset.workers import Workers

# Below this share of tagged uses, a stop word's untagged ones are taken to have no sense.
_MOSTLY_SENSELESS = 0.35


class Tags(NamedTuple):
    """One language's units in a shard, with their synsets; 0 where they have none."""

    protos: ProtoSynsets
    synsets: np.ndarray

    @classmethod
    def load(cls, shard: Shard, language: str) -> "Tags":
        return cls(ProtoSynsets.load(shard, language), *shard.load(f"tags.{language}", "synsets"))


@dataclass(frozen=True)
class Members:
    """One language's (unit, synset) pairs, by unit and then by falling weight."""

    unit: np.ndarray
    synset: np.ndarray
    count: np.ndarray
    # Counts weighted by corpus, without the held-out rows.
    weight: np.ndarray
    # The unit whose spelling stands for the member.
    shown: np.ndarray
    # Above zero if it has a capital in this sense ("Turkey"), below if not, zero if unknown.
    case: np.ndarray
    pos: np.ndarray

    @cached_property
    def _numbers(self) -> Tally:
        return Tally.of(pair_keys(self.unit, self.synset), np.arange(1, len(self.unit) + 1))

    def find(self, unit: np.ndarray, synset: np.ndarray) -> np.ndarray:
        """Return the number of each member, or -1."""
        return self._numbers.get(pair_keys(unit, synset)) - 1


def tag_corpus(
    corpus: EncodedCorpus,
    sides: dict[str, Side],
    translations: Translations,
    synsets: Synsets,
    weights: dict[str, float],
    holds_out: bool,
    workers: Workers,
) -> dict[str, Tally]:
    """Save every shard's tags. Tally synsets with each language's forms, and with "translations"."""
    totals: dict[str, Tally] = {}
    shared = sides, translations, synsets.synset_of, weights, holds_out
    for tallies in workers.map("Tagging the corpus", _tag_shard, corpus.shards, *shared):
        add_tallies(totals, tallies)
    return totals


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
    # The languages vote; in a tie, the rarer translation is the more telling.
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
        shard.save(f"tags.{name}", synsets=tags.astype(np.int32))
        words, units, partner = sides[name].words(shard), units.take(tags > 0), partner[tags > 0]
        # Capitals must be the rule, away from the start of a sentence, for a member to have one.
        case = np.where(sides[name].capitals(shard)[units.start], 1, -6) * (
            words[units.start - 1] > 0
        )
        keys = pair_keys(tags[tags > 0], units.surfaces(words))
        tallies[name] = Tally.of(keys, np.c_[values[partner], case])
    return tallies


def count_members(
    side: Side,
    forms: Tally,
    uses: Tally,
    translations: Translations,
    synsets: Synsets,
    pos: np.ndarray,
) -> Members:
    """`forms` tallies synsets with forms, `uses` tallies units, and `pos` is per translation."""
    lexicon = side.lexicon
    synset, form = key_pairs(forms.keys)
    unit_of = np.r_[lexicon.lemma_of, np.arange(len(lexicon.words), lexicon.unit_count)]
    keys, member_of = np.unique(pair_keys(unit_of[form], synset), return_inverse=True)
    unit, synset = key_pairs(keys)
    count, weight, case = (np.bincount(member_of, column, len(keys)) for column in forms.sums.T)

    number = translations.languages.index(side.language)
    own = np.flatnonzero((translations.language == number) | (number == 0))
    own_unit = (translations.unit if number else translations.pivot)[own]
    clustered = find(keys, pair_keys(own_unit, synsets.synset_of[own]))
    own, clustered = own[clustered >= 0], clustered[clustered >= 0]
    # A word clustered elsewhere joins a synset only if the other languages often outvote it there.
    keep = np.bincount(clustered, minlength=len(keys)) > 0
    keep |= (count >= 4) & (shares_within(synset, count) >= 0.15)
    weighted_pos = pos * translations.weight[:, None]
    pos = sum_rows(clustered, weighted_pos[own], len(keys))
    pos += 1e-6 * sum_rows(synsets.synset_of, weighted_pos, len(synsets.cores))[synset] + 1e-9
    pos /= pos.sum(axis=1, keepdims=True)
    shown = _shown_forms(side, unit, member_of, form, forms.sums[:, 0])
    shown = np.where(pos[:, PARTS_OF_SPEECH.index("VERB")] > 0.6, unit, shown)
    columns = [column[keep] for column in (unit, synset, count, weight + 0.2, shown, case, pos)]

    tagged = np.bincount(columns[0], columns[3], lexicon.unit_count)[: len(lexicon.words)]
    total = uses.get(np.arange(len(tagged)))[:, 1]
    is_stop = stop_words(side.language, lexicon.words) | ~lexicon.is_content
    idle = np.flatnonzero(is_stop & (tagged > 0) & (tagged < _MOSTLY_SENSELESS * total))
    any_pos = np.full((len(idle), len(PARTS_OF_SPEECH)), 1 / len(PARTS_OF_SPEECH))
    senseless = idle, 0 * idle, 0 * idle, (total - tagged)[idle], idle, 0 * idle, any_pos
    columns = [np.concatenate(parts) for parts in zip(columns, senseless, strict=True)]
    order = np.lexsort((-columns[3], columns[0]))
    return Members(*(column[order] for column in columns))


def _shown_forms(
    side: Side, unit: np.ndarray, member_of: np.ndarray, form: np.ndarray, count: np.ndarray
) -> np.ndarray:
    """Show the lemma, unless the sense avoids it: "left" the side is never "leave"."""
    counts = np.r_[side.word_counts, np.ones(len(side.lexicon.phrases))]
    lemma_counts = np.r_[side.lemma_counts, np.ones(len(side.lexicon.phrases))]
    total = np.bincount(member_of, count, len(unit))
    expected = total * counts[unit] / (lemma_counts[unit] + 1e-9)
    as_lemma = np.bincount(member_of, count * (form == unit[member_of]), len(unit))
    lengths = np.r_[list(map(len, side.lexicon.words)), np.zeros(len(side.lexicon.phrases))]
    share = shares_within(member_of, count)
    # Of its common forms, the shortest.
    best = rank_within(member_of, share + (share > 0.15) * (100 - lengths[form])) == 0
    usual = unit.copy()
    usual[member_of[best]] = form[best]
    # A small corpus may never have the lemma. "touche" with "touches" alone is no verb "toucher".
    is_plain = abs(lengths[form] - lengths[usual[member_of]]) <= 1
    plain = np.bincount(member_of, count * is_plain, len(unit))
    looks_like_noun = (plain == total) & (total >= 3) & (lengths[unit] > lengths[usual])
    is_avoided = np.where(
        looks_like_noun, as_lemma == 0, (expected >= 3) & (as_lemma < 0.08 * expected)
    )
    return np.where(is_avoided, usual, unit)
