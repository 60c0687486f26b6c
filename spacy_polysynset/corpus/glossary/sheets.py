"""Glossaries with a column per language, such as the CSV that `export` writes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from spacy_polysynset.corpus.formats.column_languages import label_columns, named_languages
from spacy_polysynset.corpus.formats.columns import (
    SAMPLE_ROWS,
    TITLE_ROWS,
    Layout,
    Record,
    column_of,
    find_layout,
)
from spacy_polysynset.corpus.formats.delimited import checked_records, sample_records
from spacy_polysynset.corpus.formats.quoting import MAX_CELL_LINES
from spacy_polysynset.corpus.formats.xlsx import open_workbook, sheet_records
from spacy_polysynset.corpus.glossary.entries import (
    ACTIONS,
    ADD,
    NO_TERMS,
    REMOVE,
    Entry,
    terms_by_language,
)
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import first_lines
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.errors import CorpusError

# A column's name -> the field of `Entry` that it fills.
_FIELDS = {
    **dict.fromkeys(["synset", "synset id"], "synset"),
    **dict.fromkeys(["gloss", "definition"], "gloss"),
    **dict.fromkeys(["part of speech", "pos"], "pos"),
    "action": "action",
}
_EXPORTED = {"uses", "confidence", "wordnet ili", "license", "credits"}
_SYNONYMS = re.compile(r"^\s*synonyms?[\s_:-]*", re.IGNORECASE)
_BETWEEN_TERMS = re.compile(r"[|;\n；]")
# An export puts this before whatever a spreadsheet would take for a formula.
_APOSTROPHE = re.compile(r"""(^|[;,\t\r\n])'(?=[\s"]*[=+\-@＝＋－＠])""")


def delimited_entries(
    file: InputFile, options: ReadOptions, skipped: Counter[str]
) -> Iterator[Entry]:
    head = first_lines(file, options.encoding, SAMPLE_ROWS + MAX_CELL_LINES)
    samples = {mark: sample_records(head, mark) for mark in "\t;,"}
    layouts = {mark: _header(sample, options) for mark, sample in samples.items()}
    mark = max(samples, key=lambda k: (bool(layouts[k]), sum(len(c) > 1 for _, c in samples[k])))
    layout = layouts[mark] or find_layout(file, samples[mark], options)
    is_spaced = any(name.startswith(" ") for name in layout.names[1:])
    records = checked_records(file, options, mark, layout.width, layout.header, is_spaced)
    return _entries(records, layout, str(file), skipped)


def workbook_entries(
    file: InputFile, options: ReadOptions, skipped: Counter[str]
) -> Iterator[Entry]:
    with open_workbook(file) as book:
        sheets = {sheet.title: list(sheet_records(sheet)) for sheet in book.worksheets}
    found = {title: _header(rows[:SAMPLE_ROWS], options) for title, rows in sheets.items()}
    layouts = {title: layout for title, layout in found.items() if layout}
    if not layouts:
        fullest = max(sheets, key=lambda title: len(sheets[title]))
        layouts[fullest] = find_layout(file, sheets[fullest][:SAMPLE_ROWS], options)
    for title, records in sheets.items():
        if title in layouts:
            origin = f"{file}[{title}]" if len(sheets) > 1 else str(file)
            yield from _entries(records, layouts[title], origin, skipped)
        elif records:
            skipped[f"sheets that name no languages ({title})"] += 1


def _key(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.lower()))


def _header(sample: Sequence[Record], options: ReadOptions) -> Layout | None:
    """Find the first row that names two languages, or one beside a column of synsets."""
    for place, (line, names) in enumerate(islice(sample, TITLE_ROWS)):
        keys, below = list(map(_key, names)), [cells for _, cells in sample[place + 1 :]]
        free = ["" if key in _FIELDS else name for key, name in zip(keys, names, strict=True)]
        columns = label_columns(free, partial(column_of, below), options)
        if len(set(columns.values())) + ("synset" in map(_FIELDS.get, keys)) > 1:
            others = [_SYNONYMS.sub("", name) * bool(_SYNONYMS.match(name)) for name in names]
            columns |= named_languages(others, options)
            passed_over = Counter(
                f"columns that are no language ({names[k].strip()})"
                for k, key in enumerate(keys)
                if key and k not in columns and key not in {*_FIELDS, *_EXPORTED}
            )
            passed_over["rows above the header"] = place
            return Layout(columns, line, names, +passed_over)
    return None


def _entries(
    records: Iterable[Record], layout: Layout, origin: str, skipped: Counter[str]
) -> Iterator[Entry]:
    skipped += layout.passed_over
    names, order = layout.names, list(range(layout.width))
    fields = {_FIELDS[key]: k for k, key in enumerate(map(_key, names)) if key in _FIELDS}
    for line, cells in records:
        if line <= layout.header:
            continue
        cells = (cells + [""] * layout.width)[: layout.width]
        if sorted(cells) == sorted(names):
            order = list(map(cells.index, names))
            skipped["headers after the first"] += 1
            continue
        texts = [_APOSTROPHE.sub(r"\1", column_of([cells], k).get(0, "")) for k in order]
        terms = terms_by_language(
            (language, term)
            for k, language in layout.columns.items()
            for term in _BETWEEN_TERMS.split(texts[k])
        )
        given = {field: " ".join(texts[k].split()) for field, k in fields.items()}
        action, place = given.pop("action", "").lower() or ADD, f"{origin}:{line}"
        if action not in ACTIONS:
            raise CorpusError(f"{place}: the action is {action!r}, not add, prefer or remove.")
        if action == REMOVE and not given.get("synset"):
            raise CorpusError(f"{place}: to remove a member, name its synset in a column 'synset'.")
        if terms:
            yield Entry(terms, place, action=action, **given)
        else:
            skipped[NO_TERMS] += 1
