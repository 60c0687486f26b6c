"""Keeping NumPy's matrix products on the thread that calls them."""

import threading
from functools import cached_property
from typing import Any, Self


class _OneThread:
    """A context that threads may share, and that is quick enough to enter for every sentence.

    The products here are small, so BLAS's own threads would only spin, and compete with ours.
    Their number would also change the rounding.
    """

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0
        self._usual: list[int] = []

    @cached_property
    def _libraries(self) -> list[Any]:
        from threadpoolctl import ThreadpoolController

        return ThreadpoolController().select(user_api="blas").lib_controllers

    def with_new_libraries(self) -> Self:
        """Look for libraries again, as SciPy brings a BLAS of its own."""
        with self._lock:
            if not self._users:
                vars(self).pop("_libraries", None)
        return self

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._usual = [library.get_num_threads() for library in self._libraries]
                self._set([1] * len(self._usual))
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._set(self._usual)

    def _set(self, counts: list[int]) -> None:
        for library, count in zip(self._libraries, counts, strict=True):
            library.set_num_threads(count)


one_blas_thread = _OneThread()
