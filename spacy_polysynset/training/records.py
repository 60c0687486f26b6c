"""What each file of the work folder was made from, so that a stale one is never used."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from spacy_polysynset._shared.files import replacing
from spacy_polysynset.errors import PolysynsetError


@dataclass(frozen=True)
class Records:
    """A `name` is a file's, or has a * for several. A file with no record is taken as it is."""

    work: Path

    def renew(self, name: str, inputs: object) -> Path:
        """Remove a file that was made from other inputs, so that it is made again."""
        for file in self._stale(name, inputs):
            file.unlink()
        return self._record(name, inputs)

    def resume(self, name: str, inputs: object) -> Path:
        """Refuse a file that was made from other inputs. It took too long to be removed unasked."""
        self._refuse_stale(name, inputs, "Delete it, or choose another work folder.")
        return self._record(name, inputs)

    def require(self, name: str, inputs: object, step: str) -> list[Path]:
        """Return what an earlier step made."""
        self._refuse_stale(name, inputs, f"Run the step '{step}' again.")
        if not (files := sorted(self.work.glob(name))):
            raise PolysynsetError(f"{self.work / name} is missing. Run the step '{step}' first.")
        return files

    def _refuse_stale(self, name: str, inputs: object, advice: str) -> None:
        if self._stale(name, inputs):
            raise PolysynsetError(f"{self.work / name} comes from other settings or data. {advice}")

    def _stale(self, name: str, inputs: object) -> list[Path]:
        record = self._file(name)
        is_stale = record.exists() and record.read_text() != _digest(inputs)
        return list(self.work.glob(name)) if is_stale else []

    def _record(self, name: str, inputs: object) -> Path:
        with replacing(self._file(name)) as scratch:
            scratch.write_text(_digest(inputs))
        return self.work / name

    def _file(self, name: str) -> Path:
        return self.work / "records" / name.replace("*", "all")


def _digest(inputs: object) -> str:
    digest = hashlib.sha256()
    for part in _parts(inputs):
        digest.update(part)
    return digest.hexdigest()


def _parts(value: object) -> Iterator[bytes]:
    """Look inside tuples, since the `repr` of a long array leaves most of it out."""
    if isinstance(value, tuple):
        for item in value:
            yield from _parts(item)
    else:
        yield value.tobytes() if isinstance(value, np.ndarray) else repr(value).encode()
