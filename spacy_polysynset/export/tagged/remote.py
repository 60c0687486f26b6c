"""Sending the batches of `polysynset tag` to a cluster."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy_polysynset.export.tagged.passages import Passage
from spacy_polysynset.export.tagged.tagging import Job, load_tagger, tag_batch
from spacy_polysynset.workers import open_workers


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
