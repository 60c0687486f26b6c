"""Lists of lists as two flat arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Ragged:
    """List `i` is `values[offsets[i]:offsets[i + 1]]`; offsets are int64 and start at 0."""

    values: np.ndarray
    offsets: np.ndarray

    @classmethod
    def from_lists(cls, lists: Sequence[Sequence[int] | np.ndarray]) -> Self:
        values = np.fromiter(chain.from_iterable(lists), np.int32)
        return cls(values, offsets_of(map(len, lists)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> np.ndarray:
        return self.values[self.offsets[index] : self.offsets[index + 1]]

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @property
    def owners(self) -> np.ndarray:
        """The list that each value belongs to."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    @property
    def places(self) -> np.ndarray:
        """Each value's place in its own list."""
        return np.arange(len(self.values)) - self.offsets[:-1].repeat(self.lengths)

    def take(self, indices: np.ndarray) -> "Ragged":
        positions, _, offsets = expand(self.offsets[indices], self.offsets[indices + 1])
        return Ragged(self.values[positions], offsets)

    def where(self, keep: np.ndarray) -> "Ragged":
        """The same lists with only the values that `keep` marks."""
        return Ragged(self.values[keep], offsets_of(keep)[self.offsets])

    def sums(self) -> np.ndarray:
        running = np.concatenate([np.zeros(1, self.values.dtype), self.values.cumsum()])
        return np.diff(running[self.offsets])


def offsets_of(lengths: Iterable[int] | np.ndarray) -> np.ndarray:
    if not isinstance(lengths, np.ndarray):
        lengths = np.fromiter(lengths, np.int64)
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths.astype(np.int64, copy=False), out=offsets[1:])
    return offsets


def expand(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Join the ranges `start:end`. Return the positions, the range of each, and the offsets."""
    lengths = ends - starts
    offsets = offsets_of(lengths)
    owners = np.arange(len(lengths)).repeat(lengths)
    return np.arange(len(owners)) + (starts - offsets[:-1])[owners], owners, offsets
