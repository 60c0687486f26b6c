"""Word vectors for the pivot, from the company that words keep in the corpus and in glosses."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg import qr
from scipy.sparse import csr_array, diags_array, hstack

from spacy_polysynset._shared.tally import chance
from spacy_polysynset._shared.vectors import unit_rows
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.context.parameters import VECTORS
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.shards.shard import Shard, ShardedCorpus
from spacy_polysynset.building.wordnet.inventory import Inventory
from spacy_polysynset.tagging.readers.network import embed_texts

# Extra directions and rounds, which make the randomised decomposition all but exact.
_SPARE_DIRECTIONS = 16
_ROUNDS = 3


def learn_vectors(
    corpus: ShardedCorpus,
    pivot: Side,
    inventory: Inventory | None,
    translations: csr_array,
    dimensions: int,
    workers: Workers,
) -> dict[str, Any]:
    """Return the content lemmas and their vectors. `translations` has a row per pivot unit."""
    lexicon, counts = pivot.lexicon, pivot.lemma_counts
    lemmas = np.flatnonzero(lexicon.is_content & (counts > 0))
    rates = lexicon.is_content * VECTORS.uses_per_lemma / (counts + 1)
    company = sum(workers.map("Learning vectors", _company, corpus.shards, pivot, rates))
    company = _association(csr_array(company)[lemmas])
    views = [company, VECTORS.translations * _association(translations[lemmas])]
    if inventory:
        names = inventory.names.sign()
        relatives = VECTORS.wordnet_relatives * (inventory.related @ names).sign()
        entries = (VECTORS.wordnet_names * names + inventory.glosses + relatives).tocsc()[:, lemmas]
        entries = diags_array(1 / np.sqrt(entries.sum(axis=1) + 1)) @ entries
        views.append(VECTORS.wordnet * _association(_between_words(entries)))
    matrix = hstack(views, "csr", np.float32)
    del company, views
    return {"lemmas": lemmas, "vectors": _main_directions(matrix, dimensions, workers)}


def with_pretrained(
    pivot: Side, lemmas: np.ndarray, vectors: np.ndarray, model: str | None, workers: Workers
) -> np.ndarray:
    """Join a model's vectors to the corpus's. They are never kept, since the model may change."""
    if not model:
        return vectors
    theirs = embed_texts(model, [pivot.lexicon.spelling(lemma) for lemma in lemmas.tolist()])
    joined = np.hstack([vectors, VECTORS.pretrained * unit_rows(theirs - theirs.mean(axis=0))])
    return _main_directions(joined, vectors.shape[1], workers)


def _company(shard: Shard, pivot: Side, rates: np.ndarray) -> csr_array:
    lemmas = pivot.lemmas(shard)
    sampled = np.flatnonzero(chance(np.arange(len(lemmas)), shard.number) < rates[lemmas])
    sentences = (lemmas == 0).cumsum()
    places = sentences[sampled], lemmas[sampled]
    ones = np.ones(len(sampled), np.float32)
    return _between_words(csr_array((ones, places), shape=(sentences[-1] + 1, len(rates))))


def _between_words(texts: csr_array) -> csr_array:
    together = (texts.T @ texts).tocsr()
    return together - diags_array(together.diagonal())


def _association(counts: csr_array) -> csr_array:
    """Turn counts into positive pointwise mutual information, each row of length one."""
    scores = counts.astype(np.float32)
    rows, columns = scores.sum(axis=1), scores.sum(axis=0) ** VECTORS.company_power
    expected = rows.repeat(np.diff(scores.indptr))
    expected *= (columns / (columns.sum() + 1e-9))[scores.indices]
    # A pair seen once or twice says less than its information suggests.
    scores.data *= np.log(scores.data / expected).clip(0) / (scores.data + 1)
    scores.eliminate_zeros()
    scores.data /= np.sqrt(scores.power(2).sum(axis=1)).repeat(np.diff(scores.indptr))
    return scores


def _main_directions(
    matrix: csr_array | np.ndarray, dimensions: int, workers: Workers
) -> np.ndarray:
    """Reduce rows to unit vectors by a randomised singular value decomposition."""
    probes = np.random.default_rng(0).standard_normal(
        (matrix.shape[0], dimensions + _SPARE_DIRECTIONS), np.float32
    )

    def by_columns(multiply: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        jobs = [workers.aside(multiply, part) for part in np.array_split(probes, 2, axis=1)]
        return np.hstack([job() for job in jobs])

    for _ in range(_ROUNDS):
        probes, _ = qr(by_columns(lambda part: matrix @ (matrix.T @ part)), mode="economic")
    projected = by_columns(lambda part: matrix.T @ part)
    strengths, directions = np.linalg.eigh(projected.T @ projected)
    best = np.argsort(-strengths)[:dimensions]
    scales = strengths[best].clip(0) ** VECTORS.strength_power
    vectors = unit_rows(probes @ directions[:, best] * scales)
    vectors = unit_rows(vectors - vectors.sum(axis=0) / max(len(vectors), 1))
    return np.pad(vectors, ((0, 0), (0, dimensions - vectors.shape[1])))
