"""A pretrained sentence encoder, run with ONNX Runtime."""

import hashlib
import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from spacy_polysynset._shared.progress import track
from spacy_polysynset._shared.ragged import offsets_of
from spacy_polysynset.errors import MissingExtraError, PolysynsetError
from spacy_polysynset.tagging.readers.hub import ModelFiles

_TOKENIZER = "tokenizer.json"
_EXACT = "onnx/model.onnx"
# Nearly twice as fast, where a model has one.
_QUANTISED = "onnx/model_quantized.onnx"
_BATCH = 64
_MAX_PIECES_PER_WORD = 6


def load_tokenizer(content: str | bytes) -> Any:
    """Return the tokeniser that a tokenizer.json describes, less its padding."""
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_str(json.dumps(json.loads(content) | {"padding": None}))
    # From tokenizers 1.0 on, only a compiled one takes text. transformers needs an earlier release.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


class _Network:
    """A model's tokeniser and one of its ONNX files. `threads` is 0 for one per core."""

    def __init__(self, files: ModelFiles, network: str | None, threads: int) -> None:
        try:
            import tokenizers  # noqa: F401
            from onnxruntime import InferenceSession, SessionOptions
        except ImportError as error:
            raise MissingExtraError("encoder") from error
        tokenizer = files.path(_TOKENIZER)
        self.name = network or (_QUANTISED if files.find(_QUANTISED) else _EXACT)
        self.paths = tokenizer, files.path(self.name)
        options = SessionOptions()
        options.intra_op_num_threads = threads
        try:
            self.tokenizer = load_tokenizer(tokenizer.read_bytes())
            self._session = InferenceSession(self.paths[1], options, ["CPUExecutionProvider"])
        except Exception as error:  # The two libraries' errors share no other base.
            cause = " ".join(str(error).split())
            raise PolysynsetError(
                f"The encoder '{files.model}' cannot be loaded: {cause}"
            ) from error
        self._inputs = [wanted.name for wanted in self._session.get_inputs()]

    def run(self, ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        """Return a vector for each piece of each row."""
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        return self._session.run(None, {name: inputs[name] for name in self._inputs})[0]


def embed_texts(model: str, texts: Sequence[str]) -> np.ndarray:
    """Return the mean vector of each text's pieces. `model` is a hub name or a folder."""
    network = _Network(ModelFiles(model), _EXACT, threads=0)
    # Texts of like length go together, so that little is padding.
    order = np.argsort([len(text) for text in texts], kind="stable")
    means = []
    for start in track(range(0, len(texts), _BATCH), "Encoding"):
        batch = [network.tokenizer.encode(texts[i]).ids for i in order[start : start + _BATCH]]
        lengths = np.array([len(pieces) for pieces in batch])
        mask = (np.arange(lengths.max()) < lengths[:, None]).astype(np.int64)
        ids = np.zeros_like(mask)
        ids[mask.nonzero()] = np.concatenate(batch)
        vectors = network.run(ids, mask)
        means.append((vectors * mask[..., None]).sum(axis=1) / mask.sum(axis=1)[:, None])
    return np.concatenate(means, dtype=np.float32)[order.argsort()]


class WordEncoder:
    """Gives a vector for each word of a passage."""

    def __init__(self, model: str, network: str | None = None, revision: str | None = None) -> None:
        """`network` is the ONNX file to run; by default, the quantised one if there is one."""
        files = ModelFiles(model, revision)
        # One passage is too little to share among threads, and a pool would not survive a fork.
        self._network = _Network(files, network, threads=1)
        self._tokenizer = self._network.tokenizer
        hashes = (hashlib.sha256(path.read_bytes()).digest() for path in self._network.paths)
        self.fingerprint = hashlib.sha256(b"".join(hashes)).hexdigest()[:16]
        # What a table records, to find and recognise the same files later.
        self.about = {
            "model": model,
            "revision": files.revision,
            "network": self._network.name,
            "fingerprint": self.fingerprint,
        }
        self._marks = self._tokenizer.encode("").ids
        self._pieces = lru_cache(100_000)(self._divide)

    def _divide(self, word: str) -> list[int]:
        ids = self._tokenizer.encode(f" {word}", add_special_tokens=False).ids
        return ids[:_MAX_PIECES_PER_WORD]

    def encode(self, words: Sequence[str]) -> np.ndarray:
        """Return the mean vector of each word's pieces.

        Passages are never batched: a quantised network would let one affect another's vectors.
        """
        pieces = list(map(self._pieces, words))
        opening, closing = self._marks[:1], self._marks[1:]
        ids = np.array([opening + [piece for word in pieces for piece in word] + closing])
        vectors = self._network.run(ids, np.ones_like(ids))[0]
        offsets = offsets_of(map(len, pieces))[:, None] + len(opening)
        places = np.arange(len(vectors))
        owns = ((places >= offsets[:-1]) & (places < offsets[1:])).astype(np.float32)
        return owns @ vectors / owns.sum(axis=1, keepdims=True).clip(1)
