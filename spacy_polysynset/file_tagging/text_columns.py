"""The column of text in a CSV, TSV or JSON Lines file that is no parallel corpus."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from spacy_polysynset._shared.words import base_language, has_letter
from spacy_polysynset.corpus.formats import delimited, jsonl
from spacy_polysynset.corpus.formats.column_languages import label_columns
from spacy_polysynset.corpus.formats.columns import SAMPLE_ROWS, Record, column_of
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import guess_language
from spacy_polysynset.corpus.lines import first_lines
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.errors import CorpusError

COLUMN_FORMATS = {"csv", "tsv", "jsonl"}

_TEXT_NAME = re.compile("texts?|sentences?|segment|content|body", re.IGNORECASE)
_LANGUAGE_NAME = re.compile("lang|language|locale", re.IGNORECASE)
_LABEL = re.compile(r"(?:[^\W\d][\w.#-]*|#)(?: \w+){0,2}")
_TITLE_ROWS = 12
# No text holds this separator, so each line is one cell.
_ONE_COLUMN = "\x1f"


@dataclass
class _Grid:
    # Each is empty where there is no header.
    names: list[str]
    records: Callable[[], Iterator[Record]]
    # Those that may have been text: titles, and a header with no known name.
    rows_passed_over: int = 0


class TextColumn:
    """One column's cells. `wanted` is its name or number, if the user gave one."""

    def __init__(
        self,
        file: InputFile,
        kind: str,
        options: ReadOptions,
        wanted: str | None,
        language: str | None,
    ) -> None:
        read = _json_grid if kind == "jsonl" else _delimited_grid
        self._grid = read(file, options, wanted)
        names = self._grid.names
        rows = [cells for _, cells in islice(self._grid.records(), SAMPLE_ROWS)]
        values = [[cells[k] for cells in rows] for k in range(len(names))]
        languages = label_columns(names, partial(column_of, rows), options)
        found = _named(names, wanted) if wanted else _likeliest(names, values, languages, language)
        if len(found) != 1:
            listed = ", ".join(name or str(k) for k, name in enumerate(names, 1))
            raise CorpusError(
                f"{file}: cannot tell which column to tag. Give --column with one of: {listed}. "
                "For a parallel corpus, give its languages in order: --langs en,de."
            )
        (self._column,) = found
        self._language_column = next(
            (k for k, name in enumerate(names) if _gives_languages(name, values[k])), None
        )
        # From its name, such as "text_de".
        self.language = languages.get(self._column)
        self.sample = " ".join(values[self._column])
        unused = set(range(len(names))) - {self._column, self._language_column}
        self.passed_over = Counter(f"other columns ({names[k] or k + 1})" for k in sorted(unused))
        self.passed_over += Counter({"rows taken for a header": self._grid.rows_passed_over})

    def __iter__(self) -> Iterator[tuple[int, str, str]]:
        """Yield each row's line, its text, and the language that it states, if any."""
        for line, cells in self._grid.records():
            stated = "" if self._language_column is None else cells[self._language_column]
            yield line, cells[self._column], stated.strip()


def is_header(line: str) -> bool:
    """Whether a first line such as "en,de" or "id;text" shows a table. Prose has spaces there."""
    names = [name.strip('"') for name in re.split("[,;\t]", line.strip())]
    if len(names) < 2 or not all(map(_LABEL.fullmatch, filter(None, names))):
        return False
    return len(set(map(guess_language, names)) - {None}) > 1 or any(
        map(_TEXT_NAME.fullmatch, names)
    )


def _named(names: Sequence[str], wanted: str) -> list[int]:
    found = [k for k, name in enumerate(names) if name.casefold() == wanted.casefold()]
    return found or [k for k in range(len(names)) if str(k + 1) == wanted]


def _likeliest(
    names: list[str], values: list[list[str]], languages: dict[int, str], language: str | None
) -> list[int]:
    def mostly(test: Callable[[str], bool]) -> list[int]:
        filled = [list(filter(None, map(str.strip, cells))) for cells in values]
        return [k for k, cells in enumerate(filled) if 2 * sum(map(test, cells)) > len(cells)]

    worded = mostly(has_letter)
    labelled = [k for k in languages if k in worded]
    return (
        [k for k in labelled if language and base_language(languages[k]) == base_language(language)]
        or [k for k, name in enumerate(names) if _TEXT_NAME.fullmatch(name)]
        or labelled
        or mostly(lambda cell: " " in cell and has_letter(cell))
        or worded
    )


def _gives_languages(name: str, cells: list[str]) -> bool:
    # A column called "language" may list programming languages.
    known = sum(bool(guess_language(cell.strip())) for cell in cells)
    return bool(_LANGUAGE_NAME.fullmatch(name)) and 2 * known > sum(map(bool, cells))


def _json_grid(file: InputFile, options: ReadOptions, wanted: str | None) -> _Grid:
    first = islice(jsonl.objects(file, options), SAMPLE_ROWS)
    keys = list(dict.fromkeys(k for _, record in first for k in record if _cell(record[k])))

    def records() -> Iterator[Record]:
        for line, record in jsonl.objects(file, options):
            yield line, [_cell(record.get(key)) for key in keys]

    return _Grid(keys, records)


def _cell(value: object) -> str:
    # JSON can hold half of a surrogate pair, which spaCy cannot.
    is_scalar = isinstance(value, str | int | float)
    return str(value).encode(errors="replace").decode() if is_scalar else ""


def _delimited_grid(file: InputFile, options: ReadOptions, wanted: str | None) -> _Grid:
    head = first_lines(file, options.encoding, SAMPLE_ROWS)
    samples = {mark: delimited.sample_records(head, mark) for mark in (_ONE_COLUMN, *"\t;,|")}
    if not samples[_ONE_COLUMN]:
        raise CorpusError(f"{file}: the file is empty.")

    def fit(mark: str) -> tuple[bool, bool]:
        header, widths = _header(samples[mark], wanted), [len(c) for _, c in samples[mark]]
        is_named = bool(header and _names_text(header[1], wanted))
        first = len(header[1]) if header else widths[0]
        # A header of one cell means that commas below it are the text's own.
        return is_named, first > 1 and (bool(header) or min(widths) == max(widths))

    separator = max(samples, key=fit)
    header = _header(samples[separator], wanted)
    start, names = header or (0, [""] * len(samples[separator][0][1]))

    def records() -> Iterator[Record]:
        for line, cells in delimited.checked_records(file, options, separator, len(names), start):
            yield line, cells + [""] * (len(names) - len(cells))

    top = sum(line <= start for line, _ in samples[separator])
    return _Grid([name.strip() for name in names], records, top - _names_text(names, wanted))


def _header(sample: list[Record], wanted: str | None) -> Record | None:
    """Return the row that names the text's column, or a first row of labels above longer cells."""
    for place, (line, cells) in enumerate(sample[:_TITLE_ROWS]):
        is_title = sum(bool(cell.strip()) for cell in cells) == 1
        if _names_text(cells, wanted) and not (place and is_title):
            return line, cells
        if not is_title:
            break
    if len(sample) < 2:
        return None
    names = [name.strip() for name in sample[0][1]]
    is_sentence = any(name.endswith(".") and (" " in name or len(names) == 1) for name in names)
    if is_sentence or not all(map(_LABEL.fullmatch, filter(None, names))):
        return None
    longer = sum(len(" ".join(cells).split()) > len(" ".join(names).split()) for _, cells in sample)
    return sample[0] if 2 * longer >= len(sample) else None


def _names_text(cells: list[str], wanted: str | None) -> bool:
    names = [cell.strip().casefold() for cell in cells]
    is_wanted = wanted is not None and not wanted.isdecimal() and wanted.casefold() in names
    return is_wanted or any(map(_TEXT_NAME.fullmatch, names))
