"""The folder where a build keeps its shards and finished stages, so that it can resume."""

import ctypes
import hashlib
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from spacy_polysynset._shared.archive import Archive, archive_bytes
from spacy_polysynset._shared.files import is_scratch, replacing, sync
from spacy_polysynset._shared.workers import ClusterError
from spacy_polysynset.errors import PolysynsetError, TableError


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.resumed: list[str] = []
        # Stage name -> CPU seconds spent in this process.
        self.seconds: dict[str, float] = {}
        self._key = ""
        # The disk is waited for while the next stage runs.
        self._saver = ThreadPoolExecutor(1)
        self._saves: list[Future[None]] = []
        self._synced: set[tuple[Path, int, int]] = set()

    def close(self) -> None:
        self._saver.shutdown()

    def wait(self) -> None:
        """Wait until the finished stages are saved, and raise any error in saving them."""
        for save in self._saves:
            save.result()

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        start = time.process_time()
        yield
        self.seconds[name] = time.process_time() - start
        _release_memory()

    def stage(
        self, name: str, inputs: object, compute: Callable[..., Mapping[str, Any]], *arguments: Any
    ) -> Archive:
        """Return what `compute` gave when last run with these inputs after the same stages."""
        self._key = hashlib.sha256(f"{self._key}{name}{inputs!r}".encode()).hexdigest()
        path = self.folder / f"{name}.zip"
        with suppress(FileNotFoundError, TableError):
            finished = Archive.open(path)
            finished.verify()
            if finished["stage_key"] == self._key:
                self.resumed.append(name)
                return finished
        # Later stages rest on files in the shards that this one is about to replace.
        for stored in self.folder.glob("*.zip"):
            if stored.stem not in self.resumed and stored.stem not in self.seconds:
                stored.unlink()
        with self.timing(name):
            content = archive_bytes({**compute(*arguments), "stage_key": self._key}, compress=False)
        self._saves.append(self._saver.submit(self._save, path, content))
        return Archive(content, str(path))

    def _save(self, path: Path, content: bytes) -> None:
        """Record a stage only once its files in the shards would survive a power cut."""
        for file in self.folder.rglob("*.npy"):
            status = file.stat()
            if (version := (file, status.st_ino, status.st_mtime_ns)) not in self._synced:
                sync(file)
                self._synced.add(version)
        with replacing(path) as scratch:
            scratch.write_bytes(content)


def _release_memory() -> None:
    """glibc keeps what each thread has freed, out of reach of the other threads."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


@contextmanager
def open_workspace(output: Path, parent: Path | None) -> Iterator[Workspace]:
    """Claim `output` for one build. Work under `parent` is kept; otherwise only if cut short."""
    folder = (parent or output.parent) / f".{output.name}.work"
    with ExitStack() as locks:
        locks.enter_context(_locked(output, f"{output}: another build is writing this table."))
        if folder.parent != output.parent:
            busy = f"{folder}: another build is working here."
            locks.enter_context(_locked(folder.with_name(output.name), busy))
        keep = parent is not None
        try:
            # The shards hold the corpus, which may be confidential.
            folder.mkdir(mode=0o700, exist_ok=True)
            for leftover in filter(is_scratch, [*output.glob(".*"), *folder.rglob(".*")]):
                leftover.unlink()
            with closing(Workspace(folder)) as workspace:
                yield workspace
        except BaseException as error:
            # Bad input would fail again, and a full disk needs the space.
            is_final = isinstance(error, PolysynsetError | OSError)
            keep |= not is_final or isinstance(error, ClusterError)
            raise
        finally:
            if not keep:
                _remove(folder)


def _remove(folder: Path) -> None:
    """Each deletion waits for the disk, so the shards go side by side."""
    remove = partial(shutil.rmtree, ignore_errors=True)
    with ThreadPoolExecutor() as pool:
        pool.map(remove, folder.glob("shards/*"))
    remove(folder)


@contextmanager
def _locked(path: Path, busy: str) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    lock_path = path.with_name(f".{path.name}.lock")
    lock = FileLock(lock_path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise PolysynsetError(busy) from None
    try:
        yield
    finally:
        with suppress(OSError):
            lock_path.unlink()
        lock.release()
