"""Running a build's or a tagging run's tasks on a Dask cluster."""

import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import lru_cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from spacy_polysynset._shared.progress import stderr
from spacy_polysynset._shared.workers import ClusterError, Result, Workers, in_order
from spacy_polysynset.errors import MissingExtraError

try:
    import cloudpickle
    import distributed
except ImportError:
    raise MissingExtraError("cluster") from None

_PACKAGE = "spacy-polysynset"


class ClusterWorkers(Workers):
    """The workers of a Dask scheduler. `threads` is for the work that stays on this machine."""

    def __init__(self, address: str, threads: int | None = None) -> None:
        super().__init__(threads)
        self.address = address
        self._paths: list[Path] = []
        try:
            self._client = distributed.Client(address, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise ClusterError(
                f"No Dask scheduler answers at {address}. Give its address as tcp://HOST:PORT."
            ) from error

    def close(self) -> None:
        super().close()
        self._client.close()

    def share(self, path: Path) -> None:
        self._paths.append(path)
        # One task now, so that a wrong set-up shows before the corpus has been read.
        with self._reporting():
            if not self._client.nthreads():
                stderr.print(f"Waiting for a worker to join {self.address}.")
        list(self.stream(str, [path]))

    def stream(
        self, function: Callable[..., Result], items: Iterable[Any], *shared: Any
    ) -> Iterator[Result]:
        with self._reporting():
            # Scattered data dies with its worker. The scheduler keeps a task, and runs it again.
            common = self._submit(bytes, cloudpickle.dumps((function, shared)))
            check = partial(_check_worker, self._paths, version(_PACKAGE))
            # Items go as bytes too, or Dask would search them for tasks and keys.
            tasks = (self._submit(_run, cloudpickle.dumps(i), common, check) for i in items)
            yield from in_order(tasks, lambda: 2 * max(sum(self._client.nthreads().values()), 1))

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *arguments, pure=False)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except distributed.KilledWorker as error:
            raise ClusterError(
                f"{self.address}: workers keep dying on one task. Give them more memory."
            ) from error
        except Exception as error:
            is_lost = isinstance(error, CancelledError | distributed.comm.CommClosedError)
            if is_lost or self._client.status != "running":
                raise ClusterError(f"The scheduler at {self.address} has gone.") from error
            raise


def _check_worker(paths: list[Path], wanted: str) -> None:
    if version(_PACKAGE) != wanted:
        raise ClusterError(f"A worker has {_PACKAGE} {version(_PACKAGE)}. Install {wanted} there.")
    for path in paths:
        if not path.exists():
            raise ClusterError(f"A worker cannot see {path}. It must be on shared storage.")


# A worker unpacks a stage's shared arguments once. Two stages may overlap.
_unpack = lru_cache(maxsize=2)(pickle.loads)


def _run(item: bytes, common: bytes, check: Callable[[], None]) -> Any:
    check()
    function, shared = _unpack(common)
    return function(pickle.loads(item), *shared)
