"""Getting the public benchmark files, and Europarl, into the data folder."""

import lzma
import shutil
import tarfile
import urllib.request
from collections.abc import Sequence
from http.client import HTTPException
from pathlib import Path

from spacy_polysynset._shared.files import replacing
from spacy_polysynset._shared.progress import stderr
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.evaluate.elexis_corpus import blocks
from spacy_polysynset.evaluate.sources import Source, digest

GITHUB = "https://raw.githubusercontent.com"
EUROPARL = "https://www.statmt.org/europarl/v7"
EUROPARL_LANGUAGES = ("de", "el", "es", "fr", "it", "nl")
TIMEOUT_SECONDS = 60


def fetch(data: Path, sources: Sequence[Source], mirror: str | None = None) -> int:
    """Make sure that each file is there and right, and return how many there are.

    Only a file that is missing or wrong is downloaded. A wrong one is kept, as NAME.old.
    """
    base, failed = (mirror or GITHUB).rstrip("/"), 0
    for source in sources:
        if not _is_right(data / source.file, source):
            url = f"{base}/{source.repository}/{source.commit}/{source.path}"
            try:
                _install(source, url, data)
                stderr.print(f"Fetched {source.file}")
            except PolysynsetError as error:
                stderr.print(f"Missing {source.file}: {error}")
                failed += 1
    if failed:
        raise PolysynsetError(
            f"{failed} of {len(sources)} benchmark files are missing from {data}."
        )
    return len(sources)


def fetch_europarl(data: Path, mirror: str | None = None) -> Path:
    """Unpack Europarl v7's six bitexts with English (over 1 GB), and return their folder."""
    folder = data / "corpora" / "europarl"
    for lang in EUROPARL_LANGUAGES:
        sides = [folder / f"europarl-v7.{lang}-en.{side}" for side in (lang, "en")]
        if not all(side.is_file() for side in sides):
            archive = data / "downloads" / f"{lang}-en.tgz"
            _download(f"{(mirror or EUROPARL).rstrip('/')}/{archive.name}", archive)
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


def _install(source: Source, url: str, data: Path) -> None:
    target = data / source.file
    download = data / "downloads" / source.repository.replace("/", "_") / source.path
    _download(url, download)
    converted = download.with_name(f"converted.{target.name}")
    try:
        _convert(download, converted)
        if not _is_right(converted, source):
            raise PolysynsetError(
                f"{download} has the wrong checksum. Delete it, or replace it with {url}, "
                "and run this again."
            )
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            target.replace(target.with_name(f"{target.name}.old"))
        shutil.move(converted, target)
        download.unlink()
    finally:
        converted.unlink(missing_ok=True)


def _convert(download: Path, target: Path) -> None:
    if target.suffix == ".xz":
        target.write_bytes(lzma.compress(download.read_bytes()))
    elif target.suffix == ".conllu":
        # Our ELEXIS figures are on its odd-numbered sentences.
        odd = ("\n".join(lines) for number, lines in blocks(read_lines(download)) if number % 2)
        target.write_text("\n\n".join(odd) + "\n\n", "utf-8")
    else:
        shutil.copyfile(download, target)


def _download(url: str, path: Path) -> None:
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
