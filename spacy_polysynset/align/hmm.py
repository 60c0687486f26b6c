"""One direction of one sentence pair: each token (a step) picks a token opposite (a state).

Matrices are flat, with a row per step, `padded(states)` wide and zero in the padding. `scores`
says how much likelier than chance two tokens are as translations; `nulls` is the rival score of
picking nothing.
"""

import numpy as np

from spacy_polysynset._shared.compiled import kernel
from spacy_polysynset.align.simd import LANES, load, padded, spread, store, total, transpose

# The first pass weighs a link by 1 / (1 + DIAGONAL_PULL * gap ** 2), the gap being in sentences.
DIAGONAL_PULL = 60


@kernel
def diagonal_posteriors(
    scores: np.ndarray, nulls: np.ndarray, states: int, out: np.ndarray, work: np.ndarray
) -> None:
    """IBM Model 1, drawn to the diagonal."""
    width, steps = padded(states), len(nulls)
    for state in range(width):
        work[state] = (state + 0.5) / states
        work[width + state] = state < states
    for step in range(steps):
        row, here = step * width, spread(-(step + 0.5) / steps)
        priors = weights = spread(0)
        for at in range(0, width, LANES):
            gap = load(work, at) + here
            prior = load(work, width + at) / (spread(1) + spread(DIAGONAL_PULL) * gap * gap)
            weight = prior * load(scores, row + at)
            store(out, row + at, weight)
            priors, weights = priors + prior, weights + weight
        _scale(out, row, width, 1 / (total(weights) + total(priors) * nulls[step]))


@kernel
def fill_moves(jumps: np.ndarray, classes: np.ndarray, out: np.ndarray) -> None:
    """The probability of each move between states, from a row of `jumps` per class of state."""
    states, span = len(classes), jumps.shape[1]
    width = padded(states)
    for state in range(states):
        row, start = state * width, classes[state] * span + span // 2 - state
        for at in range(0, width, LANES):
            store(out, row + at, load(jumps, start + at))
        store(out, row + states, spread(0))
    for at in range(states * width, width * width, LANES):
        store(out, at, spread(0))
    for row in range(0, states * width, width):
        weights = spread(0)
        for at in range(0, width, LANES):
            weights = weights + load(out, row + at)
        _scale(out, row, width, 1 / total(weights))


@kernel
def hmm_posteriors(
    scores: np.ndarray,
    nulls: np.ndarray,
    states: int,
    moves: np.ndarray,
    edges: np.ndarray,
    out: np.ndarray,
    work: np.ndarray,
) -> None:
    """Forward-backward. A step that picks nothing stays in its state.

    `edges[n]` weighs starting, or ending, `n` states from the edge of the sentence.
    """
    width, steps = padded(states), len(nulls)
    forward, backward, moved = work[:width], work[width : 2 * width], work[2 * width : 3 * width]
    scales, moves_back = work[3 * width :], work[3 * width + padded(steps) :]
    for state in range(width):
        forward[state] = moved[state] = edges[state] if state < states else 0
        backward[state] = edges[states - 1 - state] if state < states else 0

    for step in range(steps):
        row, weights = step * width, spread(0)
        if step:
            _multiply(forward, states, moves, moved)
        for at in range(0, width, LANES):
            weight = load(moved, at) * load(scores, row + at)
            store(moved, at, weight)
            weights = weights + weight + load(forward, at) * spread(nulls[step])
        scales[step] = np.float32(1) / total(weights)
        scale, null = spread(scales[step]), spread(scales[step] * nulls[step])
        for at in range(0, width, LANES):
            weight = load(moved, at) * scale
            store(out, row + at, weight)
            store(forward, at, weight + load(forward, at) * null)

    weights = spread(0)
    for at in range(0, width, LANES):
        weights = weights + load(forward, at) * load(backward, at)
    _scale(backward, 0, width, 1 / total(weights))
    transpose(moves, width, width, moves_back)
    for step in range(steps - 1, -1, -1):
        row, scale, null = step * width, spread(scales[step]), spread(nulls[step])
        for at in range(0, width, LANES):
            store(out, row + at, load(out, row + at) * load(backward, at))
            store(forward, at, load(scores, row + at) * load(backward, at))
        _multiply(forward, states, moves_back, moved)
        for at in range(0, width, LANES):
            store(backward, at, (load(moved, at) + load(backward, at) * null) * scale)


@kernel
def _scale(values: np.ndarray, start: int, width: int, factor: float) -> None:
    for at in range(start, start + width, LANES):
        store(values, at, load(values, at) * spread(factor))


@kernel
def _multiply(vector: np.ndarray, length: int, matrix: np.ndarray, out: np.ndarray) -> None:
    # Several sums at once, so that no addition waits for the one before.
    width = padded(length)
    for column in range(0, width - LANES, 2 * LANES):
        a = b = c = d = spread(0)
        for row in range(0, length, 2):
            at = row * width + column
            upper, lower = spread(vector[np.uintp(row)]), spread(vector[np.uintp(row + 1)])
            a = a + upper * load(matrix, at)
            b = b + upper * load(matrix, at + LANES)
            c = c + lower * load(matrix, at + width)
            d = d + lower * load(matrix, at + width + LANES)
        store(out, column, a + c)
        store(out, column + LANES, b + d)
    if width & LANES:
        a = c = spread(0)
        for row in range(0, length, 2):
            at = (row + 1) * width - LANES
            a = a + spread(vector[np.uintp(row)]) * load(matrix, at)
            c = c + spread(vector[np.uintp(row + 1)]) * load(matrix, at + width)
        store(out, width - LANES, a + c)
