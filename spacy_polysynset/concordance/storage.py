"""The concordance on disk: one SQLite file beside the table, whose blobs are packed arrays.

It has three SQL tables:

- `entries`: JSON values and arrays by name. "meta" has the fingerprint of the table, whose word,
  member and synset numbers the rest uses.
- `sentences`: blocks of consecutive rows; see `rows`.
- `postings`: where each term and synset occurs; see `postings`.

Format 2 adds each language's file, line and text as written, the sentences of repeated pairs, and
for each occurrence its neighbours (see `phrases`) and which of its term's words it is.
"""

import json
import os
import sqlite3
import struct
import threading
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

import numpy as np

from spacy_polysynset.errors import TableError

FORMAT_VERSION = 2
_APPLICATION_ID = b"PSyn"
_APPLICATION_ID_AT = slice(68, 72)
SCHEMA = f"""
    PRAGMA journal_mode = OFF;
    PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)};
    PRAGMA user_version = {FORMAT_VERSION};
    BEGIN;
    CREATE TABLE entries (name TEXT PRIMARY KEY, content BLOB);
    CREATE TABLE sentences (first_row INTEGER PRIMARY KEY, content BLOB);
    CREATE TABLE postings (
        name TEXT, segment INTEGER, last_key INTEGER, content BLOB,
        PRIMARY KEY (name, segment, last_key)
    );
"""
_TYPES = {width: np.dtype(f"<u{width}") for width in (1, 2, 4, 8)}


def is_concordance(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(_APPLICATION_ID_AT.stop)[_APPLICATION_ID_AT] == _APPLICATION_ID


def pack(columns: Sequence[np.ndarray]) -> bytes:
    """Join arrays of whole numbers from zero up, each in as few bytes as its largest needs."""
    header, parts = [len(columns)], []
    for column in columns:
        largest = column.max(initial=0)
        width = np.min_scalar_type(largest).itemsize if largest else 0
        header += width, len(column)
        if width:
            parts.append(column.astype(_TYPES[width]).tobytes())
    return b"".join([struct.pack(f"<{len(header)}I", *header), *parts])


def unpack(content: bytes) -> list[np.ndarray]:
    (count,) = struct.unpack_from("<I", content)
    header = struct.unpack_from(f"<{2 * count}I", content, 4)
    columns, start = [], 4 + 8 * count
    for width, length in zip(header[::2], header[1::2], strict=True):
        if width:
            columns.append(np.frombuffer(content, _TYPES[width], length, start))
        else:
            columns.append(np.zeros(length, np.uint8))
        start += width * length
    return columns


def connect_read_only(path: PurePath) -> sqlite3.Connection:
    # `as_uri` would make a host of a Windows network path's server, and SQLite allows no host.
    place = quote(os.fsencode(path.as_posix()), safe="/:")
    uri = f"file://{'' if place.startswith('/') else '/'}{place}?mode=ro&immutable=1"
    return sqlite3.connect(uri, uri=True, check_same_thread=False)


class Store:
    """A concordance file, open for reading by any thread."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.exists():
            raise TableError(
                f"{path} does not exist. `polysynset build` writes it, unless --no-concordance."
            )
        if not is_concordance(path):
            raise TableError(f"{path} is not a concordance. Move it away, and build again.")
        # One connection keeps to one file, even if a build puts another in its place.
        self._connection = connect_read_only(path)
        self._lock = threading.Lock()
        (self.version,) = self.first("PRAGMA user_version")
        if self.version > FORMAT_VERSION:
            self.close()
            raise TableError(
                f"{path} has format {self.version}, and this spacy-polysynset reads up to "
                f"format {FORMAT_VERSION}. Upgrade spacy-polysynset."
            )

    def first(self, query: str, *values: object) -> tuple[Any, ...]:
        """Return the first record that a query finds, or an empty one."""
        try:
            with self._lock:
                return self._connection.execute(query, values).fetchone() or ()
        except sqlite3.DatabaseError as error:
            raise self.damaged(error) from error

    def entry(self, name: str) -> bytes:
        found = self.first("SELECT content FROM entries WHERE name = ?", name)
        if not found:
            raise self.damaged(f"it has no {name}")
        return found[0]

    def json(self, name: str) -> Any:
        try:
            return json.loads(self.entry(name))
        except (json.JSONDecodeError, UnicodeDecodeError) as error:
            raise self.damaged(error) from error

    def damaged(self, cause: object) -> TableError:
        return TableError(f"{self.path} is damaged ({cause}). Copy or build it again.")

    def close(self) -> None:
        self._connection.close()
