"""Glossaries: lists of terms and corrections, in CSV, TSV, xlsx or TBX."""

from collections.abc import Sequence
from pathlib import Path

from spacy_polysynset.corpus import formats
from spacy_polysynset.corpus.glossary.entries import Glossary
from spacy_polysynset.corpus.glossary.sheets import delimited_entries, workbook_entries
from spacy_polysynset.corpus.glossary.tbx import tbx_entries
from spacy_polysynset.corpus.inputs import find_files
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.errors import CorpusError

_READERS = {
    **dict.fromkeys(["csv", "tsv", "txt"], delimited_entries),
    **dict.fromkeys(["tbx", "xml"], tbx_entries),
    "xlsx": workbook_entries,
}


def read_glossary(paths: Sequence[str | Path], options: ReadOptions) -> Glossary:
    """Read some files as one glossary."""
    glossary = Glossary()
    for file in (file for path in paths for file in find_files(Path(path).expanduser())):
        read = _READERS.get(formats.format_of_suffix(file.suffix) or file.suffix)
        if not read:
            raise CorpusError(f"{file}: a glossary must be CSV, TSV, .xlsx or TBX.")
        entries = list(read(file, options, glossary.skipped))
        if not entries:
            raise CorpusError(f"{file}: the glossary has no entries.")
        glossary.entries += entries
        glossary.sizes[file.stem] += len(entries)
    if paths and not glossary.entries:
        raise CorpusError(f"{paths[0]}: no glossary files found.")
    return glossary
