"""TMX 1.1 to 1.4 translation memories."""

import re
from collections import Counter
from collections.abc import Iterator

from spacy_polysynset.corpus.formats.xmlunits import UnitParser, inline_text, scan
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import base, parse_language
from spacy_polysynset.corpus.lines import read_text
from spacy_polysynset.corpus.markup import plain_texts
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import Corpus, Row, UnknownLayoutError

_VARIANT = re.compile(r"""tuv\s(?:[^<>]{0,1000}?\s)??(?:xml:)?lang\s*=\s*["']([^"'<>]*)""")
_SOURCE = re.compile(r"""srclang\s*=\s*["']([^"']*)""")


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
        for line, unit, _ in UnitParser(file, {"tu"}).units(options.encoding, languages):
            sides: dict[str, str] = {}
            alternatives = []
            for variant in unit.findall("tuv"):
                tag = variant.get("xml:lang") or variant.get("lang") or ""
                segment = variant.find("seg")
                text = "" if segment is None else inline_text(segment, file, line)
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


def _source(file: InputFile, options: ReadOptions, languages: list[str]) -> str | None:
    """Return the header's source language as the units write it, for the two may differ."""
    match = _SOURCE.search(next(read_text(file, options.encoding)))
    declared = parse_language(match[1]) if match else None
    if not declared or declared in languages:
        return declared
    return next((language for language in languages if base(language) == base(declared)), None)
