"""What the translations of a text say of its senses. No aligner: nearness stands in for links."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.ragged import expand
from spacy_polysynset._shared.tally import pair_keys
from spacy_polysynset.table.language import LanguagePart

# A word's translation is this unlikely to be at the far end of the text, in log-odds.
_DISTANCE_DECAY = 6.0
# The odds that a word is translated by a member of its synset at all.
_MEMBER_ODDS = 10.0
# Added to the uses of a synset and of a word, so that one seen once is not trusted too far.
_SYNSET_SMOOTHING, _WORD_SMOOTHING = 2, 5
_MAX_PAIRS = 32


class Places(NamedTuple):
    """Where some words are: the number of each one's doc, and how far into it, from 0 to 1."""

    docs: np.ndarray
    fractions: np.ndarray

    @classmethod
    def of(cls, docs: np.ndarray) -> "Places":
        """`docs` has a number for every word of a text, in rising order."""
        lengths = np.bincount(docs)
        starts = lengths.cumsum() - lengths
        return cls(docs, (np.arange(len(docs)) - starts[docs]) / lengths[docs])

    def take(self, which: np.ndarray) -> "Places":
        return Places(self.docs[which], self.fractions[which])


@dataclass(frozen=True)
class Translation:
    """Word ids that end in a boundary, and for each the number of the doc that it translates."""

    part: LanguagePart
    words: np.ndarray
    docs: np.ndarray

    @property
    def lists_concepts(self) -> bool:
        """Whether a wordnet of this language gave the table any concepts."""
        return self.part.listed_concepts is not None

    @cached_property
    def _units(self) -> tuple[np.ndarray, Places, np.ndarray]:
        """Every word and phrase: its unit, its place, and how unlikely it is there by chance."""
        lexicon = self.part.lexicon
        units = lexicon.segment(self.words)
        phrases = units.take(units.end - units.start > 1)
        found, which = self.part.lemmas(np.concatenate([self.words, phrases.unit]))
        at = np.concatenate([np.arange(len(self.words)), phrases.start])[which]
        # Nearness, summed over a text, comes to about a quarter of its length.
        rivals = np.bincount(self.docs)[self.docs[at]] / 4
        surprise = (
            self.part.total_weight / (self.part.unit_weights[found] + _WORD_SMOOTHING) / rivals
        )
        return found, Places.of(self.docs).take(at), surprise

    def synset_odds(self, synsets: np.ndarray, places: Places) -> np.ndarray:
        """Return how much each synset, wanted at a place, explains of the words near it."""
        part, (units, found_places, surprise) = self.part, self._units
        members, at, _ = expand(*part.units.searchsorted([units, units + 1]))
        found = part.synsets[members]
        shares = part.weights[members] / (part.synset_weights[found] + _SYNSET_SMOOTHING)
        wanted, hits, nearness = _meet(synsets, places, found, found_places.take(at))
        odds = nearness * (shares * surprise[at])[hits]
        return _MEMBER_ODDS * np.bincount(wanted, odds, len(synsets))

    def concept_nearness(self, concepts: np.ndarray, places: Places) -> np.ndarray:
        """Return how near its place, from 0 to 1, is a word that a wordnet lists for a concept."""
        units, found_places, _ = self._units
        assert self.part.listed_concepts is not None
        found = self.part.listed_concepts.take(units)
        found_places = found_places.take(found.owners)
        wanted, _, nearness = _meet(concepts, places, found.values, found_places)
        nearest = np.zeros(len(concepts))
        np.maximum.at(nearest, wanted, nearness)
        return nearest


def _meet(
    wanted: np.ndarray, places: Places, found: np.ndarray, found_places: Places
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pair the equal items of one doc. Return their indices in both lists, and their nearness."""
    keys, found_keys = pair_keys(places.docs, wanted), pair_keys(found_places.docs, found)
    order = found_keys.argsort(kind="stable")
    first, end = found_keys[order].searchsorted([keys, keys + 1])
    # Of a word that is repeated very often, only the uses at about the same place are paired.
    start = first + ((end - first - _MAX_PAIRS).clip(0) * places.fractions).astype(int)
    hits, owners, _ = expand(start, np.minimum(end, start + _MAX_PAIRS))
    hits = order[hits]
    distances = abs(places.fractions[owners] - found_places.fractions[hits])
    return owners, hits, np.exp(-_DISTANCE_DECAY * distances)
