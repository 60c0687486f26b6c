"""Any text as XML."""

import re

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'

# As references, tabs and line ends survive in attributes too.
_REFERENCES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {
    space: f"&#{ord(space)};" for space in "\t\n\r"
}
_SPECIAL = re.compile('[&<>"\x00-\x1f\ud800-\udfff\ufffe\uffff]')
_NOT_IN_NAMES = re.compile(
    r"[^\-.0-9A-Z_a-z\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u0370-\u037d\u037f-\u1fff\u3001-\ud7ff]"
)


def escaped(text: str) -> str:
    """Escape text for an element or a double-quoted attribute. What XML forbids becomes U+FFFD."""
    return _SPECIAL.sub(_replacement, text)


def _replacement(match: re.Match[str]) -> str:
    return _REFERENCES.get(match[0], "\ufffd")


def identifier(name: str) -> str:
    """Return a name as an XML ID. Most synset IDs stay as they are, and distinct ones distinct."""
    name = _NOT_IN_NAMES.sub(lambda match: f"-{ord(match[0]):x}-", name)
    return name if name[:1].isalpha() else f"_{name}"
