"""Finding words by their letters: without their accents, by a pattern, or despite a slip."""

import fnmatch
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, filterfalse

import numpy as np

from spacy_polysynset._shared.ragged import offsets_of
from spacy_polysynset._shared.words import unaccented

# What `unaccented` leaves: Hebrew and Arabic vowel marks, and letters with a stroke.
_VOWEL_MARKS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670]")
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "أ": "ا", "إ": "ا", "آ": "ا"}
_SHELVES = 61
_LAST_CHARACTER = "\U0010ffff"


def plain(text: str) -> str:
    if text.isascii():
        return text
    text = _VOWEL_MARKS.sub("", unaccented(text))
    for letter, replacement in _PLAIN_LETTERS.items():
        text = text.replace(letter, replacement)
    return text


def _all_plain(words: list[str]) -> list[str]:
    # One call for all the words is many times quicker than one each.
    changed = iter(plain("\n".join(filterfalse(str.isascii, words))).split("\n"))
    return [word if word.isascii() else next(changed) for word in words]


def _shelf_of(bare: str) -> int:
    return ord(bare[:1] or " ") % _SHELVES


class Spellings:
    """Words by their `plain` spelling. Only those with a query's first letter are sorted for it."""

    def __init__(self, words: list[str]) -> None:
        self._words = words
        self._initials = np.array(words, "U1").view(np.uint32)
        (self._letters,) = np.bincount(self._initials).nonzero()
        bare = plain("\0".join(chr(letter or 32) for letter in self._letters.tolist())).split("\0")
        self._letter_shelves = np.array(list(map(_shelf_of, bare)))
        self._shelves: dict[int, tuple[list[str], list[int]]] = {}

    def _shelf(self, number: int) -> tuple[list[str], list[int]]:
        if number not in self._shelves:
            is_own = np.zeros(self._letters[-1] + 1, bool)
            is_own[self._letters[self._letter_shelves == number]] = True
            words = np.flatnonzero(is_own.take(self._initials))
            spellings = _all_plain([self._words[word] for word in words.tolist()])
            order = sorted(range(len(words)), key=spellings.__getitem__)
            self._shelves[number] = [spellings[at] for at in order], words[order].tolist()
        return self._shelves[number]

    def warm_up(self) -> None:
        for number in range(_SHELVES):
            self._shelf(number)

    def find(self, bare: str) -> list[int]:
        spellings, words = self._shelf(_shelf_of(bare))
        return words[bisect_left(spellings, bare) : bisect_right(spellings, bare)]

    def begins_a_word(self, bare: str) -> bool:
        spellings, _ = self._shelf(_shelf_of(bare))
        return bisect_left(spellings, bare) < bisect_left(spellings, bare + _LAST_CHARACTER)

    def matching(self, pattern: str) -> list[int]:
        """Return the words that fit a plain pattern, in which * stands for any letters."""
        if start := pattern.partition("*")[0]:
            spellings, words = self._shelf(_shelf_of(start))
            own = slice(*(bisect_left(spellings, start + end) for end in ("", _LAST_CHARACTER)))
            shelves = [(spellings[own], words[own])]
        else:
            shelves = list(map(self._shelf, range(_SHELVES)))
        piece, fits = max(pattern.split("*"), key=len), re.compile(fnmatch.translate(pattern)).match
        pairs = chain.from_iterable(zip(*shelf, strict=True) for shelf in shelves)
        return [word for spelling, word in pairs if piece in spelling and fits(spelling)]


class NearSpellings:
    """Only words of about the same length and letters are compared with what was typed."""

    def __init__(self, words: Sequence[str], wanted: list[int]) -> None:
        self._words = wanted
        self._spellings = _all_plain([words[word] for word in self._words])
        self._lengths = np.fromiter(map(len, self._spellings), np.int32)
        self._letters = _letter_sets(self._spellings)

    def near(self, bare: str) -> Iterator[tuple[int, int]]:
        """Yield the words spelled much like `bare`, each after its number of edits."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        edits = 1 if len(bare) < 6 else 2
        # An edit takes one letter away and brings another, at most.
        is_close = np.bitwise_count(self._letters ^ _letter_sets([bare])) <= 2 * edits
        close = np.flatnonzero(is_close & (abs(self._lengths - len(bare)) <= edits)).tolist()
        spellings = [self._spellings[at] for at in close]
        found = process.extract(bare, spellings, scorer=OSA.distance, score_cutoff=edits, limit=50)
        return ((int(distance), self._words[close[at]]) for _, distance, at in found)


def _letter_sets(words: list[str]) -> np.ndarray:
    """Return a bit for each letter that a word has. Several letters share a bit."""
    text = "".join(f"{word} " for word in words).encode("utf-32-le", "surrogatepass")
    bits = np.uint32(1) << (np.frombuffer(text, np.uint32) & 31)
    return np.bitwise_or.reduceat(bits, offsets_of(len(word) + 1 for word in words)[:-1])
