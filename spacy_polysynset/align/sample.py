"""A training text of bounded size, from a corpus of any size."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from spacy_polysynset._shared.ragged import Ragged, offsets_of
from spacy_polysynset.align.bitext import Bitext
from spacy_polysynset.align.model import check_bitext


def draw_sample(
    bitexts: Sequence[Bitext], stems: Sequence[np.ndarray], budget: int, mapper: Callable
) -> Bitext:
    """Draw pairs of about `budget` tokens in all. `stems` numbers each word's stem, per side.

    A pair's chance is inverse to its length and to the count of its rarest stem: common words
    come along anyway, while a rare word needs every row that it has. `mapper` is a `map`,
    perhaps over threads.
    """

    def count(index: int) -> list[np.ndarray]:
        check_bitext(bitext := bitexts[index])
        sides = zip(stems, bitext, strict=True)
        return [np.bincount(stem[side.values], minlength=len(stem)) for stem, side in sides]

    counts = [np.zeros(len(side), np.int64) for side in stems]
    for found in mapper(count, range(len(bitexts))):
        counts = list(map(np.add, counts, found))
    by_word = [total[stem] for total, stem in zip(counts, stems, strict=True)]

    random = np.random.default_rng(0)
    kept = [(Ragged.from_lists([]), Ragged.from_lists([]))]
    keys, limit = [np.empty(0)], np.inf
    for bitext, cost in mapper(partial(_costs, bitexts, by_word), range(len(bitexts))):
        key = cost * random.random(len(cost))
        kept.append(_take(bitext, key <= limit))
        keys.append(key[key <= limit])
        if sum(len(side.values) for part in kept for side in part) > 1.3 * budget:
            limit = _trim(kept, keys, budget)
    _trim(kept, keys, budget)
    return _join(kept)


def _costs(
    bitexts: Sequence[Bitext], counts: Sequence[np.ndarray], index: int
) -> tuple[Bitext, np.ndarray]:
    """Return the pairs that have both sides, and each one's length times its rarest count."""
    bitext = bitexts[index]
    source, target = bitext = _take(bitext, (bitext[0].lengths > 0) & (bitext[1].lengths > 0))
    rarest = [
        np.minimum.reduceat(count[side.values], side.offsets[:-1])
        for count, side in zip(counts, bitext, strict=True)
    ]
    return bitext, np.minimum(*rarest) * (source.lengths + target.lengths)


def _trim(parts: list[Bitext], keys: list[np.ndarray], budget: int) -> float:
    """Keep in place the pairs with the lowest keys that fill the budget. Return the highest."""
    joined = np.concatenate(keys)
    order = joined.argsort(kind="stable")
    lengths = np.concatenate([source.lengths + target.lengths for source, target in parts])
    limit = joined[order][offsets_of(lengths[order])[:-1] < budget].max(initial=0)
    for number, key in enumerate(keys):
        parts[number], keys[number] = _take(parts[number], key <= limit), key[key <= limit]
    return limit


def _take(bitext: Bitext, keep: np.ndarray) -> Bitext:
    source, target = (
        Ragged(side.values[keep.repeat(side.lengths)], offsets_of(side.lengths[keep]))
        for side in bitext
    )
    return source, target


def _join(bitexts: Sequence[Bitext]) -> Bitext:
    source, target = (
        Ragged(
            np.concatenate([part.values for part in parts]),
            offsets_of(np.concatenate([part.lengths for part in parts])),
        )
        for parts in zip(*bitexts, strict=True)
    )
    return source, target
