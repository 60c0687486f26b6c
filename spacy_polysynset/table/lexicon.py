"""One language's words, lemmas and phrases."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np

from spacy_polysynset._shared.ragged import Ragged, offsets_of
from spacy_polysynset._shared.strings import Places, Strings
from spacy_polysynset._shared.words import NUMBER, normalise, unaccented
from spacy_polysynset.table.phrases import MAX_PHRASE_LENGTH, Phrase, PhraseFinder

# The first two words of every lexicon.
BOUNDARY_ID = 0
UNKNOWN_ID = 1

MAX_ENDING = 5
MIN_STEM = 3
# Chinese is written without spaces, and each of its characters is a word to the table.
_PIECE = re.compile(r"[\u3400-\u9fff]|[^\s'\u3400-\u9fff-]+")


class Units(NamedTuple):
    """Stretches of a text, each a word or a phrase, with their unit ids."""

    start: np.ndarray
    end: np.ndarray
    unit: np.ndarray

    def take(self, which: np.ndarray) -> "Units":
        return Units(self.start[which], self.end[which], self.unit[which])


@dataclass(frozen=True)
class Lexicon:
    """A unit is a lemma, with its own word's id, or a phrase, numbered after the words."""

    words: list[str]
    lemma_of: np.ndarray
    is_content: np.ndarray
    # How to write each word, then each phrase; "" where `words` has it right.
    spellings: list[str]
    # A form's ending -> the endings that its lemma may have, likeliest first.
    endings: dict[str, list[str]]
    phrases: np.ndarray = field(default_factory=lambda: np.zeros((0, MAX_PHRASE_LENGTH), np.int32))
    # Per phrase: whether it is looked for in text, and not only looked up. By default all are.
    is_matched: np.ndarray | None = None

    def pack(self) -> dict[str, Any]:
        entries = {part.name: getattr(self, part.name) for part in fields(self)}
        # Words are sorted, so a lemma is near its forms and the distances compress well.
        return entries | {"lemma_of": self.lemma_of - np.arange(len(self.words), dtype=np.int32)}

    @classmethod
    def unpack(cls, entries: dict[str, Any]) -> "Lexicon":
        own: dict[str, Any] = entries | {"lemma_of": cls.unpack_lemmas(entries["lemma_of"])}
        return cls(**own)

    @staticmethod
    def unpack_lemmas(distances: np.ndarray) -> np.ndarray:
        return distances + np.arange(len(distances), dtype=np.int32)

    @property
    def unit_count(self) -> int:
        return len(self.words) + len(self.phrases)

    @cached_property
    def unit_of(self) -> np.ndarray:
        """The unit of each word, then of each phrase, which is its own."""
        return np.r_[self.lemma_of, np.arange(len(self.words), self.unit_count)]

    @property
    def unit_is_content(self) -> np.ndarray:
        return np.r_[self.is_content, np.ones(len(self.phrases), bool)]

    @property
    def matched(self) -> np.ndarray:
        return np.ones(len(self.phrases), bool) if self.is_matched is None else self.is_matched

    @cached_property
    def ids(self) -> dict[str, int]:
        if isinstance(self.words, Strings):
            return cast(dict[str, int], Places(self.words))
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def finder(self) -> PhraseFinder:
        return PhraseFinder(self.phrases * self.matched[:, None])

    @cached_property
    def _ids_without_accents(self) -> dict[str, int]:
        return {unaccented(word): i for i, word in enumerate(self.words) if not word.isascii()}

    def spelling(self, unit: int) -> str:
        return self.spellings[unit] or self.words[unit]

    def word_id(self, token: str) -> int:
        """Return the id of a token's word or, for an unseen form, that of its lemma."""
        word = normalise(token)
        # All numbers are one word, but for those in a glossary's terms.
        found = self.ids.get(token if word == NUMBER and token in self.ids else word)
        # Capitals are often typed without their accents.
        if found is None and token.isupper():
            found = self._ids_without_accents.get(word)
        if found is None:
            found = self.ids.get(guess_lemma(word, self.endings, self.ids), UNKNOWN_ID)
        return found

    def surface_id(self, text: str) -> int:
        """Return the id of a word as it is inflected, or of a phrase, as someone would type it."""
        if normalise(text) not in self.ids and (phrase := self._phrase_id(text)):
            return phrase
        return self.word_id(text)

    def unit_id(self, text: str) -> int:
        return self.unit_at(self.surface_id(text))

    def unit_at(self, surface: int) -> int:
        """Return `unit_of[surface]`, without working out the rest."""
        return int(self.lemma_of[surface] if surface < len(self.lemma_of) else surface)

    def lemma(self, token: str) -> str:
        word = self.word_id(token)
        return normalise(token) if word == UNKNOWN_ID else self.words[self.lemma_of[word]]

    def _phrase_id(self, text: str) -> int | None:
        """Find a phrase in any inflection. Only those that share one of its words are compared."""
        key = self._phrase_key(text)
        lemmas = [self.ids[word] for word in key.split() if self.ids.get(word, 0) > UNKNOWN_ID]
        rarest = min((self._phrases_with[lemma] for lemma in lemmas), key=len, default=())
        for unit in (len(self.words) + int(phrase) for phrase in rarest):
            if self._phrase_key(self.spellings[unit]) == key:
                return unit
        # Japanese words cannot be told apart without a tokeniser.
        return self.unspaced_phrases.get(text.strip()) if not text.isascii() else None

    @cached_property
    def _phrases_with(self) -> Ragged:
        """The phrases that hold each lemma."""
        order = self.phrases.ravel().argsort(kind="stable")
        sizes = np.bincount(self.phrases.ravel(), minlength=len(self.words))
        return Ragged(order // self.phrases.shape[1], offsets_of(sizes))

    @cached_property
    def unspaced_phrases(self) -> dict[str, int]:
        spellings = enumerate(self.spellings[len(self.words) :], len(self.words))
        return {text: unit for unit, text in spellings if " " not in text}

    def _phrase_key(self, text: str) -> str:
        return " ".join(map(self.lemma, _PIECE.findall(normalise(text))))

    def segment(self, words: np.ndarray, phrases: list[Phrase] | None = None) -> Units:
        """Divide word ids, which end in a boundary, into phrases and single words.

        By default the phrases are all that the words' lemmas spell.
        """
        lemmas = self.lemma_of.take(words)
        start = np.arange(len(words))
        units = Units(start, start + 1, lemmas)
        phrases = self.finder.longest(lemmas) if phrases is None else phrases
        if not phrases:
            return units
        first, end, number = np.array(phrases).T
        units.end[first] = end
        units.unit[first] = number + len(self.words)
        begins = np.ones(len(words), bool)
        begins[1:] = np.maximum.accumulate(units.end)[:-1] == start[1:]
        return units.take(begins.nonzero()[0])

    def surfaces(self, units: Units, words: np.ndarray) -> np.ndarray:
        """Return each unit's word as it was inflected; or its phrase, or its whole split verb."""
        first = words.take(units.start)
        return np.where(self.lemma_of.take(first) == units.unit, first, units.unit)


def possible_lemmas(word: str, endings: dict[str, list[str]]) -> Iterator[tuple[int, str]]:
    """Yield where the word is cut, and the lemma that it then has; longer endings first."""
    for cut in range(max(MIN_STEM, len(word) - MAX_ENDING), len(word)):
        for ending in endings.get(word[cut:], ()):
            yield cut, word[:cut] + ending


def guess_lemma(word: str, endings: dict[str, list[str]], known: Container[str]) -> str:
    """Return the known word that `word` seems to be a form of, or "" if there is none."""
    for _, lemma in possible_lemmas(word, endings):
        if lemma in known:
            return lemma
    return ""
