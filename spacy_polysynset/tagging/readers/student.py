"""The student: a unit's neighbours and its topic, through one hidden layer, in NumPy.

Training uses `Surroundings` too, so the two cannot see a text differently.
"""

import threading
from itertools import chain, pairwise, repeat
from typing import NamedTuple

import numpy as np

from spacy_polysynset.table.dictionary import VECTOR_STEP, Dictionary
from spacy_polysynset.table.lexicon import BOUNDARY_ID, Lexicon
from spacy_polysynset.table.student import LEMMA_MARK, WORD_STEP, StudentWeights, WordVectors
from spacy_polysynset.tagging.grammar.parser import Parse
from spacy_polysynset.tagging.grammar.roles import IS_NAME
from spacy_polysynset.tagging.readers.options import Options
from spacy_polysynset.tagging.text import TITLE

# The unit itself, two units on each side, and the nearest content word on each side.
NEIGHBOURS = 7
# How much the sentences one and two away count in a topic.
NEARBY_SENTENCES = 0.3, 0.15
# A word with this share of all uses counts half as much in a topic as a rare one.
_COMMON_SHARE = 5e-4
_MIN_CONTENT_WEIGHT = 0.05
_ZERO = np.zeros((), np.float32)
_UNITS_AT_ONCE = 8000


class UnitSequence(NamedTuple):
    """A text's units in order, with a boundary at each end."""

    # Each unit's word as it was inflected, or its phrase.
    surfaces: np.ndarray
    capitals: np.ndarray
    docs: np.ndarray
    # Each unit's text, for a network that reads it.
    written: list[str] | None = None
    # From a `Parse`. Without cases, a unit that has no capital is in lower case.
    cases: np.ndarray | None = None
    roles: np.ndarray | None = None

    @classmethod
    def of(cls, parse: Parse, docs: np.ndarray, written: list[str] | None = None) -> "UnitSequence":
        # An entity is read as if it had its capital.
        capitals = (parse.cases == TITLE) | IS_NAME.take(parse.roles)
        return cls(parse.surfaces, capitals, docs, written, parse.cases, parse.roles)


def stretches(
    sequence: UnitSequence, places: np.ndarray
) -> list[tuple[UnitSequence, np.ndarray, int]]:
    """Cut between docs, into parts that fit the processor's cache.

    Return each part, the `places` in it, and where it starts. Neighbours share a boundary.
    """
    last = len(sequence.docs) - 1
    ends = np.flatnonzero(
        np.r_[np.diff(sequence.docs) > 0, True] & (sequence.surfaces == BOUNDARY_ID)
    )
    cuts = np.union1d([0, last], ends[ends.searchsorted(range(0, last, _UNITS_AT_ONCE))]).tolist()
    return [
        (
            UnitSequence._make(
                part if part is None else part[start : end + 1] for part in sequence
            ),
            places[slice(*places.searchsorted([start, end], "right"))] - start,
            start,
        )
        for start, end in pairwise(cuts)
    ]


class Surroundings(NamedTuple):
    """One row for each unit that is read."""

    # Places in the sequence. None lies beyond the boundaries of the unit's sentence.
    neighbours: np.ndarray
    topics: np.ndarray
    # The unit's own mean concept.
    own: np.ndarray

    @classmethod
    def of(
        cls,
        sequence: UnitSequence,
        places: np.ndarray,
        weights: np.ndarray,
        senses: np.ndarray,
        rows: np.ndarray,
    ) -> "Surroundings":
        """Each unit has one of `topic_weights`, and the row of its mean concept in `senses`."""
        is_word = sequence.surfaces != BOUNDARY_ID
        stops = ((weights > _MIN_CONTENT_WEIGHT) | ~is_word).nonzero()[0]
        neighbours = np.empty((NEIGHBOURS, len(places)), np.int64)
        neighbours[:3] = places, left, right = places, places - 1, places + 1
        neighbours[3:5] = left - is_word[left], right + is_word[right]
        neighbours[5:] = stops[stops.searchsorted(places) - 1], stops[stops.searchsorted(right)]

        boundaries, counted = (~is_word).nonzero()[0], weights.nonzero()[0]
        vectors, shares = senses.take(rows.take(counted), 0), weights.take(counted)
        sums = np.zeros((len(boundaries) - 1, senses.shape[1]), np.float32)
        # A product for each sentence is several times as fast as `reduceat` down the rows.
        for sentence, (start, end) in enumerate(
            pairwise(counted.searchsorted(boundaries).tolist())
        ):
            if start < end:
                np.dot(shares[start:end], vectors[start:end], sums[sentence])
        # The empty sentence after a doc's full stop is made a doc of its own, to spare the work.
        is_empty = boundaries[1:] == boundaries[:-1] + 1
        docs = np.where(is_empty, -boundaries[1:], sequence.docs[boundaries[:-1] + 1])
        # The sum of the squared weights gives a topic its expected length.
        squares = np.add.reduceat(weights * weights, boundaries[:-1])
        sums, squares = _with_nearby(docs, sums, squares)
        sentences, weight = boundaries.searchsorted(places) - 1, weights.take(places)
        own, topics = senses.take(rows.take(places), 0), sums.take(sentences, 0)
        topics -= weight[:, None] * own
        topics *= ((squares.take(sentences) - weight * weight + 1) ** -0.5)[:, None]
        return cls(neighbours.T, topics, own)


def _with_nearby(docs: np.ndarray, *sums: np.ndarray) -> list[np.ndarray]:
    """Add to each sentence's sums a share of its neighbours' in the same doc."""
    totals = list(sums)
    for distance, share in enumerate(NEARBY_SENTENCES[: len(docs) - 1], 1):
        if len(earlier := (docs[distance:] == docs[:-distance]).nonzero()[0]):
            later, totals = earlier + distance, [total.copy() for total in totals]
            for total, own in zip(totals, sums, strict=True):
                total[earlier] += share * own[later]
                total[later] += share * own[earlier]
    return totals


def topic_weights(options: Options) -> np.ndarray:
    """Rare words say most of a topic; grammar and unknown words say nothing."""
    # Rounded, so that adding a few words to a table changes no other word's weight.
    common = float(f"{_COMMON_SHARE * options.uses.sum():.2g}")
    weights = (
        common / (common + options.uses) * ((options.uses > 0) & ~options.may_lack_sense[:, 0])
    )
    return weights.astype(np.float32)


def vector_keys(lexicon: Lexicon, surfaces: list[int]) -> tuple[list[str], list[str]]:
    """Return the keys of some words' or phrases' own vectors, and those of their lemmas'."""
    words, size, units = lexicon.words, len(lexicon.words), lexicon.unit_of.take(surfaces).tolist()
    return [words[own] or " " if own < size else "" for own in surfaces], [
        LEMMA_MARK + (words[unit] if unit < size else lexicon.spellings[unit].lower())
        for unit in units
    ]


class Student:
    reads_text = False

    def __init__(
        self,
        weights: StudentWeights,
        words: WordVectors | None,
        lexicon: Lexicon,
        options: Options,
        dictionary: Dictionary,
    ) -> None:
        self._arguments = weights, words, lexicon, options, dictionary
        self.prior_power, self.temperature = weights.prior_power, weights.temperature
        self._concept_vectors = dictionary.vectors
        self.vectors = _with_offsets(dictionary, weights)
        self._weights, self._lexicon, self._options = weights, lexicon, options
        self._topic_weights = topic_weights(options)
        self._width = len(weights.capital)
        self._from_neighbours, self._from_topic = np.split(
            weights.hidden, [NEIGHBOURS * self._width]
        )
        self._hidden_output, self._topic_output = np.split(
            weights.output, [len(weights.hidden_bias)]
        )
        words = words or WordVectors([], np.zeros((0, self._width), np.int8))
        self._word_rows = dict(zip(words.keys, range(len(words.keys)), strict=True))
        self._word_vectors = np.pad(words.vectors, ((0, 1), (0, 0)))
        # A word's inputs are worked out when it is first met, and kept in that order: the rows
        # that are never filled take no memory.
        self._slots = np.full(lexicon.unit_count, -1, np.int32)
        # Each has a row for when it is written with a capital, after its usual one.
        self._inputs = np.empty((2 * lexicon.unit_count, self._width), np.float32)
        self._senses = np.empty((lexicon.unit_count, self.vectors.shape[1]), np.float32)
        self._filled, self._lock = 0, threading.Lock()

    def __reduce__(self) -> tuple[type, tuple]:
        """A cluster's worker gets the weights, and meets the words for itself."""
        return Student, self._arguments

    def read(self, sequence: UnitSequence, places: np.ndarray) -> np.ndarray:
        """Return the context vector of the units at `places`."""
        net, slots = self._weights, self._slots.take(sequence.surfaces)
        if len(new := (slots < 0).nonzero()[0]):
            self._meet(sequence.surfaces.take(new))
            slots = self._slots.take(sequence.surfaces)
        weights = self._topic_weights.take(sequence.surfaces)
        neighbours, topics, own = Surroundings.of(sequence, places, weights, self._senses, slots)

        rows = (slots + slots + sequence.capitals).take(neighbours)
        hidden = (
            self._inputs.take(rows, 0).reshape(-1, len(self._from_neighbours))
            @ self._from_neighbours
        )
        hidden += topics @ self._from_topic
        hidden += net.hidden_bias
        contexts = np.maximum(hidden, _ZERO, out=hidden) @ self._hidden_output
        contexts += topics @ self._topic_output
        own *= net.own_weight
        contexts += own
        return contexts

    def _meet(self, surfaces: np.ndarray) -> None:
        with self._lock:
            surfaces = np.unique(surfaces[self._slots[surfaces] < 0])
            senses = self._options.mean_vectors(surfaces, self._concept_vectors) * VECTOR_STEP
            keys = chain.from_iterable(vector_keys(self._lexicon, surfaces.tolist()))
            rows = np.fromiter(map(self._word_rows.get, keys, repeat(-1)), int).reshape(2, -1)
            learned = np.add(*self._word_vectors.take(rows, 0), dtype=np.float32) * WORD_STEP
            start, end = self._filled, self._filled + len(surfaces)
            self._senses[start:end] = senses
            self._inputs[2 * start : 2 * end : 2] = inputs = (
                senses @ self._weights.from_senses + learned
            )
            self._inputs[2 * start + 1 : 2 * end : 2] = inputs + self._weights.capital
            self._slots[surfaces], self._filled = np.arange(start, end), end


def _with_offsets(dictionary: Dictionary, weights: StudentWeights) -> np.ndarray:
    rows = dict(zip(weights.offset_keys, range(len(weights.offset_keys)), strict=True))
    found = np.fromiter(map(rows.get, dictionary.keys, repeat(-1)), int, len(dictionary.keys))
    vectors, known = dictionary.vectors.copy(), (found >= 0).nonzero()[0]
    vectors[known] = np.add(vectors[known], weights.offsets[found[known]], dtype=np.int16).clip(
        -127, 127
    )
    return vectors
