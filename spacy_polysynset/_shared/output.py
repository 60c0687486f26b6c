"""Results as they leave the program: safe for a terminal, as JSON Lines, to a file or stdout."""

import json
import re
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from spacy_polysynset._shared.files import replacing
from spacy_polysynset._shared.overwriting import is_stdout

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# JSON allows these in a string, but some readers end a line at them.
_LINE_BREAK = re.compile("[\x85\u2028\u2029]")
# These would also steer a terminal.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def printable(line: str, stand_in: str = " ") -> str:
    return line if line.isprintable() else _CONTROL.sub(stand_in, line)


def percent(share: float) -> str:
    return f"{share:.0%}" if share > 0.005 else "<1%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def json_line(record: object) -> str:
    line = _encode(record) + "\n"
    return line if line.isascii() else _LINE_BREAK.sub(lambda m: f"\\u{ord(m[0]):04x}", line)


def write_chunks(chunks: Iterable[str | bytes], path: Path | None, flush: bool = False) -> None:
    """Write to a file, which is replaced only on success, or to stdout if there is none."""
    with ExitStack() as stack:
        if path is None or is_stdout(path):
            stream = sys.stdout.buffer
        else:
            is_device = path.is_fifo() or path.is_char_device()
            target = path if is_device else stack.enter_context(replacing(path))
            stream = stack.enter_context(target.open("wb"))
        for chunk in chunks:
            stream.write(chunk.encode(errors="replace") if isinstance(chunk, str) else chunk)
            if flush:
                stream.flush()
        stream.flush()
