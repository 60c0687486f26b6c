"""How likely each word of one side is to translate each of the other's, from 0 to 1."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array

from spacy_polysynset._shared.tally import rank_within
from spacy_polysynset._shared.words import unaccented
from spacy_polysynset.sentences.sides import Side

# The share of words with a sure partner in the other language that a translation has it for.
_KEPT = 0.8
# Words commoner than this count for less and less.
_COMMON = 1 / 200
_SMOOTHING = 3e-5
_SENSE_POWER = 0.75
# These bound the work per word.
MOST_PARTNERS = 24
_MOST_WORDS_PER_KEY = 200
_PREFIX, _STEM = 4, 5
_SAME_SOUNDS = str.maketrans("kzy", "cci")
# Bounds on the work of learning, and the least evidence for a pair of stems.
_LEARNING_PAIRS = 10_000_000
_LEAST_MEETINGS, _LEAST_ASSOCIATION, _NEAR_BEST = 3, 0.2, 0.8


class Evidence(NamedTuple):
    """What each word of one side tells about a link, as a log-likelihood ratio.

    That is `missed + weight * log(1 + lift * x)`, where x is the word's mean affinity to the
    words across the link. So a rare word with a partner there tells most.
    """

    missed: np.ndarray
    weight: np.ndarray
    lift: np.ndarray

    @classmethod
    def of(cls, affinity: csr_array, own: Side, other: Side) -> "Evidence":
        pairs, best = affinity.tocoo(), np.zeros(len(own.words))
        np.maximum.at(best, pairs.row, pairs.data)
        kept, weight = _KEPT * best**2, 1 / (1 + own.shares / _COMMON)
        by_chance = affinity @ other.shares + _SMOOTHING
        return cls(weight * np.log1p(-kept), weight, kept / (1 - kept) / by_chance)


class Lexicon(NamedTuple):
    """Source word w has the `partners` and `affinities` at `offsets[w]:offsets[w + 1]`."""

    offsets: np.ndarray
    partners: np.ndarray
    affinities: np.ndarray
    source: Evidence
    target: Evidence

    @classmethod
    def of(cls, affinity: csr_array, source: Side, target: Side) -> "Lexicon":
        pairs = affinity.tocoo()
        ranks = rank_within(pairs.row, pairs.data**2 * target.shares[pairs.col])
        keep = (ranks < MOST_PARTNERS) & (pairs.data > 0)
        kept = csr_array((pairs.data[keep], (pairs.row[keep], pairs.col[keep])), pairs.shape)
        return cls(
            kept.indptr.astype(np.int64),
            kept.indices.astype(np.int32),
            kept.data.astype(float),
            Evidence.of(kept, source, target),
            Evidence.of(kept.T, target, source),
        )


def by_senses(source: csr_array, target: csr_array) -> csr_array:
    """Compare words by their probabilities of synsets."""
    return (source.sqrt() @ target.sqrt().T).minimum(1).power(_SENSE_POWER)


def by_spelling(source: Side, target: Side) -> csr_array:
    """Pair the same numbers, marks and names, and words that start and look alike."""
    first, second = (
        np.array([unaccented(w).replace("ph", "f").translate(_SAME_SOUNDS) for w in words], object)
        for words in (source.words, target.words)
    )
    rows, columns = _sharing_a_key(first, second)
    # Words of one or two Latin letters are mostly the same by chance.
    telling = np.array([len(w) > 2 or not (w.isalpha() and w.isascii()) for w in first], bool)
    shape = len(first), len(second)
    same = csr_array((telling[rows].astype(float), (rows, columns)), shape)
    rows, columns = _sharing_a_key(
        *([word[:_PREFIX] if word.isalpha() else word for word in side] for side in (first, second))
    )
    likeness = cpdist(first[rows], second[columns], scorer=Indel.normalized_similarity)
    alike = (3 * likeness - 1.5).clip(0, 1) * telling[rows]
    return same.maximum(csr_array((alike, (rows, columns)), shape))


def _sharing_a_key(first: Iterable[str], second: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
    ids: dict[str, int] = defaultdict(count().__next__)
    keys = [np.fromiter(map(ids.__getitem__, side), np.int64) for side in (first, second)]
    is_usable = np.bincount(np.concatenate(keys)) <= _MOST_WORDS_PER_KEY
    left, right = (
        csr_array((is_usable[own], (np.arange(len(own)), own)), (len(own), len(ids)))
        for own in keys
    )
    return (left @ right.T).nonzero()


def by_meeting(source: Side, target: Side, pairs: np.ndarray) -> csr_array:
    """Pair words whose stems keep meeting in these pairs of sentences."""
    step = (
        1
        + source.sentences.lengths[pairs[:, 0]]
        @ target.sentences.lengths[pairs[:, 1]]
        // _LEARNING_PAIRS
    )
    left, left_stems = _stems_in(source, pairs[::step, 0])
    right, right_stems = _stems_in(target, pairs[::step, 1])
    met = (left.T @ right).tocoo()
    often = met.data >= _LEAST_MEETINGS
    rows, columns = met.row[often], met.col[often]
    both = left.sum(axis=0)[rows] * right.sum(axis=0)[columns]
    by_chance = both / max(left.shape[0], 1)
    # Less one, as the pair of sentences that is being judged has been counted too.
    association = (met.data[often] - 1 - by_chance) / (np.sqrt(both) - by_chance + 1)
    keep = association > _LEAST_ASSOCIATION
    for stems, size in zip((rows, columns), met.shape, strict=True):
        best = np.zeros(size)
        np.maximum.at(best, stems, association)
        keep &= association >= _NEAR_BEST * best[stems]
    found = csr_array((np.sqrt(association[keep]), (rows[keep], columns[keep])), met.shape)
    return found[left_stems][:, right_stems]


def _stems_in(side: Side, sentences: np.ndarray) -> tuple[csr_array, np.ndarray]:
    """Return which stems each of these sentences has, and each word's stem."""
    names, stems = np.unique([word[:_STEM] for word in side.words], return_inverse=True)
    words = side.sentences.take(sentences)
    counts = np.ones(len(words.values)), (words.owners, stems[words.values])
    return csr_array(counts, (len(words), len(names))).sign(), stems
