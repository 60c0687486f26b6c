"""Apple's .strings files. Of the libraries that parse them fully, none gives line numbers."""

import plistlib
import re
from collections.abc import Iterator

from spacy_polysynset.corpus.formats.c_syntax import GAP, STRING
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import whole_bytes, whole_text
from spacy_polysynset.corpus.resources.escapes import unescape
from spacy_polysynset.corpus.resources.messages import Message
from spacy_polysynset.errors import CorpusError

_WORD = r"[\w$:./-]+"
# A key alone is its own text. Editors and merges leave semicolons out, or double them.
_ENTRY = re.compile(rf"({STRING}|{_WORD}){GAP}(?:={GAP}({STRING}|{_WORD}(?={GAP};))|;)")
_BETWEEN = re.compile(rf"{GAP}(?:;{GAP})*")


def apple_messages(file: InputFile, encoding: str | None) -> Iterator[Message]:
    """Yield the entries, such as `"key" = "text";`."""
    if next(file.blocks(), b"").startswith(b"bplist"):
        yield from _compiled_messages(file)
        return
    text = whole_text(file, encoding)
    line, counted, at = 1, 0, 0
    while (at := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", counted, at)
        if not (entry := _ENTRY.match(text, at)):
            raise CorpusError(f'{file}:{line}: expected an entry such as "key" = "text";')
        counted, at = at, entry.end()
        yield Message((_unquoted(entry[1]),), _unquoted(entry[2] or entry[1]), line)


def _compiled_messages(file: InputFile) -> Iterator[Message]:
    """Xcode makes a binary list of the file. Each entry has its number in place of a line."""
    try:
        entries = plistlib.loads(whole_bytes(file)).items()
    except (ValueError, AttributeError):
        raise CorpusError(f"{file}: the compiled strings file is damaged or cut short.") from None
    for number, (key, text) in enumerate(entries, 1):
        if isinstance(text, str):
            yield Message((str(key),), text, number)


def _unquoted(string: str) -> str:
    return unescape(string[1:-1]) if string[0] == '"' else string
