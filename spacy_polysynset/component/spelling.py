"""From tokens to the table's words, however they are typed or tokenised."""

import re
from collections.abc import Callable, Container
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.pipelines import language_class
from spacy_polysynset._shared.words import is_chinese, normalise
from spacy_polysynset.component.compounds import Compounds
from spacy_polysynset.component.enclitics import Enclitics
from spacy_polysynset.table.dictionary_part import DictionaryPart
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import BOUNDARY_ID, UNKNOWN_ID
from spacy_polysynset.tagging.grammar.languages import language_named
from spacy_polysynset.tagging.text import LOWER, TITLE, UPPER

# Stands for the word of an irregular token, which `Speller.pieces` must work out.
IRREGULAR = -1

_MAX_CACHED = 500_000
# A token's slot is the low bits of its hash. There, one number holds the hash's high bits, and
# below those its word, whether that is only its head, and its case. So threads need no lock.
_SLOTS, _CODE_BITS = 2**18, 28
_WORD_SHIFT, _PARTIAL, _CASE_MASK = 3, 4, 3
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


class Spelt(NamedTuple):
    """One item per token."""

    # Word ids, or `IRREGULAR`.
    words: np.ndarray
    cases: np.ndarray
    # Whether it is a compound that has been given the word of its head.
    is_partial: np.ndarray


class Speller:
    """Remembers the word for each of spaCy's string hashes, which hold in any vocabulary.

    spaCy's rules divide ALL CAPS and decomposed accents unlike the plain spelling that the table
    learned, and merged tokens hold several words. Such tokens and whitespace are *irregular*.
    """

    def __init__(self, part: LanguagePart) -> None:
        self.lexicon, self._language = part.lexicon, part.language
        # A table from one corpus lacks too many words to tell a compound from a coincidence.
        self._compounds = Compounds(part) if isinstance(part, DictionaryPart) else None
        self._has_genitives = language_named(part.language).capitalises_nouns
        self._enclitics = Enclitics(part)
        self._slots = np.full(_SLOTS, -1, np.int64)
        self._pieces: dict[str, Pieces] = {}
        # Its words are phrases of characters, whichever segmenter has made the tokens.
        self._is_chinese = is_chinese(part.language)

    def spell(self, hashes: np.ndarray, text_of: Callable[[int], str]) -> Spelt:
        """`hashes` are int64, with 0 for a boundary. `text_of` takes an index."""
        slots = hashes & (_SLOTS - 1)
        found = self._slots.take(slots)
        missing = ((found ^ hashes) >> _CODE_BITS).nonzero()[0]
        if len(missing):
            new, firsts, which = np.unique(hashes[missing], return_index=True, return_inverse=True)
            codes = [self._code(text_of(i)) for i in missing[firsts].tolist()]
            new = new >> _CODE_BITS << _CODE_BITS | codes
            found[missing], self._slots[slots[missing[firsts]]] = new[which], new
        words = ((found & (2**_CODE_BITS - 1)) >> _WORD_SHIFT) + IRREGULAR
        return Spelt(words, found & _CASE_MASK, found & _PARTIAL > 0)

    def _code(self, text: str) -> int:
        word, is_partial = self._word(text) if text else (BOUNDARY_ID, False)
        # The head of "EU-niveau" is written as any other word.
        case = _case(_HYPHEN.split(text)[-1] if is_partial else text)
        # A German name in the genitive is no first name: "Merkels Sprecher".
        if self._has_genitives and text.endswith("s") and normalise(text) not in self.lexicon.ids:
            case = case and UPPER
        return (word - IRREGULAR) << _WORD_SHIFT | _PARTIAL * is_partial | case

    def _word(self, text: str) -> tuple[int, bool]:
        if _is_irregular(text):
            return IRREGULAR, False
        if verb := self._enclitics.host(text):
            return verb, False
        word = self.lexicon.word_id(text)
        if self._compounds:
            other, is_partial = self._compounds.stand_in(text, word)
            if other != word and not self._hyphenated_phrase(text):
                return other, is_partial
        if word != UNKNOWN_ID:
            return word, False
        may_divide = _HYPHEN.search(text[1:-1]) or (self._is_chinese and len(text) > 1)
        return IRREGULAR if may_divide else word, False

    def pieces(self, text: str) -> Pieces:
        """Divide an irregular token into words."""
        # A full cache is replaced, not emptied, as another thread may be reading it.
        if len(self._pieces) > _MAX_CACHED:
            self._pieces = {}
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
        if len(words) == 1:
            return None
        units = self.lexicon.segment(np.array([*words, BOUNDARY_ID]))
        return words if units.end[0] == len(words) else None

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


def _case(text: str) -> int:
    if not text[:1].isupper():
        return LOWER
    return UPPER if text.isupper() and len(_COMBINING.sub("", text)) > 1 else TITLE


def _is_irregular(text: str) -> bool:
    if text.isupper():
        return len(text) > 1
    return not text.isalpha() and bool(_SPACE.search(text) or _COMBINING.search(text))
