"""Wordfast's translation memories."""

import re
from collections import Counter
from collections.abc import Iterator

from spacy_polysynset.corpus.formats.quoting import split_records
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import parse_language
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.corpus.markup import plain_row
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import Corpus, Row, UnknownLayoutError
from spacy_polysynset.errors import CorpusError

# Date, user, count of uses, source language, source, target language and target. More may follow.
_CELLS = 7
_TAGS = r"(?:&t(?:=<[^<>]*>|[^\s;&]{1,4});)+"
# A tag does not say what it stands for. Between two words, it is likely a break.
_BREAK = re.compile(rf"(?<=[^\W\d_]|[.,:!?]){_TAGS}(?=[^\W\d_])")
_TAG = re.compile(_TAGS)
_BYTE = re.compile(r"&'([\da-fA-F]{2});")


def read_wordfast(file: InputFile, options: ReadOptions) -> Corpus:
    """Read a memory. Each unit names its own two languages."""
    tags = dict.fromkeys((cells[3], cells[5]) for _, cells in _units(file, options))
    pairs = [[language for tag in pair if (language := _language(tag))] for pair in tags]
    pairs = [pair for pair in pairs if len(set(pair)) == 2]
    if not pairs:
        raise UnknownLayoutError(f"{file}: the Wordfast memory has no unit in two known languages.")

    def read(skipped: Counter[str]) -> Iterator[Row]:
        origin = str(file)
        for line, cells in _units(file, options):
            sides = {k: _text(cells[at + 1]) for at in (3, 5) if (k := _language(cells[at]))}
            if cells[0].startswith("x"):
                skipped["units marked for deletion"] += 1
            elif row := plain_row(sides, origin, line, skipped):
                yield row

    languages = list(dict.fromkeys(language for pair in pairs for language in pair))
    source = languages[0] if len({source for source, _ in pairs}) == 1 else None
    return Corpus(file.stem, [file.path], languages, read, source)


def _units(file: InputFile, options: ReadOptions) -> Iterator[tuple[int, list[str]]]:
    for (line, cells), _ in split_records(read_lines(file, options.encoding), "\t"):
        if cells[0].lstrip().startswith("%"):
            continue
        if len(cells) < _CELLS - 1:
            raise CorpusError(f"{file}:{line}: expected a Wordfast unit of {_CELLS} or more cells.")
        yield line, [*cells, ""]


def _language(tag: str) -> str | None:
    # Some of its regions are its own, as in ES-EM.
    return parse_language(tag) or parse_language(tag.partition("-")[0])


def _text(cell: str) -> str:
    if "&" not in cell:
        return cell
    text = _TAG.sub("", _BREAK.sub(" ", cell))
    return _BYTE.sub(lambda byte: bytes.fromhex(byte[1]).decode("cp1252", "ignore"), text)
