"""Excel workbooks, with a column per language on one sheet or several."""

import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any

from spacy_polysynset.corpus.formats.columns import SAMPLE_ROWS, Record, find_header, find_layout
from spacy_polysynset.corpus.inputs import InputFile, open_zip
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import Corpus, Row
from spacy_polysynset.errors import CorpusError

_EXCEL_ROWS = 1 << 20


def read_xlsx(file: InputFile, options: ReadOptions) -> Corpus:
    """Read every sheet whose header names languages; if none does, the fullest sheet."""
    with open_workbook(file) as book:
        samples = {
            sheet.title: list(islice(sheet_records(sheet), SAMPLE_ROWS))
            for sheet in book.worksheets
        }
    titles = [title for title, sample in samples.items() if find_header(sample, options)]
    titles = titles or [max(samples, key=lambda k: sum(len(cells) for _, cells in samples[k]))]
    layouts = {title: find_layout(file, samples[title], options) for title in titles}
    passed_over = sum((layout.passed_over for layout in layouts.values()), Counter[str]())
    passed_over.update(
        f"sheets that name no languages ({k})" for k in samples if samples[k] and k not in layouts
    )

    def read(skipped: Counter[str]) -> Iterator[Row]:
        with open_workbook(file) as book:
            for title, layout in layouts.items():
                origin = f"{file}[{title}]" if len(layouts) > 1 else str(file)
                yield from layout.rows(sheet_records(book[title]), origin, skipped)

    languages = dict.fromkeys(k for layout in layouts.values() for k in layout.columns.values())
    return Corpus(file.stem, [file.path], list(languages), read, passed_over=passed_over)


@contextmanager
def open_workbook(file: InputFile) -> Iterator[Any]:
    # Imported here as it takes longer than all the other readers together.
    import openpyxl

    with tempfile.TemporaryFile() as copy:
        copy.writelines(file.blocks())
        open_zip(file.path, copy, copy.tell()).close()
        try:
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(copy, read_only=True, data_only=True)
            with closing(book):
                yield book
        except CorpusError:
            raise
        except Exception as error:  # The library has no error class of its own for bad content.
            raise CorpusError(f"{file}: not a sound Excel workbook ({error!r}).") from None


def sheet_records(sheet: Any) -> Iterator[Record]:
    from openpyxl.utils.escape import unescape

    # Many exporters state a wrong size, which would cut the table short.
    sheet.reset_dimensions()
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > _EXCEL_ROWS:
            raise ValueError(f"more than {_EXCEL_ROWS:,} rows")
        cells = ["" if value is None else unescape(str(_as_number(value))) for value in values]
        if "".join(cells).strip():
            yield number, cells


def _as_number(value: object) -> object:
    # Excel turns a typed "WAHR" into a truth value, which must not come back as an English word.
    return int(value) if isinstance(value, bool) else value
