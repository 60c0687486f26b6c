"""Tables with a column per language: which row is the header, and which column is what."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus.formats.column_languages import (
    is_role,
    is_worded,
    label_columns,
    named_languages,
)
from spacy_polysynset.corpus.formats.sides import side_languages
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import guess_language
from spacy_polysynset.corpus.markup import plain_row
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import Row, UnknownLayoutError
from spacy_polysynset.errors import CorpusError

# A line number and the cells there.
Record = tuple[int, list[str]]

SAMPLE_ROWS = 200
TITLE_ROWS = 12
_MAX_COLUMNS = 2000
# #N/A, #REF! and the rest, as Excel and its rivals write them in any language.
_ERROR = re.compile(
    r"#(?:[¡¿]?[^\W\da-z_][^\sa-z]{1,20}[!?]|[NIНΔ][./]?[ABCDVДΥ]\.?|GETTING_DATA|##+)|Err:\d{3}"
)


@dataclass
class Layout:
    """Where a table's data starts, and the language of each column that has one."""

    columns: dict[int, str]
    # The header's line, or 0.
    header: int
    # The header's cells; without one, an empty cell for each column.
    names: list[str]
    passed_over: Counter[str] = field(default_factory=Counter)

    @property
    def width(self) -> int:
        return len(self.names)

    def rows(self, records: Iterable[Record], origin: str, skipped: Counter[str]) -> Iterator[Row]:
        """Yield the rows below the header. A second header may put the columns in a new order."""
        columns, width, previous = self.columns, self.width, self.header
        # Parsing every cell as a language would be slow, so a row must give cause.
        telling = {
            *self.columns.values(),
            *(self.names[k] for k in columns if k < width),
            "English",
        }
        telling = {form for name in telling for form in (name, name.upper(), name.title())} - {""}
        for line, cells in records:
            if line <= self.header:
                continue
            after_gap, previous = line > previous + 1, line
            cells += [""] * (width - len(cells))
            if (after_gap or not telling.isdisjoint(cells)) and (
                found := self._second_header(cells, after_gap, f"{origin}:{line}")
            ):
                columns, width = found, max(width, len(cells))
                skipped["headers after the first"] += 1
                continue
            sides = {}
            for column, language in columns.items():
                sides[language] = cell = cells[column]
                if cell.startswith(("#", "Err:")) and _ERROR.fullmatch(cell.strip()):
                    sides[language] = ""
                    skipped["cells with a spreadsheet's error"] += 1
            if row := plain_row(sides, origin, line, skipped):
                yield row

    def _second_header(self, cells: list[str], after_gap: bool, place: str) -> dict[int, str]:
        """Return the columns that a row names, if it is a header. "It, Es" is a row of words."""
        if cells[: self.width] == self.names and not any(cells[self.width :]):
            return self.columns
        if sum(0 < len(cell) < 40 for cell in cells) < 2:
            return {}
        named = named_languages(cells[:_MAX_COLUMNS], ReadOptions())
        ours = {base_language(language): language for language in self.columns.values()}
        known = {
            k: own
            for k, tag in named.items()
            if (own := tag if tag in self.columns.values() else ours.get(base_language(tag)))
        }
        new = [k for k in named if k not in known and not self._is_passed_over(k)]
        if not new:
            return known if 1 < len(known) == len(set(known.values())) else {}
        # A word of two or three letters is a code only if it is written as the header's are.
        alike = [k for k in (*known, *new) if len(cells[k]) > 3 or self._is_written_alike(cells[k])]
        is_sure = after_gap or any(known.get(k) == "en" for k in alike)
        if is_sure and new[0] in alike and len({named[k] for k in alike}) > 1:
            raise CorpusError(
                f"{place}: a second header brings another language, {named[new[0]]}. "
                "Give each table a file or sheet of its own."
            )
        return {}

    def _is_passed_over(self, column: int) -> bool:
        return column not in self.columns and column < self.width and bool(self.names[column])

    def _is_written_alike(self, code: str) -> bool:
        names = [self.names[k].strip() for k in self.columns if k < self.width]
        code = code.strip()
        return any(len(name) == len(code) and name.istitle() == code.istitle() for name in names)


def find_header(sample: Sequence[Record], options: ReadOptions) -> Layout | None:
    """Return the layout given by the first row that names two languages."""
    for place, (line, names) in enumerate(sample[:TITLE_ROWS]):
        below = [cells for _, cells in sample[place + 1 :]]
        columns = label_columns(names[:_MAX_COLUMNS], partial(column_of, below), options)
        # Further down, "It" and "Es" are more likely words than the header of a file without one.
        unasked = place and options.langs and not set(options.langs) & set(columns.values())
        if len(set(columns.values())) > 1 and not unasked:
            others = [name.strip() for k, name in enumerate(names) if k not in columns]
            passed_over = Counter(f"columns that are no language ({k})" for k in others if k)
            passed_over["rows above the header"] = place
            return Layout(columns, line, [*names], +passed_over)
    return None


def column_of(rows: Sequence[list[str]], k: int) -> dict[int, str]:
    """Return the cells of a column that hold anything, by row."""
    cells = ((row, cells[k].strip()) for row, cells in enumerate(rows) if k < len(cells))
    return {row: cell for row, cell in cells if cell and not _ERROR.fullmatch(cell)}


def find_layout(file: InputFile, sample: Sequence[Record], options: ReadOptions) -> Layout:
    """Return the layout that a header gives, or else the options."""
    if not sample:
        raise UnknownLayoutError(f"{file}: the file is empty.")
    layout = find_header(sample, options) or _headerless(file, sample, options)
    twice = [k for k, count in Counter(layout.columns.values()).items() if count > 1 and k != "-"]
    if twice and len(options.langs) != layout.width:
        raise CorpusError(
            f"{file}:{layout.header}: two columns are {twice[0]}. Name every column in order "
            "with --langs, and - for one to leave out."
        )
    columns = dict(enumerate(options.langs)) if twice else layout.columns
    layout.columns = {column: language for column, language in columns.items() if language != "-"}
    return layout


def _headerless(file: InputFile, sample: Sequence[Record], options: ReadOptions) -> Layout:
    rows = [cells for _, cells in sample]
    width = max(map(len, rows))
    filled = [(k, cell) for cells in rows for k, cell in enumerate(cells) if cell.strip()]
    sizes = Counter(k for k, _ in filled)
    worded = Counter(k for k, cell in filled if is_worded(cell))
    # Columns of numbers or keys, and empty ones, need no name.
    columns = sorted(k for k in worded if worded[k] * 2 > sizes[k])
    if len(columns) < 2:
        raise UnknownLayoutError(f"{file}: expected two or more columns of text.")
    texts = [[cells[k] for k in columns[:2]] for cells in rows if len(cells) > columns[1]]
    languages = side_languages(file, texts, options)
    if "-" in languages:
        columns = list(range(width))
    if len(languages) > len(columns):
        raise UnknownLayoutError(
            f"{file}: --langs names {len(languages)} columns, but the file has {len(columns)}."
        )
    line, first = sample[0]
    has_header = any(is_role(name) or guess_language(name) in languages for name in first)
    has_header &= all(len(name.split()) < 3 for name in first)
    passed_over = Counter({"columns beyond those in --langs": len(columns) - len(languages)})
    passed_over["rows taken for a header"] = int(has_header)
    named = dict(zip(columns, languages, strict=False))
    names = (first * has_header + [""] * width)[:width]
    return Layout(named, line * has_header, names, +passed_over)
