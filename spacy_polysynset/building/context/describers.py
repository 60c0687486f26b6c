"""Each language's `ContextDescriber`: its words' vectors, and what they say of their neighbours."""

import numpy as np

from spacy_polysynset._shared.tally import rank_within, sum_rows
from spacy_polysynset._shared.vectors import unit_rows
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.context.parameters import DESCRIBERS
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.senses.translations import Translations
from spacy_polysynset.building.shards.shard import Shard, ShardedCorpus
from spacy_polysynset.table.choices import PARTS_OF_SPEECH, stored_logits
from spacy_polysynset.tagging.context import ContextDescriber

# Coarse logits compress better: they are stored in multiples of this many steps.
_POS_STEPS = 4


def pivot_describer(
    corpus: ShardedCorpus,
    side: Side,
    lemmas: np.ndarray,
    vectors: np.ndarray,
    word_pos: np.ndarray | None,
    workers: Workers,
) -> ContextDescriber:
    counts = side.lemma_counts
    half = max(DESCRIBERS.half_weight_frequency * counts.sum(), DESCRIBERS.half_weight_count)
    whitened = _whitened(vectors, counts[lemmas] ** DESCRIBERS.whitening_power)
    weighted = whitened * (half / (half + counts[lemmas]))[:, None]
    stored = np.rint(weighted * DESCRIBERS.vector_steps * np.sqrt(vectors.shape[1])).astype(np.int8)
    rows = np.zeros(len(counts), np.int32)
    rows[lemmas] = np.arange(1, len(lemmas) + 1)
    pos = _neighbour_pos(corpus, side, word_pos, workers)
    return ContextDescriber(side.lexicon, np.pad(stored, ((1, 0), (0, 0))), rows, *pos)


def _whitened(vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Damp the directions that running text is full of, in which all topics look alike."""
    if len(vectors) < DESCRIBERS.whitening_words * vectors.shape[1]:
        return vectors
    centred = vectors - np.average(vectors, axis=0, weights=weights)
    variances, directions = np.linalg.eigh(np.cov(centred.T, aweights=weights))
    floor = DESCRIBERS.whitening_floor * variances.mean()
    return unit_rows(centred @ directions / np.sqrt(variances + floor))


def translated_describer(
    corpus: ShardedCorpus,
    side: Side,
    pivot: ContextDescriber,
    translations: Translations,
    pos: np.ndarray | None,
    workers: Workers,
) -> ContextDescriber:
    """A word borrows the vector of its commonest translation. `pos` is per translation."""
    lexicon = side.lexicon
    own = np.flatnonzero(
        (translations.language == translations.languages.index(side.language))
        & (translations.unit < len(lexicon.words))
    )
    units, weights = translations.unit[own], translations.weight[own]
    best = own[rank_within(units, weights) == 0]
    # Rows follow the alphabet, so this picks one of a phrase's content words.
    phrase_rows = pivot.vector_rows[pivot.lexicon.phrases].max(axis=1, initial=0)
    rows = np.zeros(len(lexicon.words), np.int32)
    rows[translations.unit[best]] = np.r_[pivot.vector_rows, phrase_rows][translations.pivot[best]]
    word_pos = None
    if pos is not None:
        sums = sum_rows(units, pos[own] * weights[:, None], len(rows))[lexicon.lemma_of]
        word_pos = sums / (sums.sum(axis=1, keepdims=True) + 1e-9)
    tables = _neighbour_pos(corpus, side, word_pos, workers)
    return ContextDescriber(lexicon, pivot.vectors, rows, *tables)


def unit_vectors(describer: ContextDescriber) -> np.ndarray:
    """Return a direction for each word, then each phrase."""
    words = describer.vectors[describer.vector_rows].astype(np.float32)
    return unit_rows(np.concatenate([words, words[describer.lexicon.phrases].sum(axis=1)]))


def _neighbour_pos(
    corpus: ShardedCorpus, side: Side, word_pos: np.ndarray | None, workers: Workers
) -> np.ndarray:
    """Learn, from the words that have one part of speech, which words precede and follow each."""
    size = len(side.lexicon.words)
    if word_pos is None:
        return np.zeros((2, size, len(PARTS_OF_SPEECH)), np.int8)
    is_clear = side.lexicon.is_content & (word_pos[:size].max(axis=1) > DESCRIBERS.clear_pos)
    pos_of = np.where(is_clear, word_pos[:size].argmax(axis=1), -1)
    shards = corpus.shards_with(side.language)
    counts = np.asarray(sum(workers.map("Reading neighbours", _neighbours, shards, side, pos_of)))
    overall = (counts.sum(axis=1, keepdims=True) + 1) / (counts.sum() / 2 + len(PARTS_OF_SPEECH))
    uses, limit = counts.sum(2, keepdims=True), DESCRIBERS.max_pos_logit
    shares = (counts + DESCRIBERS.pos_smoothing * overall) / (uses + DESCRIBERS.pos_smoothing)
    logits = np.log(shares / overall).clip(-limit, limit) * (uses >= DESCRIBERS.min_pos_uses)
    return (stored_logits(logits / _POS_STEPS) * _POS_STEPS).astype(np.int8)


def _neighbours(shard: Shard, side: Side, pos_of: np.ndarray) -> np.ndarray:
    words = side.words(shard)
    places = np.flatnonzero(pos_of[words] >= 0)
    shape = len(pos_of), len(PARTS_OF_SPEECH)
    cells = [words[places + step] * shape[1] + pos_of[words[places]] for step in (-1, 1)]
    return np.stack([np.bincount(c, minlength=np.prod(shape)).reshape(shape) for c in cells])
