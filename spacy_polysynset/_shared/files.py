"""Writes that leave the old file whole when they fail."""

import errno
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_SCRATCH = re.compile(r"\..+\.[0-9a-f]{8}\.partial")


def is_scratch(path: Path) -> bool:
    """Whether `replacing` made this file. Only a process that is killed leaves one behind."""
    return bool(_SCRATCH.fullmatch(path.name))


def sync(path: Path) -> None:
    """Wait until a file has reached the disk."""
    with path.open("rb+") as written:
        os.fsync(written.fileno())


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has succeeded.

    A durable file has reached the disk by then.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield scratch
        if durable:
            sync(scratch)
        scratch.replace(path)
    except OSError as error:
        # A failed write does not say which disk is full.
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) and not error.filename:
            error.filename = str(path)
        raise
    finally:
        scratch.unlink(missing_ok=True)
