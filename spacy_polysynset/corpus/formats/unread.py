"""Formats that have no reader, and that would give nonsense if read as lines or as a table."""

import re

from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.rows import UnknownLayoutError

_BY_SUFFIX = {
    **dict.fromkeys(["mo", "gmo"], "compiled MO catalogues"),
    **dict.fromkeys(["strings", "stringsdict", "xcstrings"], "Apple's strings files"),
    **dict.fromkeys(["yml", "yaml"], "YAML files"),
    **dict.fromkeys(["srt", "vtt"], "subtitles"),
    **dict.fromkeys(["xls", "ods"], "spreadsheets in .xls or .ods"),
    **{"properties": "Java's .properties files", "tbx": "TBX termbases", "ftl": "Fluent files"},
}
_XML_START = r"\s*(?:<(?:\?|!DOCTYPE)[^<>]*>\s*|<!--(?:(?!-->).)*-->\s*)*"
_C_START = r"\s*(?:/\*(?:(?!\*/).)*\*/\s*|//[^\n]*\n\s*)*"
_BY_OPENING = {
    "Android's string resources": rf"{_XML_START}<resources[\s>]",
    "TBX termbases": rf"{_XML_START}<(?:martif|tbx)[\s>]",
    "Wordfast memories": r'"?%?\d{8}~\d{6}"?\t',
    "Apple's strings files": rf'{_C_START}"[^"\n]*"\s*=\s*"[^\n]*";',
}
_OTHER_XML = re.compile(r"\s*<(?:\?xml|!DOCTYPE)\s")


def unread(file: InputFile, kind: str) -> UnknownLayoutError:
    """Return the error for a file of a kind that has no reader."""
    return UnknownLayoutError(
        f"{file}: {kind} cannot be read. Save the translations as TMX, XLIFF, PO, CSV or .xlsx."
    )


def unread_suffix(file: InputFile) -> str | None:
    """Return what a file is, if its extension shows a format that has no reader."""
    return _BY_SUFFIX.get(file.suffix)


def unread_opening(head: str, is_unknown: bool) -> str | None:
    """Return what a file is, if its start shows such a format. `is_unknown`: no reader took it."""
    for kind, opening in _BY_OPENING.items():
        if re.match(opening, head, re.DOTALL):
            return kind
    return "XML files other than TMX and XLIFF" if is_unknown and _OTHER_XML.match(head) else None
