"""What can be told of a word from its letters alone."""

import re
import unicodedata
from collections.abc import Sequence

from spacy_polysynset._shared.words import has_letter, normalise

# Thai, Lao, Burmese, Khmer, kana and Chinese characters.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff]")
_INNER_MARK = re.compile(r"(?<=[^-'’])[-'’\u200c\u200d](?=.)")
_BETWEEN_PARTS = re.compile("[- ']")
_BETWEEN_WORDS = re.compile(r" |(?<=\b\w['’])")
_CAMEL_CASE = re.compile("^[a-z]+[A-Z]")
_APOSTROPHES = "'", "’"


def is_unspaced(word: str) -> bool:
    """Whether a word is in a script that puts no spaces between words."""
    return bool(_UNSPACED.match(word))


def is_code(word: str) -> bool:
    """Such as "--section", "user_name", "core.editor" and "fileMode"; or a lone letter."""
    if len(word) == 1:
        return word.isascii()
    letters = word if word.isalpha() else _INNER_MARK.sub("", word)
    is_plain = letters.isalnum() or all(unicodedata.category(c)[0] in "LMN" for c in letters)
    return not is_plain or not has_letter(word) or bool(_CAMEL_CASE.match(word))


def has_code(term: str) -> bool:
    """One-letter words, as in "a priori", are code only on their own."""
    words = term.split()
    return any(is_code(word) for word in words if len(word) > 1 or len(words) == 1)


def is_copy(source: str, target: str) -> bool:
    """Whether a translation repeats its source, alone or beside another word: "HEIF-Bild"."""
    wanted = _letters(source)
    return wanted == _letters(target) or wanted in _BETWEEN_PARTS.split(normalise(target))


def holds(long: str, short: str) -> bool:
    """Whether a phrase or compound begins with a word, or a phrase ends with it."""
    long, short = long.casefold(), short.casefold()
    least = 1 if is_unspaced(long) else 3
    return len(long) >= len(short) + least and (
        long.startswith(short) or long.endswith(f" {short}")
    )


def _letters(term: str) -> str:
    return "".join(filter(str.isalnum, normalise(term)))


def joined(words: Sequence[str]) -> str:
    text = "".join(words[:1])
    for word in words[1:]:
        is_tight = text.endswith(_APOSTROPHES) or (is_unspaced(text[-1]) and is_unspaced(word))
        text += word if is_tight else f" {word}"
    return text


def parted(term: str) -> list[str]:
    """Undo `joined`, but for text without spaces."""
    return _BETWEEN_WORDS.split(term)
