"""Strips what is not words from localisation strings: tags, placeholders, access keys.

Prose can look like any of them. Markup is copied into a translation while prose is translated,
so each side is judged beside the others.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

from spacy_polysynset.corpus.markup.access_keys import without_access_key
from spacy_polysynset.corpus.markup.evidence import NO_HINTS, Evidence, Hints
from spacy_polysynset.corpus.markup.placeholders import without_placeholders
from spacy_polysynset.corpus.markup.tags import without_tags
from spacy_polysynset.corpus.rows import EMPTY_SIDE, NO_TRANSLATION, Row

__all__ = ["Coded", "Hints", "as_written", "plain_row"]

# Where each alternative starts with a literal, the engine skips other characters quickly.
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|\ufeff|\xad")
_CONTROL = re.compile(r"[\x00-\x1f]")
_LETTER = re.compile(r"[^\W\d_]")


class Coded(str):
    """A text whose file keeps its placeholders apart from its words, as TMX and XLIFF do."""

    written: str

    @classmethod
    def of(cls, text: str, written: str) -> str:
        if written == text:
            return text
        coded = cls(text)
        coded.written = written
        return coded


def as_written(text: str) -> str:
    return text.written if isinstance(text, Coded) else text


def plain_row(
    raw: Mapping[str, str], file: str, line: int, skipped: Counter[str], hints: Hints = NO_HINTS
) -> Row | None:
    """Return the row of a unit's sides, or None, counted, if under two of them have words."""
    texts, written = {}, {}
    for language, side in raw.items():
        if text := plain_text(raw, language, hints):
            texts[language] = text
            side = as_written(side)
            if text != side and text != (side := side.strip()):
                written[language] = side
    if len(texts) < 2:
        filled = sum(bool(side.strip()) for side in raw.values())
        skipped["entries that are only markup" if filled > 1 else NO_TRANSLATION] += 1
        return None
    if len(texts) < len(raw):
        skipped[EMPTY_SIDE] += len(raw) - len(texts)
    return Row(texts, file, line, written=written)


def plain_text(sides: Mapping[str, str], language: str, hints: Hints = NO_HINTS) -> str:
    """Return the words of one side on one line, or "" if it is only markup."""
    # Every kind of space but the ordinary one is unprintable. These two are common.
    text = sides[language].replace("\xa0", " ").replace("\n", " ")
    printable = text.isprintable()
    if not printable:
        text = _CONTROL.sub(" ", _INVISIBLE.sub("", text))
    # Several times quicker than one regular expression.
    if (
        "<" in text or "%" in text or "{" in text or "&" in text or "_" in text
        or "$" in text or "\\" in text or "~" in text or "[" in text
        or (":" in text and " :" in f" {text}")
    ):  # fmt: skip
        marked, evidence = text, Evidence(sides, language, hints)
        text = without_placeholders(without_tags(text, evidence), evidence)
        text = without_access_key(text, evidence)
        if text != marked and not _LETTER.search(text):
            return ""
        # Entities may stand for such spaces.
        printable = printable and "&" not in marked
    if "  " in text or not printable:
        text = " ".join(text.split())
    return unicodedata.normalize("NFC", text.strip())
