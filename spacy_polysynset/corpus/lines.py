"""Files as streams of text and of lines."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import AnyStr

from spacy_polysynset.corpus.encodings import (
    choose_encoding,
    codec_named,
    declared_encoding,
    is_plain_ascii,
)
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.errors import CorpusError

MAX_LINE_CHARS = 1_000_000
# For the formats that are parsed in one piece.
MAX_WHOLE_SIZE = 50 << 20


def read_lines(path: str | Path | InputFile, encoding: str | None = None) -> Iterator[str]:
    """Yield the lines of a plain or compressed text file, without their line ends."""
    file = path if isinstance(path, InputFile) else InputFile(Path(path), Path(path))
    return chain.from_iterable(_split(read_text(file, encoding), file))


def first_lines(file: InputFile, encoding: str | None, count: int) -> list[str]:
    """Return the start of each of a file's first lines: enough to tell its layout."""
    return [line[:20_000] for line in islice(read_lines(file, encoding), count)]


def whole_text(file: InputFile, encoding: str | None) -> str:
    """Return all of a file's text, with a line feed at the end of each line."""
    text = "".join(_limited(read_text(file, encoding), file))
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def whole_bytes(file: InputFile) -> bytes:
    """Return all of a file's content."""
    return b"".join(_limited(file.blocks(), file))


def _limited(blocks: Iterable[AnyStr], file: InputFile) -> Iterator[AnyStr]:
    size = 0
    for block in blocks:
        if (size := size + len(block)) > MAX_WHOLE_SIZE:
            raise CorpusError(f"{file}: a file of this format may have {MAX_WHOLE_SIZE >> 20} MB.")
        yield block


def _split(blocks: Iterable[str], file: InputFile) -> Iterator[list[str]]:
    rest, count, line_end = "", 0, ""
    for block in blocks:
        text = rest + block
        # Beside line feeds, a lone carriage return is a stray that must not shift the lines.
        line_end = line_end or ("\n" if "\n" in text else "\r" if "\r" in text[:-1] else "")
        lines = (text.replace("\r\n", "\n") if "\r" in text else text).split(line_end or "\n")
        # Blocks are shorter than the limit, so only a line that spans blocks can pass it.
        if len(lines[0]) > MAX_LINE_CHARS:
            raise CorpusError(
                f"{file}:{count + 1}: the line is longer than {MAX_LINE_CHARS:,} characters."
            )
        rest = lines.pop()
        count += len(lines)
        yield lines
    if rest:
        yield [rest.removesuffix("\r")]


def read_text(file: InputFile, encoding: str | None = None) -> Iterator[str]:
    """Yield a file's text in blocks."""
    decoder, declared, line = None, None, 1
    for number, block in enumerate(chain(file.blocks(), [b""])):
        if number == 0:
            declared = declared_encoding(block)
        if decoder is None and (encoding or not is_plain_ascii(block)):
            encoding = encoding or choose_encoding(file, block, declared)
            decoder = _decoder(file, encoding)
        try:
            text = decoder.decode(block, final=not block) if decoder else block.decode()
        except UnicodeError as error:
            line += block.count(b"\n", 0, getattr(error, "start", 0))
            raise CorpusError(
                f"{file}:{line}: this is not {encoding} text. "
                "Mend the line, or name the file's encoding with --encoding."
            ) from None
        line += block.count(b"\n")
        yield text.removeprefix("\ufeff") if number == 0 else text


def _decoder(file: InputFile, encoding: str | None) -> codecs.IncrementalDecoder:
    if not encoding:
        raise CorpusError(f"{file}: not text in a known encoding. Name one with --encoding.")
    if not codec_named(encoding):
        raise CorpusError(f"{file}: the encoding {encoding!r} is unknown. Try --encoding cp1252.")
    return codecs.getincrementaldecoder(encoding)()
