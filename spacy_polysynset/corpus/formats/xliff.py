"""XLIFF 1.2 and 2.x, with the dialects of Trados, memoQ and Phrase."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus.formats.inline_codes import inline_text
from spacy_polysynset.corpus.formats.keys import KEYED, is_key
from spacy_polysynset.corpus.formats.sides import target_language
from spacy_polysynset.corpus.formats.xliff_units import finished_pairs
from spacy_polysynset.corpus.formats.xmlunits import Unit, UnitParser, scan
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import parse_language
from spacy_polysynset.corpus.markup import plain_row
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import NOT_TO_TRANSLATE, Corpus, Row, UnknownLayoutError

_DECLARATION = re.compile(
    r"""(source-language|srcLang|target-language|trgLang|target\s[^<>]{0,200}?xml:lang)"""
    r"""\s*=\s*["']([^"'<>]+)"""
)


def read_xliff(file: InputFile, options: ReadOptions) -> Corpus:
    """Read the finished translations of a bilingual file."""
    found = scan(file, options.encoding, _DECLARATION)
    sources, targets, inner = (
        [
            language
            for name, tag in found
            if name.endswith(names) and (language := parse_language(tag))
        ]
        for names in (("source-language", "srcLang"), ("target-language", "trgLang"), "xml:lang")
    )
    source = next(iter(sources), options.source_lang)
    if not source:
        raise UnknownLayoutError(
            f"{file}: expected XLIFF that names its source language. Give it with --source-lang."
        )
    # Only a parse tells a unit's own target from a suggestion in <alt-trans>.
    if set(inner) - {source, *targets} or (inner and not targets):
        named = (
            _target_language(unit, around, source) for _, unit, around in _units(file, options)
        )
        targets = list(dict.fromkeys([*targets, *filter(None, named)]))
    targets = targets or [target_language(file, source, options)]
    languages = list(dict.fromkeys([source, *sources, *targets]))
    if len(languages) < 2:
        raise UnknownLayoutError(f"{file}: source and target are both {source}.")

    def read(skipped: Counter[str]) -> Iterator[Row]:
        origin = str(file)
        for line, unit, around in _units(file, options):
            if unit.get("translate", around.get("translate")) == "no":
                skipped[NOT_TO_TRANSLATE] += 1
                continue
            sides = (
                parse_language(around.get("source-language", "")) or source,
                _target_language(unit, around, source) or targets[0],
            )
            for pair in finished_pairs(unit, partial(inline_text, file=file, line=line), skipped):
                if is_key(*pair):
                    skipped[KEYED] += 1
                elif row := plain_row(dict(zip(sides, pair, strict=True)), origin, line, skipped):
                    row.key = unit.get("resname") or unit.get("id", "")
                    yield row

    return Corpus(
        file.stem, [file.path], languages, read, source if len(set(sources)) < 2 else None
    )


def _units(file: InputFile, options: ReadOptions) -> Iterator[Unit]:
    def is_unit(name: str, attributes: dict[str, str]) -> bool:
        is_merged = name == "group" and attributes.get("merged-trans") == "yes"
        return is_merged or name in ("trans-unit", "unit")

    return UnitParser(file, is_unit).units(options.encoding)


def _target_language(unit: Element, around: dict[str, str], source: str) -> str | None:
    """Return the language that the file declares, unless the unit's target names another."""
    declared = parse_language(around.get("target-language") or around.get("trgLang") or "")
    target = unit.find("target")
    if target is None:
        target = unit.find("segment/target" if unit.tag == "unit" else "trans-unit/target")
    own = None if target is None else parse_language(target.get("xml:lang", ""))
    # Some tools copy the source's xml:lang to the target.
    if not own or own == source or (declared and base_language(own) == base_language(declared)):
        return declared
    return own
