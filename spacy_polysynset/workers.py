"""Running one function over many shards."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from spacy_polysynset.progress import track

Result = TypeVar("Result")


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers:
    """Threads. Results come in the order of the items, so reductions are repeatable."""

    def __init__(self, threads: int | None = None) -> None:
        self.threads = threads or available_cores()

    def map(
        self, description: str, function: Callable[..., Result], items: Sequence[Any], *shared: Any
    ) -> Iterator[Result]:
        """Yield `function(item, *shared)` for each item."""
        return track(self._results(function, items, shared), description, len(items))

    def _results(
        self, function: Callable[..., Result], items: Sequence[Any], shared: tuple[Any, ...]
    ) -> Iterator[Result]:
        with ThreadPoolExecutor(self.threads) as pool:
            # A short queue keeps few results in memory, and lets an interrupt through soon.
            running: deque[Future[Result]] = deque()
            for item in items:
                running.append(pool.submit(function, item, *shared))
                if len(running) > self.threads:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
