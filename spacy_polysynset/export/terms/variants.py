"""Sightings, summed by their words."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.tally import Tally, key_pairs, pair_keys, scramble
from spacy_polysynset.export.grammars.grammar import Phrase
from spacy_polysynset.export.terms.sightings import Sightings, Signs
from spacy_polysynset.export.terms.text import Text

# A translation with the same neighbour this often is a phrase's: "каталог" for "(working) tree".
_MAX_BOUND = 0.75
# One with less of its term's uses is not worth citing.
_MIN_SHARE = 0.01


class Variant(NamedTuple):
    """Sightings that have the same words and synset."""

    # Numbers for the term, and for it with its translation, whatever their forms.
    term: int
    pair: int
    source: Phrase
    target: Phrase
    synset: int
    rows: np.ndarray
    neighbours: np.ndarray
    signs: Signs
    # The sightings of the term, and of the translation, with any partner.
    term_uses: int
    own_uses: int


def variants_of(source: Text, target: Text, seen: Sightings, min_count: int) -> Iterator[Variant]:
    """Yield the variants of the pairs that recur, by term and then by pair."""
    terms, term_uses = _grouped(_hashed(seen.source, source.keys))
    others, own_uses = _grouped(_hashed(seen.target, target.keys))
    pairs, pair_uses = _grouped(pair_keys(terms, others))
    is_bound = np.zeros(len(pair_uses), bool)
    for side in seen.neighbours.T:
        beside = Tally.of(pair_keys(pairs[side > 0], side[side > 0]))
        own = key_pairs(beside.keys)[0]
        is_bound[own[beside.sums > np.maximum(_MAX_BOUND * pair_uses[own], 1)]] = True
    term_uses -= np.bincount(terms[is_bound[pairs]], minlength=len(term_uses))
    is_enough = pair_uses[pairs] >= np.maximum(min_count, _MIN_SHARE * term_uses)[terms]
    kept = np.flatnonzero(is_enough & ~is_bound[pairs])

    forms = _hashed(seen.source, np.arange(len(source.keys))) + seen.synsets.astype(np.uint64)
    forms = forms * np.uint64(3) + _hashed(seen.target, np.arange(len(target.keys)))
    # Within a pair, half of the hash tells its few variants apart.
    keys = pair_keys(pairs[kept], (forms[kept] % np.uint64(1 << 32)).astype(np.int64))
    order = keys.argsort()
    kept, starts = kept[order], np.flatnonzero(np.diff(keys[order], prepend=-1))
    firsts, edges = kept[starts], list(pairwise([*starts.tolist(), len(kept)]))
    rows, neighbours = seen.rows[kept], seen.neighbours[kept]
    columns = (
        terms[firsts].tolist(),
        pairs[firsts].tolist(),
        _phrases(source, seen.source[firsts]),
        _phrases(target, seen.target[firsts]),
        seen.synsets[firsts].tolist(),
        (rows[start:end] for start, end in edges),
        (neighbours[start:end] for start, end in edges),
        map(Signs._make, np.add.reduceat(seen.signs[kept], starts, dtype=np.int32).tolist()),
        term_uses[terms[firsts]].tolist(),
        own_uses[others[firsts]].tolist(),
    )
    return map(Variant._make, zip(*columns, strict=True))


def _hashed(words: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return a number for each row of words, from the words' values."""
    hashes = np.zeros(len(words), np.uint64)
    for place, column in enumerate(words.T):
        hashes += scramble(values, place)[column]
    return hashes


def _grouped(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each key's group, and each group's size."""
    _, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    return groups.astype(np.int32), sizes


def _phrases(text: Text, words: np.ndarray) -> Iterator[Phrase]:
    return (tuple([text.spellings[word] for word in row if word]) for row in words.tolist())
