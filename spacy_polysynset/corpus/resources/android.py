"""Android's string resources."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from spacy_polysynset.corpus.formats.xmlunits import UnitParser
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.markup.tags import BLOCKS
from spacy_polysynset.corpus.resources.escapes import unescape
from spacy_polysynset.corpus.resources.messages import Key, Message, item_step
from spacy_polysynset.corpus.rows import NOT_TO_TRANSLATE

_KINDS = {"string": "string", "plurals": "plurals", "string-array": "array", "array": "array"}
_BLOCK = re.compile(BLOCKS)
# Quotation marks that are not escaped only protect spaces.
_BARE_QUOTE = re.compile(r'(\\.)|"', re.DOTALL)
_REFERENCE = re.compile(r"\s*[@?][\w.:/+*-]+\s*")


def android_messages(file: InputFile, encoding: str | None) -> Iterator[Message]:
    """Yield the strings, and the items of plurals and arrays."""
    parser = UnitParser(file, lambda name, _: name in _KINDS, keep_lines=True)
    for line, unit, around in parser.units(encoding):
        settings = around | unit.attrib
        flaw = NOT_TO_TRANSLATE if settings.get("translatable") == "false" else None
        for key, element in _keyed(unit):
            written = _text(element)
            own = "references to other resources" if _REFERENCE.fullmatch(written) else None
            text = unescape(_BARE_QUOTE.sub(r"\1", written))
            yield Message(key, text, parser.lines.get(element, line), flaw or own)


def _keyed(unit: Element) -> Iterator[tuple[Key, Element]]:
    # Each kind has names of its own, and a string may have a version for each kind of device.
    key = _KINDS[unit.tag], unit.get("product", "default"), unit.get("name", "")
    if unit.tag == "string":
        yield key, unit
    items = unit.findall("item")
    for index, item in enumerate(items):
        yield (*key, item.get("quantity") or item_step(index, len(items))), item


def _text(element: Element) -> str:
    for inner in element.iter():
        if _BLOCK.fullmatch(inner.tag):
            inner.text, inner.tail = f" {inner.text or ''}", f" {inner.tail or ''}"
    return "".join(element.itertext())
