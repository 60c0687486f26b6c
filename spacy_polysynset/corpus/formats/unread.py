"""Formats that have no reader, and that would give nonsense if read as lines or as a table."""

import re

from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.rows import UnknownLayoutError

_BY_SUFFIX = {
    **dict.fromkeys(["stringsdict", "xcstrings"], "Apple's .stringsdict and .xcstrings files"),
    **dict.fromkeys(["yml", "yaml"], "YAML files"),
    **dict.fromkeys(["srt", "vtt"], "subtitles"),
    **dict.fromkeys(["xls", "ods"], "spreadsheets in .xls or .ods"),
    "ftl": "Fluent files",
}
_XML = re.compile(r"\s*<(?:\?xml|!DOCTYPE)\s")


def unread_suffix(file: InputFile) -> UnknownLayoutError | None:
    """Return the error for a file whose extension shows a format that has no reader."""
    return _error(file, _BY_SUFFIX[file.suffix]) if file.suffix in _BY_SUFFIX else None


def unread_opening(file: InputFile, head: str) -> UnknownLayoutError | None:
    """Return the error for a file that no reader knows, if its start shows that it is XML."""
    kind = "XML files other than TMX, XLIFF, TBX and Android's"
    return _error(file, kind) if _XML.match(head) else None


def _error(file: InputFile, kind: str) -> UnknownLayoutError:
    return UnknownLayoutError(
        f"{file}: {kind} cannot be read. Save the translations as TMX, XLIFF, PO, CSV or .xlsx."
    )
