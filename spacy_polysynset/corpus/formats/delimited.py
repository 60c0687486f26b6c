"""CSV and TSV, with a column per language."""

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice

from spacy_polysynset.corpus.formats.columns import SAMPLE_ROWS, Record, find_header, find_layout
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import first_lines, read_lines
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import Corpus, Row
from spacy_polysynset.errors import CorpusError

MAX_CELL_LINES = 200


def read_delimited(file: InputFile, options: ReadOptions) -> Corpus:
    """Read a table whose cells are parted by tabs, semicolons, commas or bars."""
    head = first_lines(file, options.encoding, SAMPLE_ROWS + MAX_CELL_LINES)
    samples = {mark: list(islice(records(head, mark, 0), SAMPLE_ROWS)) for mark in "\t;,|"}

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

    def checked() -> Iterator[Record]:
        lines = read_lines(file, options.encoding)
        for line, cells in records(lines, separator, width):
            if len(cells) > width and line > layout.header:
                check_width(file, (line, cells), width, separator)
            yield line, cells

    def read(skipped: Counter[str]) -> Iterator[Row]:
        return layout.rows(checked(), str(file), skipped)

    return Corpus(file.stem, [file.path], languages, read, passed_over=layout.passed_over)


def check_width(file: InputFile, record: Record, width: int, separator: str) -> None:
    line, cells = record
    if "".join(cells[width:]).strip():
        raise CorpusError(
            f"{file}:{line}: found {len(cells)} cells where {width} were expected. "
            f"Put quotes around a text that holds {separator!r}."
        )


def records(lines: Iterable[str], separator: str, width: int) -> Iterator[Record]:
    """Yield the rows that are not blank.

    Spreadsheets quote cells, while corpora in TSV leave a sentence's own quotation marks bare.
    Quotes count as quoting only where they are well formed, so a stray one swallows no rows.
    """
    numbered = enumerate(lines, 1)
    put_back: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def following(line: str) -> Iterator[str]:
        yield line + "\n"
        while len(taken) < MAX_CELL_LINES and (more := take()):
            taken.append(more)
            yield more[1] + "\n"

    def take() -> tuple[int, str] | None:
        return put_back.popleft() if put_back else next(numbered, None)

    while current := take():
        number, line = current
        cells = line.split(separator)
        if '"' in line:
            parser = csv.reader(
                following(line), delimiter=separator, skipinitialspace=True, strict=True
            )
            try:
                quoted = next(parser)
            except csv.Error:
                quoted = []
            # Lines that are each a whole row of TSV are not one cell with line breaks.
            whole_rows = taken and all(
                text.count("\t") == len(cells) - 1 >= max(width - 1, 1) for _, text in taken
            )
            if quoted and not whole_rows:
                cells = quoted
            else:
                put_back.extendleft(reversed(taken))
            taken.clear()
        if "".join(cells).strip():
            yield number, cells
