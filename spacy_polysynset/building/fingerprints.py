"""What tells that a stage's input has changed. Sizes and time stamps can stay the same."""

import hashlib
import re
import uuid
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distributions, requires
from pathlib import Path
from zipfile import ZipFile

from spacy_polysynset._shared.pipelines import is_customised
from spacy_polysynset.corpus.formats import readers
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import Corpus
from spacy_polysynset.table.storage import BUNDLED, TABLE_FILE

_PACKAGE = Path(__file__).parent.parent


def file_fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def reading_fingerprint(corpora: Sequence[Corpus], options: ReadOptions) -> object:
    """Describe the input, and the code that every stage runs."""
    files = [file for corpus in corpora for file in corpus.files]
    languages = {language for corpus in corpora for language in corpus.languages}
    if any(map(is_customised, languages)) or _has_foreign_reader(files, options):
        # Nothing tells whether a program's own tokeniser or reader has changed.
        return uuid.uuid4()
    files += [options.links] if options.links else []
    # A member of an archive has the archive's content.
    on_disk = {next(place for place in (file, *file.parents) if place.exists()) for file in files}
    return (
        _code_fingerprint(),
        options,
        [(c.name, c.files, c.languages, c.passed_over) for c in corpora],
        [file_fingerprint(file) for file in sorted(on_disk)],
    )


def _has_foreign_reader(files: list[Path], options: ReadOptions) -> bool:
    formats = {options.format, *(end[1:].lower() for file in files for end in file.suffixes)}
    used = (read for name, read in readers.get_all().items() if name in formats)
    return not all(getattr(read, "__module__", "").startswith("spacy_polysynset.") for read in used)


@cache
def _code_fingerprint() -> list[str]:
    """This package's files, with the table that seeds the aligner, and its libraries' versions."""
    files = sorted(_PACKAGE.rglob("*.py"))
    needs = [need for need in requires("spacy-polysynset") or () if "extra ==" not in need]
    names = (re.split(r"[^\w.-]", need)[0] for need in needs)
    versions = [library.version for name in names for library in distributions(name=name)]
    return [*map(file_fingerprint, files), *versions, *map(_checksum, BUNDLED.glob(TABLE_FILE))]


def _checksum(table: Path) -> str:
    with ZipFile(table) as archive:
        return archive.comment.hex()
