"""Text files as streams of lines."""

import gzip
import io
import lzma
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import charset_normalizer

from spacy_polysynset.errors import CorpusError

MAX_LINE_CHARS = 1_000_000
_BLOCK = 1 << 18


def read_lines(path: str | Path, encoding: str | None = None) -> Iterator[str]:
    """Yield the lines of a plain or compressed text file, without their line ends."""
    return chain.from_iterable(_line_blocks(Path(path), encoding))


def _line_blocks(path: Path, encoding: str | None) -> Iterator[list[str]]:
    opener: Any = {".gz": gzip.open, ".xz": lzma.open}.get(path.suffix.lower(), open)
    try:
        with opener(path, "rb") as stream:
            if not encoding:
                sample = stream.read(_BLOCK) + stream.readline(_BLOCK)
                match = charset_normalizer.from_bytes(sample).best()
                encoding = match.encoding if match and match.encoding != "ascii" else "utf_8"
                stream.seek(0)
            text = io.TextIOWrapper(stream, encoding.replace("utf_8", "utf_8_sig"), newline="")
            rest = ""
            while block := text.read(_BLOCK):
                *lines, rest = (rest + block).replace("\r\n", "\n").split("\n")
                if len(rest) > MAX_LINE_CHARS:
                    raise CorpusError(f"{path}: a line is over {MAX_LINE_CHARS:,} characters.")
                yield lines
            if rest:
                yield [rest]
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error, UnicodeError) as error:
        raise CorpusError(f"{path}: the file is damaged ({error}).") from None
