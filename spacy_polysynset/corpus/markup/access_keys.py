"""Access keys: &File, Sa_ve, Pre~view and (&V). "R&D" and "user_name" have none."""

import re
from typing import NamedTuple

from spacy_polysynset.corpus.markup.evidence import Evidence
from spacy_polysynset.corpus.markup.placeholders import without_placeholders
from spacy_polysynset.corpus.markup.tags import without_tags

_MARKERS = "&_~"
# East Asian menus add the key after the label.
_APPENDED = re.compile(r"[(（]\s?([&_~])[A-Za-z\d][)）]")
# A doubled marker stands for itself, and so does one before a space.
_SINGLE = {marker: re.compile(rf"{marker}(?<!{marker}{marker})(?=[^\W_])") for marker in _MARKERS}
# With the combining vowels of Indian scripts.
_LETTERS = r"(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff]){0,40}"
_RUN = re.compile(_LETTERS)
# What makes a word part of an address, a path, an option or code.
_CODE_BEFORE = re.compile(r"(?:[\d_@\\=?$%]|[A-Za-z\d]\.|--|(?<!\S)/|[/.:]\w{0,40}/)$")
_CODE_AFTER = re.compile(r"[\d_@\\=]|\.[A-Za-z]|\(\)|(?<=[A-Z])\(")
_SENTENCE_END = re.compile(r"(?<!\.)\.\s*$")


class _Marked(NamedTuple):
    """A word with a marker between its head and tail."""

    head: str
    tail: str
    position: int


def without_access_key(text: str, evidence: Evidence) -> str:
    """Return the text without the marker of its access key."""
    if "&" not in text and "_" not in text and "~" not in text:
        return text
    if _APPENDED.search(text):
        return _APPENDED.sub("", text)
    for marker in _MARKERS:
        word = _marked_word(text, marker)
        if word and _is_key(word, marker, text, evidence):
            return text[: word.position] + text[word.position + 1 :]
    return text


def _marked_word(text: str, marker: str) -> _Marked | None:
    """Return the word that may hold a key. A label has one at most."""
    found = [*_SINGLE[marker].finditer(text)] if marker in text else []
    if len(found) != 1:
        return None
    at = found[0].start()
    head, tail = _letters(text[:at][::-1])[::-1], _letters(text[at + 1 :])
    start, end = at - len(head), at + 1 + len(tail)
    if not tail or _CODE_AFTER.match(text, end):
        return None
    return None if _CODE_BEFORE.search(text, max(start - 50, 0), start) else _Marked(head, tail, at)


def _letters(text: str) -> str:
    return _RUN.match(text)[0]  # type: ignore[index]


def _is_key(word: _Marked, marker: str, text: str, evidence: Evidence) -> bool:
    head, tail, _ = word
    if marker == evidence.hints.access_marker:
        return True
    if not head and (marker == "&" or not tail[0].islower()):
        return tail != "c"  # "&c." is "etc."
    others = [_outside_markup(side, evidence) for side in evidence.others() if marker in side]
    found = [other for side in others if (other := _marked_word(side, marker))]
    # Names in code and abbreviations are copied as they are.
    translated = [other for other in found if other[:2] != (head, tail)]
    if not head:
        return bool(translated) or not found
    if any(not other.head for other in translated) or any(map(_APPENDED.search, others)):
        return marker != "&" or not tail[0].isupper() or len(head + tail) > 3
    if _SENTENCE_END.search(text[-10:]) or not tail.islower() or len(head + tail) < 3:
        return False
    if marker == "~" or (head.istitle() and (len(head) <= 2 or len(tail) == 1)):
        return True
    is_label = bool(translated) and not text[0].islower()
    return is_label and _are_single_words([word, *translated], marker)


def _outside_markup(side: str, evidence: Evidence) -> str:
    return without_placeholders(without_tags(side, evidence), evidence)


def _are_single_words(words: list[_Marked], marker: str) -> bool:
    """Whether their shapes speak against two words joined by a sign, as in "salt&pepper"."""
    # Names in code are seldom capitalised like a label.
    return all(len(head) <= 3 for head, _, _ in words) or any(
        tail.islower() and (len(head) <= 2 or len(tail) <= 3 or (marker == "_" and head.istitle()))
        for head, tail, _ in words
    )
