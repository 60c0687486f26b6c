"""Finding words by their letters: without their accents, by a pattern, or despite a slip."""

import fnmatch
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, filterfalse

import numpy as np

from spacy_polysynset._shared.ragged import offsets_of
from spacy_polysynset._shared.strings import HEAD, Block, Strings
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


class _Shelves:
    """A block's words by their `plain` spelling, sorted one first letter at a time."""

    def __init__(self, block: Block) -> None:
        self._block = block
        self._sorted: dict[int, tuple[list[str], list[int]]] = {}

    @cached_property
    def _numbers(self) -> np.ndarray:
        initials = np.array(self._block.strings, "U1").view(np.uint32)
        numbers = np.bincount(initials)
        (letters,) = numbers.nonzero()
        bare = plain("\0".join(chr(letter or 32) for letter in letters.tolist())).split("\0")
        numbers[letters] = list(map(_shelf_of, bare))
        return numbers.astype(np.uint8).take(initials)

    def shelf(self, number: int) -> tuple[list[str], list[int]]:
        if number not in self._sorted:
            own = np.flatnonzero(self._numbers == number)
            spellings = _all_plain(list(map(self._block.strings.__getitem__, own.tolist())))
            order = sorted(range(len(own)), key=spellings.__getitem__)
            words = (own[order] + self._block.start).tolist()
            self._sorted[number] = [spellings[at] for at in order], words
        return self._sorted[number]


class Spellings:
    """Words by their `plain` spelling. Only those that begin as a query does are read for it."""

    def __init__(self, words: list[str] | Strings) -> None:
        blocks = words.blocks if isinstance(words, Strings) else [Block(0, lambda: words)]
        self._blocks = list(map(_Shelves, blocks))
        # Each block's heads, each between two NULs. An empty one stands for any.
        self._heads = _all_plain(["\0".join(["", *(own.heads or [""]), ""]) for own in blocks])

    def _shelves(self, start: str) -> list[tuple[list[str], list[int]]]:
        """Return those that may have words that begin with `start`."""
        if start and len(self._blocks) == 1:
            return [self._blocks[0].shelf(_shelf_of(start))]
        head, numbers = start[:HEAD], [_shelf_of(start)] if start else range(_SHELVES)
        # A head is shorter where `plain` has dropped a mark from it.
        whole, short = f"\0{head}", f"\0{head[:1]}\0"
        fits = (whole in heads or short in heads or "\0\0" in heads for heads in self._heads)
        return [own.shelf(number) for own in compress(self._blocks, fits) for number in numbers]

    def warm_up(self) -> None:
        self._shelves("")

    def find(self, bare: str) -> list[int]:
        found = []
        for spellings, words in self._shelves(bare):
            found += words[bisect_left(spellings, bare) : bisect_right(spellings, bare)]
        return found

    def begins_a_word(self, bare: str) -> bool:
        stretches = (_beginning(spellings, bare) for spellings, _ in self._shelves(bare))
        return any(own.start < own.stop for own in stretches)

    def matching(self, pattern: str) -> list[int]:
        """Return the words that fit a plain pattern, in which * stands for any letters."""
        start, found = pattern.partition("*")[0], []
        piece, fits = max(pattern.split("*"), key=len), re.compile(fnmatch.translate(pattern)).match
        for spellings, words in self._shelves(start):
            own = _beginning(spellings, start)
            pairs = zip(spellings[own], words[own], strict=True)
            found += [pair for pair in pairs if piece in pair[0] and fits(pair[0])]
        return [word for _, word in sorted(found)]


def _beginning(spellings: list[str], start: str) -> slice:
    return slice(bisect_left(spellings, start), bisect_left(spellings, start + _LAST_CHARACTER))


class NearSpellings:
    """Only words of about the same length and letters are compared with what was typed."""

    def __init__(self, words: Sequence[str], wanted: list[int]) -> None:
        self._words = wanted
        self._spellings = _all_plain(list(map(list(words).__getitem__, wanted)))
        self._lengths = np.fromiter(map(len, self._spellings), np.int32)
        self._letters = _letter_sets(self._spellings, self._lengths)

    def near(self, bare: str) -> Iterator[tuple[int, int]]:
        """Yield the words spelled much like `bare`, each after its number of edits."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        edits = 1 if len(bare) < 6 else 2
        # An edit takes one letter away and brings another, at most.
        letters = _letter_sets([bare], np.array([len(bare)]))
        is_close = np.bitwise_count(self._letters ^ letters) <= 2 * edits
        close = np.flatnonzero(is_close & (abs(self._lengths - len(bare)) <= edits)).tolist()
        spellings = [self._spellings[at] for at in close]
        found = process.extract(bare, spellings, scorer=OSA.distance, score_cutoff=edits, limit=50)
        return ((int(distance), self._words[close[at]]) for _, distance, at in found)


def _letter_sets(words: list[str], lengths: np.ndarray) -> np.ndarray:
    """Return a bit for each letter that a word has. Several letters share a bit."""
    text = " ".join([*words, ""]).encode("utf-32-le", "surrogatepass")
    bits = np.frombuffer(text, np.uint32) & 31
    np.left_shift(np.uint32(1), bits, out=bits)
    return np.bitwise_or.reduceat(bits, offsets_of(lengths + 1)[:-1])
