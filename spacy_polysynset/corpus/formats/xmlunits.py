"""What the XML formats share: a stream of units."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from html import unescape
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import read_text
from spacy_polysynset.errors import CorpusError

MAX_DEPTH = 100
MAX_UNIT_BYTES = 2_000_000

# XML forbids these characters, yet CAT tools write them.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_BLANK_CONTROLS = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
_CONTROL_REFERENCE = re.compile(rb"&#(?:x0*(?:1?[\da-fA-F]|[fF]{3}[eEfF])|0*(?:[12]?\d|3[01]));")
_LANGUAGE_ATTRIBUTE = re.compile(r"ang(?:uage)?\s*=")


Unit = tuple[int, Element, dict[str, str]]


def xml_blocks(file: InputFile, encoding: str | None, end: str = ">") -> Iterator[str]:
    """Yield the text in blocks that stop after `end` if they can. The first stops at the first."""
    rest = ""
    for number, block in enumerate(read_text(file, encoding)):
        if number == 0:
            # The text is decoded already, and a blank line above the declaration is an error.
            head, found, block = re.sub(r"\A(\s*)<\?xml[^>]*>", r"\1", block).partition(end)
            yield head + found
        last = block.rfind(end)
        cut = last + len(end) if last >= 0 else block.rfind(">") + 1 or len(block)
        yield rest + block[:cut]
        rest = block[cut:]
    yield rest


def scan(file: InputFile, encoding: str | None, pattern: re.Pattern[str]) -> list:
    """Return the distinct matches of a pattern for languages, in order, without parsing."""
    found: dict = {}
    for block in xml_blocks(file, encoding):
        if _LANGUAGE_ATTRIBUTE.search(block):
            found.update(dict.fromkeys(pattern.findall(block)))
        if len(found) > 10_000:
            raise CorpusError(f"{file}: names over 10,000 languages.")
    return list(found)


class UnitParser:
    """Builds a tree of each unit only, so that memory does not grow with the file."""

    def __init__(
        self,
        file: InputFile,
        is_unit: Callable[[str, dict[str, str]], bool],
        keep_lines: bool = False,
    ) -> None:
        """`is_unit` is asked with each element's local name and attributes."""
        self.file, self.is_unit, self.keep_lines = file, is_unit, keep_lines
        # With `keep_lines`, the line of each element inside a unit.
        self.lines: dict[Element, int] = {}
        self.ancestors: list[dict[str, str]] = [{}]
        self.ready: list[Unit] = []
        self.fed = self.parsed = 0
        self.unit_end = -1
        self.unit_start: int | None = None
        # Expat opens no file or address of itself, so DTDs and outside entities stay unread.
        self.parser = parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.UseForeignDTD(True)
        parser.EntityDeclHandler = self._refuse_entity
        parser.SkippedEntityHandler = self._html_entity
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end

    def feed(self, block: str, final: bool = False) -> list[Unit]:
        """Return the units that `block` completes: line, tree, and the attributes around each."""
        data = _CONTROL_REFERENCE.sub(b" ", block.encode().translate(_BLANK_CONTROLS))
        try:
            self.parser.Parse(data, final)
        except expat.ExpatError as error:
            raise CorpusError(
                f"{self.file}:{error.lineno}: the XML is broken or cut short: "
                f"{expat.ErrorString(error.code)}."
            ) from None
        self.fed += len(data)
        # Expat may put off a long token, and then has no position to give.
        self.parsed = max(self.parsed, self.parser.CurrentByteIndex)
        if self.fed - (self.unit_start or self.parsed) > MAX_UNIT_BYTES:
            raise self._error(f"a unit or tag is larger than {MAX_UNIT_BYTES:,} bytes")
        ready, self.ready = self.ready, []
        return ready

    def units(self, encoding: str | None) -> Iterator[Unit]:
        """Yield all the units of the file."""
        for block in xml_blocks(self.file, encoding):
            yield from self.feed(block)
        yield from self.feed("", final=True)

    def _error(self, problem: str) -> CorpusError:
        return CorpusError(f"{self.file}:{self.parser.CurrentLineNumber}: {problem}.")

    def _refuse_entity(self, name: str, *_: object) -> None:
        raise self._error(f"the file declares an entity ({name}), and entities are never loaded")

    def _html_entity(self, name: str, _: bool) -> None:
        if self.parser.CharacterDataHandler:
            self.parser.CharacterDataHandler(unescape(f"&{name};"))

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if not self.is_unit(name.rpartition(":")[2], attributes):
            if len(self.ancestors) > MAX_DEPTH:
                raise self._error(f"elements are nested over {MAX_DEPTH} deep")
            self.ancestors.append(self.ancestors[-1] | attributes)
            return
        # Inside a unit the builder's own methods take the events, which keeps them in C.
        parser, builder = self.parser, TreeBuilder()
        unit, line = builder.start(name, attributes), parser.CurrentLineNumber
        close = builder.end

        def end(tag: str) -> None:
            if close(tag) is unit:
                if ":" in name:
                    for element in unit.iter():
                        element.tag = element.tag.removeprefix(name.rpartition(":")[0] + ":")
                self.ready.append((line, unit, self.ancestors[-1]))
                self.unit_end = parser.CurrentByteIndex
                self.unit_start = parser.CharacterDataHandler = None
                parser.StartElementHandler, parser.EndElementHandler = self._start, self._end

        self.unit_start = parser.CurrentByteIndex
        parser.StartElementHandler, parser.EndElementHandler = builder.start, end
        parser.CharacterDataHandler = builder.data
        if self.keep_lines:
            parser.StartElementHandler = partial(self._start_with_line, builder)

    def _start_with_line(self, builder: TreeBuilder, name: str, attributes: dict[str, str]) -> None:
        self.lines[builder.start(name, attributes)] = self.parser.CurrentLineNumber

    def _end(self, name: str) -> None:
        self.ancestors.pop()
