"""TBX termbases, in the editions of 2008 and 2019."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from spacy_polysynset.corpus.formats.xmlunits import UnitParser
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import require_language
from spacy_polysynset.corpus.markup import plain_row
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import Corpus, Row, UnknownLayoutError

_STATUS = "administrativeStatus", "normativeAuthorization", "usageStatus"
_UNWANTED = "deprecated", "superseded", "notrecommended", "obsolete", "forbidden"


def read_tbx(file: InputFile, options: ReadOptions) -> Corpus:
    """Read a row of each entry's main terms, and another for each synonym."""
    entries = concepts(file, options, Counter())
    languages = list(dict.fromkeys(k for _, _, terms in entries for k, term in terms if term))
    if len(languages) < 2:
        raise UnknownLayoutError(f"{file}: expected TBX entries in two or more languages.")

    def read(skipped: Counter[str]) -> Iterator[Row]:
        origin = str(file)
        for line, _, terms in concepts(file, options, skipped):
            main: dict[str, str] = {}
            synonyms = [{k: term} for k, term in terms if term and main.setdefault(k, term) != term]
            for synonym in ({}, *synonyms):
                if row := plain_row(main | synonym, origin, line, skipped):
                    yield row

    return Corpus(file.stem, [file.path], languages, read)


def concepts(
    file: InputFile, options: ReadOptions, skipped: Counter[str]
) -> Iterator[tuple[int, Element, list[tuple[str, str]]]]:
    """Yield each entry's line, its tree, and its languages' terms, the preferred ones first."""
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
        yield line, unit, found


def _children(element: Element, *tags: str) -> list[Element]:
    return [child for child in element if child.tag in tags]


def _text(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def category(element: Element, *names: str) -> str:
    """Return the first value of a data category, which is an element's type or else its name."""
    found = (own for own in element.iter() if own.get("type", own.tag.split(":")[-1]) in names)
    return next(map(_text, found), "")


def _status(group: Element) -> str:
    return category(group, *_STATUS).lower().replace(" ", "")
