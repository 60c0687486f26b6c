"""A pretrained sentence encoder, run with ONNX Runtime."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from spacy_polysynset._shared.progress import track
from spacy_polysynset._shared.ragged import offsets_of
from spacy_polysynset.errors import MissingExtraError, PolysynsetError

_TOKENIZER = "tokenizer.json"
_EXACT = "onnx/model.onnx"
# Nearly twice as fast, where a model has one.
_QUANTISED = "onnx/model_quantized.onnx"
_BATCH = 64
_MAX_PIECES_PER_WORD = 6


class _Network:
    """A model's tokeniser and one of its ONNX files. `threads` is 0 for one per core."""

    def __init__(self, model: str, network: str | None, threads: int) -> None:
        try:
            from onnxruntime import InferenceSession, SessionOptions
            from tokenizers import Padding, Tokenizer
        except ImportError as error:
            raise MissingExtraError("encoder") from error
        self.name = network or _fastest_network(model)
        self.files = [_find(model, name) for name in (_TOKENIZER, self.name)]
        options = SessionOptions()
        options.intra_op_num_threads = threads
        try:
            tokenizer = Tokenizer.from_file(self.files[0])
            tokenizer.padding = Padding()
            self.tokenizer = tokenizer.compile()
            self._session = InferenceSession(self.files[1], options, ["CPUExecutionProvider"])
        except Exception as error:  # The two libraries' errors share no other base.
            cause = " ".join(str(error).split())
            raise PolysynsetError(f"The encoder '{model}' cannot be loaded: {cause}") from error
        self._inputs = [wanted.name for wanted in self._session.get_inputs()]

    def run(self, ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        """Return a vector for each piece of each row."""
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        return self._session.run(None, {name: inputs[name] for name in self._inputs})[0]


def embed_texts(model: str, texts: Sequence[str]) -> np.ndarray:
    """Return the mean vector of each text's pieces. `model` is a hub name or a folder."""
    network = _Network(model, _EXACT, threads=0)
    # Texts of like length go together, so that little is padding.
    order = np.argsort([len(text) for text in texts], kind="stable")
    means = []
    for start in track(range(0, len(texts), _BATCH), "Encoding"):
        batch = network.tokenizer.encode_batch([texts[i] for i in order[start : start + _BATCH]])
        mask = np.array([encoding.attention_mask for encoding in batch])
        vectors = network.run(np.array([encoding.ids for encoding in batch]), mask)
        means.append((vectors * mask[..., None]).sum(axis=1) / mask.sum(axis=1)[:, None])
    return np.concatenate(means, dtype=np.float32)[order.argsort()]


class WordEncoder:
    """Gives a vector for each word of a passage."""

    def __init__(self, model: str, network: str | None = None) -> None:
        """`network` is the ONNX file to run; by default, the quantised one if there is one."""
        # One passage is too little to share among threads, and a pool would not survive a fork.
        self._network = _Network(model, network, threads=1)
        self._tokenizer = self._network.tokenizer
        hashes = (hashlib.sha256(Path(file).read_bytes()).digest() for file in self._network.files)
        self.fingerprint = hashlib.sha256(b"".join(hashes)).hexdigest()[:16]
        # What a table records, to find and recognise the same files later.
        self.about = {
            "model": model,
            "network": self._network.name,
            "fingerprint": self.fingerprint,
        }
        self._marks = self._tokenizer.encode("", padding=None).ids
        self._pieces = lru_cache(100_000)(self._divide)

    def _divide(self, word: str) -> list[int]:
        ids = self._tokenizer.encode(f" {word}", add_special_tokens=False, padding=None).ids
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


def _fastest_network(model: str) -> str:
    try:
        _find(model, _QUANTISED)
    except PolysynsetError:
        return _EXACT
    return _QUANTISED


def _find(model: str, name: str) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if (Path(model) / name).is_file():
        return str(Path(model) / name)
    if Path(model).is_dir():
        raise PolysynsetError(f"The encoder's folder {model} has no {name}.")
    try:
        # A file that is already here needs no network.
        cached = try_to_load_from_cache(model, name)
        return cached if isinstance(cached, str) else hf_hub_download(model, name)
    except (OSError, ValueError) as error:
        raise PolysynsetError(
            f"The encoder '{model}' has no {name}, or cannot be reached."
        ) from error
