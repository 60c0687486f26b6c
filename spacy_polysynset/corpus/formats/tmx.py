"""TMX 1.1 to 1.4 translation memories."""

import re
from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from spacy_polysynset.corpus.formats.xmlunits import (
    FORMATTING_CODES,
    STANDALONE_CODES,
    UnitParser,
    inline_text,
    scan,
    xml_blocks,
)
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import parse_language
from spacy_polysynset.corpus.lines import read_text
from spacy_polysynset.corpus.markup import plain_texts
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import Corpus, Row, UnknownLayoutError
from spacy_polysynset.words import base_language

_VARIANT = re.compile(r"""tuv\s++(?:[^\s<>]++\s++){0,50}?(?:xml:)?lang\s*=\s*["']([^"'<>]*)""")
_SOURCE = re.compile(r"""srclang\s*=\s*["']([^"']*)""")

_NOTES = r"(?:\s*+<(?:prop|note)\b[^<]*+</(?:prop|note)>)*+\s*+"
# One <tuv> as tools write it, with the start of its unit if it is the first; or else, anything.
_ORDINARY = re.compile(
    rf"""(\s*+</tu>\s*+)(<tu(?:\s[^<>]*+)?>{_NOTES})|
    (\s*+<tuv\s++(?:(?!xml:lang|lang)[\w:-]++="[^"]*+"\s++)*+(?:xml:)?lang="([\w-]*+)"[^<>]*+>{_NOTES}
    <seg>([^<]*+(?:<(?![!?]|/?seg)[^<]*+)*+)</seg>\s*+</tuv>)
    |(?s:.+)""",
    re.VERBOSE,
)
_FORMATTING, _STANDALONE = (
    re.compile(
        rf"""<({"|".join(sorted(codes))})(?:\s++[\w:-]++="[^"]*+")*+\s*+(?:/>|>[^<]*+</\1>)"""
    )
    for codes in (FORMATTING_CODES, STANDALONE_CODES)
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

    def read(skipped: Counter[str]) -> Iterator[Row]:
        origin = str(file)
        for line, variants in _units(file, options.encoding, languages):
            sides: dict[str, str] = {}
            alternatives = []
            for tag, text in variants:
                if tag not in tags:
                    skipped[f"sides in an unknown language ({tag!r})"] += 1
                elif tags[tag] in sides:
                    alternatives.append({tags[tag]: text})
                else:
                    sides[tags[tag]] = text
            if texts := plain_texts(sides, skipped):
                yield Row(texts, origin, line)
            # A unit may hold several translations into one language.
            for alternative in alternatives:
                if texts := plain_texts(sides | alternative, skipped):
                    yield Row(texts, origin, line)

    return Corpus(file.stem, [file.path], languages, read, _source(file, options, languages))


def _units(file: InputFile, encoding: str | None, languages: list[str]) -> Iterator[_Unit]:
    """Yield the units. Runs of ordinary ones bypass the parser, whose events cost the most."""
    parser = UnitParser(file, {"tu"})
    after_unit, line = False, 1
    for block in xml_blocks(file, encoding, languages, end="</tu>"):
        line_ends = block.count("\n")
        if after_unit and (units := _ordinary_units(block, file, line)):
            parser.feed("\n" * line_ends)
            yield from units
        elif block:
            yield from (_parsed(unit, file, at) for at, unit, _ in parser.feed(block))
            after_unit = parser.unit_end == parser.fed - len("</tu>")
        line += line_ends
    yield from (_parsed(unit, file, at) for at, unit, _ in parser.feed("", final=True))


def _parsed(unit: Element, file: InputFile, line: int) -> _Unit:
    return line, [
        (variant.get("xml:lang") or variant.get("lang") or "", inline_text(segment, file, line))
        for variant in unit.findall("tuv")
        for segment in variant.findall("seg")
    ]


def _ordinary_units(block: str, file: InputFile, line: int) -> list[_Unit] | None:
    """Return the units of a block that holds whole, ordinary units and nothing else."""
    if not block.endswith("</tu>") or ("\r" in block and "\n" not in block):
        return None
    units: list[_Unit] = []
    for gap, start, variant, tag, text in _ORDINARY.findall("</tu>" + block[:-5].rstrip()):
        if gap:
            line += gap.count("\n")
            sides: list[tuple[str, str]] = []
            units.append((line, sides))
            line += start.count("\n")
            continue
        if not variant:
            return None
        if "<" in text:
            text = _STANDALONE.sub(" ", _FORMATTING.sub("", text))
        if "<" in text or ("&" in text and _UNUSUAL_ENTITY.search(text)):
            try:
                text = inline_text(fromstring(f"<seg>{text}</seg>"), file, units[-1][0])
            except ParseError:
                return None
        elif "&" in text:
            text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"')
            text = text.replace("&apos;", "'").replace("&amp;", "&")
        sides.append((tag, text))
        line += variant.count("\n")
    return units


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
