"""HTML, XML and BBCode tags, and entities. "<Enter>" and "a<b and c>d" are none."""

import html
import re
from html.entities import html5

from spacy_polysynset.corpus.markup.evidence import Evidence

# Elements that part the words around them.
BLOCKS = "br|p|div|hr|li|ul|ol|dl|dt|dd|tr|td|th|h[1-6]|blockquote|pre"
# Formatting, which may sit inside a word. Numbered tags are those of CAT tools and React.
_INLINE = re.compile(r"(?ai)a|b|i|u|s|em|strong|span|font|sup|sub|code|small|abbr|[a-z]?\d+")
_NEVER_PROSE = re.compile(rf"(?ai)(?!.$)(?:{BLOCKS}|html|img|qt|em|strong|span|sup|sub|tt|nobr)")
_KEY_NAME = re.compile(r"enter|return|esc|tab|space|ctrl|shift|alt|del|backspace|f\d+")

TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*|\d{1,2})([\s=/][^<>]*)?>", re.ASCII)
_CLOSING = re.compile(r"</([\w:-]+)")
_ATTRIBUTES = re.compile(r"""^=|\w\s?=\s?\\?["'“”]|^\s*/$|^\s+[\w:-]+=\S+(?:\s+[\w:-]+=\S+)*$""")
_COMMENT = re.compile(r"<!--[^<>]*-->")
_BBCODE = re.compile(r"\[/?(?:b|i|u|s|url|color|size|font|quote|code|center)(?:=[^\[\]]*)?\]")
ENTITY = re.compile(r"&(#\w{1,8}|[A-Za-z][\w.-]{1,40});")


def without_tags(text: str, evidence: Evidence) -> str:
    """Return the text without its tags, and with characters in place of its entities."""
    if "<" in text:
        closed = set(_CLOSING.findall(text.lower()))
        lone = set(_tag_names(text)) - closed
        # Where some words in angle brackets are translated, those that stay are words too.
        is_copied = not lone or lone <= evidence.elsewhere(_tag_names)

        def replacement(tag: re.Match[str]) -> str:
            if tag[2].lower() not in closed and not _is_lone_tag(tag, is_copied):
                return tag[0]
            return "" if _INLINE.fullmatch(tag[2]) else " "

        text = TAG.sub(replacement, _COMMENT.sub(" ", text))
    if "[/" in text:
        text = _BBCODE.sub("", text)
    if "&" in text:
        text = ENTITY.sub(lambda entity: _character(entity, evidence), text)
    return text


def _is_lone_tag(tag: re.Match[str], is_copied: bool) -> bool:
    """Whether something in angle brackets is a tag, though nothing closes it."""
    name, rest = tag[2], tag[3] or ""
    if rest.strip():
        return bool(_ATTRIBUTES.search(rest))
    if _NEVER_PROSE.fullmatch(name) or name in ("a", "b", "i", "u", "p"):
        return True
    is_code = not _KEY_NAME.fullmatch(name) if name[0].islower() else "_" in name or name.isdigit()
    return is_code and is_copied


def _tag_names(text: str) -> list[str]:
    return [name for _, name, _ in TAG.findall(text.lower())]


def _character(entity: re.Match[str], evidence: Evidence) -> str:
    name = entity[1]
    if name[0] == "#" or f"{name};" in html5:
        return html.unescape(entity[0])
    # A product's own entity, such as &brandShortName;, but not the end of "rock&roll;".
    starts_word = not entity.string[entity.start() - 1 : entity.start()].isalnum()
    return " " if starts_word and name in evidence.elsewhere(ENTITY.findall) else entity[0]
