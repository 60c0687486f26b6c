"""Getting the public benchmark files, and Europarl, into the data folder."""

import shutil
import tarfile
import urllib.request
import zlib
from collections.abc import Sequence
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote
from zipfile import BadZipFile

from spacy_polysynset._shared.files import replacing
from spacy_polysynset._shared.progress import stderr
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.evaluate.conversions import convert
from spacy_polysynset.evaluate.sources import Source, digest

GITHUB = "https://raw.githubusercontent.com"
EUROPARL = "https://www.statmt.org/europarl/v7"
EUROPARL_LANGUAGES = ("de", "el", "es", "fr", "it", "nl")
TIMEOUT_SECONDS = 60


def fetch(data: Path, sources: Sequence[Source], mirror: str | None = None) -> int:
    """Make sure that each file is there and right, and return how many there are.

    Only a file that is missing or wrong is downloaded. A wrong one is kept, as NAME.old.
    """
    base, fetched, failed = (mirror or GITHUB).rstrip("/"), [], []
    for source in sources:
        if not _is_right(data / source.file, source):
            downloads = _downloads(source, base, data)
            try:
                _install(source, downloads, data / source.file)
                stderr.print(f"Fetched {source.file}")
                fetched.append(downloads)
            except PolysynsetError as error:
                stderr.print(f"Missing {source.file}: {error}")
                failed.append(downloads)
    # Only now, as one download may serve several files.
    for path in set().union(*fetched).difference(*failed):
        path.unlink()
    if failed:
        raise PolysynsetError(
            f"{len(failed)} of {len(sources)} benchmark files are missing from {data}."
        )
    return len(sources)


def fetch_europarl(data: Path, mirror: str | None = None) -> Path:
    """Unpack Europarl v7's six bitexts with English (over 1 GB), and return their folder."""
    folder = data / "corpora" / "europarl"
    for lang in EUROPARL_LANGUAGES:
        sides = [folder / f"europarl-v7.{lang}-en.{side}" for side in (lang, "en")]
        if not all(side.is_file() for side in sides):
            archive = data / "downloads" / f"{lang}-en.tgz"
            download(f"{(mirror or EUROPARL).rstrip('/')}/{archive.name}", archive)
            try:
                _unpack(archive, sides)
            except (tarfile.TarError, EOFError, OSError, KeyError) as error:
                raise PolysynsetError(
                    f"{archive} cannot be unpacked ({error}). Delete it and run this again."
                ) from None
            archive.unlink()
            stderr.print(f"Fetched {lang}-en")
        # No checksum is published, so check what the build relies on.
        if len({sum(1 for _ in read_lines(side, "utf_8")) for side in sides}) > 1:
            raise PolysynsetError(
                f"{sides[0]} and {sides[1]} differ in length. Delete them and run this again."
            )
    return folder


def _is_right(path: Path, source: Source) -> bool:
    try:
        return path.is_file() and digest(path) == source.digest
    except PolysynsetError:
        return False


def _downloads(source: Source, base: str, data: Path) -> dict[Path, str]:
    """Where each of a source's files is saved, and its address."""
    folder = data / "downloads" / source.repository.replace("/", "_")
    commit = f"{base}/{source.repository}/{source.commit}"
    return {folder / path: f"{commit}/{quote(path)}" for path in source.paths}


def _install(source: Source, downloads: dict[Path, str], target: Path) -> None:
    for path, url in downloads.items():
        download(url, path)
    converted = path.with_name(f"converted.{target.name}")
    try:
        # What cannot be converted is not what was pinned.
        with suppress(ValueError, KeyError, BadZipFile, zlib.error):
            convert(list(downloads), source.file, converted)
        if not _is_right(converted, source):
            raise PolysynsetError(
                f"{' or '.join(map(str, downloads))} has the wrong checksum. Delete it, or replace "
                f"it with {' or '.join(downloads.values())}, and run this again."
            )
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            target.replace(target.with_name(f"{target.name}.old"))
        shutil.move(converted, target)
    finally:
        converted.unlink(missing_ok=True)


def download(url: str, path: Path) -> None:
    """Save `url` at `path`, unless the user has already put it there."""
    if path.is_file():
        return
    try:
        with (
            replacing(path) as scratch,
            urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response,
            scratch.open("wb") as file,
        ):
            shutil.copyfileobj(response, file)
            if getattr(response, "length", None):
                raise HTTPException("the connection closed early")
    except (OSError, HTTPException, ValueError) as error:
        raise PolysynsetError(
            f"cannot download {url} ({error}). Save that file as {path} and run this again."
        ) from None


def _unpack(archive: Path, targets: list[Path]) -> None:
    with tarfile.open(archive) as members:
        for target in targets:
            if (member := members.extractfile(target.name)) is None:
                raise KeyError(target.name)
            with replacing(target) as scratch, scratch.open("wb") as file:
                shutil.copyfileobj(member, file)
