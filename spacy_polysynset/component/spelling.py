"""From tokens to the table's words, however they are typed or tokenised."""

import re
from collections.abc import Callable, Container
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.pipelines import language_class
from spacy_polysynset._shared.words import is_chinese, normalise
from spacy_polysynset.component.compounds import Compounds
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import BOUNDARY_ID, UNKNOWN_ID
from spacy_polysynset.tagging.text import LOWER, TITLE, UPPER

# Stands for the word of an irregular token, which `Speller.pieces` must work out.
IRREGULAR = -1

_MAX_CACHED = 500_000
_MISSING = 2**31 - 1
_COMBINING = re.compile("[\u0300-\u036f]")
_HYPHEN = re.compile("([-‐‑])")
_SPACE = re.compile(r"\s")
# A word with any punctuation that is inside it or ends an elision, or one mark.
_PIECE = re.compile(r"[\w\u0300-\u036f]+(?:\S*[\w\u0300-\u036f])?['’]?|\S")
_CLITIC = re.compile(r"(.+?)(n't|'\w+)")
_ELISION = re.compile(r"(\w+')(.+)")


class Pieces(NamedTuple):
    """The words in one token. A unit must hold the words `first` to `last` to tag the token."""

    words: list[int]
    first: int = 0
    last: int = 0


class Speller:
    """Remembers the word for each of spaCy's string hashes, which hold in any vocabulary.

    spaCy's rules divide ALL CAPS and decomposed accents unlike the plain spelling that the table
    learned, and merged tokens hold several words. Such tokens and whitespace are *irregular*.
    """

    def __init__(self, part: LanguagePart) -> None:
        self.lexicon, self._language = part.lexicon, part.language
        # A table from one corpus lacks too many words to tell a compound from a coincidence.
        self._compounds = Compounds(part) if part.table.dictionary else None
        # The hashes of the tokens that have been given the word of their head.
        self.partial: set[int] = set()
        self._words = {0: BOUNDARY_ID}
        self._cases: dict[int, int] = {}
        self._pieces: dict[str, Pieces] = {}
        # Its words are phrases of characters, whichever segmenter has made the tokens.
        self._is_chinese = is_chinese(part.language)

    def words(self, hashes: list[int], text_of: Callable[[int], str]) -> list[int]:
        """Return each hash's word id, or `IRREGULAR`. `text_of` takes an index."""
        # A full cache is replaced, not emptied, as another thread may be reading it.
        if len(self._words) > _MAX_CACHED:
            self._words, self._pieces = {0: BOUNDARY_ID}, {}
            self._cases = {key: self._cases[key] for key in hashes if key in self._cases}
        known = self._words
        words = list(map(known.get, hashes, repeat(_MISSING)))
        i = -1
        for _ in range(words.count(_MISSING)):
            i = words.index(_MISSING, i + 1)
            key = hashes[i]
            if key not in known:
                text = text_of(i)
                if text[:1].isupper():
                    is_longer = len(_COMBINING.sub("", text)) > 1
                    self._cases[key] = UPPER if text.isupper() and is_longer else TITLE
                known[key] = self._word(key, text)
            words[i] = known[key]
        return words

    def _word(self, key: int, text: str) -> int:
        if _is_irregular(text):
            return IRREGULAR
        word = self.lexicon.word_id(text)
        head = self._compounds and self._compounds.head(text, word)
        if head and not self._hyphenated_phrase(text):
            self.partial.add(key)
            return head
        may_divide = _HYPHEN.search(text[1:-1]) or (self._is_chinese and len(text) > 1)
        return IRREGULAR if word == UNKNOWN_ID and may_divide else word

    def cases(self, hashes: list[int]) -> np.ndarray:
        """Return how each token is written. `words` must have seen them."""
        return np.fromiter(map(self._cases.get, hashes, repeat(LOWER)), np.int8, len(hashes))

    def pieces(self, text: str) -> Pieces:
        """Divide an irregular token into words."""
        pieces = self._pieces.get(text)
        if pieces is None:
            pieces = self._pieces[text] = self._divide(text)
        return pieces

    def whole_word(self, text: str) -> int | None:
        return self.lexicon.ids.get(normalise(text))

    def is_abbreviation(self, capitals: str) -> bool:
        """Whether spaCy leaves a full stop on this word as it is usually written, as on "Mr."."""
        word = self.whole_word(capitals)
        usual = [self.lexicon.spelling(word)] if word else [capitals.lower(), capitals.title()]
        return any(f"{form.rstrip('.')}." in self._kept_whole for form in usual)

    @cached_property
    def _kept_whole(self) -> Container[str]:
        return language_class(self._language).Defaults.tokenizer_exceptions

    def _hyphenated_phrase(self, capitals: str) -> list[int] | None:
        """Return the words of a phrase that spaCy divides only in small letters: "SUD-OVEST"."""
        words = list(map(self.lexicon.word_id, _HYPHEN.split(capitals)))
        units = self.lexicon.segment(np.array([*words, BOUNDARY_ID]))
        return words if units.end[0] == len(words) > 1 else None

    def _divide(self, text: str) -> Pieces:
        if text.isspace():
            return Pieces([BOUNDARY_ID] if text.count("\n") > 1 else [])
        # Punctuation clings to a combining accent; on capitals, it marks an abbreviation.
        is_whole = self.whole_word(text) if _SPACE.search(text) else not _COMBINING.search(text)
        if self._is_chinese and text.isalnum() and self.whole_word(text) is None:
            return Pieces(list(map(self.lexicon.word_id, text)), 0, len(text) - 1)
        chunks = [text] if is_whole else _PIECE.findall(text)
        words = [self.lexicon.word_id(part) for chunk in chunks for part in self._parts(chunk)]
        if words == [UNKNOWN_ID] and _HYPHEN.search(text):
            words = self._hyphenated_phrase(text) or words
        content = [i for i, w in enumerate(words) if w == UNKNOWN_ID or self.lexicon.is_content[w]]
        return Pieces(words, content[0], content[-1]) if content else Pieces(words)

    def _parts(self, chunk: str) -> list[str]:
        """Divide at an apostrophe, if that gives words that the table knows."""
        word, ids = normalise(chunk), self.lexicon.ids
        if word not in ids or word.endswith("n't"):
            for pattern in (_CLITIC, _ELISION):
                match = pattern.fullmatch(word)
                if match and all(part in ids for part in match.groups()):
                    return list(match.groups())
        return [chunk]


def _is_irregular(text: str) -> bool:
    if text.isupper():
        return len(text) > 1
    return not text.isalpha() and bool(_SPACE.search(text) or _COMBINING.search(text))
