"""A corpus as integer arrays on disk, in pieces that each fit in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from spacy_polysynset._shared.archive import read_array, write_array
from spacy_polysynset._shared.files import replacing
from spacy_polysynset._shared.ragged import Ragged


@dataclass(frozen=True)
class Shard:
    """Consecutive rows of one corpus. Each stage of the build adds its own file to the folder."""

    folder: Path
    number: int
    corpus: str
    rows: int
    languages: list[str]

    def save(self, name: str, **arrays: Any) -> None:
        """The workspace sees to it that the files reach the disk before a stage counts as done."""
        for field, array in arrays.items():
            path = self._path(name, field)
            with replacing(path, durable=False) as scratch, scratch.open("wb") as file:
                write_array(file, array)

    def load(self, name: str, *fields: str) -> list[np.ndarray]:
        arrays = []
        for field in fields:
            with self._path(name, field).open("rb") as file:
                arrays.append(read_array(file))
        return arrays

    def save_records(self, name: str, records: np.ndarray) -> None:
        """Save an array that will be read a slice at a time."""
        with replacing(self.folder / f"{name}.records", durable=False) as scratch:
            scratch.write_bytes(records.view(np.uint8).data)

    def load_records(self, name: str, layout: np.dtype, start: int, end: int) -> bytes:
        with (self.folder / f"{name}.records").open("rb") as file:
            file.seek(start * layout.itemsize)
            return file.read((end - start) * layout.itemsize)

    def holds(self, name: str) -> bool:
        return any(self.folder.glob(self._path(name, "*").name))

    def _path(self, name: str, field: str) -> Path:
        return self.folder / f"{name}.{field}.npy"

    def sentences(self, language: str) -> Ragged:
        """Return the form ids of each row; none where the row lacks the language."""
        return Ragged(*self.load(f"text.{language}", "forms", "offsets"))

    def private(self, language: str) -> np.ndarray:
        """Return the places, in `sentences(language).values`, of tokens that no table may hold."""
        return self.load(f"text.{language}", "private")[0]

    def spaces(self, language: str) -> np.ndarray:
        """Return whether a space follows each token."""
        return self.load(f"text.{language}", "spaces")[0]


@dataclass(frozen=True)
class ShardedCorpus:
    """Everything that the build keeps of its input, apart from the shards' own files."""

    pivot: str
    # Per language, the pivot first: every token as written.
    forms: dict[str, list[str]]
    stop_words: dict[str, list[str]]
    # The lemmas that the files gave, by language and form.
    given_lemmas: dict[str, dict[str, str]]
    files: list[str]
    shards: list[Shard]
    skipped: dict[str, int]

    @property
    def languages(self) -> list[str]:
        return list(self.forms)

    @property
    def others(self) -> list[str]:
        return self.languages[1:]

    @property
    def rows(self) -> int:
        return sum(shard.rows for shard in self.shards)

    def shards_with(self, language: str) -> list[Shard]:
        return [shard for shard in self.shards if language in shard.languages]

    def pack(self) -> dict[str, Any]:
        shards = [{**vars(shard), "folder": shard.folder.name} for shard in self.shards]
        return {**vars(self), "shards": shards}

    @classmethod
    def unpack(cls, entries: dict[str, Any], folder: Path) -> "ShardedCorpus":
        shards = [Shard(**{**s, "folder": folder / s["folder"]}) for s in entries["shards"]]
        return cls(**{**entries, "shards": shards})


def separated(sentences: Ragged, values: np.ndarray) -> np.ndarray:
    """Return one value per token, with a zero before, between and after the sentences.

    Links, units and tags all refer to positions in this layout.
    """
    return np.insert(values, sentences.offsets, 0)


def sentence_starts(sentences: Ragged) -> np.ndarray:
    """Return the position of each sentence's first token in the `separated` layout."""
    return sentences.offsets[:-1] + np.arange(1, len(sentences) + 1)


def row_of(sentences: Ragged, positions: np.ndarray) -> np.ndarray:
    return sentence_starts(sentences).searchsorted(positions, side="right") - 1


def written(forms: Sequence[str], ids: Sequence[int], spaces: Sequence[bool]) -> str:
    """Put tokens back together."""
    return "".join(forms[i] + " " * space for i, space in zip(ids, spaces, strict=True)).rstrip()
