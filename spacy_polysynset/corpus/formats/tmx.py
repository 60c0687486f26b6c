"""TMX 1.1 to 1.4 translation memories."""

import re
from collections import Counter
from collections.abc import Collection, Container, Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError, fromstring

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus.formats.inline_codes import (
    CODES,
    gap_for,
    inline_text,
    placeholder_for,
)
from spacy_polysynset.corpus.formats.xmlunits import UnitParser, scan, xml_blocks
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import parse_language
from spacy_polysynset.corpus.lines import read_text
from spacy_polysynset.corpus.markup import Coded, plain_row
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import NOT_CHOSEN, Corpus, Row, UnknownLayoutError

_VARIANT = re.compile(r"""tuv\s+(?:[^\s<>]+\s+){0,50}?(?:xml:lang|lang)\s*=\s*["']([^"'<>]*)""")
_SOURCE = re.compile(r"""srclang\s*=\s*["']([^"']*)""")

# No two neighbouring pieces of these patterns match the same character, so they take linear time.
_NOTES = r"\s*(?:(?:<(?:prop|note)\b[^<]*</(?:prop|note)>|<!--[^<>]*-->)\s*)*"
# The start of a <tu> as tools write it, after the space that leads to it.
_START = re.compile(rf"({_NOTES})<tu(?:\s[^<>]*)?>{_NOTES}")
# The language and segment of one <tuv> as tools write it; or else, all that is left.
_ORDINARY = re.compile(
    rf"""<tuv\s+(?:(?!(?:xml:)?lang=)[\w:-]+="[^"]*"\s+)*(?:xml:)?lang="([\w-]+)"[^<>]*>
    {_NOTES}
    <seg>([^<]*(?:<(?![!?]|/?seg)[^<]*)*)</seg>\s*</tuv>{_NOTES}
    |(?s:.+)""",
    re.VERBOSE,
)
_CODE = re.compile(
    rf"""<({"|".join(sorted(CODES))})(?:\s+[\w:-]+="[^"<]*")*\s*(?:/>|>[^<]*</\1>)"""
)
_UNUSUAL_ENTITY = re.compile("&(?!amp;|lt;|gt;|quot;|apos;)")

# A unit's line, and the language tag and text of each of its sides.
_Unit = tuple[int, list[tuple[str, str]]]


def read_tmx(file: InputFile, options: ReadOptions) -> Corpus:
    """Read a memory in any number of languages."""
    written = scan(file, options.encoding, _VARIANT)
    tags = {tag: language for tag in written if (language := parse_language(tag))}
    languages = list(dict.fromkeys(tags.values()))
    if len(languages) < 2:
        raise UnknownLayoutError(
            f"{file}: expected TMX units in two or more known languages, "
            f"found {', '.join(written) or 'none'}."
        )

    def read(skipped: Counter[str], wanted: Collection[str] = ()) -> Iterator[Row]:
        unwanted = _unwanted(tags, wanted)
        units = _units(file, options.encoding, unwanted)
        return _rows(units, str(file), tags, bool(unwanted), skipped)

    source = _source(file, options, languages)
    return Corpus(file.stem, [file.path], languages, read, source, read_chosen=read)


def _rows(
    units: Iterator[_Unit],
    origin: str,
    tags: dict[str, str],
    is_chosen: bool,
    skipped: Counter[str],
) -> Iterator[Row]:
    for line, variants in units:
        sides: dict[str, str] = {}
        alternatives = []
        for tag, text in variants:
            if not (language := tags.get(tag)):
                skipped[f"sides in an unknown language ({tag!r})"] += 1
            elif language in sides:
                alternatives.append({language: text})
            else:
                sides[language] = text
        if is_chosen and len(sides) < 2:
            skipped[NOT_CHOSEN] += 1
        elif row := plain_row(sides, origin, line, skipped):
            yield row
        # A unit may hold several translations into one language.
        for alternative in alternatives:
            if row := plain_row(sides | alternative, origin, line, skipped):
                yield row


def _unwanted(tags: dict[str, str], chosen: Collection[str]) -> set[str]:
    """Return the tags whose sides need no reading. A bitext may be joined on an unwanted side."""
    wanted = set(map(base_language, chosen)) & set(map(base_language, tags.values()))
    others = {tag for tag, language in tags.items() if base_language(language) not in wanted}
    return others if len(wanted) > 1 else set()


def _units(file: InputFile, encoding: str | None, unwanted: Container[str]) -> Iterator[_Unit]:
    """Yield the units. Runs of ordinary ones bypass the parser, whose events cost the most."""
    parser = UnitParser(file, lambda name, _: name == "tu")
    after_unit, line = False, 1
    for block in xml_blocks(file, encoding, end="</tu>"):
        if after_unit and (found := _ordinary_units(block, file, line, unwanted)):
            units, last_line = found
            parser.feed("\n" * (last_line - line))
            line = last_line
            yield from units
        elif block:
            yield from (_parsed(unit, file, at, unwanted) for at, unit, _ in parser.feed(block))
            after_unit = parser.unit_end == parser.fed - len("</tu>")
            line += block.count("\n")
    yield from (_parsed(unit, file, at, unwanted) for at, unit, _ in parser.feed("", final=True))


def _parsed(unit: Element, file: InputFile, line: int, unwanted: Container[str]) -> _Unit:
    return line, [
        (tag, inline_text(segment, file, line))
        for variant in unit.findall("tuv")
        if (tag := variant.get("xml:lang") or variant.get("lang") or "") not in unwanted
        for segment in variant.findall("seg")
    ]


def _ordinary_units(
    block: str, file: InputFile, line: int, unwanted: Container[str]
) -> tuple[list[_Unit], int] | None:
    """Return the units and last line of a block that holds whole, ordinary units and no more."""
    *texts, rest = block.split("</tu>")
    if rest or ("\r" in block and "\n" not in block):
        return None
    units: list[_Unit] = []
    for unit in texts:
        if not (start := _START.match(unit)):
            return None
        at, sides = line + start[1].count("\n"), []
        for tag, text in _ORDINARY.findall(unit, start.end()):
            if not tag:
                return None
            if tag not in unwanted:
                if "<" in text or "&" in text:
                    try:
                        text = _without_xml(text, file, at)
                    except ParseError:
                        return None
                sides.append((tag, text))
        units.append((at, sides))
        line += unit.count("\n")
    return units, line


def _without_xml(text: str, file: InputFile, line: int) -> str:
    plain = _CODE.sub(lambda code: _gap_for_code(code[0]), text) if "<" in text else text
    if "<" in plain or ("&" in plain and _UNUSUAL_ENTITY.search(plain)):
        return inline_text(fromstring(f"<seg>{text}</seg>"), file, line)
    if "<ph" not in text and "<x" not in text:
        return _unescaped(plain)
    written = _CODE.sub(lambda code: _placeholder_for_code(code[0]), text)
    return Coded.of(_unescaped(plain), _unescaped(written))


def _unescaped(text: str) -> str:
    if "&" not in text:
        return text
    text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"')
    return text.replace("&apos;", "'").replace("&amp;", "&")


@lru_cache(maxsize=1024)
def _gap_for_code(xml: str) -> str:
    return gap_for(fromstring(xml))


@lru_cache(maxsize=1024)
def _placeholder_for_code(xml: str) -> str:
    return placeholder_for(fromstring(xml)).replace("&", "&amp;")


def _source(file: InputFile, options: ReadOptions, languages: list[str]) -> str | None:
    """Return the header's source language as the units write it, for the two may differ."""
    match = _SOURCE.search(next(read_text(file, options.encoding)))
    declared = parse_language(match[1]) if match else None
    if not declared or declared in languages:
        return declared
    return next(
        (language for language in languages if base_language(language) == base_language(declared)),
        None,
    )
