"""The public benchmark files: where they are pinned, and how to tell that they are right."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.evaluate.tsv import PACKAGE_DATA, read_tsv


@dataclass(frozen=True)
class Source:
    """`file`, in the data folder, is made from `path` in a commit of a GitHub repository.

    If it is made from several files, `path` has a bar between them.
    """

    file: str
    repository: str
    commit: str
    path: str
    digest: str

    @property
    def paths(self) -> list[str]:
        return self.path.split("|")


def pinned_sources() -> list[Source]:
    columns = "file", "repository", "commit", "path", "digest"
    return [Source(*row) for row in read_tsv(PACKAGE_DATA / "sources.tsv", *columns)]


def digest(path: Path) -> str:
    """The SHA-256 of an archive's bytes, or of a text's lines whatever their spacing."""
    if path.suffix == ".zip":
        return hashlib.sha256(path.read_bytes()).hexdigest()
    lines = (" ".join(words) for line in read_lines(path) if (words := line.split()))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()
