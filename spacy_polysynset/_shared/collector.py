"""Tuning Python's garbage collector.

Loading spaCy, building and tagging make many small objects and few cycles. By default, every few
hundred of them would start a search for cycles.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_SEARCHES = 200_000


def collect_rarely() -> None:
    """For a process that is ours throughout."""
    gc.set_threshold(_OBJECTS_BETWEEN_SEARCHES)


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """For a while, in a user's process. Of blocks that overlap, only the first changes anything."""
    before = gc.get_threshold()
    if not 0 < before[0] < _OBJECTS_BETWEEN_SEARCHES:
        yield
        return
    collect_rarely()
    try:
        yield
    finally:
        gc.set_threshold(*before)
