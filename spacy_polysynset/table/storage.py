"""A table on disk: a folder with one archive, which a single rename replaces."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from spacy_polysynset._shared.archive import Archive, archive_bytes
from spacy_polysynset._shared.files import check_writable, is_scratch, replacing
from spacy_polysynset._shared.table_files import TABLE_FILE
from spacy_polysynset.errors import TableError

FORMAT_VERSION = 3
BUNDLED = Path(__file__).parent.parent / "bundled"


def read_table(folder: Path, kind: type[Archive] = Archive) -> Archive:
    if not (folder / TABLE_FILE).is_file():
        cause = f"is not a table: it has no {TABLE_FILE}" if folder.exists() else "does not exist"
        raise TableError(f"{folder} {cause}. Make a table with `polysynset build`.")
    return kind.open(folder / TABLE_FILE)


def read_meta(archive: Archive) -> dict[str, Any]:
    meta = archive["meta"]
    if not isinstance(meta, dict) or not isinstance(meta.get("format"), int):
        raise archive.damaged("it names no format")
    if meta["format"] > FORMAT_VERSION:
        raise TableError(
            f"{archive.origin} has format {meta['format']}, and this spacy-polysynset reads up to "
            f"format {FORMAT_VERSION}. Upgrade spacy-polysynset."
        )
    archive.verify()
    return meta


def table_bytes(entries: Mapping[str, Any], meta: Mapping[str, Any]) -> bytes:
    """`entries` come from one of the two schemas."""
    # Only writers need it, and it takes long to import.
    import hashlib

    fingerprint = hashlib.sha256(archive_bytes(entries, compress=False)).hexdigest()[:16]
    meta = {"format": FORMAT_VERSION, "fingerprint": fingerprint, **meta}
    return archive_bytes({"meta": meta, **entries})


def check_replaceable(folder: Path) -> None:
    """Refuse an output that holds anything but a table, or is read-only."""
    check_writable(folder, folder / TABLE_FILE)
    if folder.is_dir() and (folder / TABLE_FILE).is_file():
        try:
            read_meta(read_table(folder))
        except TableError as error:
            raise TableError(f"{error} To build here, delete it first.") from error
    elif folder.exists() and not (folder.is_dir() and all(map(is_scratch, folder.iterdir()))):
        raise TableError(f"{folder} holds something other than a table. Choose another output.")


def write_table(folder: Path, content: bytes) -> None:
    with replacing(folder / TABLE_FILE) as scratch:
        scratch.write_bytes(content)
