"""Running a transformer on passages with ONNX Runtime."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from spacy_polysynset._shared.ragged import Ragged, offsets_of
from spacy_polysynset.errors import MissingExtraError

# Enough to keep the multiplications efficient, few enough for the processor's cache.
_BATCH_PIECES = 512
_MAX_PIECES_PER_WORD = 6


class PieceCutter:
    """Cuts words into the pieces that a transformer knows."""

    def __init__(self, tokenizer_json: str | bytes) -> None:
        try:
            from tokenizers import Tokenizer
        except ImportError as error:
            raise MissingExtraError("encoder") from error
        described = json.loads(tokenizer_json) | {"padding": None}
        tokenizer: Any = Tokenizer.from_str(json.dumps(described))
        vocabulary = (
            described["model"]["vocab"] if described["model"].get("type") == "Unigram" else []
        )
        self._space = next((i for i, (piece, _) in enumerate(vocabulary) if piece == "▁"), None)
        # From tokenizers 1.0 on, only a compiled one takes text. transformers needs an earlier one.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        marks = self._tokenizer.encode("").ids
        self._opening, self._closing = marks[:1], marks[1:]
        self.word = lru_cache(100_000)(self._word)

    def text(self, text: str) -> list[int]:
        return self._tokenizer.encode(f" {text}", add_special_tokens=False).ids

    def _word(self, word: str) -> list[int]:
        # A space that stands alone, as before punctuation or Chinese, was not in the text.
        pieces = self.text(word) if word else []
        return ([piece for piece in pieces if piece != self._space] or pieces)[
            :_MAX_PIECES_PER_WORD
        ]

    def passage(self, parts: Sequence[Sequence[int]]) -> Ragged:
        """Join some words' pieces. The marks at the two ends belong to no word."""
        ids = np.array([*self._opening, *chain.from_iterable(parts), *self._closing])
        return Ragged(ids, offsets_of(map(len, parts)) + len(self._opening))


class Runner:
    """`network` is an ONNX file or its bytes. `threads` is 0 for one per core."""

    def __init__(self, network: str | bytes, threads: int = 1) -> None:
        try:
            from onnxruntime import InferenceSession, SessionOptions
        except ImportError as error:
            raise MissingExtraError("encoder") from error
        options = SessionOptions()
        options.intra_op_num_threads = threads
        self._session = InferenceSession(network, options, ["CPUExecutionProvider"])
        self._inputs = [wanted.name for wanted in self._session.get_inputs()]

    def run(self, rows: Sequence[np.ndarray]) -> Iterator[tuple[int, np.ndarray]]:
        """Yield each row's number and a vector for each of its pieces, the shortest row first."""
        lengths = np.array([len(row) for row in rows])
        for batch in batches_by_length(lengths, _BATCH_PIECES):
            ids, mask = stack_rows([np.asarray(rows[number], np.int64) for number in batch])
            inputs = {"input_ids": ids, "attention_mask": mask + 0 * ids, "token_type_ids": 0 * ids}
            vectors = self._session.run(None, {name: inputs[name] for name in self._inputs})[0]
            for number, own in zip(batch, vectors, strict=True):
                yield number, own[: lengths[number]]


def stack_rows(rows: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Stack rows of unequal length, and mark the places that they fill."""
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    stacked = np.zeros(mask.shape + rows[0].shape[1:], rows[0].dtype)
    stacked[mask] = np.concatenate(rows)
    return stacked, mask


def batches_by_length(lengths: np.ndarray, size: int) -> Iterator[list[int]]:
    """Group rows of like length, so that little of a batch is padding."""
    batch: list[int] = []
    for number in lengths.argsort(kind="stable").tolist():
        if batch and (len(batch) + 1) * lengths[number] > size:
            yield batch
            batch = []
        batch.append(number)
    if batch:
        yield batch


def mean_vectors(vectors: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Average the rows `start:end` for each start and end."""
    places = np.arange(len(vectors))
    owns = ((places >= starts[:, None]) & (places < ends[:, None])).astype(np.float32)
    return owns @ vectors / (ends - starts).clip(1).astype(np.float32)[:, None]
