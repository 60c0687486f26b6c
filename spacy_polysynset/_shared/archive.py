"""Named arrays and JSON values in one zip file, the same bytes for the same content."""

import io
import json
import mmap
import struct
import threading
import zipfile
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.lib import format as npy
from zlib_ng import zlib_ng

from spacy_polysynset._shared.files import replacing
from spacy_polysynset._shared.strings import BLOCK_SIZE, deflate_strings, open_strings
from spacy_polysynset.errors import TableError

_CHECKSUM_SIZE = 8
# Deflate shrinks nothing more, so a larger stated size is damage.
_MAX_DEFLATION = 1032
# The fixed part of what precedes an entry's data. It ends in the lengths of the other two parts.
_ENTRY_HEADER = struct.Struct("<26x2H")
# numpy reads an array's header with Python's parser, which some releases of 3.11 and 3.12 let
# threads corrupt: "AST constructor recursion depth mismatch".
_PARSER_LOCK = threading.Lock()


class Packed(NamedTuple):
    """An entry's value as bytes. It may stand wherever the value does."""

    suffix: str
    content: bytes
    # If `content` is compressed already: how, and the size and checksum that it had before.
    source: zipfile.ZipInfo | None = None
    # The value, if it is a list of strings that is worth compressing in blocks.
    strings: list[str] | None = None


def read_array(file: io.BufferedIOBase) -> np.ndarray:
    """Read what `write_array` wrote. `np.load` would hold the GIL throughout."""
    with _PARSER_LOCK:
        npy.read_magic(file)
        shape, is_fortran, dtype = npy.read_array_header_1_0(file)
    if is_fortran or dtype.hasobject:
        raise ValueError("not a plain array")
    array = np.empty(shape, dtype)
    if file.readinto(array.reshape(-1).view(np.uint8).data) != array.nbytes:
        raise ValueError("an array is cut short")
    return array


def write_array(file: io.BufferedIOBase, array: np.ndarray) -> None:
    """`np.save` would hold the GIL, and not tell why a write failed."""
    array = np.ascontiguousarray(array)
    npy.write_array_header_1_0(file, npy.header_data_from_array_1_0(array))
    file.write(array.reshape(-1).view(np.uint8).data)


def archive_bytes(entries: Mapping[str, Any], *, compress: bool = True) -> bytes:
    buffer = io.BytesIO()
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, value in entries.items():
            entry = _pack(value)
            if compress and entry.strings:
                entry = _compressed(entry, zlib.Z_DEFAULT_COMPRESSION)
            suffix, content, source, _ = entry
            # A bare ZipInfo has a fixed date.
            info = zipfile.ZipInfo(f"{name}.{suffix}")
            archive.writestr(info, content, zipfile.ZIP_STORED if source else method)
            if source:
                # zipfile cannot copy compressed data, so it is stored and then labelled again.
                info.compress_type, info.CRC = source.compress_type, source.CRC
                info.file_size, info.comment = source.file_size, source.comment
                buffer.seek(info.header_offset)
                buffer.write(info.FileHeader())
                buffer.seek(0, io.SEEK_END)
        # Unlike the entries' own checksums, this one can be checked without unpacking them.
        archive.comment = bytes(_CHECKSUM_SIZE)
    body = buffer.getbuffer()[:-_CHECKSUM_SIZE]
    return b"".join([body, _checksum(body)])


def _checksum(body: memoryview) -> bytes:
    return b"%08x" % zlib_ng.crc32(body)


def write_archive(path: Path, entries: Mapping[str, Any]) -> None:
    """Write a working file, where speed matters more than size."""
    with replacing(path) as scratch:
        scratch.write_bytes(archive_bytes(entries, compress=False))


def prefixed(prefix: str, entries: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{prefix}/{name}": value for name, value in entries.items() if value is not None}


def compressed_quickly(entry: Packed) -> Packed:
    """Compress several times as fast as `archive_bytes` would, and a little less well."""
    return entry if entry.source else _compressed(entry, 1)


def _compressed(entry: Packed, level: int) -> Packed:
    record = zipfile.ZipInfo()
    record.compress_type, record.CRC = zipfile.ZIP_DEFLATED, zlib.crc32(entry.content)
    record.file_size = len(entry.content)
    if entry.strings:
        content, record.comment = deflate_strings(entry.strings, level, _json)
        return Packed(entry.suffix, content, record)
    # Planes of numbers have runs, but few repeats worth searching for.
    strategy = zlib.Z_DEFAULT_STRATEGY if entry.suffix == "json" else zlib.Z_RLE
    deflater = zlib.compressobj(level, wbits=-zlib.MAX_WBITS, strategy=strategy)
    return Packed(entry.suffix, deflater.compress(entry.content) + deflater.flush(), record)


def _json(value: Any) -> bytes:
    # Its way of writing numbers counts towards fingerprints. Readers need not wait for its import.
    import srsly

    return srsly.json_dumps(value).encode()


def _pack(value: Any) -> Packed:
    if isinstance(value, Packed):
        return value
    if not isinstance(value, np.ndarray):
        is_long = isinstance(value, list) and len(value) > BLOCK_SIZE
        strings = value if is_long and set(map(type, value)) == {str} else None
        return Packed("json", _json(value), strings=strings)
    # Bytes of equal significance go side by side, which halves the compressed size.
    little = np.ascontiguousarray(value, value.dtype.newbyteorder("<"))
    planes = np.moveaxis(little[..., None].view(np.uint8), -1, 0)
    write_array(buffer := io.BytesIO(), planes)
    return Packed(f"{value.dtype.name}.npy", buffer.getvalue())


def _unpack(suffix: str, content: bytes) -> Any:
    if suffix == "json":
        return json.loads(content)
    planes = read_array(io.BytesIO(content))
    dtype = np.dtype(suffix.removesuffix(".npy")).newbyteorder("<")
    if len(planes) == 1:
        return planes[0].view(dtype.name)
    little = np.stack(list(planes), axis=-1).view(dtype)[..., 0]
    # numpy's quick paths need its own dtype, not an equal one with an explicit byte order.
    return little.astype(dtype.name, copy=False).view(dtype.name)


class Archive:
    """Holds the file's bytes, and unpacks an entry each time it is asked for."""

    def __init__(self, content: bytes, origin: str) -> None:
        self.content = content
        self.origin = origin
        try:
            file: Any = content if isinstance(content, mmap.mmap) else io.BytesIO(content)
            entries = zipfile.ZipFile(file).infolist()
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise self.damaged(error) from error
        self._entries = {info.filename.partition(".")[0]: info for info in entries}

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(path.read_bytes(), str(path))

    def __reduce__(self) -> tuple[type, tuple[bytes, str]]:
        return Archive, (self.content, self.origin)

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def __getitem__(self, name: str) -> Any:
        try:
            return self._value(name)
        except (KeyError, ValueError, struct.error, zlib_ng.error) as error:  # type: ignore[misc]
            raise self.damaged(error) from error

    def _value(self, name: str) -> Any:
        return _unpack(self._suffix(name), self._read(name))

    def _suffix(self, name: str) -> str:
        return self._entries[name].filename.partition(".")[2]

    def _stored(self, name: str) -> memoryview:
        info = self._entries[name]
        start = info.header_offset + _ENTRY_HEADER.size
        start += sum(_ENTRY_HEADER.unpack_from(self.content, info.header_offset))
        return memoryview(self.content)[start : start + info.compress_size]

    def _read(self, name: str) -> bytes:
        """`ZipFile.read` would inflate more slowly, and copy the bytes several times."""
        info, stored = self._entries[name], self._stored(name)
        if info.compress_type == zipfile.ZIP_STORED:
            content = bytes(stored)
        else:
            room = min(info.file_size + 1, _MAX_DEFLATION * len(stored))
            content = zlib_ng.decompress(stored, -zlib.MAX_WBITS, room)
        if zlib_ng.crc32(content) != info.CRC:
            raise ValueError(f"wrong checksum of {name}")
        return content

    def copy(self, name: str) -> Packed:
        """Return an entry for another archive, without unpacking it."""
        return Packed(self._suffix(name), bytes(self._stored(name)), self._entries[name])

    def reusing(self, entries: Mapping[str, Any]) -> dict[str, Packed]:
        """Pack entries. Those that this archive has alike need not be compressed again."""
        packed = {name: _pack(value) for name, value in entries.items()}
        for name, (suffix, content, source, _) in packed.items():
            is_rival = not source and name in self and self._suffix(name) == suffix
            may_be_alike = is_rival and self._entries[name].file_size == len(content)
            if may_be_alike and self._read(name) == content:
                packed[name] = self.copy(name)
        return packed

    def names(self, prefix: str) -> list[str]:
        return [name for name in self._entries if name.startswith(prefix)]

    def section(self, prefix: str = "") -> dict[str, Any]:
        """Return the entries whose names start with `prefix`, under the rest of their names."""
        return {name.removeprefix(prefix): self[name] for name in self.names(prefix)}

    def verify(self) -> None:
        if _checksum(memoryview(self.content)[:-_CHECKSUM_SIZE]) != self.content[-_CHECKSUM_SIZE:]:
            raise self.damaged("wrong checksum")

    def damaged(self, cause: object) -> TableError:
        return TableError(f"{self.origin} is damaged ({cause}). Copy or build it again.")


class SkimmedArchive(Archive):
    """Maps its file, which must not change meanwhile, and gives long lists as `Strings`."""

    @classmethod
    def open(cls, path: Path) -> Self:
        with path.open("rb") as file:
            # An empty file cannot be mapped.
            content: Any = file.peek(1) and mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return cls(content, str(path))

    def _value(self, name: str) -> Any:
        index = self._entries[name].comment
        return open_strings(self._stored(name), index) if index else super()._value(name)


def kept_archive(path: Path, fingerprint: str, compute: Callable[[], Mapping[str, Any]]) -> Archive:
    """Return what `compute` gave under this fingerprint. It is kept at `path`, if that can be."""
    with suppress(OSError, TableError):
        stored = Archive.open(path)
        stored.verify()
        if stored["fingerprint"] == fingerprint:
            return stored
    content = archive_bytes({**compute(), "fingerprint": fingerprint}, compress=False)
    with suppress(OSError), replacing(path) as scratch:
        scratch.write_bytes(content)
    return Archive(content, str(path))
