"""Numbers for pairs of stems, always added in one order so that threads cannot change a sum."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.compiled import kernel


class Entries(NamedTuple):
    """Values at (source stem, target stem): int32, int32 and float32."""

    sources: np.ndarray
    targets: np.ndarray
    values: np.ndarray


class Affinities(NamedTuple):
    """Source stem `n` has the targets and values at `offsets[n]:offsets[n + 1]`."""

    offsets: np.ndarray
    targets: np.ndarray
    values: np.ndarray


def add_up(parts: Iterable[Entries], shape: tuple[int, int]) -> Entries:
    """One entry for each pair of stems, in order of source."""
    sources, targets, values = map(np.concatenate, zip(*parts, strict=True))
    return Entries(*_add_up(*group(sources, shape[0]), targets, values, shape[1]))


@kernel
def group(keys: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """A counting sort: key `n` stands at the places `order[offsets[n]:offsets[n + 1]]`."""
    offsets = np.zeros(size + 2, np.int64)
    for key in keys:
        offsets[key + 2] += 1
    for key in range(size):
        offsets[key + 2] += offsets[key + 1]
    order = np.empty(len(keys), np.int32)
    for place, key in enumerate(keys):
        order[offsets[key + 1]] = place
        offsets[key + 1] += 1
    return order, offsets[:-1]


@kernel
def _add_up(
    order: np.ndarray, offsets: np.ndarray, targets: np.ndarray, values: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows, columns, sums = np.empty_like(order), np.empty_like(order), np.empty_like(values)
    slots = np.full(width, -1)
    size = 0
    for source in range(len(offsets) - 1):
        first = size
        for at in range(offsets[source], offsets[source + 1]):
            target = targets[order[at]]
            if slots[target] < first:
                slots[target], rows[size], columns[size], sums[size] = size, source, target, 0
                size += 1
            sums[slots[target]] += values[order[at]]
    return rows[:size].copy(), columns[:size].copy(), sums[:size].copy()
