"""Strips what is not words from localisation strings: tags, placeholders, access keys."""

import html
import re
import unicodedata
from collections import Counter

from spacy_polysynset.corpus.rows import EMPTY_SIDE, NO_TRANSLATION

# Where each alternative starts with a literal, the engine skips other characters quickly.
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|\ufeff|\xad")
_CONTROL = re.compile(r"[\x00-\x1f]")
_ENTITY = re.compile(r"&#?\w{1,10};")
_ATTRIBUTES = r"(?:\s+[\w:-]+\s*=[^<>]*+)?\s*/?>"
_TAG = re.compile(rf"<(?:/?(?:[A-Za-z][\w:.-]*|\d{{1,2}}){_ATTRIBUTES}|!--[^<>]*-->)")
# Formatting, which may sit inside a word. Any other tag parts the words around it.
_INLINE_TAG = re.compile(
    rf"</?(?ai:a|b|i|u|em|strong|span|font|sup|sub|code|small|abbr|[a-z]\d+|\d\d?){_ATTRIBUTES}"
)
# An ICU message stands for its general case.
_PLURAL = re.compile(
    r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,(?:[^{}]|\{(?:[^{}]|\{\w+\})*\}){0,200}?"
    r"other\s*\{((?:[^{}]|\{\w+\})*)\}\s*\}"
)
_FIELD = r"\{\s*[$\w.\[\]-]{0,80}(?:\s?[!:,][^{}]{0,40})?\s?\}"
_PLACEHOLDER = re.compile(
    r"""
    \{\{[^{}]*\}\} | \{%[^{}]*%\}                        # templates
    | FIELD | %FIELD | \$FIELD                           # {0}, {name:>3}, %{name}, ${name}
    | \$\(\w+\) | %\#@\w+@                               # Xcode
    | %(?:\([\w.-]+\)|\d+\$)[-+\#0]?\d*(?:\.\d+)?(?:hh?|ll?)?[a-zA-Z@]
    | %(?<![\d%]%)(?:                                    # but not "100%ig"
        [A-Z_]{2,}%
        | [-+\#0]?\d{0,3}(?:\.\d+)?(?:hh?|ll?|z)?[sdiufgxXcrS@]
        | L?[1-9](?![\d,.]?\d)                           # Qt, but not Turkish "%50"
    )
    | \\[nt](?![a-z])                                    # escapes left in the text
    """.replace("FIELD", _FIELD),
    re.VERBOSE,
)
# &File, E&xit, _Open, Sa_ve and the "(&F)" of East Asian menus, but not R&D or user_name.
_ACCESS_KEY = re.compile(
    r"\([&_]\w\)|&(?<!\w&)(?=[^\W\d_])|_(?<!\w_)(?=[^\W\d_])|&(?<=[^\W\d_]&)(?=[a-zß-ÿа-яά-ώ])"
)
_WORD_KEY = re.compile(r"\b([A-Z][a-z]*)_(?=[a-z]+\b)")
_LETTER = re.compile(r"[^\W\d_]")


def plain_text(text: str) -> str:
    """Return the words of a string on one line, or "" if it is only markup."""
    # Every kind of space but the ordinary one is unprintable. These two are common.
    text = text.replace("\xa0", " ").replace("\n", " ")
    printable = text.isprintable()
    if not printable:
        text = _CONTROL.sub(" ", _INVISIBLE.sub("", text))
    # Several times quicker than one regular expression.
    if (
        "<" in text or "%" in text or "{" in text or "&" in text
        or "_" in text or "$" in text or "\\" in text
    ):  # fmt: skip
        marked, text = text, _strip(text)
        if text != marked and not _LETTER.search(text):
            return ""
        # Entities may stand for such spaces.
        printable = printable and "&" not in marked
    if "  " in text or not printable:
        text = " ".join(text.split())
    return unicodedata.normalize("NFC", text.strip())


def _strip(text: str) -> str:
    if "<" in text:
        text = _TAG.sub(" ", _INLINE_TAG.sub("", text))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "{" in text or "%" in text or "$" in text or "\\" in text:
        if "other" in text:
            text = _PLURAL.sub(lambda plural: plural[1].replace("#", ""), text)
        text = _PLACEHOLDER.sub(" ", text).replace("%%", "%")
    if ("&" in text or "_" in text) and text.count("&") + text.count("_") == 1:
        text = _WORD_KEY.sub(r"\1", _ACCESS_KEY.sub("", text))
    return text


def plain_texts(raw: dict[str, str], skipped: Counter[str]) -> dict[str, str] | None:
    """Return the words of each side of a unit, or None, counted, if under two sides have any."""
    texts = {}
    for language, side in raw.items():
        if text := plain_text(side):
            texts[language] = text
    if len(texts) < 2:
        filled = sum(bool(side.strip()) for side in raw.values())
        skipped["entries that are only markup" if filled > 1 else NO_TRANSLATION] += 1
        return None
    if len(texts) < len(raw):
        skipped[EMPTY_SIDE] += len(raw) - len(texts)
    return texts
