"""The text of a TMX or XLIFF segment, without the codes of the original file."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from spacy_polysynset.corpus.formats.xmlunits import MAX_DEPTH
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.markup import Coded, as_written
from spacy_polysynset.corpus.markup.tags import BLOCKS
from spacy_polysynset.errors import CorpusError

# Inline elements that hold codes, not text. These mostly stand for something between words.
_PLACEHOLDERS = {"ph", "x"}
_STANDALONE = _PLACEHOLDERS | {"cp"}
# The others are mostly formatting, which may sit inside a word.
CODES = _STANDALONE | {"bpt", "ept", "it", "bx", "ex", "sc", "ec", "sm", "em", "ut"}

_BREAKS = rf"(?i:{BLOCKS}|tab|cr|tc|lb|pb|para|entry|cell|row|title|option|mq:ch)\b"
# The exceptions, as HTML, RTF, Word and CAT tools write them.
_BREAK_KIND = re.compile(rf"(?:x-(?:html-)?)?{_BREAKS}")
_BREAK_CODE = re.compile(
    rf"</?(?:w:)?{_BREAKS}|\\(?:line|par|tab|cell|row|page|sect|e[mn]dash|[nt])\b|\\~|&nbsp;|^\s+$"
)
_SOFT_HYPHEN = re.compile(r"\xad|&shy;|^\\-$|soft(?i:-?(?:break)?hyphen)")
_DELETED = {"x-sdl-deleted", "x-sdl-feedback-deleted"}


def inline_text(element: Element, file: InputFile, line: int, depth: int = 0) -> str:
    """Return the text of a segment without its inline codes and tracked deletions."""
    text = written = element.text or ""
    if depth > MAX_DEPTH:
        raise CorpusError(f"{file}:{line}: elements are nested over {MAX_DEPTH} deep.")
    for child in element:
        gap, tail = gap_for(child), child.tail or ""
        is_deleted = child.get("mtype") in _DELETED or child.get("mq:tctype") == "del"
        if child.tag in CODES or is_deleted:
            text += gap + tail
            written += placeholder_for(child) + tail
        else:
            inner = inline_text(child, file, line, depth + 1)
            text += gap + inner + gap + tail
            written += gap + as_written(inner) + gap + tail
    return Coded.of(text, written)


def placeholder_for(element: Element) -> str:
    """Return what a placeholder stands for, or else its name. Formatting leaves only its gap."""
    gap = gap_for(element)
    if element.tag not in _PLACEHOLDERS or not gap:
        return gap
    stated = (element.get(name) for name in ("equiv-text", "disp", "equiv"))
    if code := element.text or next(filter(None, stated), ""):
        return code
    is_break = _BREAK_KIND.match(element.get("ctype") or element.get("type", ""))
    return gap if is_break else f"{{{element.get('id') or element.get('x', '')}}}"


def gap_for(element: Element) -> str:
    """Return a space for an inline element that parts the words around it, else nothing."""
    code = element.text or element.get("equiv-text", "") if element.tag in CODES else ""
    return _gap(element.tag, element.get("ctype") or element.get("type", ""), code[:200])


@lru_cache(maxsize=4096)
def _gap(tag: str, kind: str, code: str) -> str:
    if _SOFT_HYPHEN.search(code) or _SOFT_HYPHEN.search(kind):
        return ""
    return " " if tag in _STANDALONE or _BREAK_KIND.match(kind) or _BREAK_CODE.search(code) else ""
