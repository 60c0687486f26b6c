"""The tab-separated files of labels and inventories."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.files import replacing

PACKAGE_DATA = Path(__file__).resolve().parent / "data"


def read_tsv(path: Path, *columns: str, quoted: bool = True) -> list[list[str]]:
    """The named columns of each row. Quotes are a spreadsheet's unless `quoted` is false."""
    lines = read_lines(path)
    reader = csv.reader(
        lines, delimiter="\t", quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    )
    rows = [cells for row in reader if any(cells := [cell.strip() for cell in row])]
    heading = [cell.lower() for cell in rows[0]] if rows else []
    if missing := [column for column in columns if column not in heading]:
        raise PolysynsetError(f"{path}, line 1: no tab-separated column is named {missing[0]}.")
    places = [heading.index(column) for column in columns]
    return [[row[place] if place < len(row) else "" for place in places] for row in rows[1:]]


def write_tsv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(map(_as_text, row) for row in rows)


def _as_text(cell: object) -> object:
    """Keep a spreadsheet from reading text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell
