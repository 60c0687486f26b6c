"""Arithmetic on the rows of a matrix."""

import numpy as np


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """Scale each row to length one; rows of zeros stay."""
    rows = matrix.astype(np.float32)
    rows *= np.reciprocal(np.sqrt(np.vecdot(rows, rows) + 1e-12))[..., None]
    return rows
