"""Running one function over many shards."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from spacy_polysynset._shared.blas import one_blas_thread
from spacy_polysynset._shared.collector import collecting_rarely
from spacy_polysynset._shared.progress import track
from spacy_polysynset.errors import PolysynsetError

Result = TypeVar("Result")


class ClusterError(PolysynsetError):
    """A cluster that cannot do the work. The input is not at fault, so a build can resume."""


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def tuned_interpreter() -> Iterator[None]:
    """Set Python up for threads that mostly run compiled code, among many lasting objects."""
    interval = sys.getswitchinterval()
    # Such a thread needs the GIL often and briefly. By default it may wait 5 ms each time.
    sys.setswitchinterval(1e-4)
    try:
        with one_blas_thread.with_new_libraries(), collecting_rarely():
            yield
    finally:
        sys.setswitchinterval(interval)


class Workers:
    """Threads. Results come in the order of the items, so reductions are repeatable."""

    def __init__(self, threads: int | None = None) -> None:
        if threads is not None and threads < 1:
            raise PolysynsetError(f"threads must be at least 1, not {threads}.")
        self.threads = threads or available_cores()
        self._side_jobs = ThreadPoolExecutor(self.threads)

    def map(
        self, description: str, function: Callable[..., Result], items: Sequence[Any], *shared: Any
    ) -> Iterator[Result]:
        """Yield `function(item, *shared)` for each item."""
        return track(self.stream(function, items, *shared), description, len(items))

    def stream(
        self, function: Callable[..., Result], items: Iterable[Any], *shared: Any
    ) -> Iterator[Result]:
        """Like `map`, without a progress bar, and taking items only as they are needed."""
        with ThreadPoolExecutor(self.threads) as pool:
            tasks = (pool.submit(function, item, *shared) for item in items)
            yield from in_order(tasks, lambda: 2 * self.threads - 1)

    def aside(self, function: Callable[..., Result], *arguments: Any) -> Callable[[], Result]:
        """Start a short job on this machine, and return the call that waits for its result.

        With a single thread, the job runs when its result is first asked for.
        """
        if self.threads == 1:
            return cache(partial(function, *arguments))
        return self._side_jobs.submit(function, *arguments).result

    def share(self, path: Path) -> None:
        """Declare that tasks need `path`. Threads see it already."""

    def close(self) -> None:
        self._side_jobs.shutdown(cancel_futures=True)


def in_order(tasks: Iterable[Future[Result]], ahead: Callable[[], int]) -> Iterator[Result]:
    """Yield the results of `tasks`, which start as they are taken, `ahead()` at most in advance."""
    # A short queue keeps few results in memory, and lets an interrupt through soon.
    running: deque[Future[Result]] = deque()
    for task in tasks:
        running.append(task)
        if len(running) > ahead():
            yield running.popleft().result()
    while running:
        yield running.popleft().result()
