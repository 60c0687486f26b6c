"""A pretrained sentence encoder, run with ONNX Runtime."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from spacy_polysynset._shared.progress import track
from spacy_polysynset.errors import MissingExtraError, PolysynsetError
from spacy_polysynset.tagging.readers.hub import ModelFiles
from spacy_polysynset.tagging.readers.runner import PieceCutter, Runner, mean_vectors

_TOKENIZER = "tokenizer.json"
_EXACT = "onnx/model.onnx"
# Nearly twice as fast, where a model has one.
_QUANTISED = "onnx/model_quantized.onnx"
# `translate` asks again for the passages that have just been tagged.
_RECENT_PASSAGES = 256


def _load(files: ModelFiles, network: str, threads: int) -> tuple[PieceCutter, Runner]:
    tokenizer, path = files.path(_TOKENIZER), files.path(network)
    try:
        return PieceCutter(tokenizer.read_bytes()), Runner(str(path), threads)
    except MissingExtraError:
        raise
    except Exception as error:  # The two libraries' errors share no other base.
        cause = " ".join(str(error).split())
        raise PolysynsetError(f"The encoder '{files.model}' cannot be loaded: {cause}") from error


def embed_texts(model: str, texts: Sequence[str]) -> np.ndarray:
    """Return the mean vector of each text's pieces. `model` is a hub name or a folder."""
    cutter, runner = _load(ModelFiles(model), _EXACT, threads=0)
    found = runner.run([cutter.passage([cutter.text(text)]).values for text in texts])
    means = {
        number: vectors.mean(axis=0) for number, vectors in track(found, "Encoding", len(texts))
    }
    return np.array([means[number] for number in range(len(texts))], np.float32)


class WordEncoder:
    """Gives a vector for each word of a passage."""

    def __init__(self, model: str, network: str | None = None, revision: str | None = None) -> None:
        """`network` is the ONNX file to run; by default, the quantised one if there is one."""
        files = ModelFiles(model, revision)
        network = network or (_QUANTISED if files.find(_QUANTISED) else _EXACT)
        # One passage is too little to share among threads, and a pool would not survive a fork.
        self._cutter, self._runner = _load(files, network, threads=1)
        self._recent = lru_cache(_RECENT_PASSAGES)(self._encode)
        hashes = (
            hashlib.sha256(files.path(name).read_bytes()).digest() for name in (_TOKENIZER, network)
        )
        self.fingerprint = hashlib.sha256(b"".join(hashes)).hexdigest()[:16]
        # What a table records, to find and recognise the same files later.
        self.about = {
            "model": model,
            "revision": files.revision,
            "network": network,
            "fingerprint": self.fingerprint,
        }

    def encode(self, words: Sequence[str]) -> np.ndarray:
        """Return the mean vector of each word's pieces."""
        return self._recent(tuple(words))

    def _encode(self, words: tuple[str, ...]) -> np.ndarray:
        # One at a time: a network that sets its own scales would let one passage affect another.
        passage = self._cutter.passage(list(map(self._cutter.word, words)))
        [(_, vectors)] = self._runner.run([passage.values])
        return mean_vectors(vectors, passage.offsets[:-1], passage.offsets[1:])
