"""What a shard keeps only for the concordance to show."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.tally import scramble
from spacy_polysynset.building.shards.repeats import SeenPairs
from spacy_polysynset.building.shards.shard import Shard
from spacy_polysynset.building.shards.tokenising import Tokenised
from spacy_polysynset.concordance.storage import pack, unpack
from spacy_polysynset.corpus.rows import Row


class Wordings:
    """To the build, "Open %s" repeats "Open". To whoever looks for it, it is another string."""

    def __init__(self, pivot: str) -> None:
        self._pivot = pivot
        self._seen: dict[str, SeenPairs] = defaultdict(SeenPairs)

    def admit(
        self, rows: list[Row], repeated: Mapping[str, np.ndarray], kept: Mapping[str, np.ndarray]
    ) -> np.ndarray:
        """Mark the rows that have a pair of texts that no earlier row has letter for letter."""
        sources, is_new = _hashes(rows, self._pivot), np.zeros(len(rows), bool)
        for language, is_repeat in repeated.items():
            present = is_repeat | kept.get(language, False)
            pairs = scramble(sources[present], _hashes(rows, language)[present])
            is_new[present] |= self._seen[language].admit(pairs)
        return is_new


def _hashes(rows: list[Row], language: str) -> np.ndarray:
    texts = [row.written.get(language) or row.texts.get(language) for row in rows]
    return np.fromiter(map(hash, texts), np.int64).view(np.uint64)


class Shown(NamedTuple):
    """One language of a shard's rows, and of the rows among them that are only new wordings."""

    # Indices in `ShardedCorpus.files`.
    files: np.ndarray
    lines: np.ndarray
    # The texts that had markup, as they were written, in UTF-8.
    written_lengths: np.ndarray
    written: np.ndarray
    # The sentences that the build leaves out, as they repeat an earlier pair.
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

    @classmethod
    def load(cls, shard: Shard, language: str) -> "Shown | None":
        if not shard.holds(f"shown.{language}"):
            return None
        return cls(*unpack(shard.load(f"shown.{language}", "packed")[0].tobytes()))


def save_shown(
    shard: Shard,
    rows: list[Row],
    sides: Mapping[str, Tokenised],
    is_kept: np.ndarray,
    repeated: Mapping[str, np.ndarray],
    is_new_wording: np.ndarray,
    files: dict[str, int],
) -> None:
    """`rows` are the batch that the shard was made from, and the arrays mark some of them."""
    is_shown = is_kept | is_new_wording
    numbers = np.flatnonzero(is_shown)
    rows = [rows[number] for number in numbers.tolist()]
    for language, side in sides.items():
        # The pivot's sentence is a repeat where all of its pairs are.
        is_repeat = is_shown & repeated.get(language, ~is_kept)
        if language in shard.languages or is_repeat.any():
            packed = pack(Shown.of(rows, numbers, language, side, is_repeat, files))
            shard.save(f"shown.{language}", packed=np.frombuffer(packed, np.uint8))
