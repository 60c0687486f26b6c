"""The one normalisation by which the build and the pipe see the same words."""

import re
import unicodedata

BOUNDARY = "."
NUMBER = "0"
# Mostly grammar, though some of their uses have a sense: "his last will", "a can of beans".
ENGLISH_AUXILIARIES = frozenset(
    ["have", "do", "will", "can", "could", "may", "might", "must", "should", "also", "more", "most"]
)

_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
_SPELLINGS = str.maketrans(
    {
        **dict.fromkeys(_INVISIBLE),
        **dict.fromkeys("’‘ʼ´`", "'"),
        **dict.fromkeys("“”„«»", '"'),
        **dict.fromkeys("‐‑", "-"),
        **dict.fromkeys("œŒ", "oe"),
        "İ": "i",
    }
)
# Greek capitals carry no accents, so only unaccented Greek is the same in both cases.
_GREEK_ACCENTS = re.compile("(?<=[α-ω])[\u0300-\u0345]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
# spaCy leaves these on a word that ends in a combining accent, and on abbreviations.
_CLINGING_PUNCTUATION = '.,;:!?"()'
_SENTENCE_END = re.compile("[.!?。؟।]+")
_NUMBER = re.compile(r"\d[\d.,:/-]*")
_SIMPLEMMA_CODES = {
    **dict.fromkeys(["bs", "cnr", "hr", "sh", "sr"], "hbs"),
    "no": "nb",
    "fil": "tl",
}


def normalise(token: str) -> str:
    """Return the word that a token spells, whatever its case and typography."""
    if token.isascii() and token.isalpha():
        return token.lower()
    word = unicodedata.normalize("NFKC", token.translate(_SPELLINGS)).casefold().strip()
    if not word.isascii():
        decomposed = _GREEK_ACCENTS.sub("", unicodedata.normalize("NFD", word))
        word = unicodedata.normalize("NFC", decomposed)
    if _SENTENCE_END.fullmatch(word):
        return BOUNDARY
    word = word.strip(_CLINGING_PUNCTUATION) or word
    return NUMBER if _NUMBER.fullmatch(word) else word


def unaccented(word: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))


def has_letter(word: str) -> bool:
    return any(map(str.isalpha, word))


def base_language(language: str) -> str:
    """Return "pt" for "pt-BR"."""
    return language.partition("-")[0]


def is_chinese(language: str) -> bool:
    return base_language(language) == "zh"


def simplemma_language(language: str) -> str:
    """Return simplemma's code for a language, whether or not it has a dictionary of it."""
    base = base_language(language)
    return _SIMPLEMMA_CODES.get(base, base)
