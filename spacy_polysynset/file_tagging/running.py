"""Where the batches of `polysynset tag` are tagged: on this machine's cores, or on a cluster."""

import multiprocessing
import os
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy_polysynset._shared.signals import leave_stopping_to_parent
from spacy_polysynset._shared.workers import in_order, open_workers
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.file_tagging.passages import Passage
from spacy_polysynset.file_tagging.tagging import Job, load_tagger, tag_batch

# A short input is not worth starting processes for, and forked ones inherit what these have loaded.
_FIRST_BATCHES = 2


def tag_here(batches: Iterable[list[Passage]], job: Job, processes: int) -> Iterator[bytes]:
    """Yield each batch's records in order. One process does so without waiting for the next."""
    batches = iter(batches)
    for batch in islice(batches, _FIRST_BATCHES if processes > 1 else None):
        yield tag_batch(batch, job)
    if following := next(batches, None):
        yield from _tag_in_processes(chain([following], batches), job, processes)


def _tag_in_processes(
    batches: Iterable[list[Passage]], job: Job, processes: int
) -> Iterator[bytes]:
    """Threads would not help, as spaCy's tokeniser holds the GIL."""
    with ProcessPoolExecutor(processes, initializer=_follow_parent) as pool:
        try:
            tasks = (pool.submit(tag_batch, batch, job) for batch in batches)
            yield from in_order(tasks, lambda: 2 * processes)
        except BrokenProcessPool:
            # The pool only asks the others to stop, which they ignore.
            for process in multiprocessing.active_children():
                process.kill()
            raise PolysynsetError(
                "A tagging process was killed, perhaps for lack of memory. Try --processes 1."
            ) from None
        finally:
            pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl+C to the main process, and end with it even if it is killed."""

    def watch() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    leave_stopping_to_parent()
    threading.Thread(target=watch, daemon=True).start()


@dataclass(frozen=True)
class _RemoteJob(Job):
    # Workers outlive a run and keep their tagger. This tells them that the table was rebuilt.
    fingerprint: str = ""


def tag_on_cluster(batches: Iterable[list[Passage]], job: Job, scheduler: str) -> Iterator[bytes]:
    """Yield each batch's records in order, made by the workers of a Dask scheduler."""
    names = [job.table, *job.models]
    # Workers have working folders of their own. A model that is no folder is a package.
    paths = {name: Path(name).resolve() for name in names if name and Path(name).exists()}
    table, *models = (name and str(paths.get(name, name)) for name in names)
    fields: dict[str, Any] = vars(job) | {"table": table, "models": tuple(models)}
    remote = _RemoteJob(**fields, fingerprint=load_tagger(job).table.fingerprint)
    with open_workers(None, scheduler) as workers:
        for path in paths.values():
            workers.share(path)
        yield from workers.stream(tag_batch, batches, remote)
