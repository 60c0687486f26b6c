"""Any text as XML."""

import re

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'

# As references, tabs and line ends survive in attributes too.
_REFERENCES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {
    space: f"&#{ord(space)};" for space in "\t\n\r"
}
_SPECIAL = re.compile('[&<>"\x00-\x1f\ud800-\udfff\ufffe\uffff]')


def escaped(text: str) -> str:
    """Escape text for an element or a double-quoted attribute. What XML forbids becomes U+FFFD."""
    return _SPECIAL.sub(_replacement, text)


def _replacement(match: re.Match[str]) -> str:
    return _REFERENCES.get(match[0], "\ufffd")
