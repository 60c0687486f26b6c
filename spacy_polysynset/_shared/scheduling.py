"""Choosing where tasks run."""

from contextlib import closing

from spacy_polysynset._shared.workers import Workers


def open_workers(threads: int | None, scheduler: str | None) -> closing[Workers]:
    """Return this machine's threads, or the workers of the Dask scheduler at an address."""
    if scheduler is None:
        return closing(Workers(threads))
    from spacy_polysynset._shared.cluster import ClusterWorkers

    return closing(ClusterWorkers(scheduler, threads))
