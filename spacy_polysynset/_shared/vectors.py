"""Arithmetic on the rows of a matrix."""

import numpy as np

from spacy_polysynset._shared.tally import row_dots


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """Scale each row to length one; rows of zeros stay."""
    rows = matrix.astype(np.float32)
    rows *= np.reciprocal(np.sqrt(np.vecdot(rows, rows) + 1e-12))[..., None]
    return rows


def cosines(matrix: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Compare pairs of rows. Only those rows are scaled."""
    rows, places = np.unique(np.r_[first, second], return_inverse=True)
    directions = unit_rows(matrix[rows])
    return row_dots(directions, places[: len(first)], directions, places[len(first) :])
