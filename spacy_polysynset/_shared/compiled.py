"""Compiling the build's inner loops. They release the GIL, so threads run them side by side."""

from collections.abc import Callable
from typing import Any

from numba import njit


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function on first use, keeping the result on disk if any folder is writable.

    Numba notices changes to the function's own file only: after editing a kernel that others
    call, delete the callers' __pycache__.
    """
    try:
        return njit(cache=True, nogil=True, error_model="numpy")(function)
    except RuntimeError:
        return njit(nogil=True, error_model="numpy")(function)
