"""What a sentence encoder makes of definitions."""

from collections.abc import Sequence

import numpy as np

from spacy_polysynset._shared.progress import track
from spacy_polysynset.tagging.readers.runner import PieceCutter, Runner, mean_vectors
from spacy_polysynset.training.quantising import quantised_network
from spacy_polysynset.training.transformer import Transformer

_MAX_LEMMAS = 3
_MAX_GLOSS_PIECES = 28
_SAMPLE = 200


def gloss_vectors(
    model: str, lemmas: Sequence[Sequence[str]], glosses: Sequence[str], threads: int
) -> np.ndarray:
    """Read each "lemmas: gloss". Return the direction of the whole, and of the lemmas in it."""
    transformer = Transformer(model)
    cutter = PieceCutter(transformer.tokenizer_json)
    passages = [
        cutter.passage(
            [
                cutter.text(", ".join(words[:_MAX_LEMMAS])),
                cutter.text(f": {gloss}")[:_MAX_GLOSS_PIECES],
            ]
        )
        for words, gloss in zip(lemmas, glosses, strict=True)
    ]
    rows = [passage.values for passage in passages]
    runner = Runner(quantised_network(transformer, rows[:: len(rows) // _SAMPLE + 1]), threads)
    found = np.zeros((len(rows), 2, transformer.pieces.shape[1]), np.float16)
    for number, vectors in track(runner.run(rows), "Reading glosses", len(rows)):
        first, last = passages[number].offsets[:2]
        means = mean_vectors(vectors, np.array([0, first]), np.array([len(vectors), last]))
        found[number] = means / np.linalg.norm(means, axis=1, keepdims=True).clip(1e-6)
    return found
