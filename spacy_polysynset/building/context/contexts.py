"""Reading the contexts of some of a shard's units."""

from itertools import pairwise

import numpy as np

from spacy_polysynset._shared.ragged import expand
from spacy_polysynset.table.lexicon import BOUNDARY_ID, Units
from spacy_polysynset.tagging.context import Context, ContextDescriber

# The describer keeps a vector per word, and is several times as fast while these fit the cache.
_WORDS_AT_ONCE = 40_000


def read_contexts(describer: ContextDescriber, words: np.ndarray, units: Units) -> Context:
    """Return `describer.describe(words, units)`, looking only at the sentences that hold a unit."""
    if len(words) <= _WORDS_AT_ONCE or not len(units.start):
        return describer.describe(words, units)
    order = units.start.argsort(kind="stable")
    start, end, unit = units.take(order)
    boundaries = np.flatnonzero(words == BOUNDARY_ID)
    # Each sentence is taken with the boundaries at both its ends.
    numbers, sentence_of = np.unique(boundaries.searchsorted(start), return_inverse=True)
    firsts = boundaries[numbers - 1]
    places, _, offsets = expand(firsts, boundaries[numbers] + 1)
    words, shift = words[places], (offsets[:-1] - firsts)[sentence_of]
    start, end = start + shift, end + shift

    parts = []
    cuts = offsets[offsets.searchsorted(np.arange(0, len(words), _WORDS_AT_ONCE))]
    for low, high in pairwise(np.unique(np.r_[cuts, len(words)])):
        own = slice(*start.searchsorted([low, high]))
        parts.append(
            describer.describe(words[low:high], Units(start[own] - low, end[own] - low, unit[own]))
        )
    back = order.argsort(kind="stable")
    return Context(*(np.concatenate(column).take(back, 0) for column in zip(*parts, strict=True)))
