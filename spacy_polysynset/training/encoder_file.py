"""The trained teacher as the package ships it: quantised, with only the pieces that it needs."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch

from spacy_polysynset._shared.archive import archive_bytes
from spacy_polysynset._shared.files import replacing
from spacy_polysynset.table.dictionary import VECTOR_STEP
from spacy_polysynset.tagging.readers.runner import PieceCutter
from spacy_polysynset.tagging.readers.teacher import TeacherFile
from spacy_polysynset.training.quantising import quantised_network
from spacy_polysynset.training.teacher import Teacher

_SAMPLE_LINES, _SAMPLE_WORDS = 8, 40
_COUNTED_LINES = 30_000
# Five bits for each number of an embedding.
_EMBEDDING_LEVELS = 15


@torch.no_grad()
def write_encoder(
    teacher: Teacher, texts: Mapping[str, Sequence[str]], space: str, file: Path
) -> None:
    """`texts` has lines in each language, which decide the pieces to keep and the scales."""
    settings, cutter = teacher.settings, PieceCutter(teacher.transformer.tokenizer_json)
    tokenizer, pieces = _pruned(teacher.transformer.tokenizer_json, texts, settings.pieces)
    sample = [
        cutter.passage([cutter.text(line)[:_SAMPLE_WORDS]]).values
        for lines in texts.values()
        for line in lines[:: len(lines) // _SAMPLE_LINES + 1]
    ]
    network = quantised_network(
        teacher.transformer,
        sample,
        pieces=pieces,
        embedding_levels=_EMBEDDING_LEVELS,
        projection=teacher.projection,
    )
    content = np.frombuffer(network, np.uint8)
    stored = TeacherFile(space, tokenizer, content, settings.prior_power, settings.temperature)
    with replacing(file) as scratch:
        scratch.write_bytes(archive_bytes(vars(stored)))


def _pruned(
    tokenizer_json: str, texts: Mapping[str, Sequence[str]], size: int
) -> tuple[str, np.ndarray]:
    """Keep the marks and the commonest pieces. A rarer word is then cut into shorter ones."""
    cutter, tokenizer = PieceCutter(tokenizer_json), json.loads(tokenizer_json)
    vocabulary = tokenizer["model"]["vocab"]
    if tokenizer["model"]["type"] != "Unigram" or len(vocabulary) <= size:
        return tokenizer_json, np.arange(len(vocabulary))
    shares = np.zeros(len(vocabulary))
    for lines in texts.values():
        counted = lines[:: len(lines) // _COUNTED_LINES + 1]
        counts = Counter(piece for line in counted for piece in cutter.text(line))
        shares[list(counts)] += np.array(list(counts.values())) / counts.total()
    # Without a character, there would be no way to cut the words that hold it.
    shares[[len(piece.lstrip("▁")) <= 1 for piece, _ in vocabulary] & (shares > 0)] += 1
    marks = [mark for mark in tokenizer["added_tokens"] if mark["id"] < size]
    shares[[mark["id"] for mark in marks]] = np.inf
    pieces = np.sort(np.argsort(-shares, kind="stable")[:size])
    tokenizer["model"]["vocab"], tokenizer["added_tokens"] = [vocabulary[i] for i in pieces], marks
    return json.dumps(tokenizer, ensure_ascii=False), pieces


@torch.no_grad()
def concept_vectors(teacher: Teacher, added: np.ndarray, is_common: np.ndarray) -> np.ndarray:
    """Return the vectors of the teacher's concepts, then of those with the features `added`."""
    known = torch.arange(len(teacher.features)).split(10_000)
    parts = [*map(teacher.concept_vectors, known), teacher.describe(torch.tensor(added).float())]
    # Coarser steps compress better, and a rare concept's vector is no more exact than they are.
    steps = np.where(is_common, 2, 4)[:, None]
    rounded = np.rint(torch.cat(parts).numpy() / VECTOR_STEP / steps) * steps
    return rounded.clip(-127, 127).astype(np.int8)


def space_name(vectors: np.ndarray) -> str:
    return hashlib.sha256(vectors.tobytes()).hexdigest()[:16]
