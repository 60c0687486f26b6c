"""Opening inputs. Standard input and named pipes are read as their lines arrive."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from io import BufferedIOBase
from itertools import chain
from pathlib import Path

from spacy_polysynset._shared.overwriting import STANDARD
from spacy_polysynset.corpus.inputs import BLOCK, InputFile, find_files
from spacy_polysynset.errors import CorpusError


class Stream(InputFile):
    """Can be read once, apart from its first block, which shows the format."""

    def __init__(self, name: str, source: BufferedIOBase) -> None:
        super().__init__(Path(name), Path(name))
        self.lines_arrived = 0
        self._rest = self._arrivals(source)
        self._first: list[bytes] = []

    def blocks(self) -> Iterator[bytes]:
        self._first = self._first or [next(self._rest, b"")]
        return filter(None, chain(self._first, self._rest))

    def saved(self, suffix: str, stack: ExitStack) -> InputFile:
        """Return a temporary copy, for readers that make several passes."""
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="polysynset-"))
        copy = Path(folder, self.path.name.removesuffix(suffix) + suffix)
        with copy.open("wb") as file:
            file.writelines(self.blocks())
        return InputFile(self.path, copy)

    def _arrivals(self, source: BufferedIOBase) -> Iterator[bytes]:
        held = b""
        while block := source.read1(BLOCK):
            held += block
            # Whole lines, so that the encoding is never judged by half a character.
            end = len(held) if b"\0" in held or len(held) >= BLOCK else held.rfind(b"\n") + 1
            if end:
                self.lines_arrived += held.count(b"\n")
                yield held[:end]
                held = held[end:]
        yield held


def is_stream(path: Path) -> bool:
    return path == STANDARD or path.is_fifo() or path.is_char_device()


def open_input(path: Path, stack: ExitStack) -> list[InputFile]:
    """Return the files that a path stands for."""
    if path == STANDARD:
        return [Stream("stdin", sys.stdin.buffer)]  # type: ignore[arg-type]
    if is_stream(path):
        return [Stream(str(path), stack.enter_context(path.open("rb")))]
    if path.is_file() and not path.stat().st_size:
        return [InputFile(path, path)]
    if not (files := list(find_files(path))):
        raise CorpusError(f"{path}: holds no files.")
    # An empty file may be where the shell is about to put the records.
    return [file for file in files if file.disk.stat().st_size]
