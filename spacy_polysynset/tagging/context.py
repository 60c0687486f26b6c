"""What the linear models know of a unit's surroundings. Training and tagging both use this."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from spacy_polysynset._shared.tally import scramble
from spacy_polysynset._shared.vectors import unit_rows
from spacy_polysynset.table.choices import LOGIT_STEP
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import BOUNDARY_ID, Lexicon, Units

# Content words on each side that make up the topic, and that are features one by one.
TOPIC_REACH = 10
BAG_REACH = 4

_OWN, _LEFT, _RIGHT, _LEFT2, _RIGHT2, _NOTHING = range(6)
_BAG = range(6, 6 + 2 * BAG_REACH)
# A feature is a kind and two clues. The bag's words share a kind, as their order is no clue.
_KINDS, _FIRST_CLUES, _SECOND_CLUES = np.array(
    [
        (1, _OWN, _NOTHING),
        (2, _LEFT, _NOTHING),
        (3, _RIGHT, _NOTHING),
        (4, _LEFT2, _LEFT),
        (5, _RIGHT, _RIGHT2),
        (6, _LEFT, _RIGHT),
        (7, _BAG[BAG_REACH - 1], _NOTHING),
        (8, _BAG[BAG_REACH], _NOTHING),
        *((9, clue, _NOTHING) for clue in _BAG),
    ]
).T
IS_PAIR_FEATURE = _SECOND_CLUES != _NOTHING
_KIND_HASHES = scramble(_KINDS).astype(np.uint32)
_BAG_STEPS = np.arange(-BAG_REACH, BAG_REACH)
_CLUE_FACTORS = np.array(0x9E3779B1, np.uint32), np.array(0x85EBCA6B, np.uint32)
_TOP_BITS = np.array(0x8000_8000_8000_8000, np.uint64)
_SHIFT = np.array(15, np.uint32)


class Context(NamedTuple):
    """One row per unit."""

    # Hashes of the nearby words and pairs of words.
    features: np.ndarray
    # The direction of the nearby content words in the table's vector space.
    topic: np.ndarray
    # How likely the neighbours are beside each of `PARTS_OF_SPEECH`.
    pos: np.ndarray

    def take(self, which: np.ndarray | slice) -> "Context":
        return Context(self.features[which], self.topic[which], self.pos[which])


@dataclass(frozen=True)
class ContextDescriber:
    """Describes the units of one language. All languages share the pivot's word vectors."""

    lexicon: Lexicon
    vectors: np.ndarray
    # See `WordClues`.
    vector_rows: np.ndarray
    pos_after: np.ndarray
    pos_before: np.ndarray

    @classmethod
    def of(cls, part: LanguagePart) -> Self:
        return cls(part.lexicon, part.table.word_vectors, **vars(part.clues))

    def describe(self, words: np.ndarray, units: Units) -> Context:
        """Describe `units`; `words` begins and ends with a boundary."""
        lexicon = self.lexicon
        is_content = lexicon.is_content[words]
        content = lexicon.lemma_of[words[is_content]]
        seen = np.add.accumulate(is_content.astype(np.int64))
        # Four places in `content`: where the sentence starts and ends, and where the unit does.
        boundaries = (words == BOUNDARY_ID).nonzero()[0]
        sentence, seen_at_boundary = boundaries.searchsorted(units.start), seen[boundaries]
        first, last = seen_at_boundary[sentence - 1], seen_at_boundary[sentence]
        previous = units.start - 1
        before, after = seen[previous], seen[units.end - 1]
        left, right = words[previous], words[units.end]

        clues = np.zeros((len(left), _BAG.stop), np.uint32)
        clues[:, _OWN] = words[units.start]
        clues[:, _LEFT] = left
        clues[:, _RIGHT] = right
        # The boundary's id is 0, so these stop at a boundary.
        clues[:, _LEFT2] = lexicon.lemma_of[words[previous - np.sign(left)]]
        clues[:, _RIGHT2] = lexicon.lemma_of[words[units.end + np.sign(right)]]
        if len(content):
            places = np.array([before, after]).T.repeat(BAG_REACH, 1) + _BAG_STEPS
            inside = (places >= first[:, None]) & (places < last[:, None])
            clues[:, _BAG.start :] = content.take(places, mode="clip") * inside

        low, high = np.maximum(before - TOPIC_REACH, first), np.minimum(after + TOPIC_REACH, last)
        vectors = self.vectors.take(self.vector_rows.take(content), 0)
        window = sums_around(vectors, low, before, after, high)

        pos = np.add(self.pos_after.take(left, 0), self.pos_before.take(right, 0), dtype=np.float32)
        return Context(_features(clues), unit_rows(window), np.exp(pos * LOGIT_STEP))


def sums_around(
    vectors: np.ndarray, low: np.ndarray, before: np.ndarray, after: np.ndarray, high: np.ndarray
) -> np.ndarray:
    """Add up the int8 rows `low:before` and `after:high`, which are at most 256 together.

    Each sum is a difference of running sums. NumPy accumulates one column at a time, so four
    columns go through as the 16-bit digits of one uint64, in half the time. The width must be a
    multiple of four. What overflows in the running sums cancels in their differences.
    """
    running = np.zeros((len(vectors) + 1, vectors.shape[1] // 4), np.uint64)
    # Flipping a digit's top bit adds 32,768 to it. Taking that off the whole number lets negative
    # digits borrow from the next, as arithmetic needs. The last line undoes both.
    digits = vectors.astype(np.int16).view(np.uint64)
    digits ^= _TOP_BITS
    digits -= _TOP_BITS
    np.add.accumulate(digits, 0, out=running[1:])
    sums = running.take(high, 0) - running.take(after, 0)
    sums += running.take(before, 0)
    sums -= running.take(low, 0)
    return ((sums + _TOP_BITS) ^ _TOP_BITS).view(np.int16)


def _features(clues: np.ndarray) -> np.ndarray:
    hashes = clues.take(_FIRST_CLUES, 1) * _CLUE_FACTORS[0] + _KIND_HASHES
    hashes ^= hashes >> _SHIFT
    hashes += clues.take(_SECOND_CLUES, 1)
    hashes *= _CLUE_FACTORS[1]
    hashes ^= hashes >> _SHIFT
    return hashes
