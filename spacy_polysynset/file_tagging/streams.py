"""Standard input and named pipes, read as their lines arrive."""

from collections.abc import Iterator
from io import BufferedIOBase
from itertools import chain
from pathlib import Path

from spacy_polysynset.corpus.inputs import BLOCK, InputFile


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
