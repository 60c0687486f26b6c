"""Two line-aligned files as token ids that wait on disk, one item for every line."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from spacy_polysynset._shared.progress import track
from spacy_polysynset._shared.ragged import Ragged, offsets_of
from spacy_polysynset.align.bitext import Bitext
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.errors import CorpusError

SHARD_LINES = 20_000


class LineTokenizer(Protocol):
    @property
    def forms(self) -> list[str]: ...

    def encode(self, texts: Iterable[str]) -> Ragged: ...


class _WordIds(dict[str, int]):
    def __missing__(self, word: str) -> int:
        self[word] = len(self)
        return self[word]


class SpaceTokenizer:
    """Splits at runs of whitespace, and changes nothing."""

    def __init__(self) -> None:
        self._ids = _WordIds()

    @property
    def forms(self) -> list[str]:
        return list(self._ids)

    def encode(self, texts: Iterable[str]) -> Ragged:
        return Ragged.from_lists([list(map(self._ids.__getitem__, t.split())) for t in texts])


class ParallelFiles(Sequence[Bitext]):
    """Shards of sentence pairs. Those that cannot be aligned are empty, and counted."""

    def __init__(
        self,
        paths: Sequence[Path],
        tokenizers: Sequence[LineTokenizer],
        folder: Path,
        max_length: int,
        encoding: str | None = None,
    ) -> None:
        self.lines = 0
        self.skipped: Counter[str] = Counter()
        self._max_length = max_length
        self._files: list[Path] = []
        for texts in track(_read_in_step(paths, encoding), "Reading"):
            source, target = (e.encode(side) for e, side in zip(tokenizers, texts, strict=True))
            self._files.append(folder / f"{len(self._files)}.npz")
            np.savez(self._files[-1], source.values, source.offsets, target.values, target.offsets)
            self.lines += len(source)
            for reason, pairs in self._faults((source, target)).items():
                self.skipped[reason] += int(pairs.sum())
        self.skipped = +self.skipped
        self.words = tokenizers[0].forms, tokenizers[1].forms

    def __len__(self) -> int:
        return len(self._files)

    def __getitem__(self, index: Any) -> Any:
        bitext = self.tokens(index)
        keep = ~np.logical_or(*self._faults(bitext).values())
        return tuple(
            Ragged(side.values[keep.repeat(side.lengths)], offsets_of(side.lengths * keep))
            for side in bitext
        )

    def tokens(self, index: int) -> Bitext:
        """A shard with its skipped pairs left whole."""
        with np.load(self._files[index]) as stored:
            arrays = list(stored.values())
        return Ragged(*arrays[:2]), Ragged(*arrays[2:])

    def _faults(self, bitext: Bitext) -> dict[str, np.ndarray]:
        lengths = np.array([side.lengths for side in bitext])
        empty, long = lengths.min(axis=0) == 0, lengths.max(axis=0) > self._max_length
        return {"an empty side": empty, f"over {self._max_length} tokens": long & ~empty}


def _read_in_step(paths: Sequence[Path], encoding: str | None) -> Iterator[tuple[list[str], ...]]:
    readers = [read_lines(path, encoding) for path in paths]
    done = 0
    while any(texts := tuple(list(islice(reader, SHARD_LINES)) for reader in readers)):
        if len(texts[0]) != len(texts[1]):
            size, longer = min(map(len, texts)), int(len(texts[1]) > len(texts[0]))
            surplus = Counter(map(_is_blank, chain(texts[longer][size:], readers[longer])))
            # Blank lines at the end of one file shift nothing.
            if surplus[False]:
                source, target = (done + size + surplus.total() * (n == longer) for n in (0, 1))
                raise CorpusError(
                    f"{paths[0]} has {source:,} lines but {paths[1]} has {target:,}, so line "
                    f"{done + size + 1} has no partner. Each line must face its translation."
                )
            texts = texts[0][:size], texts[1][:size]
        done += len(texts[0])
        if texts[0]:
            yield texts


def _is_blank(line: str) -> bool:
    return not line.strip()
