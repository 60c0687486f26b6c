"""Where the batches of `polysynset tag` are tagged: on this machine's cores, or on a cluster."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy_polysynset._shared.scheduling import open_workers
from spacy_polysynset._shared.subprocesses import process_pool
from spacy_polysynset._shared.workers import in_order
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
        # Threads would not help, as spaCy's tokeniser holds the GIL. The encoder's runtime has
        # threads of its own, which a fork would leave behind.
        with process_pool(processes, "--processes", may_fork=not job.encoder) as pool:
            tasks = (pool.submit(tag_batch, batch, job) for batch in chain([following], batches))
            yield from in_order(tasks, lambda: 2 * processes)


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
