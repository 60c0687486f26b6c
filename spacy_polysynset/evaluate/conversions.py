"""Turning downloads into the benchmark files that the data folder holds."""

import lzma
import shutil
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.evaluate import mucow
from spacy_polysynset.evaluate.elexis_corpus import blocks

# A MuCoW word's checksum, divided by three, leaves its part. So the parts have no word in common.
MUCOW_REMAINDERS = {"dev": 1, "test": 2}


def convert(downloads: Sequence[Path], file: str, target: Path) -> None:
    """Write to `target` what the data folder calls `file`."""
    first, wanted = downloads[0], PurePosixPath(file)
    if str(wanted.parent) == mucow.FOLDER:
        keys, texts = downloads
        target.write_text(_mucow_part(keys, texts, wanted.name.split(".")[1]), "utf-8")
    elif wanted.suffix == ".xz":
        target.write_bytes(lzma.compress(first.read_bytes()))
    elif wanted.suffix == ".conllu":
        # Our ELEXIS figures are on its odd-numbered sentences.
        odd = ("\n".join(lines) for number, lines in blocks(read_lines(first)) if number % 2)
        target.write_text("\n\n".join(odd) + "\n\n", "utf-8")
    elif first.suffix == ".zip" != wanted.suffix:
        with zipfile.ZipFile(first) as archive:
            members = {PurePosixPath(name).name: name for name in archive.namelist()}
            target.write_bytes(archive.read(members[wanted.name]))
    else:
        shutil.copyfile(first, target)


def _mucow_part(keys: Path, texts: Path, part: str) -> str:
    rows: list[Sequence[str]] = [mucow.COLUMNS]
    for key, text in zip(read_lines(keys), read_lines(texts), strict=True):
        _, corpus, word, right, wrong = key.split("\t")
        # The bundled table is built from Tatoeba.
        if corpus != "tatoeba" and zlib.crc32(word.lower().encode()) % 3 == MUCOW_REMAINDERS[part]:
            rows.append((word, right, wrong, corpus, " ".join(text.split())))
    return "".join("\t".join(row) + "\n" for row in rows)
