"""Calling a function in a second Python process, for work that holds the GIL.

multiprocessing would either fork, which is unsafe among threads, or run the caller's script again.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from spacy_polysynset._shared.workers import tuned_interpreter
from spacy_polysynset.errors import PolysynsetError


class Subprocess:
    """Keeps a copy of `function`, with its state, and makes the calls to it in their order."""

    def __init__(self, function: Callable[..., Any]) -> None:
        # Imports pass over entries that are not strings.
        path = os.pathsep.join(entry for entry in sys.path if isinstance(entry, str))
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": path, "OMP_NUM_THREADS": "1"},
            # Ctrl+C is for this process, which then ends the other.
            start_new_session=True,
        )
        self._caller = ThreadPoolExecutor(1)
        self._caller.submit(self._send, function)

    def start(self, *arguments: Any) -> Callable[[], Any]:
        """Queue a call, and return the function that waits for its result."""
        return self._caller.submit(self._call, arguments).result

    def close(self) -> None:
        self._process.kill()
        self._caller.shutdown(cancel_futures=True)
        # Closing the input flushes it, which fails if a call was cut short.
        with suppress(OSError), self._process:
            pass

    def _send(self, message: Any) -> None:
        pickle.dump(message, self._process.stdin)
        self._process.stdin.flush()

    def _call(self, arguments: tuple[Any, ...]) -> Any:
        try:
            self._send(arguments)
            result = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise PolysynsetError(
                "A second process has died, perhaps for lack of memory. Try --threads 1."
            ) from None
        if isinstance(result, Exception):
            raise result
        return result


def _serve() -> None:
    """Answer calls until the pipes close, as they do when the caller is killed."""
    requests = sys.stdin.buffer
    with suppress(OSError, EOFError, pickle.UnpicklingError), os.fdopen(os.dup(1), "wb") as answers:
        # Whatever a library prints must stay out of the answers.
        os.dup2(2, 1)
        function = pickle.load(requests)
        while True:
            arguments = pickle.load(requests)
            try:
                result = function(*arguments)
            except Exception as error:
                result = error
            pickle.dump(result, answers)
            answers.flush()


if __name__ == "__main__":
    with tuned_interpreter():
        _serve()
