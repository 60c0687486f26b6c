"""The part of the grid of sentence pairs that a search looks at."""

from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.ragged import offsets_of


class Band(NamedTuple):
    """The point (i, j) lies after i source and j target sentences, or blocks of them.

    Row i has the points `low[i] <= j < high[i]`, which are numbered from `offsets[i]`.
    """

    low: np.ndarray
    high: np.ndarray
    offsets: np.ndarray

    @classmethod
    def around(cls, pairs: np.ndarray, rows: int, columns: int, reach: int) -> "Band":
        """Cover all within `reach` of a path through `pairs`, which rise in both columns.

        The band is as narrow along an omission as elsewhere, so its size is linear.
        """
        down, across = np.vstack([[0, 0], pairs, [rows, columns]]).T
        steps = np.arange(rows + 1)
        low = np.interp(steps - reach, down, across, left=0) - reach
        high = np.interp(steps + reach, down, across, right=columns) + reach + 1
        low, high = (edge.astype(np.int64).clip(0, columns + 1) for edge in (low, high))
        return cls(low, high, offsets_of(high - low))
