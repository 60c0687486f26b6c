"""The readers, one per file format, in a registry that other packages can extend.

A reader takes an `InputFile` and `ReadOptions`, and returns a `Corpus`. It is registered under
its format's name, which is also the file extension that selects it.
"""

import re
from functools import cache

import catalogue

from spacy_polysynset.corpus.formats import (
    aligned,
    bitext,
    conllu,
    delimited,
    jsonl,
    po,
    tmx,
    unread,
    xliff,
    xlsx,
)
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import read_text
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.errors import CorpusError

readers = catalogue.create("spacy_polysynset", "readers", entry_points=True)
readers.register("bitext", func=bitext.read_bitext)
readers.register("csv", func=delimited.read_delimited)
readers.register("giza", func=bitext.read_giza)
readers.register("jsonl", func=jsonl.read_jsonl)
readers.register("po", func=po.read_po)
readers.register("tmx", func=tmx.read_tmx)
readers.register("tsv", func=delimited.read_delimited)
readers.register("xliff", func=xliff.read_xliff)
readers.register("xlsx", func=xlsx.read_xlsx)

# Formats that have one file per language.
SIDE_READERS = {"lines": aligned.read_aligned, "conllu": conllu.read_conllu}
# Extensions of files that lie beside corpora, often with a language in their path.
NOT_CORPORA = re.compile("pot|pyc?|js|css|html?|md|rst|pdf|docx?|png|jpg|svg|ids")

_SUFFIXES = {
    **dict.fromkeys(["xlf", "sdlxliff", "mqxliff", "mxliff"], "xliff"),
    **{"json": "jsonl", "ndjson": "jsonl", "tab": "tsv", "xlsm": "xlsx"},
}
_OPENINGS = {
    "tmx": re.compile(r"<tmx[\s>]"),
    "xliff": re.compile(r"<(\w+:)?xliff[\s>]"),
    "po": re.compile(r'^msgid\s*"', re.MULTILINE),
    "giza": re.compile(r"\A# Sentence pair"),
    "conllu": re.compile(r"^1(\t[^\t\n]+){9}$", re.MULTILINE),
    "jsonl": re.compile(r'\A[\s\[]*\{\s*"'),
}


@cache
def _plugged_in() -> frozenset[str]:
    return frozenset(readers.get_entry_points())


def _is_format(name: str) -> bool:
    return (
        name in SIDE_READERS
        or catalogue.check_exists(*readers.namespace, name)
        or name in _plugged_in()
    )


def check_format(name: str) -> None:
    """Raise an error that lists the formats, unless `name` is one."""
    if not _is_format(name):
        known = ", ".join(sorted([*readers.get_all(), *SIDE_READERS]))
        raise CorpusError(f"{name!r} is not a corpus format. Use one of: {known}.")


def format_of_suffix(suffix: str) -> str | None:
    """Return the format that a file extension stands for."""
    return suffix if _is_format(suffix) else _SUFFIXES.get(suffix)


def refusal(file: InputFile, options: ReadOptions) -> CorpusError | None:
    """Return the error for a file in a format that has no reader."""
    claimed = format_of_suffix(file.suffix)
    if options.format or claimed not in (None, "csv", "tsv"):
        return None
    kind = unread.unread_suffix(file)
    if not kind:
        head = _head(file, options)
        kind = unread.unread_opening(head, not any(o.search(head) for o in _OPENINGS.values()))
    return unread.unread(file, kind) if kind else None


def _head(file: InputFile, options: ReadOptions) -> str:
    try:
        return next(read_text(file, options.encoding))[:20_000]
    except CorpusError:
        if file.named:
            raise
        return ""


def format_of_content(file: InputFile, options: ReadOptions) -> str | None:
    """Return the format that the start of a file shows, if it shows one."""
    head = _head(file, options)
    for name, opening in _OPENINGS.items():
        if opening.search(head):
            return name
    lines = list(filter(str.strip, re.split("[\r\n]", head)))
    for name, separator in (("bitext", "|||"), ("tsv", "\t")):
        if sum(separator in line.strip() for line in lines) * 2 > len(lines):
            return name
    return None
