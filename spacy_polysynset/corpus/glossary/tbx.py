"""TBX termbases, in the editions of 2008 and 2019."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from spacy_polysynset.corpus.formats.xmlunits import UnitParser
from spacy_polysynset.corpus.glossary.entries import NO_TERMS, Entry, terms_by_language
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import require_language
from spacy_polysynset.corpus.options import ReadOptions

_STATUS = "administrativeStatus", "normativeAuthorization", "usageStatus"
_UNWANTED = "deprecated", "superseded", "notrecommended", "obsolete", "forbidden"


def tbx_entries(file: InputFile, options: ReadOptions, skipped: Counter[str]) -> Iterator[Entry]:
    parser = UnitParser(file, lambda name, _: name in ("termEntry", "conceptEntry"))
    for line, unit, _ in parser.units(options.encoding):
        place, found = f"{file}:{line}", list[tuple[str, str]]()
        for section in _children(unit, "langSet", "langSec"):
            language = require_language(section.get("xml:lang") or section.get("lang", ""), place)
            groups = _children(section, "tig", "ntig", "termSec")
            wanted = [group for group in groups if not _status(group).startswith(_UNWANTED)]
            skipped.update(["deprecated terms"] * (len(groups) - len(wanted)))
            wanted.sort(key=lambda group: not _status(group).startswith("preferred"))
            found += [(language, _text(term)) for group in wanted for term in group.iter("term")]
        if terms := terms_by_language(found):
            gloss, pos = _category(unit, "definition"), _category(unit, "partOfSpeech")
            yield Entry(terms, place, gloss=gloss, pos=pos, name=unit.get("id", ""))
        else:
            skipped[NO_TERMS] += 1


def _children(element: Element, *tags: str) -> list[Element]:
    return [child for child in element if child.tag in tags]


def _text(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def _category(element: Element, *names: str) -> str:
    """Return the first value of a data category, which is an element's type or else its name."""
    found = (own for own in element.iter() if own.get("type", own.tag.split(":")[-1]) in names)
    return next(map(_text, found), "")


def _status(group: Element) -> str:
    return _category(group, *_STATUS).lower().replace(" ", "")
