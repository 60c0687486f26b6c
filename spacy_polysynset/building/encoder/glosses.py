"""What an encoder makes of a wordnet's glosses."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from spacy_polysynset._shared.tally import key_pairs, pair_keys, sum_rows
from spacy_polysynset._shared.vectors import unit_rows
from spacy_polysynset.building.encoder.cache import encode_passages
from spacy_polysynset.building.encoder.parameters import GLOSSES
from spacy_polysynset.building.wordnet.digest import Digest
from spacy_polysynset.table.schema import Concepts
from spacy_polysynset.tagging.readers.network import WordEncoder

_WORD = re.compile(r"\w+|[,;]")


def concept_vectors(
    concepts: Concepts,
    member_units: np.ndarray,
    wordnet: Digest,
    encoder: WordEncoder,
    folder: Path,
) -> tuple[np.ndarray, np.ndarray] | None:
    """Return a vector for each of the table's concepts, and the projection into their space.

    A concept that is never the rival of another needs none, and gets zeros.
    """
    choices = concepts.by_member
    units, options = key_pairs(np.unique(pair_keys(member_units[choices.groups], choices.outcomes)))
    rivals = np.unique(options[np.bincount(units)[units] > 1])
    if not len(rivals):
        return None
    ilis = [concepts.ilis[rival] for rival in rivals]
    vectors = _centred(encode_glosses(encoder, wordnet, ilis, folder))
    owners, uses = encode_examples(encoder, wordnet, ilis, folder)
    if len(owners):
        vectors += GLOSSES.example_weight * unit_rows(sum_rows(owners, _centred(uses), len(ilis)))
    vectors = unit_rows(vectors)
    spread = vectors
    for _ in range(GLOSSES.relative_rounds):
        spread = unit_rows(vectors + GLOSSES.relatives_weight * _relatives(wordnet, ilis, spread))
    vectors = _centred(spread)
    basis = np.linalg.eigh(vectors.T @ vectors)[1][:, -GLOSSES.dimensions :]
    found = np.zeros((len(concepts.ilis), basis.shape[1]), np.float32)
    found[rivals] = unit_rows(vectors @ basis)
    return found, basis


def _centred(vectors: np.ndarray) -> np.ndarray:
    return unit_rows(vectors - vectors.mean(axis=0))


def _relatives(wordnet: Digest, ilis: Sequence[str], vectors: np.ndarray) -> np.ndarray:
    """Return the direction of each concept's related concepts, among those in `ilis`."""
    numbers = _numbers(wordnet, ilis)
    places = np.full(len(wordnet.ilis), -1)
    places[numbers] = np.arange(len(numbers))
    related = wordnet.related.take(numbers)
    related = related.where(places[related.values] >= 0)
    return unit_rows(sum_rows(related.owners, vectors[places[related.values]], len(numbers)))


def _numbers(wordnet: Digest, ilis: Sequence[str]) -> np.ndarray:
    numbers = {ili: number for number, ili in enumerate(wordnet.ilis)}
    return np.array([numbers[ili] for ili in ilis])


def encode_glosses(
    encoder: WordEncoder, wordnet: Digest, ilis: Sequence[str], folder: Path
) -> np.ndarray:
    """Return the mean word vector of each concept's "lemma: gloss"."""
    # The most used of its words names a concept.
    order = wordnet.sense_counts.argsort(kind="stable")
    names = dict(zip(wordnet.sense_synsets[order], wordnet.sense_words[order], strict=True))
    passages = [
        [wordnet.forms[names[n]][0], ":", *_WORD.findall(wordnet.glosses[n])[: GLOSSES.max_words]]
        for n in _numbers(wordnet, ilis)
    ]
    read = encode_passages(encoder, passages, folder, "Encoding glosses")
    return np.array([vectors.mean(axis=0) for vectors in read])


def encode_examples(
    encoder: WordEncoder, wordnet: Digest, ilis: Sequence[str], folder: Path
) -> tuple[np.ndarray, np.ndarray]:
    """Encode the examples that use a concept's word. Return their places in `ilis`, and vectors."""
    stems: dict[int, list[str]] = defaultdict(list)
    for synset, word in zip(wordnet.sense_synsets, wordnet.sense_words, strict=True):
        stems[synset] += [form.lower()[: max(3, len(form) - 1)] for form in wordnet.forms[word]]
    owners, passages, places = [], [], []
    for owner, number in enumerate(_numbers(wordnet, ilis)):
        for example in wordnet.examples[number][: GLOSSES.max_examples]:
            words = _WORD.findall(example)[: GLOSSES.max_words]
            uses = [word.lower().startswith(tuple(stems[number])) for word in words]
            if any(uses):
                owners.append(owner)
                passages.append(words)
                places.append(uses.index(True))
    read = encode_passages(encoder, passages, folder, "Encoding examples")
    found = [vectors[place].copy() for vectors, place in zip(read, places, strict=True)]
    return np.array(owners, np.int64), np.array(found)
