"""A training text of bounded size, from a corpus of any size."""

from collections.abc import Sequence

import numpy as np

from spacy_polysynset.align.links import Bitext
from spacy_polysynset.align.model import check_bitext
from spacy_polysynset.ragged import Ragged, offsets_of


def draw_sample(bitexts: Sequence[Bitext], stems: Sequence[np.ndarray], budget: int) -> Bitext:
    """Draw pairs of about `budget` tokens in all. `stems` numbers each word's stem, per side.

    A pair's chance is inverse to its length and to the count of its rarest stem: common words
    come along anyway, while a rare word needs every row that it has.
    """
    counts = [np.zeros(len(side), np.int64) for side in stems]
    for index in range(len(bitexts)):
        check_bitext(bitext := bitexts[index])
        for count, stem, side in zip(counts, stems, bitext, strict=True):
            count += np.bincount(stem[side.values], minlength=len(count))

    random = np.random.default_rng(0)
    kept = [(Ragged.from_lists([]), Ragged.from_lists([]))]
    keys, limit = [np.empty(0)], np.inf
    for index in range(len(bitexts)):
        bitext = bitexts[index]
        source, target = bitext = _take(bitext, (bitext[0].lengths > 0) & (bitext[1].lengths > 0))
        rarest = [
            np.minimum.reduceat(count[stem][side.values], side.offsets[:-1])
            for count, stem, side in zip(counts, stems, bitext, strict=True)
        ]
        key = np.minimum(*rarest) * (source.lengths + target.lengths) * random.random(len(source))
        kept.append(_take(bitext, key <= limit))
        keys.append(key[key <= limit])
        if sum(len(side.values) for part in kept for side in part) > 1.5 * budget:
            smaller, key = _trim(_join(kept), np.concatenate(keys), budget)
            kept, keys, limit = [smaller], [key], key.max()
    return _trim(_join(kept), np.concatenate(keys), budget)[0]


def _trim(bitext: Bitext, keys: np.ndarray, budget: int) -> tuple[Bitext, np.ndarray]:
    """Keep the pairs with the lowest keys, up to the first that fills the budget."""
    order = np.argsort(keys, kind="stable")
    keep = np.empty(len(keys), bool)
    keep[order] = offsets_of((bitext[0].lengths + bitext[1].lengths)[order])[:-1] < budget
    return _take(bitext, keep), keys[keep]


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
