"""The first guess at a lexicon: which stems keep turning up at about the same place."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from spacy_polysynset._shared.compiled import kernel
from spacy_polysynset.align.hmm import DIAGONAL_PULL
from spacy_polysynset.align.model import Stems
from spacy_polysynset.align.sparse import Entries, group

# Pairs are dropped whose weight is below this share of the geometric mean of their stems' counts.
WEAKEST = 0.0007
_PARTS = 32


def cooccurrences(
    source: Stems, target: Stems, counts: tuple[np.ndarray, np.ndarray], mapper: Callable
) -> Iterator[Entries]:
    """Weigh the pairs of stems that share sentences. `mapper` is a `map`, perhaps over threads."""
    order, offsets = group(source.stems.take(source.sentences.values), len(counts[0]))
    sentences = source.sentences.owners, source.sentences.offsets, target.sentences.offsets
    stems = target.stems.take(target.sentences.values)
    roots = np.sqrt(counts[0]) * np.float32(WEAKEST), np.sqrt(counts[1])
    cuts = np.searchsorted(offsets, np.linspace(0, len(order), _PARTS + 1)).tolist()

    def weigh(span: tuple[int, int]) -> Entries:
        return Entries(*_weigh(*span, order, offsets, *sentences, stems, *roots))

    return mapper(weigh, pairwise(cuts))


@kernel
def _weigh(
    first: int,
    last: int,
    order: np.ndarray,
    offsets: np.ndarray,
    owners: np.ndarray,
    source_offsets: np.ndarray,
    target_offsets: np.ndarray,
    stems: np.ndarray,
    source_limits: np.ndarray,
    target_limits: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    row = np.zeros(len(target_limits), np.float32)
    seen = np.empty(len(row) + 1, np.int32)
    sources, targets, values = [], [], []
    for stem in range(first, last):
        size = 0
        for place in range(offsets[stem], offsets[stem + 1]):
            token = order[place]
            pair = owners[token]
            start, width = target_offsets[pair], target_offsets[pair + 1] - target_offsets[pair]
            height = source_offsets[pair + 1] - source_offsets[pair]
            centre = np.float32((token - source_offsets[pair] + 0.5) / height * width - 0.5)
            share, pull = np.float32(2 / (height + width)), np.float32(DIAGONAL_PULL / width**2)
            for j in range(width):
                target, gap = np.uintp(stems[np.uintp(start + j)]), centre - np.float32(j)
                seen[np.uintp(size)] = target
                size += row[target] == 0
                row[target] += share / (np.float32(1) + pull * gap * gap)
        for place in range(size):
            other = seen[place]
            if row[other] > source_limits[stem] * target_limits[other]:
                sources.append(np.int32(stem))
                targets.append(other)
                values.append(row[other])
            row[other] = 0
    return np.array(sources), np.array(targets), np.array(values)
