"""Backslash escapes, as Android's and Apple's files write them."""

import re

_ESCAPE = re.compile(r"\\(?:[uU]([\da-fA-F]{4})|(.))", re.DOTALL)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


def unescape(text: str) -> str:
    """Return the text with a character for each escape. One past U+FFFF stays in two halves."""
    return _ESCAPE.sub(_character, text) if "\\" in text else text


def _character(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else _CONTROLS.get(escape[2], escape[2])
