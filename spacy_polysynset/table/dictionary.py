"""The concepts of a table that is built on a base, and each language's words for them.

A concept is one dictionary sense. A synset is one concept, or several that translate alike.
Concept 0 stands for no sense.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spacy_polysynset._shared.ragged import Ragged, offsets_of

# A concept's vector is stored in whole multiples of this.
VECTOR_STEP = 1 / 256
ANY_POS = 0b1111


@dataclass(frozen=True)
class Dictionary:
    """A synset's concepts are consecutive, and the commonest comes first."""

    # Stable names: an interlingual index such as "i35545", or else one with a colon in it.
    keys: list[str]
    # How many concepts each synset has.
    sizes: np.ndarray
    # Places in `PARTS_OF_SPEECH`, or -1.
    pos: np.ndarray
    vectors: np.ndarray

    @cached_property
    def offsets(self) -> np.ndarray:
        return offsets_of(self.sizes)

    @cached_property
    def synsets(self) -> np.ndarray:
        return np.arange(len(self.sizes), dtype=np.int32).repeat(self.sizes)

    @cached_property
    def synset_pos(self) -> np.ndarray:
        return self.pos[self.offsets[:-1]]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self.keys)), strict=True))


@dataclass(frozen=True)
class Definitions:
    """What the dictionaries say of each concept. Tagging needs only the categories."""

    glosses: list[str]
    categories: list[str]
    hypernym_sizes: np.ndarray
    hypernym_values: np.ndarray

    @cached_property
    def hypernyms(self) -> Ragged:
        return Ragged(self.hypernym_values, offsets_of(self.hypernym_sizes))


@dataclass(frozen=True)
class Meanings:
    """Which concepts a language's units may mean, by unit and then by synset."""

    unit: np.ndarray
    concept: np.ndarray
    # How often it is used so, on one scale for all of the language.
    weight: np.ndarray
    # How it is written in this sense; see `LanguagePart.name`.
    case: np.ndarray

    def opens_member(self, dictionary: Dictionary) -> np.ndarray:
        """Return whether each meaning is the first of its member."""
        synsets, opens = dictionary.synsets.take(self.concept), np.ones(len(self.unit), bool)
        opens[1:] = (self.unit[1:] != self.unit[:-1]) | (synsets[1:] != synsets[:-1])
        return opens

    def members(self, dictionary: Dictionary) -> np.ndarray:
        """Number the members from 1, and return that of each meaning."""
        return self.opens_member(dictionary).cumsum()

    def member_keys(self, dictionary: Dictionary) -> tuple[np.ndarray, np.ndarray]:
        """Return each member's unit and synset. Member 0 stands for no sense."""
        first = np.flatnonzero(self.opens_member(dictionary))
        return np.r_[0, self.unit[first]], np.r_[0, dictionary.synsets[self.concept[first]]]

    def take(self, which: np.ndarray) -> "Meanings":
        return Meanings(*(column[which] for column in vars(self).values()))


@dataclass(frozen=True)
class Inflections:
    """The words that have several lemmas, or that are only some parts of speech of their lemma.

    A word that is not listed has the one lemma that its lexicon gives. Rows are sorted by word.
    """

    word: np.ndarray
    unit: np.ndarray
    # A bit for each of `PARTS_OF_SPEECH`.
    pos: np.ndarray
    # The share of the unit's uses that have this form.
    share: np.ndarray

    def take(self, which: np.ndarray) -> "Inflections":
        return Inflections(*(column[which] for column in vars(self).values()))

    def completed(self, unit_of: np.ndarray) -> "Inflections":
        """Add the words and phrases that are not listed; `unit_of` has each one's usual unit."""
        is_plain = np.ones(len(unit_of), bool)
        is_plain[self.word] = False
        plain = is_plain.nonzero()[0]
        rows = plain, unit_of[plain], np.full(len(plain), ANY_POS), np.ones(len(plain), np.float32)
        pairs: Iterable[tuple] = zip(vars(self).values(), rows, strict=True)
        joined = Inflections(*(np.concatenate(pair) for pair in pairs))
        return joined.take(joined.word.argsort(kind="stable"))


@dataclass(frozen=True)
class WordSenses:
    """All that a language knows of its words without context."""

    meanings: Meanings
    inflections: Inflections
    # Per word and phrase: the share of its uses that have no sense.
    senseless: np.ndarray


@dataclass(frozen=True)
class Listed:
    """The members of a language that a glossary lists."""

    unit: np.ndarray
    synset: np.ndarray
    is_main: np.ndarray


@dataclass(frozen=True)
class Pairs:
    """How often a language's members were linked to the words of one other language.

    Those are named by their spelling, so that the other language can change without this one.
    Rows are sorted by synset.
    """

    unit: np.ndarray
    synset: np.ndarray
    other: list[str]
    weight: np.ndarray
