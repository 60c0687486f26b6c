"""Counting by integer key, and hashing to such keys."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

_ROWS_AT_ONCE = 4096


def scramble(*parts: np.ndarray | int) -> np.ndarray:
    """Hash integers, element by element, to uint64. The first part must be an array.

    Each part is added and then mixed in by one step of SplitMix64.
    """
    mixed = np.zeros(np.shape(parts[0]), np.uint64)
    for part in parts:
        mixed += np.asarray(part).astype(np.uint64)
        mixed += np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(30)
        mixed *= np.uint64(0xBF58476D1CE4E5B9)
        mixed ^= mixed >> np.uint64(27)
        mixed *= np.uint64(0x94D049BB133111EB)
        mixed ^= mixed >> np.uint64(31)
    return mixed


def chance(*parts: np.ndarray | int) -> np.ndarray:
    """Return numbers spread over [0, 1) that depend on `parts` alone, for repeatable samples."""
    # A float holds the top 53 bits exactly, so none is rounded up to 1.
    return (scramble(*parts) >> np.uint64(11)) / 2.0**53


def pair_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Pack pairs into numbers that sort as the pairs do: `first` above, `second` in 32 bits."""
    return first.astype(np.int64) << 32 | second


def key_pairs(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return keys >> 32, keys & 0xFFFFFFFF


def find(sorted_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Return the place of each key in `sorted_keys`, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), -1)
    places = sorted_keys.searchsorted(keys)
    return np.where(sorted_keys.take(places, mode="clip") == keys, places, -1)


def rank_within(groups: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return each item's rank in its group: 0 for the highest score, ties to the earlier."""
    order = np.lexsort((-scores, groups))
    ordered = groups[order]
    ranks = np.empty(len(groups), np.int64)
    ranks[order] = np.arange(len(groups)) - ordered.searchsorted(ordered)
    return ranks


def sum_rows(groups: np.ndarray, rows: np.ndarray, size: int) -> np.ndarray:
    """Add up the rows of a matrix by group."""
    from scipy.sparse import csc_array

    count = len(groups)
    membership = (np.ones(count, np.float32), groups, np.arange(count + 1))
    return csc_array(membership, shape=(size, count)) @ rows


def shares_within(groups: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Divide each weight by the sum over its group."""
    return weights / (np.bincount(groups, weights)[groups] + 1e-30)


def row_dots(left: Any, i: np.ndarray, right: Any, j: np.ndarray) -> np.ndarray:
    """Return `left[i] . right[j]` for dense or sparse matrices, a few rows at a time."""
    dots = np.empty(len(i), np.float32)
    for start in range(0, len(i), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        dots[part] = (left[i[part]] * right[j[part]]).sum(axis=1)
    return dots


@dataclass(frozen=True)
class Tally:
    """Sorted distinct keys, each with a sum (or a row of sums)."""

    keys: np.ndarray
    sums: np.ndarray

    @classmethod
    def of(cls, keys: np.ndarray, values: np.ndarray | None = None) -> Self:
        if values is None:
            return cls(*np.unique(keys, return_counts=True))
        # A stable sort is quick on sorted runs, and fixes the order of the additions.
        order = keys.argsort(kind="stable")
        keys = keys[order]
        starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]][: len(keys)])
        return cls(keys[starts], np.add.reduceat(values[order], starts))

    @classmethod
    def total(cls, tallies: Iterable["Tally"], most: float = np.inf) -> "Tally":
        """Past `most` keys, those counted once are forgotten."""
        running = RunningTally(most)
        for tally in tallies:
            running.add(tally)
        return running.total()

    def weighted(self, weight: float) -> "Tally":
        """Put beside each sum its product with `weight`."""
        return Tally(self.keys, np.outer(self.sums, [1.0, weight]))

    def where(self, keep: np.ndarray) -> "Tally":
        return Tally(self.keys[keep], self.sums[keep])

    def get(self, keys: np.ndarray) -> np.ndarray:
        """Return the sums of `keys`; zero for those that are absent."""
        if not len(self.keys):
            return np.zeros((len(keys), *self.sums.shape[1:]), self.sums.dtype)
        places = find(self.keys, keys)
        sums = self.sums[places]
        sums[places < 0] = 0
        return sums


class PairIndex:
    """Finds pairs of integers among distinct ones, which may come in any order."""

    def __init__(self, first: np.ndarray, second: np.ndarray) -> None:
        # From 1, since a tally gives 0 for what it lacks.
        self._numbers = Tally.of(pair_keys(first, second), np.arange(1, len(first) + 1))

    def find(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Return the place that each pair was given in, or -1."""
        return self._numbers.get(pair_keys(first, second)) - 1


class RunningTally:
    """A sum of tallies. They wait until merging is worth a pass over the total so far."""

    def __init__(self, most: float = np.inf) -> None:
        self._most = most
        self._parts: list[Tally] = []

    def add(self, tally: Tally) -> None:
        sizes = [len(part.keys) for part in self._parts]
        if 2 * sum(sizes[1:]) > sum(sizes[:1]):
            total = self.total()
            self._parts = [total.where(total.sums > 1) if len(total.keys) > self._most else total]
        self._parts.append(tally)

    def total(self) -> Tally:
        if len(self._parts) > 1:
            keys = np.concatenate([part.keys for part in self._parts])
            sums = np.concatenate([part.sums for part in self._parts])
            self._parts.clear()
            self._parts.append(Tally.of(keys, sums))
        return self._parts[0] if self._parts else Tally.of(np.zeros(0, np.int64))


def totals_by_name(results: Iterable[dict[str, Tally]]) -> dict[str, Tally]:
    running: dict[str, RunningTally] = defaultdict(RunningTally)
    for tallies in results:
        for name, tally in tallies.items():
            running[name].add(tally)
    return {name: tallies.total() for name, tallies in running.items()}
