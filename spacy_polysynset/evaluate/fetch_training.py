"""Getting the sense-annotated text that the bundled readers are trained on."""

import json
import lzma
import tarfile
import zlib
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import ParseError

from spacy_polysynset._shared.output import write_chunks
from spacy_polysynset._shared.progress import stderr, track
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.evaluate import annotated
from spacy_polysynset.evaluate.fetch import download
from spacy_polysynset.evaluate.sources import digest

GITHUB = "https://github.com"
WSD_CORPORA = "rubenIzquierdo/wsd_corpora", "c31b9b8eb6d6ca726b6868f19123aaf7e5eb1d88"
GOOGLE_CORPORA = (
    "google-research-datasets/word_sense_disambigation_corpora",
    "894bf257296d1994df55c17fde0b09192644c74f",
)


class AnnotatedSource(NamedTuple):
    file: str
    repository: str
    commit: str
    patterns: tuple[str, ...]
    convert: Callable[[annotated.Files, annotated.SenseKeys], Iterator[annotated.Row]]
    # That of the copy on which the bundled readers were trained.
    digest: str


SOURCES = (
    AnnotatedSource(
        "semcor/semcor.jsonl.xz",
        *WSD_CORPORA,
        ("semcor3.0/brown[12v]/*.naf",),
        annotated.semcor,
        "51ed311e53bfcb9be9fb06b04e3943b723e64a36f89ce68e1929d1518a0f8ad6",
    ),
    AnnotatedSource(
        "wngt/wngt-verb-adv.jsonl.xz",
        *WSD_CORPORA,
        annotated.GLOSS_FILES,
        annotated.gloss_corpus,
        "bcba518c9d0a3022d2db0ec416d489d976418aab10e04eed12481f9452a55862",
    ),
    AnnotatedSource(
        "masc/masc.jsonl.xz",
        *GOOGLE_CORPORA,
        ("masc/*.xml", annotated.NOAD_MAP),
        annotated.masc,
        "ef80a6f53a7f233d698a1359760c9a1d68c31c00bda5124b969ab02e37b01f5c",
    ),
)


def fetch_training(data: Path, mirror: str | None = None) -> Path:
    """Download and convert each corpus that is missing, and return their folder."""
    folder, archives = data / "annotated", set()
    if missing := [source for source in SOURCES if not (folder / source.file).is_file()]:
        senses = annotated.SenseKeys()
    for source in missing:
        archive = data / "downloads" / f"{source.repository.replace('/', '_')}.tar.gz"
        base = (mirror or GITHUB).rstrip("/")
        download(f"{base}/{source.repository}/archive/{source.commit}.tar.gz", archive)
        archives.add(archive)
        senses.dropped = 0
        lines = _convert(source, archive, senses)
        write_chunks([lzma.compress("".join(lines).encode())], folder / source.file)
        stderr.print(
            f"Fetched {source.file}: {len(lines):,} sentences. Tags left out, as they fit no "
            f"WordNet 3.0 sense or run of words: {senses.dropped:,}."
        )
    for archive in archives:
        archive.unlink()
    for source in SOURCES:
        is_same = digest(folder / source.file) == source.digest
        verdict = "is the same as" if is_same else "differs from"
        stderr.print(f"{source.file} {verdict} the copy that the bundled readers were trained on.")
    return folder


def _convert(source: AnnotatedSource, archive: Path, senses: annotated.SenseKeys) -> list[str]:
    try:
        rows = source.convert(_read_files(archive, source.patterns), senses)
        shown = track(rows, f"Converting {source.file}")
        if lines := [json.dumps(row, ensure_ascii=False) + "\n" for row in shown]:
            return lines
        cause = "it has no such sentences"
    except (tarfile.TarError, zlib.error, EOFError, OSError, KeyError, ParseError) as error:
        cause = f"{type(error).__name__}: {error}"
    raise PolysynsetError(
        f"{source.file} cannot be made from {archive} ({cause}). Delete that and run this again."
    )


def _read_files(archive: Path, patterns: tuple[str, ...]) -> annotated.Files:
    files = {}
    with tarfile.open(archive, "r:gz") as members:
        for member in members:
            # GitHub puts everything in one folder, named after the commit.
            path = member.name.partition("/")[2]
            is_wanted = member.isfile() and any(fnmatchcase(path, each) for each in patterns)
            if is_wanted and (content := members.extractfile(member)):
                files[path] = content.read()
    return files
