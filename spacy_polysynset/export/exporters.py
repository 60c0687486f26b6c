"""The exporters, in a registry that other packages can extend.

An exporter takes a `Termbase` and yields the file's text or bytes in pieces. It is registered
under its format's name, which is also the file extension that selects it.
"""

from collections.abc import Iterator
from pathlib import Path

import catalogue

from spacy_polysynset._shared.output import json_line
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.export.lmf import write_lmf
from spacy_polysynset.export.spreadsheet import csv_chunks
from spacy_polysynset.export.tbx import write_tbx
from spacy_polysynset.export.termbase import Entry, Termbase
from spacy_polysynset.export.tmx import Unit, tmx_chunks

exporters = catalogue.create("spacy_polysynset", "exporters", entry_points=True)
exporters.register("lmf", func=write_lmf)
exporters.register("tbx", func=write_tbx)

_ALIASES = {"xml": "lmf", "wn-lmf": "lmf", "ndjson": "jsonl"}


def format_for(path: Path | None, wanted: str | None) -> str:
    """Return the wanted format, else the one that the file's extension stands for."""
    name = (wanted or (path.suffix[1:] if path else "")).lower()
    known = exporters.get_all()
    name = name if name in known else _ALIASES.get(name, name)
    if name not in known:
        problem = f"{wanted!r} is not an export format" if wanted else "Cannot tell the format"
        raise PolysynsetError(
            f"{problem}. Give --format, or a file that ends in one of: {', '.join(sorted(known))}."
        )
    return name


@exporters.register("csv")
def write_csv(termbase: Termbase) -> Iterator[str]:
    return csv_chunks(_spreadsheet(termbase))


@exporters.register("tsv")
def write_tsv(termbase: Termbase) -> Iterator[str]:
    return csv_chunks(_spreadsheet(termbase), delimiter="\t")


def _spreadsheet(termbase: Termbase) -> Iterator[list[object]]:
    languages = termbase.languages
    others = [f"synonyms_{language}" for language in languages]
    facts = ["uses", "confidence", "part_of_speech", "wordnet_ili", "synset"]
    extras = ["gloss", "license", "credits"] if termbase.table.dictionary else []
    shown = languages if termbase.has_examples else []
    yield [*languages, *others, *facts, *(f"example_{language}" for language in shown), *extras]
    for entry, notice in _with_notices(termbase):
        texts = [[term.text for term in entry.terms.get(language, ())] for language in languages]
        firsts = [terms[0] for terms in entry.terms.values()]
        yield [
            *(side[0] if side else "" for side in texts),
            *(" | ".join(side[1:]) for side in texts),
            firsts[0].uses,
            min(term.confidence for term in firsts),
            entry.pos,
            entry.ili,
            entry.id,
            *(entry.example.get(language, "") for language in shown),
            *(({"gloss": entry.gloss} | notice).get(name, "") for name in extras),
        ]


def _with_notices(termbase: Termbase) -> Iterator[tuple[Entry, dict[str, str]]]:
    """For formats with no header: each entry has the licence, and the first the long credits."""
    licence = {"license": termbase.licence} if termbase.licence else {}
    credits = {"credits": termbase.credits} if termbase.credits else {}
    for number, entry in enumerate(termbase):
        yield entry, licence if number else licence | credits


@exporters.register("jsonl")
def write_jsonl(termbase: Termbase) -> Iterator[str]:
    for entry, notice in _with_notices(termbase):
        terms = {
            language: [
                {"text": text, "uses": uses, "confidence": confidence}
                for text, uses, confidence in found
            ]
            for language, found in entry.terms.items()
        }
        record = entry._asdict() | {"terms": terms} | notice
        if not termbase.has_examples:
            del record["example"]
        yield json_line(record)


@exporters.register("tmx")
def write_tmx(termbase: Termbase) -> Iterator[str]:
    if len(termbase.languages) < 2:
        raise PolysynsetError("TMX needs two languages or more, such as --langs en,de.")
    units = (unit for entry in termbase for unit in _units(entry))
    return tmx_chunks(units, termbase.languages[0], segment="phrase", notes=termbase.notes)


def _units(entry: Entry) -> Iterator[Unit]:
    """Yield the commonest terms, then a unit per synonym, as tools keep one text a language."""
    firsts = {language: terms[0].text for language, terms in entry.terms.items()}
    facts = {"synset": entry.id, "ili": entry.ili, "gloss": entry.gloss}
    properties = {name: value for name, value in facts.items() if value}
    yield firsts, properties | {f"example-{k}": text for k, text in entry.example.items()}
    source = next(iter(firsts))
    for language, terms in entry.terms.items():
        partners = firsts if language == source else {source: firsts[source]}
        for term in terms[1:]:
            yield partners | {language: term.text}, properties
