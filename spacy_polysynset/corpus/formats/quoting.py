"""Lines of CSV or TSV to cells, where a quotation mark may be quoting, text or a slip."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator

from spacy_polysynset.corpus.formats.columns import Record

MAX_CELL_LINES = 200

_WORD = re.compile(r"[^\W\d_]{2}")


def split_records(
    lines: Iterable[str], separator: str, width: int = 0, is_spaced: bool = False
) -> Iterator[tuple[Record, bool]]:
    """Yield each row that is not blank, and whether its quotes leave it in doubt.

    Spreadsheets quote cells, while corpora in TSV leave a sentence's own quotation marks bare.
    Quotes count as quoting only where they are well formed, so a stray one swallows no rows.
    `is_spaced` says that the file has a space after each separator.
    """
    numbered = enumerate(lines, 1)
    put_back: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []
    table = _Table(separator, width, is_spaced)
    dialect = csv.reader((), delimiter=separator, skipinitialspace=True, strict=True).dialect

    def following(line: str) -> Iterator[str]:
        yield line + "\n"
        while len(taken) < MAX_CELL_LINES and (more := take()):
            taken.append(more)
            yield more[1] + "\n"

    def take() -> tuple[int, str] | None:
        return put_back.popleft() if put_back else next(numbered, None)

    while current := take():
        number, line = current
        is_doubtful = False
        if '"' not in line:
            cells = line.split(separator)
        else:
            try:
                quoted = next(csv.reader(following(line), dialect))
            except csv.Error:
                quoted = []
            spanned = [line, *(text for _, text in taken)] if taken else [line]
            if quoted and not table.is_bare(quoted, spanned):
                cells, is_doubtful = quoted, bool(taken) and table.swallows_rows(quoted, spanned)
            else:
                cells = line.split(separator)
                is_doubtful = not quoted and table.hides_a_cell(spanned)
                put_back.extendleft(reversed(taken))
            taken.clear()
        if cells[0].strip() or "".join(cells).strip():
            yield (number, cells), is_doubtful


class _Table:
    """Judges quotes by whether the lines that they span look like rows of `width` cells."""

    def __init__(self, separator: str, width: int, is_spaced: bool) -> None:
        self.separator, self.width = separator, width
        # A separator between cells, unlike the commas of prose and of "1,000".
        after = "" if is_spaced else r"(?=\S)(?!(?<=\d,)\d{3}\b)"
        self.tight = re.compile(re.escape(separator) + after)

    def is_bare(self, quoted: list[str], spanned: list[str]) -> bool:
        """Whether quotes that are well formed are still the text's own."""
        width = self.width or spanned[0].count(self.separator) + 1
        if self.separator == "\t":
            is_short = len(quoted) < width == spanned[0].count("\t") + 1
            return is_short or (len(spanned) > 1 and self._holds_rows(quoted, width))
        return (
            len(spanned) > 1
            and len(quoted) != width
            and all(line.count(self.separator) + 1 == width for line in spanned if line)
            and not self._is_prose(spanned)
        )

    def swallows_rows(self, quoted: list[str], spanned: list[str]) -> bool:
        """Whether a cell of several lines might as well be rows between two stray quotes."""
        ends = (line.split(self.separator) for line in (spanned[0], spanned[-1]))
        return (
            not self._is_prose([cell for cell in quoted if "\n" in cell])
            and self._holds_rows(quoted, self.width)
            and all(sum(bool(_WORD.search(cell)) for cell in cells) > 1 for cells in ends)
        )

    def hides_a_cell(self, spanned: list[str]) -> bool:
        """Whether quotes that are ill formed or not closed in time may be meant as quoting."""
        is_long = len(spanned) > MAX_CELL_LINES or sum(map(len, spanned)) > csv.field_size_limit()
        if self.separator == "\t":
            return is_long and sum("\t" in line for line in spanned) * 2 < len(spanned)
        is_row = 0 < spanned[0].count(self.separator) < self.width
        return is_long or not is_row or self._is_prose(spanned[:1])

    def _is_prose(self, lines: list[str]) -> bool:
        return not any(map(self.tight.search, lines))

    def _holds_rows(self, quoted: list[str], width: int) -> bool:
        """Whether a row whose cells span lines is a row on each of them."""
        if not any("\n" in cell and self.separator in cell for cell in quoted):
            return False
        lines = self.separator.join(cell if "\n" in cell else "x" for cell in quoted).split("\n")
        # Rows may lack their last cells, but have at least two.
        return all(0 < line.count(self.separator) < width for line in lines if line.strip())
