"""CSV that a spreadsheet opens with its accents intact, and without running any cell."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

# Where a formula could begin: at a cell's start, and after whatever a spreadsheet set to another
# separator would take for one.
_FORMULA = re.compile(r"""(^|[;,\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])""")
_SIGN = re.compile("[=+\\-@＝＋－＠]")
_ROWS_PER_CHUNK = 1000


def as_text(cell: str) -> str:
    """Put an apostrophe before anything that a spreadsheet would take for a formula."""
    return _FORMULA.sub(r"\1'", cell) if _SIGN.search(cell) else cell


def csv_chunks(rows: Iterable[Sequence[object]], delimiter: str = ",") -> Iterator[str]:
    """Yield the text of a CSV file, to be saved as UTF-8 with its line ends unchanged."""
    # Without the byte order mark, Excel reads UTF-8 in the system's code page.
    yield "\ufeff"
    rows = iter(rows)
    while chunk := list(islice(rows, _ROWS_PER_CHUNK)):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows(
            [as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in chunk
        )
        yield text.getvalue()
