"""The tab-separated files of labels and inventories."""

import csv
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from spacy_polysynset._shared.output import write_chunks
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.export.spreadsheet import csv_chunks

PACKAGE_DATA = Path(__file__).resolve().parent / "data"


def read_tsv(path: Path, *columns: str, quoted: bool = True) -> list[list[str]]:
    """The named columns of each row. Quotes are a spreadsheet's unless `quoted` is false."""
    return list(numbered_rows(path, *columns, quoted=quoted).values())


def numbered_rows(path: Path, *columns: str, quoted: bool = True) -> dict[int, list[str]]:
    """As `read_tsv`, by line number. Spreadsheets may have saved it with commas or semicolons."""
    lines = list(read_lines(path))
    for mark in "\t;,":
        reader = csv.reader(
            lines,
            delimiter=mark,
            skipinitialspace=True,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        )
        try:
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise PolysynsetError(f"{path}:{reader.line_num}: {error}.") from None
        for start, cells in rows:
            heading = [cell.lower().replace(" ", "_") for cell in cells]
            if set(columns) <= set(heading):
                places = [heading.index(column) for column in columns]
                return {
                    line: [row[place] if place < len(row) else "" for place in places]
                    for line, row in rows
                    if line > start and any(row) and row != cells
                }
    raise PolysynsetError(f"{path}:1: expected a heading with the columns {', '.join(columns)}.")


def write_tsv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_chunks(csv_chunks(chain([columns], rows), "\t"), path)
