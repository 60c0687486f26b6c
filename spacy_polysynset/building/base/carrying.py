"""Tagging the pivot's side of each shard with the base, and carrying the tags across the links."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.ragged import expand
from spacy_polysynset._shared.tally import Tally, pair_keys, rank_within, sum_rows
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.senses.fanout import ProtoSynsets
from spacy_polysynset.building.shards.shard import Shard
from spacy_polysynset.tagging.readers.scoring import ConceptScorer
from spacy_polysynset.tagging.readers.student import UnitSequence, stretches

# Each word keeps this many of its likeliest meanings, for its translations to choose among.
_GUESSES = 4
_MIN_PROBABILITY = 0.02
# How much a meaning is still believed where one language's translation is not a word for it.
_UNSUPPORTED = 0.1


class Guesses(NamedTuple):
    """The likeliest meanings of a shard's linked pivot units, several rows for each."""

    place: np.ndarray
    # One more than a row of the pivot's `Meanings`; 0 for no sense.
    meaning: np.ndarray
    probability: np.ndarray

    def beside(self, other: "Linked") -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the rows that `other` translates, where it does, and each one's key in "links"."""
        rows, which, _ = expand(*self.place.searchsorted([other.partners, other.partners + 1]))
        places = other.places[which]
        return rows, places, pair_keys(self.meaning[rows], other.surfaces[places])


class Linked(NamedTuple):
    """Another language's units in a shard."""

    surfaces: np.ndarray
    # The places of those that translate a pivot unit, and of that unit.
    places: np.ndarray
    partners: np.ndarray

    @classmethod
    def load(cls, shard: Shard, side: Side) -> "Linked":
        units, partner = ProtoSynsets.load(shard, side.language)
        places = np.flatnonzero(partner >= 0)
        return cls(side.lexicon.surfaces(units, side.words(shard)), places, partner[places])


def guess_shard(
    shard: Shard, sides: dict[str, Side], scorer: ConceptScorer, weights: dict[str, float]
) -> dict[str, Tally]:
    """Save the shard's guesses, and tally them with the words that translate them.

    "links/de" is keyed by a meaning and a German word or phrase, and "uses/de" by the latter
    alone. Each has a plain sum and one weighted by corpus.
    """
    others = {language: Linked.load(shard, sides[language]) for language in shard.languages[1:]}
    sequence = _sequence(shard, sides[shard.languages[0]])
    partners = np.concatenate([other.partners for other in others.values()])
    places = np.bincount(partners).nonzero()[0]
    places = places[scorer.options.uses[sequence.surfaces[places]] > 0]
    parts = [_guess(scorer, *stretch) for stretch in stretches(sequence, places)]
    guesses = Guesses(*map(np.concatenate, zip(*parts, strict=True)))
    shard.save("guesses", **guesses._asdict())
    tallies = {}
    for language, other in others.items():
        rows, _, keys = guesses.beside(other)
        links = Tally.of(keys, guesses.probability[rows].astype(np.float64))
        for name, tally in {"links": links, "uses": Tally.of(other.surfaces)}.items():
            tallies[f"{name}/{language}"] = tally.weighted(weights.get(shard.corpus, 1.0))
    return tallies


def _sequence(shard: Shard, side: Side) -> UnitSequence:
    text = side.text(shard)
    parse = side.parser.parse(text)
    return UnitSequence.of(parse, text.docs[parse.units.start])


def _guess(
    scorer: ConceptScorer, sequence: UnitSequence, places: np.ndarray, start: int
) -> Guesses:
    ranking = scorer.score(sequence, places).softmax()
    ranking = ranking.where(ranking.scores >= _MIN_PROBABILITY)
    ranking = ranking.where(rank_within(ranking.owners, ranking.scores) < _GUESSES)
    options = scorer.options
    meaning = (options.meaning[ranking.options] + 1) * (options.concept[ranking.options] > 0)
    place = (places[ranking.owners] + start).astype(np.int32)
    return Guesses(place, meaning.astype(np.int32), ranking.scores.astype(np.float16))


@dataclass(frozen=True)
class Verdicts:
    """What the whole corpus showed, for tagging it again."""

    # Per meaning of `Guesses`: its unit, its concept, and whether the base lacks that.
    units: np.ndarray
    concepts: np.ndarray
    is_new: np.ndarray
    # Per language, keyed like "links/de": the odds that the word gives the meaning, and its unit.
    support: dict[str, Tally]
    synset_of: np.ndarray


def tag_shard(
    shard: Shard,
    sides: dict[str, Side],
    scorer: ConceptScorer,
    verdicts: Verdicts,
) -> Tally:
    """Save the shard's tags, and sum the contexts of each new concept."""
    pivot, guesses = shard.languages[0], Guesses(*shard.load("guesses", *Guesses._fields))
    odds, found = guesses.probability.astype(np.float64), {}
    for language in shard.languages[1:]:
        other = Linked.load(shard, sides[language])
        rows, places, keys = guesses.beside(other)
        support, unit = verdicts.support[language].get(keys).T
        odds[rows] *= _UNSUPPORTED + support
        found[language] = len(other.surfaces), rows, places, unit
    is_best = (rank_within(guesses.place, odds) == 0) & (guesses.meaning > 0)
    sequence = _sequence(shard, sides[pivot])
    rows = np.arange(len(is_best))
    found[pivot] = len(sequence.surfaces), rows, guesses.place, verdicts.units[guesses.meaning]

    for language, (size, rows, places, unit) in found.items():
        kept = is_best[rows] & (unit > 0)
        concepts, units = np.zeros((2, size), np.int32)
        concepts[places[kept]] = verdicts.concepts[guesses.meaning[rows[kept]]]
        units[places[kept]] = unit[kept]
        synsets = verdicts.synset_of[concepts]
        shard.save(f"tags.{language}", synsets=synsets, units=units, concepts=concepts)
    is_new = is_best & (verdicts.is_new[guesses.meaning])
    assert scorer.network
    contexts = [
        scorer.network.read(stretch, places)
        for stretch, places, _ in stretches(sequence, guesses.place[is_new])
    ]
    concepts, which = np.unique(verdicts.concepts[guesses.meaning[is_new]], return_inverse=True)
    sums = sum_rows(which, np.concatenate(contexts), len(concepts))
    return Tally(concepts, sums)


def count_tags(shard: Shard, weights: dict[str, float]) -> dict[str, Tally]:
    """Tally each language's units with their synsets, weighted by corpus."""
    tallies = {}
    for language in shard.languages:
        units, synsets = shard.load(f"tags.{language}", "units", "synsets")
        tally = Tally.of(pair_keys(units, synsets)[synsets > 0])
        tallies[language] = Tally(tally.keys, tally.sums * weights.get(shard.corpus, 1.0))
    return tallies
