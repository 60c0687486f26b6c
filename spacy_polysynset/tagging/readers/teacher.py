"""The teacher when it tags: the encoder of the bundled table, and of those built on it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from spacy_polysynset._shared.archive import Archive
from spacy_polysynset._shared.vectors import unit_rows
from spacy_polysynset.table.lexicon import BOUNDARY_ID, Units
from spacy_polysynset.tagging.readers.runner import PieceCutter, Runner, mean_vectors
from spacy_polysynset.tagging.readers.student import Student, UnitSequence

ENCODER_FILE = "encoder.zip"
CONTEXT_LENGTH = 16
_STUDENT_SHARE = 0.33
# Sentences of one doc are read together up to the first length, and one is cut past the second.
_PASSAGE_UNITS, _LONGEST_PASSAGE = 48, 80
_INNER_SPACE = re.compile("(?<=[\u3040-\u9fff'’-]) | (?=-)")


@dataclass(frozen=True)
class TeacherFile:
    """The entries of `ENCODER_FILE`."""

    # Names the concept vectors that it was trained with.
    space: str
    tokenizer: str
    network: np.ndarray
    prior_power: float
    # Scores are divided by this, so that probabilities mean what they say.
    temperature: float


@lru_cache(2)
def load_teacher(file: Path, threads: int) -> tuple[str, float, float, PieceCutter, Runner]:
    stored = TeacherFile(**Archive.open(file).section())
    runner = Runner(stored.network.tobytes(), threads)
    return (
        stored.space,
        stored.prior_power,
        stored.temperature,
        PieceCutter(stored.tokenizer),
        runner,
    )


class TeacherNetwork:
    reads_text = True

    def __init__(self, file: Path, vectors: np.ndarray, threads: int = 1) -> None:
        self.space, power, self.temperature, self._cutter, self._runner = load_teacher(
            file, threads
        )
        self.vectors, self.prior_power = vectors, power

    def read(self, sequence: UnitSequence, places: np.ndarray) -> np.ndarray:
        assert sequence.written is not None
        wanted, passages = [], []
        for start, end in passage_spans(sequence):
            own = slice(*places.searchsorted([start, end]))
            if own.start < own.stop:
                words = map(self._cutter.word, sequence.written[start:end])
                passages.append(self._cutter.passage(list(words)))
                wanted.append((own, places[own] - start))
        found = np.zeros((len(places), self.vectors.shape[1]), np.float32)
        for number, vectors in self._runner.run([passage.values for passage in passages]):
            (own, units), offsets = wanted[number], passages[number].offsets
            found[own] = mean_vectors(vectors, offsets[units], offsets[units + 1])
        return CONTEXT_LENGTH * unit_rows(found)


class Together:
    """The teacher, with some of the student's view, which costs little and knows topics better."""

    reads_text = True

    def __init__(self, teacher: TeacherNetwork, student: Student) -> None:
        self._teacher, self._student, self.vectors = teacher, student, student.vectors
        self.prior_power, self.temperature = teacher.prior_power, teacher.temperature

    def read(self, sequence: UnitSequence, places: np.ndarray) -> np.ndarray:
        own = (1 - _STUDENT_SHARE) * self._teacher.read(sequence, places)
        return own + _STUDENT_SHARE * self._student.read(sequence, places)


def written_units(tokens: list[str], units: Units) -> list[str]:
    """Join each unit's tokens. Chinese and Japanese words have no spaces inside."""
    return [
        tokens[start] if start + 1 == end else _INNER_SPACE.sub("", " ".join(tokens[start:end]))
        for start, end in zip(units.start.tolist(), units.end.tolist(), strict=True)
    ]


def passage_spans(sequence: UnitSequence) -> Iterator[tuple[int, int]]:
    """Yield the stretches that are read at once. Each sentence keeps the boundary that ends it."""
    ends = (np.flatnonzero(sequence.surfaces == BOUNDARY_ID) + 1).tolist()
    first = ends[0]
    for (start, end), following in zip(pairwise(ends), [*ends[2:], 0], strict=False):
        is_same_doc = following and sequence.docs[end] == sequence.docs[start]
        if is_same_doc and following - first <= _PASSAGE_UNITS:
            continue
        parts = -((first - end) // _LONGEST_PASSAGE)
        yield from pairwise(first + (end - first) * part // parts for part in range(parts + 1))
        first = end
