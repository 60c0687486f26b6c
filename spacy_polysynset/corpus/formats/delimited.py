"""CSV and TSV, with a column per language."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from spacy_polysynset.corpus.formats.columns import SAMPLE_ROWS, Record, find_header, find_layout
from spacy_polysynset.corpus.formats.quoting import MAX_CELL_LINES, split_records
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import first_lines, read_lines
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import Corpus, Row
from spacy_polysynset.errors import CorpusError


def read_delimited(file: InputFile, options: ReadOptions) -> Corpus:
    """Read a table whose cells are parted by tabs, semicolons, commas or bars."""
    head = first_lines(file, options.encoding, SAMPLE_ROWS + MAX_CELL_LINES)
    samples = {mark: sample_records(head, mark) for mark in "\t;,|"}

    def fit(mark: str) -> tuple[bool, float]:
        widths = Counter(len(cells) for _, cells in samples[mark] if len(cells) > 1)
        # Sentences hold commas of their own, but seldom a tab.
        regular = max(widths.values(), default=0) * (2 if mark == "\t" else 1)
        return find_header(samples[mark], options) is not None, regular

    separator = max(samples, key=fit)
    layout = find_layout(file, samples[separator], options)
    languages = list(layout.columns.values())
    width = layout.width
    if not layout.header:
        width = Counter(len(cells) for _, cells in samples[separator]).most_common(1)[0][0]
        width = max(width, max(layout.columns) + 1)

    is_spaced = any(name.startswith(" ") for name in layout.names[1:])

    def read(skipped: Counter[str]) -> Iterator[Row]:
        records = checked_records(file, options, separator, width, layout.header, is_spaced)
        return layout.rows(records, str(file), skipped)

    return Corpus(file.stem, [file.path], languages, read, passed_over=layout.passed_over)


def sample_records(lines: Iterable[str], separator: str) -> list[Record]:
    """Return the first rows that are not blank, to judge a separator by."""
    return [record for record, _ in islice(split_records(lines, separator), SAMPLE_ROWS)]


def checked_records(
    file: InputFile,
    options: ReadOptions,
    separator: str,
    width: int,
    header: int,
    is_spaced: bool = False,
) -> Iterator[Record]:
    """Yield the rows below the line `header`, and stop at one that may be split wrongly."""
    lines = read_lines(file, options.encoding)
    for (line, cells), is_doubtful in split_records(lines, separator, width, is_spaced):
        if line <= header:
            continue
        if is_doubtful and width > 1:
            raise CorpusError(
                f"{file}:{line}: a quotation mark is stray, or opens a cell of over "
                f"{MAX_CELL_LINES} lines or {csv.field_size_limit():,} characters. In a quoted "
                'cell, write each " twice; and keep a cell that looks like rows on one line.'
            )
        if len(cells) > width and "".join(cells[width:]).strip():
            raise CorpusError(
                f"{file}:{line}: found {len(cells)} cells where {width} were expected. "
                f"Put quotes around a text that holds {separator!r}."
            )
        yield line, cells
