"""The encoding of a file: the one that it declares, else UTF-8, else chardet's guess."""

import codecs
import logging
import re

from spacy_polysynset.corpus.inputs import BLOCK, InputFile

# Is told the file and the encoding of each guess.
guesses = logging.getLogger(__name__)

_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""")
_PO_HEADER = re.compile(rb'msgid\s*""\s*msgstr((?:\s*"[^"\\\n]*(?:\\.[^"\\\n]*)*")+)', re.DOTALL)
_PO_CHARSET = re.compile(rb"charset\s*=\s*([\w.:-]+)")
# Windows programs declare these and write their supersets.
_SUPERSETS = {
    **{"iso8859-1": "cp1252", "iso8859-9": "cp1254", "tis-620": "cp874", "big5": "cp950"},
    **{"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"},
}
# So many different characters are not sound UTF-8 by chance, as a word or two may be.
_BEYOND_CHANCE = 8
# What people save text in. Offered all that it knows, chardet finds exotic ones in short files.
_IN_USE = [
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *(f"cp{page}" for page in (*range(1250, 1259), 874, 850, 852, 866, 932, 949)),
    *(f"iso8859-{part}" for part in (2, 5, 6, 7, 8, 13, 15)),
    *("koi8-r", "koi8-u", "mac-roman", "gb18030", "big5hkscs", "euc_jis_2004", "iso2022_jp_2"),
]
_ISO_2022_SHIFT = b"\x1b$"
_LONG_ASCII = re.compile(rb"[\t-\r -~]{200,}")


def codec_named(name: str) -> str | None:
    """Return the codec that reads text declared as `name`, if there is one."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        return None
    codec = codecs.lookup(name).name
    return _SUPERSETS.get(codec, codec)


def declared_encoding(block: bytes) -> str | None:
    """Return the legacy encoding that an XML declaration or a PO header names."""
    match = _XML_DECLARATION.match(block)
    if not match and not block.startswith(codecs.BOM_UTF8) and (header := _PO_HEADER.search(block)):
        match = _PO_CHARSET.search(re.sub(rb'"\s*"|\\\r?\n', b"", header[1]))
    codec = codec_named(match[1].decode()) if match else None
    # Whether a file is Unicode shows in its bytes, and templates declare it regardless.
    return None if not codec or codec.startswith(("utf", "ascii")) else codec


def is_plain_ascii(block: bytes) -> bool:
    """Whether a block reads the same in every encoding, and so says nothing of the file's."""
    return block.isascii() and b"\0" not in block and not _has_shift(block)


def _has_shift(block: bytes) -> bool:
    # One byte is found many times quicker than two.
    return _ISO_2022_SHIFT[0] in block and _ISO_2022_SHIFT in block


def choose_encoding(file: InputFile, block: bytes, declared: str | None) -> str | None:
    """Return the encoding of a file, given its first block that is not plain ASCII."""
    is_last = len(block) != BLOCK
    try:
        text, is_utf8 = codecs.utf_8_decode(block, "strict", is_last)[0], True
    except UnicodeError:
        text, size = codecs.utf_8_decode(block, "ignore", is_last)
        # A stray byte in UTF-8 is an error at its line, not a reason to garble every other accent.
        is_utf8 = size - len(text.encode()) <= len(text) - len(text.encode("ascii", "ignore"))
    is_utf8 &= (0 not in block or block.count(0) * 50 < len(block)) and not _has_shift(block)
    if declared:
        # An editor that saves a file again as UTF-8 leaves its declaration as it was.
        variety = sum(not character.isascii() for character in set(text))
        is_stale = is_utf8 and (declared == "cp1252" or variety >= _BEYOND_CHANCE)
        return "utf-8" if is_stale else declared
    if is_utf8:
        return "utf-8"
    import chardet

    # It judges by the start of its input, so long runs of ASCII give way to their outer words.
    sample = block if b"\0" in block else _LONG_ASCII.sub(_outer_words, block)
    guess = chardet.detect(sample, max_bytes=len(sample), include_encodings=_IN_USE)["encoding"]
    if guess:
        guesses.info("%s is read as %s.", file, guess)
    return guess


def _outer_words(run: re.Match[bytes]) -> bytes:
    return run[0][:10] + b" " + run[0][-10:]
