"""The entries of a compiled gettext catalogue."""

import struct
from collections.abc import Iterator

import polib

from spacy_polysynset.corpus.encodings import codec_named
from spacy_polysynset.corpus.formats.po_syntax import CHARSET, Entry
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import whole_bytes
from spacy_polysynset.errors import CorpusError

_BYTE_ORDERS = {b"\xde\x12\x04\x95": "<", b"\x95\x04\x12\xde": ">"}


def is_compiled(file: InputFile) -> bool:
    """Whether a catalogue is an MO file."""
    return file.suffix in ("mo", "gmo") or next(file.blocks(), b"")[:4] in _BYTE_ORDERS


def compiled_entries(file: InputFile, encoding: str | None) -> Iterator[Entry]:
    """Yield the header, then the entries. Each has its number in place of a line."""
    data = whole_bytes(file)
    try:
        platform_entries = _check_tables(data)
        # Latin-1 keeps the bytes, as polib would stop at those that Windows adds to a charset.
        catalogue = polib.mofile(data, encoding="latin-1")
    except (KeyError, OSError, struct.error):
        raise CorpusError(f"{file}: the MO file is damaged or cut short.") from None
    header = "".join(f"{name}: {value}\n" for name, value in catalogue.metadata.items())
    declared = CHARSET.search(header)
    charset = encoding or (declared and codec_named(declared[1])) or "utf-8"
    yield Entry(0, strings={"msgid": "", "msgstr": header})
    for number, entry in enumerate(catalogue, 1):
        forms = {f"msgstr[{form}]": text for form, text in entry.msgstr_plural.items()}
        raw = {
            name: getattr(entry, name) for name in ("msgctxt", "msgid", "msgid_plural", "msgstr")
        }
        try:
            strings = {
                k: v.encode("latin-1").decode(charset) for k, v in (raw | forms).items() if v
            }
        except (UnicodeError, LookupError):
            raise CorpusError(
                f"{file}: entry {number} is not {charset} text. Name its encoding with --encoding."
            ) from None
        yield Entry(number, strings=strings)
    for _ in range(platform_entries):
        yield Entry(flaw="entries with a format that depends on the platform")


def _check_tables(data: bytes) -> int:
    """Raise an error if the last string is cut, and count the entries with macros such as PRIu64.

    polib would notice neither.
    """
    order = _BYTE_ORDERS[data[:4]]
    revision, count, _, translations = struct.unpack_from(order + "4I", data, 4)
    if count:
        size, start = struct.unpack_from(order + "2I", data, translations + 8 * (count - 1))
        struct.unpack_from(f"{size}s", data, start)
    return min(struct.unpack_from(order + "I", data, 36)[0], len(data)) if revision & 0xFFFF else 0
