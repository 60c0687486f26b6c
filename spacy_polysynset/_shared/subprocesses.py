"""Pools of processes, for work that holds the GIL. None outlives the process that started it."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from spacy_polysynset._shared.collector import collect_rarely
from spacy_polysynset._shared.signals import leave_stopping_to_parent
from spacy_polysynset.errors import PolysynsetError

_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    # A user's file in the working folder must not pass for a module.
    "PYTHONSAFEPATH": "1",
    # loky would replace a process that grows, and so lose what it has learned.
    "LOKY_MAX_MEMORY_LEAK_SIZE": str(sys.maxsize),
}


@contextmanager
def process_pool(size: int, option: str, *, may_fork: bool = False) -> Iterator[Executor]:
    """Yield a pool. `option` is the one by which a user can do without it.

    loky starts processes afresh, which is safe among threads and never runs the caller's script
    again. A command has neither worry, and with `may_fork` they inherit what it has loaded.
    """
    watched, lifeline = multiprocessing.Pipe(duplex=False)
    start: dict[str, Any] = {"initializer": _follow_parent, "initargs": (watched, lifeline)}
    if may_fork:
        pool = ProcessPoolExecutor(size, **start)
        stop = partial(pool.shutdown, cancel_futures=True)
    else:
        import loky

        pool = loky.ProcessPoolExecutor(size, env=_ENVIRONMENT, **start)
        stop = partial(pool.shutdown, kill_workers=True)
    with watched, lifeline:
        try:
            yield pool
        except BrokenProcessPool:
            # The others ignore a pool's request to stop.
            lifeline.close()
            raise PolysynsetError(
                f"A process was killed, perhaps for lack of memory. Try {option} 1."
            ) from None
        finally:
            stop()


def _follow_parent(watched: Connection, lifeline: Connection) -> None:
    """End as soon as the parent's end of the pipe closes, as it does even when that is killed."""

    def watch() -> None:
        try:
            watched.poll(None)
        finally:
            os._exit(1)

    leave_stopping_to_parent()
    collect_rarely()
    lifeline.close()
    threading.Thread(target=watch, daemon=True).start()
