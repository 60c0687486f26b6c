"""Two line-aligned files as token ids that wait on disk, one item for every line."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count, islice
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from spacy_polysynset._shared.progress import track
from spacy_polysynset._shared.ragged import Ragged, offsets_of
from spacy_polysynset.align.bitext import Bitext
from spacy_polysynset.corpus.parallel_lines import Advice, parallel_lines

SHARD_LINES = 20_000
_ADVICE = Advice(
    "Mend the files, or pair their sentences with `polysynset read --documents`", "--unchecked"
)


class LineTokenizer(Protocol):
    @property
    def forms(self) -> list[str]: ...

    def encode(self, texts: Iterable[str]) -> Ragged: ...


class SpaceTokenizer:
    """Splits at runs of whitespace, and changes nothing."""

    def __init__(self) -> None:
        self._ids: dict[str, int] = defaultdict(count().__next__)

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
        check_steps: bool = True,
    ) -> None:
        self.lines = 0
        self.skipped: Counter[str] = Counter()
        self._max_length = max_length
        self._files: list[Path] = []
        pairs = parallel_lines(paths, encoding, _ADVICE, check_steps)
        for shard in track(iter(lambda: list(islice(pairs, SHARD_LINES)), []), "Reading"):
            texts = zip(*shard, strict=True)
            source, target = (e.encode(side) for e, side in zip(tokenizers, texts, strict=True))
            self._files.append(folder / f"{len(self._files)}.npz")
            np.savez(self._files[-1], source.values, source.offsets, target.values, target.offsets)
            self.lines += len(source)
            for reason, is_faulty in self._faults((source, target)).items():
                self.skipped[reason] += int(is_faulty.sum())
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
