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
    tbx,
    tmx,
    unread,
    wordfast,
    xliff,
    xlsx,
)
from spacy_polysynset.corpus.formats.c_syntax import GAP
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import read_text
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.errors import CorpusError

readers = catalogue.create("spacy_polysynset", "readers", entry_points=True)
readers.register("bitext", func=bitext.read_bitext)
readers.register("csv", func=delimited.read_delimited)
readers.register("giza", func=bitext.read_giza)
readers.register("jsonl", func=jsonl.read_jsonl)
readers.register("mo", func=po.read_po)
readers.register("po", func=po.read_po)
readers.register("tbx", func=tbx.read_tbx)
readers.register("tmx", func=tmx.read_tmx)
readers.register("tsv", func=delimited.read_delimited)
readers.register("wordfast", func=wordfast.read_wordfast)
readers.register("xliff", func=xliff.read_xliff)
readers.register("xlsx", func=xlsx.read_xlsx)

# Formats that have one file per language.
SIDE_READERS = {"lines": aligned.read_aligned, "conllu": conllu.read_conllu}
# Formats that also have one, and that `corpus.resources` pairs by key.
_RESOURCE_FORMATS = "android", "messages", "properties", "strings"
# Extensions of files that lie beside corpora, often with a language in their path.
NOT_CORPORA = re.compile(
    "pot|pyc?|[cm]?js|[jt]sx|map|vue|java|class|kts?|swift|dart|php|[ch]pp|s?css"
    "|html?|md|rst|pdf|docx?|png|jpe?g|gif|webp|svg|ttf|woff2?|bin|nib|ids"
)
# What package managers, frameworks and bundlers write, and could be taken for messages.
SETTINGS = re.compile(
    r"(?:package(?:-lock)?|composer|manifest|[jt]sconfig(?:\..+)?)\.json"
    r"|application(?:-.+)?\.properties|.+\.LICENSE\.txt"
)

_SUFFIXES = {
    **dict.fromkeys(["xlf", "sdlxliff", "mqxliff", "mxliff"], "xliff"),
    **{"json": "jsonl", "ndjson": "jsonl", "tab": "tsv", "xlsm": "xlsx"},
    **{"arb": "messages", "gmo": "mo"},
}
_XML_START = r"\A\s*(?:(?:<(?:\?|!DOCTYPE)[^<>[]*(?:\[[^]]*\]\s*)?>|<!--(?:(?!-->).)*-->)\s*)*"
_UNMISTAKABLE = {
    "android": re.compile(rf"{_XML_START}<resources[\s/>]", re.DOTALL),
    "tbx": re.compile(rf"{_XML_START}<(?:martif|tbx)[\s>]", re.DOTALL),
    "strings": re.compile(rf'\A{GAP}"[^"\n]*"\s*=\s*"[^\n]*";'),
    "wordfast": re.compile(r'^[ "]*%?\d{8}~\d{6}[ "]*\t', re.MULTILINE),
}
_OPENINGS = {
    **_UNMISTAKABLE,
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


def _has_reader(name: str) -> bool:
    return catalogue.check_exists(*readers.namespace, name) or name in _plugged_in()


def _is_format(name: str) -> bool:
    return name in SIDE_READERS or name in _RESOURCE_FORMATS or _has_reader(name)


def is_resource_format(name: str) -> bool:
    """Whether files of a format are paired by key. Another package's reader comes first."""
    return name in _RESOURCE_FORMATS and not _has_reader(name)


def check_format(name: str) -> None:
    """Raise an error that lists the formats, unless `name` is one."""
    if not _is_format(name):
        known = ", ".join(sorted([*readers.get_all(), *SIDE_READERS, *_RESOURCE_FORMATS]))
        raise CorpusError(f"{name!r} is not a corpus format. Use one of: {known}.")


def format_of_suffix(suffix: str) -> str | None:
    """Return the format that a file extension stands for."""
    return suffix if _is_format(suffix) else _SUFFIXES.get(suffix)


def format_of_file(file: InputFile, options: ReadOptions) -> str | None:
    """Return the format that the options, the extension or an unmistakable start give."""
    kind = options.format or format_of_suffix(file.suffix)
    if options.format or kind not in (None, "csv", "tsv"):
        return kind
    shown = _format_of_opening(head(file, options))
    return shown if shown in _UNMISTAKABLE else kind


def refusal(file: InputFile, options: ReadOptions) -> CorpusError | None:
    """Return the error for a file in a format that has no reader."""
    if options.format or format_of_suffix(file.suffix) not in (None, "csv", "tsv"):
        return None
    if error := unread.unread_suffix(file):
        return error
    start = head(file, options)
    return None if _format_of_opening(start) else unread.unread_opening(file, start)


def head(file: InputFile, options: ReadOptions, size: int = 20_000) -> str:
    """Return the start of a file's text. That of a binary file in a folder is empty."""
    try:
        return next(read_text(file, options.encoding))[:size]
    except CorpusError:
        if file.named:
            raise
        return ""


def _format_of_opening(start: str) -> str | None:
    return next((name for name, opening in _OPENINGS.items() if opening.search(start)), None)


def format_of_content(file: InputFile, options: ReadOptions) -> str | None:
    """Return the format that the start of a file shows, if it shows one."""
    start = head(file, options)
    if kind := _format_of_opening(start):
        return kind
    lines = list(filter(str.strip, re.split("[\r\n]", start)))
    for name, separator in (("bitext", "|||"), ("tsv", "\t")):
        if sum(separator in line.strip() for line in lines) * 2 > len(lines):
            return name
    return None
