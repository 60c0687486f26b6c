"""Compiling the build's inner loops. They release the GIL, so threads run them side by side."""

import logging
from collections.abc import Callable
from typing import Any

from numba import njit
from numba.core import event


class _Announcer(event.Listener):
    """Says once why the first build is slow. Loading compiled code raises no event."""

    has_spoken = False

    def on_start(self, started: event.Event) -> None:
        is_ours = str(started.data["dispatcher"].py_func.__module__).startswith("spacy_polysynset.")
        if is_ours and not self.has_spoken:
            self.has_spoken = True
            logging.getLogger("spacy_polysynset").warning(
                "Compiling the inner loops for this machine. It takes up to half a minute, once."
            )

    def on_end(self, ended: event.Event) -> None:
        pass


_ANNOUNCER = _Announcer()
event.register("numba:compile", _ANNOUNCER)


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function on first use, keeping the result on disk if any folder is writable.

    Numba notices changes to the function's own file only: after editing a kernel that others
    call, delete the callers' __pycache__.
    """
    try:
        return njit(cache=True, nogil=True, error_model="numpy")(function)
    except RuntimeError:
        return njit(nogil=True, error_model="numpy")(function)
