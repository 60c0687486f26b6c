"""A pretrained sentence encoder, run with ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from spacy_polysynset.errors import MissingExtraError, PolysynsetError
from spacy_polysynset.progress import track

_FILES = "tokenizer.json", "onnx/model.onnx"
_BATCH = 64


class Encoder:
    def __init__(self, model: str) -> None:
        """`model` is a name on the Hugging Face hub, or a folder with the same files."""
        try:
            from onnxruntime import InferenceSession
            from tokenizers import Padding, Tokenizer
        except ImportError as error:
            raise MissingExtraError("encoder") from error
        tokenizer, network = (_find(model, name) for name in _FILES)
        loaded = Tokenizer.from_file(tokenizer)
        loaded.padding = Padding()
        self._tokenizer = loaded.compile()
        self._session = InferenceSession(network, providers=["CPUExecutionProvider"])

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Return the mean token vector of each text."""
        # Texts of like length go together, so that little is padding.
        order = np.argsort([len(text) for text in texts], kind="stable")
        means = []
        for start in track(range(0, len(texts), _BATCH), "Encoding"):
            batch = self._tokenizer.encode_batch([texts[i] for i in order[start : start + _BATCH]])
            mask = np.array([encoding.attention_mask for encoding in batch])
            ids = np.array([encoding.ids for encoding in batch])
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            feed = {wanted.name: inputs[wanted.name] for wanted in self._session.get_inputs()}
            vectors = self._session.run(None, feed)[0]
            means.append((vectors * mask[..., None]).sum(axis=1) / mask.sum(axis=1)[:, None])
        return np.concatenate(means, dtype=np.float32)[order.argsort()]


def _find(model: str, name: str) -> str:
    from huggingface_hub import hf_hub_download

    if (Path(model) / name).is_file():
        return str(Path(model) / name)
    try:
        return hf_hub_download(model, name)
    except (OSError, ValueError) as error:
        raise PolysynsetError(
            f"The encoder '{model}' has no {name}, or cannot be reached."
        ) from error
