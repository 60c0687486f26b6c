"""The compiled loop over a batch of sentence pairs: score the token pairs, run both directions.

Indices are cast to unsigned in the hottest loops, which spares numba's test for negative ones.
"""

from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.compiled import kernel
from spacy_polysynset.align.hmm import diagonal_posteriors, fill_moves, hmm_posteriors
from spacy_polysynset.align.simd import (
    LANES,
    count_bits,
    lanes_over,
    load,
    padded,
    spread,
    store,
    transpose,
)
from spacy_polysynset.align.sparse import Affinities, group

# Words look related once this share of their letter pairs is common to both.
LIKENESS_FLOOR = 0.15
# The likeness of two words, by how many letter pairs they share and how many they have in all.
_shared, _together = np.ogrid[:129, :257]
_overlap = _shared / np.maximum(_together - _shared, 1)
_LIKENESS = (np.interp(_overlap, [LIKENESS_FLOOR, 1], [0, 1]) ** 2).astype(np.float32)


class Tokens(NamedTuple):
    """One side of a batch. Between `offsets` and `jumps`, arrays have an item per token.

    `rarities` has a vector's worth of spare items at its end.
    """

    offsets: np.ndarray
    stems: np.ndarray
    letter_pairs: np.ndarray
    rarities: np.ndarray
    nulls: np.ndarray
    classes: np.ndarray
    jumps: np.ndarray


@kernel
def look_up(
    lexicon: Affinities, source: Tokens, target: Tokens, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """The lexicon's value for every pair of tokens, and where each source token's values start.

    Going stem by stem, with that stem's row laid out in full, needs no hashing and no search.
    """
    starts = np.zeros(len(source.stems) + 1, np.int64)
    opposite = np.empty(len(source.stems), np.int64)
    for pair in range(len(source.offsets) - 1):
        for token in range(source.offsets[pair], source.offsets[pair + 1]):
            opposite[token] = target.offsets[pair]
            starts[token + 1] = starts[token] + target.offsets[pair + 1] - target.offsets[pair]
    cells = np.empty(starts[-1] + LANES, np.float32)
    row = np.zeros(width, np.float32)
    order, offsets = group(source.stems, len(lexicon.offsets) - 1)
    for stem in range(len(offsets) - 1):
        if offsets[stem] == offsets[stem + 1]:
            continue
        entries = range(np.uintp(lexicon.offsets[stem]), np.uintp(lexicon.offsets[stem + 1]))
        for at in entries:
            row[np.uintp(lexicon.targets[at])] = lexicon.values[at]
        for place in range(offsets[stem], offsets[stem + 1]):
            token = order[place]
            start, first = starts[token], opposite[token]
            for j in range(starts[token + 1] - start):
                cells[np.uintp(start + j)] = row[np.uintp(target.stems[np.uintp(first + j)])]
        for at in entries:
            row[np.uintp(lexicon.targets[at])] = 0
    return cells, starts


@kernel
def link_batch(
    cells: np.ndarray,
    starts: np.ndarray,
    source: Tokens,
    target: Tokens,
    unseen: float,
    alike: float,
    edges: np.ndarray,
    ordered: bool,
    either: float,
    both: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Token pairs where one posterior passes `either`, or their product `both`.

    Return their two indices in the batch, and their two posteriors. `edges` and the tokens'
    `jumps` must reach as far as the longest sentence, padded.
    """
    area = (len(edges) + 4) ** 2
    scores, flipped = np.zeros(area, np.float32), np.zeros(area, np.float32)
    by_source, by_target = np.zeros(area, np.float32), np.zeros(area, np.float32)
    moves, work = np.zeros(area, np.float32), np.zeros(area, np.float32)
    # A token's posteriors add up to 1, which bounds how many can pass.
    room = int((len(source.stems) + len(target.stems)) * (1 / either + both**-0.5)) + 1
    ends, posteriors = np.empty((room, 2), np.int32), np.empty((room, 2), np.float32)
    size = 0
    for pair in range(len(source.offsets) - 1):
        i0, i1 = source.offsets[pair], source.offsets[pair + 1]
        j0, j1 = target.offsets[pair], target.offsets[pair + 1]
        if i0 == i1 or j0 == j1:
            continue
        height, width = padded(i1 - i0), padded(j1 - j0)
        _score(cells[starts[i0] :], source, i0, i1, target, j0, j1, unseen, alike, scores)
        transpose(scores, height, width, flipped)
        if ordered:
            fill_moves(target.jumps, target.classes[j0:j1], moves)
            hmm_posteriors(scores, source.nulls[i0:i1], j1 - j0, moves, edges, by_source, work)
            fill_moves(source.jumps, source.classes[i0:i1], moves)
            hmm_posteriors(flipped, target.nulls[j0:j1], i1 - i0, moves, edges, by_target, work)
        else:
            diagonal_posteriors(scores, source.nulls[i0:i1], j1 - j0, by_source, work)
            diagonal_posteriors(flipped, target.nulls[j0:j1], i1 - i0, by_target, work)
        for at in range((j1 - j0) * height, width * height, LANES):
            store(by_target, at, spread(0))
        transpose(by_target, width, height, flipped)
        for i in range(i1 - i0):
            for at in range(i * width, (i + 1) * width, LANES):
                p, q, limit = load(by_source, at), load(flipped, at), spread(either)
                passed = lanes_over(p, limit) | lanes_over(q, limit)
                passed |= lanes_over(p * q, spread(both))
                # Take each lowest set bit in turn; the zeros below it count its lane.
                while passed:
                    cell = at + count_bits(~passed & passed - 1)
                    passed &= passed - 1
                    ends[size, 0], ends[size, 1] = i0 + i, j0 + cell - i * width
                    posteriors[size, 0], posteriors[size, 1] = by_source[cell], flipped[cell]
                    size += 1
    return ends[:size], posteriors[:size]


@kernel
def _score(
    cells: np.ndarray,
    source: Tokens,
    i0: int,
    i1: int,
    target: Tokens,
    j0: int,
    j1: int,
    unseen: float,
    alike: float,
    out: np.ndarray,
) -> None:
    """Add to the lexicon's scores a floor and a bonus for like spelling, more for rarer words."""
    length, width = j1 - j0, padded(j1 - j0)
    for i in range(i1 - i0):
        low, high = source.letter_pairs[i0 + i, 0], source.letter_pairs[i0 + i, 1]
        size = count_bits(low) + count_bits(high)
        row = i * width
        for j in range(length):
            k = np.uintp(j0 + j)
            other_low, other_high = target.letter_pairs[k, 0], target.letter_pairs[k, 1]
            shared = count_bits(low & other_low) + count_bits(high & other_high)
            together = size + count_bits(other_low) + count_bits(other_high)
            out[np.uintp(row + j)] = _LIKENESS[shared, together]
        rarity = spread(source.rarities[i0 + i])
        for j in range(0, width, LANES):
            rare = rarity * load(target.rarities, j0 + j)
            extra = rare * (spread(unseen) + spread(alike) * rare * load(out, row + j))
            store(out, row + j, load(cells, i * length + j) + extra)
        store(out, row + length, spread(0))
    for at in range((i1 - i0) * width, padded(i1 - i0) * width, LANES):
        store(out, at, spread(0))
