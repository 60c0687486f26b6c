"""Refusing an output that is also an input, under whatever name it is reached."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from spacy_polysynset._shared.files import check_writable, real_path
from spacy_polysynset._shared.table_files import is_table_file
from spacy_polysynset.errors import PolysynsetError

# As an input this is stdin, and as an output stdout.
STANDARD = Path("-")
# It holds the bundled table and some benchmarks' labels.
_PACKAGE = Path(__file__).parent.parent


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that is read-only, a table's file, an input, or in an input folder."""
    name = "The standard output" if output == STANDARD else str(output)
    if output != STANDARD and is_table_file(output):
        raise PolysynsetError(f"{name} is a table's own file. Choose another output.")
    written = _status(output, sys.stdout)
    if not written or not stat.S_ISREG(written.st_mode):
        return
    # The shell has just made such a file, as in `read . > rows.jsonl`.
    is_new = output == STANDARD and not written.st_size
    for given in [*map(_expanded, inputs), _PACKAGE]:
        for path in [given] if is_new else _with_contents(given, set()):
            if (read := _status(path, sys.stdin)) and os.path.samestat(read, written):
                which = "on stdin" if path == STANDARD else path
                known_as = "" if path == output else f" {which}"
                raise PolysynsetError(f"{name} is the input{known_as}. Choose another output.")
    if not is_stdout(output):
        check_writable(output)


def is_stdout(path: Path) -> bool:
    """Whether writing to `path` is writing to stdout, as with /dev/stdout."""
    named, open_now = _status(path, sys.stdout), _status(STANDARD, sys.stdout)
    return path == STANDARD or bool(named and open_now and os.path.samestat(named, open_now))


def _expanded(path: Path) -> Path:
    """The readers take ~ for a home folder, but a name such as ~draft.txt is a file's."""
    return path.expanduser() if path.parts[:1] == ("~",) else path


def _status(path: Path, standard: IO[str] | None) -> os.stat_result | None:
    # The stream may be closed, or be no file at all.
    with suppress(OSError, ValueError):
        if path != STANDARD:
            return real_path(path).stat()
        return os.fstat(standard.fileno()) if standard else None
    return None


def _with_contents(path: Path, seen: set[Path]) -> Iterator[Path]:
    """Yield a path and all that lies in it. Like the readers, follow links."""
    yield path
    with suppress(OSError):
        if path != STANDARD and path.is_dir() and real_path(path) not in seen:
            seen.add(real_path(path))
            for child in path.iterdir():
                yield from _with_contents(child, seen)
