"""Tables with a column per language: which row is the header, and which column is what."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from spacy_polysynset._shared.words import has_letter
from spacy_polysynset.corpus.formats.sides import side_languages
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import guess_language, parse_language
from spacy_polysynset.corpus.markup import plain_texts
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import Row, UnknownLayoutError
from spacy_polysynset.errors import CorpusError

# A line number and the cells there.
Record = tuple[int, list[str]]

SAMPLE_ROWS = 200
_TITLE_ROWS = 12
_ROLE = re.compile(
    r"(?<![^\W_])(source|target|src|tgt|trg|text|sentence|segment|term|translation|original)"
    r"(?![^\W_])",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(r"(?=.*(?:[._]\w|\d))[\w.:/-]+", re.ASCII)


@dataclass
class Layout:
    """Where a table's data starts, and the language of each column that has one."""

    columns: dict[int, str]
    # The header's line, or 0.
    header: int
    width: int
    passed_over: Counter[str] = field(default_factory=Counter)

    def rows(self, records: Iterable[Record], origin: str, skipped: Counter[str]) -> Iterator[Row]:
        """Yield the rows below the header."""
        for line, cells in records:
            if line <= self.header:
                continue
            cells += [""] * (self.width - len(cells))
            sides = {language: cells[column] for column, language in self.columns.items()}
            if texts := plain_texts(sides, skipped):
                yield Row(texts, origin, line)


def label_columns(
    names: Sequence[str], values: Sequence[Sequence[str]], options: ReadOptions
) -> dict[int, str]:
    """Return the language of each column or key whose name gives one. `values` are samples."""
    found = {}
    for column, name in enumerate(names):
        bare = _ROLE.sub("", name).strip(" _-:.")
        bare = bare[1:-1] if bare[:1] in ("(", "[") else bare
        language = parse_language(bare)
        if language and (language in options.langs or guess_language(bare)):
            found[column] = language
    # "ID" and "No." are seldom Indonesian and Norwegian.
    for column in [k for k in found if names[k].strip(" .").lower() in ("id", "no")]:
        texts = [text.strip() for text in values[column] if has_letter(text)]
        is_prose = sum(" " in text for text in texts) * 4 > len(values[column])
        if not is_prose and not (texts and found[column] in options.langs):
            del found[column]
    if not found and options.langs:
        roles = [k for k, name in enumerate(names) if _is_role(name)]
        if len(roles) == len(options.langs):
            roles.sort(key=lambda k: not re.search("(?i)source|src|original", names[k]))
            return dict(zip(roles, options.langs, strict=True))
    return found


def _is_role(name: str) -> bool:
    return bool(name.strip()) and not _ROLE.sub("", name).strip(" _-")


def find_header(sample: Sequence[Record], options: ReadOptions) -> Layout | None:
    """Return the layout given by the first row that names two languages."""
    width = max((len(cells) for _, cells in sample), default=0)
    for place, (line, names) in enumerate(sample[:_TITLE_ROWS]):
        below = [cells for _, cells in sample[place + 1 :]]
        values = [[cells[k] for cells in below if k < len(cells)] for k in range(min(width, 2000))]
        columns = label_columns(names[:2000], values, options)
        # Further down, "It" and "Es" are more likely words than the header of a file without one.
        unasked = place and options.langs and not set(options.langs) & set(columns.values())
        if len(set(columns.values())) > 1 and not unasked:
            others = [name.strip() for k, name in enumerate(names) if k not in columns]
            passed_over = Counter(f"columns that are no language ({k})" for k in others if k)
            passed_over["rows above the header"] = place
            return Layout(columns, line, len(names), +passed_over)
    return None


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
    worded = Counter(
        k for k, cell in filled if has_letter(cell) and not _IDENTIFIER.fullmatch(cell)
    )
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
    has_header = any(_is_role(name) or guess_language(name) in languages for name in first)
    has_header &= all(len(name.split()) < 3 for name in first)
    passed_over = Counter({"columns beyond those in --langs": len(columns) - len(languages)})
    passed_over["rows taken for a header"] = int(has_header)
    named = dict(zip(columns, languages, strict=False))
    return Layout(named, line * has_header, width, +passed_over)
