"""Proto-synsets: the groups of words that links connect in one row."""

from typing import Any, NamedTuple

import numpy as np

from spacy_polysynset._shared.archive import prefixed
from spacy_polysynset._shared.compiled import kernel
from spacy_polysynset._shared.tally import Tally, chance, key_pairs, pair_keys, totals_by_name
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.senses.parameters import TRANSLATIONS
from spacy_polysynset.building.shards.links import ShardLinks
from spacy_polysynset.building.shards.shard import Shard, ShardedCorpus, row_of
from spacy_polysynset.table.lexicon import UNKNOWN_ID, Units

# Rows of a large corpus that no model trains on, so that its probabilities can be checked.
HELD_OUT_SHARE = 0.02


def connected_groups(links: ShardLinks, source: Units, target_size: int) -> list[np.ndarray]:
    """Number the groups that links and `source`'s phrases connect; one array for each side."""
    unit_of = unit_numbers(source)
    size = len(source.start) + target_size
    groups = _components(size, unit_of[links.source], len(source.start) + links.target)
    return [groups[unit_of], groups[len(source.start) :]]


@kernel
def _components(size: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Number the connected parts of a graph, in the order of their lowest nodes."""
    parents = np.arange(size, dtype=np.int32)
    for edge in range(len(first)):
        a, b = first[edge], second[edge]
        while parents[a] != a:
            a = parents[a]
        while parents[b] != b:
            b = parents[b]
        parents[max(a, b)] = min(a, b)
    # A node's parent is lower, and so has its number already.
    count = 0
    for node in range(size):
        is_root = parents[node] == node
        parents[node] = count if is_root else parents[parents[node]]
        count += is_root
    return parents


def unit_numbers(units: Units) -> np.ndarray:
    """Return, for each position, the index of the unit that holds it."""
    begins = np.zeros(units.end[-1], np.int64)
    begins[units.start[1:]] = 1
    return begins.cumsum()


class ProtoSynsets(NamedTuple):
    """One language's units in a shard. A pivot unit and its partners make one proto-synset."""

    units: Units
    # The index of the pivot unit that each translates, or -1.
    partner: np.ndarray

    @classmethod
    def load(cls, shard: Shard, language: str) -> "ProtoSynsets":
        lengths, unit, partner = shard.load(f"units.{language}", "lengths", "unit", "partner")
        end = lengths.cumsum(dtype=np.int32)
        return cls(Units(end - lengths, end, unit), partner)

    def save(self, shard: Shard, language: str) -> None:
        shard.save(
            f"units.{language}",
            lengths=(self.units.end - self.units.start).astype(np.int8),
            unit=self.units.unit.astype(np.int32),
            partner=self.partner.astype(np.int32),
        )


def fan_out(shard: Shard, sides: dict[str, Side], weights: dict[str, float]) -> dict[str, Tally]:
    """Save the shard's proto-synsets, and count them.

    "units/de" and "pairs/de" (a pivot unit and its partner) have a plain count and one weighted
    by corpus. "phrasal" counts the proto-synsets without a phrase (0) and with one (1).
    """

    def count(keys: np.ndarray) -> Tally:
        return Tally.of(keys).weighted(weights.get(shard.corpus, 1.0))

    pivot = sides[shard.languages[0]]
    source = _units(shard, pivot)
    ProtoSynsets(source, np.full(len(source.start), -1)).save(shard, pivot.language)
    is_linked = np.zeros(len(source.start), bool)
    has_phrase = source.end - source.start > 1
    tallies = {f"units/{pivot.language}": count(source.unit)}
    for language in shard.languages[1:]:
        side = sides[language]
        target = _units(shard, side)
        links = ShardLinks.load(shard, language).grown()
        partner = _partners(links, source, target, pivot, side)
        ProtoSynsets(target, partner).save(shard, language)
        linked = target.take(partner >= 0)
        partner = partner[partner >= 0]
        tallies[f"units/{language}"] = count(target.unit)
        tallies[f"pairs/{language}"] = count(pair_keys(source.unit[partner], linked.unit))
        is_linked[partner] = True
        has_phrase[partner] |= linked.end - linked.start > 1
    return tallies | {"phrasal": Tally.of(has_phrase[is_linked].astype(np.int64))}


def _units(shard: Shard, side: Side) -> Units:
    """Save the positions of split verbs and their particles too, for the concordance."""
    parse = side.parser.parse(side.text(shard))
    verbs, particles = np.array([*parse.particles.items()], np.int32).reshape(-1, 2).T
    shard.save(f"splits.{side.language}", verbs=verbs, particles=particles)
    return parse.units


def count_proto_synsets(
    corpus: ShardedCorpus, sides: dict[str, Side], weights: dict[str, float], workers: Workers
) -> dict[str, Any]:
    totals = totals_by_name(workers.map("Fanning out", fan_out, corpus.shards, sides, weights))
    without, with_phrases = totals.pop("phrasal").get(np.arange(2)).tolist()
    report = {"proto_synsets": without + with_phrases, "with_phrases": with_phrases}
    entries: dict[str, Any] = {"report": report}
    for name, tally in totals.items():
        entries |= prefixed(name, vars(tally))
    return entries


def _partners(
    links: ShardLinks, source: Units, target: Units, pivot: Side, side: Side
) -> np.ndarray:
    """Pair the units that are linked to each other and to no other content word."""
    keys = pair_keys(unit_numbers(source)[links.source], unit_numbers(target)[links.target])
    strengths = Tally.of(keys, links.confidence)
    left, right = key_pairs(strengths.keys)
    left_unit, right_unit = source.unit[left], target.unit[right]
    left_content = pivot.unit_is_content[left_unit]
    right_content = side.unit_is_content[right_unit]
    # A function word may be a content word too ("son", "or"), where nothing else claims the link.
    slight = TRANSLATIONS.function_link
    strength = strengths.sums * np.where(right_content, 1, slight)
    strength *= np.where(left_content, 1, slight)
    share = np.minimum(
        strength / np.bincount(left, strength)[left], strength / np.bincount(right, strength)[right]
    )
    good = left_content & (right_unit > UNKNOWN_ID) & (share > TRANSLATIONS.partner_share)
    good &= strengths.sums > TRANSLATIONS.partner_confidence
    partner = np.full(len(target.start), -1)
    partner[right[good]] = left[good]
    return partner


def held_out(shard: Shard, language: str, positions: np.ndarray) -> np.ndarray:
    rows = row_of(shard.sentences(language), positions)
    return chance(rows, shard.number) < HELD_OUT_SHARE
