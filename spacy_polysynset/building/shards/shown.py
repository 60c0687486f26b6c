"""What a shard keeps only for the concordance to show."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from spacy_polysynset.building.shards.shard import Shard
from spacy_polysynset.building.shards.tokenising import Tokenised
from spacy_polysynset.concordance.storage import pack, unpack
from spacy_polysynset.corpus.rows import Row


class Shown(NamedTuple):
    """One language of a shard's rows."""

    # Indices in `ShardedCorpus.files`.
    files: np.ndarray
    lines: np.ndarray
    # The texts that had markup, as they were written, in UTF-8.
    written_lengths: np.ndarray
    written: np.ndarray
    # The sentences that the build leaves out, as an earlier row has them with the same pivot.
    repeat_lengths: np.ndarray
    repeat_forms: np.ndarray
    repeat_spaces: np.ndarray

    @classmethod
    def of(
        cls,
        rows: Sequence[Row],
        numbers: np.ndarray,
        language: str,
        text: Tokenised,
        is_repeat: np.ndarray,
        files: dict[str, int],
    ) -> "Shown":
        """`rows` are those with these `numbers` in the batch that `text` and `is_repeat` cover."""
        names = [row.files.get(language, row.file) for row in rows]
        for name in dict.fromkeys(names):
            files.setdefault(name, len(files))
        written = []
        if any(map(attrgetter("written"), rows)):
            written = [row.written.get(language, "").encode(errors="replace") for row in rows]
        wanted = is_repeat.repeat(text.sentences.lengths)
        return cls(
            files=np.fromiter(map(files.__getitem__, names), np.int64),
            lines=np.fromiter([row.lines.get(language, row.line) for row in rows], np.int64),
            written_lengths=np.array(list(map(len, written)) or np.zeros_like(numbers)),
            written=np.frombuffer(b"".join(written), np.uint8),
            repeat_lengths=(text.sentences.lengths * is_repeat)[numbers],
            repeat_forms=text.sentences.values[wanted],
            repeat_spaces=text.spaces[wanted].astype(np.uint8),
        )

    def save(self, shard: Shard, language: str) -> None:
        shard.save(f"shown.{language}", packed=np.frombuffer(pack(self), np.uint8))

    @classmethod
    def load(cls, shard: Shard, language: str) -> "Shown | None":
        if not shard.holds(f"shown.{language}"):
            return None
        return cls(*unpack(shard.load(f"shown.{language}", "packed")[0].tobytes()))
