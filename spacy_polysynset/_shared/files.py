"""Writes that leave the old file whole when they fail, and as private when they succeed."""

import errno
import os
import re
import shutil
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from spacy_polysynset.errors import PolysynsetError

_SCRATCH = re.compile(r"\..+\.[0-9a-f]{8}\.partial")
_DISK_FULL = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


class ReadOnlyError(PolysynsetError, PermissionError):
    """An output that may not be written."""


def is_scratch(path: Path) -> bool:
    """Whether `replacing` made this file. Only a process that is killed leaves one behind."""
    return bool(_SCRATCH.fullmatch(path.name))


def sync(path: Path) -> None:
    """Wait until a file has reached the disk."""
    with path.open("rb+") as written:
        os.fsync(written.fileno())


def real_path(path: str | Path) -> Path:
    """Follow links. Unlike `Path.resolve`, leave a loop of them for the system to report."""
    return Path(os.path.realpath(path))


def check_writable(*paths: Path) -> None:
    """Refuse read-only files and folders. A rename would replace such a file, and root may too."""
    for path in paths:
        target = real_path(path)
        if target.exists() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
            raise ReadOnlyError(f"{path} is read-only. Choose another output, or allow writing.")
        folder = next(filter(Path.is_dir, [target, *target.parents]), None)
        if folder and not os.access(folder, os.W_OK):
            raise ReadOnlyError(f"{path} cannot be written, as {folder} is read-only.")


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has succeeded.

    The file keeps its permissions. A durable one has reached the disk by then.
    """
    target = real_path(path)
    if target.exists() and not target.is_file():
        raise PolysynsetError(f"{path} is a folder or a device. Name a file to write.")
    check_writable(path)
    scratch = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        # Where a file is in the folder's place, writing tells so more plainly.
        with suppress(FileExistsError):
            target.parent.mkdir(parents=True)
        if target.exists():
            scratch.touch(0o600, exist_ok=False)
        yield scratch
        if durable:
            sync(scratch)
        if target.exists():
            _copy_permissions(target, scratch)
        scratch.replace(target)
    except OSError as error:
        # The user knows of no scratch file, and a failed write does not say which disk is full.
        is_full = error.errno in _DISK_FULL and not error.filename
        if is_full or str(error.filename) == str(scratch):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        with suppress(OSError):
            scratch.unlink()


def _copy_permissions(old: Path, new: Path) -> None:
    """Give `new` the owner, group, mode and access list of `old`, as far as this user may."""
    wanted = old.stat()
    if os.name == "posix":
        for owner, group in (-1, wanted.st_gid), (wanted.st_uid, -1):
            with suppress(OSError):
                os.chown(new, owner, group)
    # Some file systems, such as FAT, have one mode for all files.
    with suppress(PermissionError):
        shutil.copystat(old, new)
        os.utime(new)
        if new.stat().st_gid != wanted.st_gid:
            new.chmod(stat.S_IMODE(wanted.st_mode) & ~stat.S_IRWXG)
