"""The files behind the paths that a user gives: plain, compressed, in folders or in archives."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from spacy_polysynset._shared.table_files import CONCORDANCE_SUFFIX, TABLE_FILE
from spacy_polysynset.corpus.languages import uncompressed
from spacy_polysynset.errors import CorpusError

# Real corpora shrink 3 to 50 times. Anything may expand to the allowance.
MAX_EXPANSION = 500
EXPANSION_ALLOWANCE = 4 << 20
BLOCK = 1 << 18

_DECOMPRESSORS: dict[bytes, Any] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_TAR_SUFFIXES = (".tar", ".tgz", ".txz")
_KINDS_NAMED = 8


@dataclass(frozen=True)
class InputFile:
    """A file on disk or in an archive. `path` is what messages and rows call it."""

    path: Path
    # The file on disk: the archive, for a member.
    disk: Path
    # Whether the user gave this very file, rather than its folder or archive.
    named: bool = True
    open_member: Callable[[IO[bytes]], IO[bytes] | None] | None = None

    def __str__(self) -> str:
        return str(self.path)

    @property
    def suffix(self) -> str:
        """The extension under any compression, in lower case and without its dot."""
        return Path(uncompressed(self.path.name)).suffix[1:].lower()

    @property
    def stem(self) -> str:
        """The name without compression and extension."""
        return Path(uncompressed(self.path.name)).stem

    def blocks(self) -> Iterator[bytes]:
        """Yield the content, decompressed."""
        with self.disk.open("rb") as raw, reporting_damage(self.path), ExitStack() as stack:
            stream: Any = raw
            if self.open_member:
                stream = stack.enter_context(self.open_member(raw) or raw)
            head = stream.peek(8)
            for magic, decompress in _DECOMPRESSORS.items():
                if head.startswith(magic):
                    stream = stack.enter_context(decompress(stream))
            size = 0
            while block := stream.read(BLOCK):
                size += len(block)
                if stream is not raw and raw.seekable():
                    # A zip member is read through the archive's own handle, so `raw` stands still.
                    check_expansion(self.path, size, raw.tell() or self.disk.stat().st_size)
                yield block


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    """Turn the many errors of a broken archive into one."""
    try:
        yield
    except (EOFError, OSError, RuntimeError, lzma.LZMAError, zlib.error) as error:
        raise CorpusError(f"{path}: cannot be read; it may be damaged ({error}).") from None
    except (zipfile.BadZipFile, tarfile.TarError):
        raise CorpusError(f"{path}: the archive is damaged or cut short.") from None


def check_expansion(path: Path, size: int, compressed: int) -> None:
    """Refuse data that expands more than any real text does."""
    if size > EXPANSION_ALLOWANCE + MAX_EXPANSION * compressed:
        raise CorpusError(
            f"{path}: expands to over {MAX_EXPANSION} times its size. If it is sound, unpack it."
        )


def open_zip(path: Path, content: Path | IO[bytes], size: int) -> zipfile.ZipFile:
    """Open a zip archive of `size` bytes, unless it expands past the limit."""
    with reporting_damage(path):
        archive = zipfile.ZipFile(content)
    check_expansion(path, sum(member.file_size for member in archive.infolist()), size)
    return archive


def find_files(path: Path, named: bool = True) -> Iterator[InputFile]:
    """Yield the files that `path` stands for, in a fixed order, without hidden ones.

    A folder may hold what an earlier build wrote. That is left out; its work folders are hidden.
    """
    if path.is_dir():
        for child in sorted(path.iterdir()):
            leads_back = child.is_symlink() and any(
                child.resolve() == folder.resolve() for folder in child.parents
            )
            if not _is_hidden(child.name) and not leads_back and not _is_build_output(child):
                yield from find_files(child, named=False)
    elif not path.is_file():
        if named:
            problem = "is a pipe or device; save it to a file" if path.exists() else "no such file"
            raise CorpusError(f"{path}: {problem}.")
    # An empty messages_en.properties is usual: it makes Java fall back on the source.
    elif named and not path.stat().st_size and path.suffix != ".properties":
        raise CorpusError(f"{path}: the file is empty.")
    elif path.suffix.lower() == ".zip" or uncompressed(path.name).lower().endswith(_TAR_SUFFIXES):
        members = _zip_members(path) if path.suffix.lower() == ".zip" else _tar_members(path)
        for name, opener in sorted(members.items()):
            if not any(map(_is_hidden, Path(name).parts)):
                yield InputFile(path / name.lstrip("/"), path, False, opener)
    else:
        yield InputFile(path, path, named)


def left_out(reason: str, files: Sequence[InputFile]) -> Counter[str]:
    """Count files under one reason, which names their commonest kinds: "why (*.py, README.md)"."""
    by_suffix = Counter(file.suffix for file in files)
    kinds = Counter(
        f"*.{file.suffix}" if file.suffix and by_suffix[file.suffix] > 1 else file.path.name
        for file in files
    )
    named = ", ".join(kind for kind, _ in kinds.most_common(_KINDS_NAMED))
    return +Counter({f"{reason} ({named}{', …' * (len(kinds) > _KINDS_NAMED)})": len(files)})


def _is_hidden(name: str) -> bool:
    # "~$" marks Excel's lock files.
    return name.startswith((".", "~$", "__MACOSX", "__pycache__", "node_modules"))


def _is_build_output(path: Path) -> bool:
    # A corpus may be called table.zip too.
    if path.name == TABLE_FILE and zipfile.is_zipfile(path):
        with reporting_damage(path), zipfile.ZipFile(path) as archive:
            return {"meta.json", "synsets/ids.json"} <= set(archive.namelist())
    return path.name.endswith(CONCORDANCE_SUFFIX)


def _zip_members(path: Path) -> dict[str, Any]:
    archive = open_zip(path, path, path.stat().st_size)
    return {
        member.filename.replace("\\", "/"): lambda _, member=member: archive.open(member.filename)
        for member in archive.infolist()
        if not member.is_dir()
    }


def _tar_members(path: Path) -> dict[str, Any]:
    def extract(member: tarfile.TarInfo, raw: IO[bytes]) -> IO[bytes] | None:
        return tarfile.open(fileobj=raw).extractfile(member)

    members = {}
    with reporting_damage(path), tarfile.open(path) as archive:
        for member in archive:
            check_expansion(path, member.offset + member.size, path.stat().st_size)
            if member.isfile():
                members[member.name] = partial(extract, member)
    return members
