"""From the scores of possible links to the path that should have the most of them right."""

import numpy as np

from spacy_polysynset._shared.compiled import kernel
from spacy_polysynset.sentences.bands import Band
from spacy_polysynset.sentences.scoring import FIRST_OMITTED, SHAPES

# A link that is less likely than this counts against a path.
_BREAK_EVEN = 0.45
# Paths through a point that is this much less likely, in log-odds, are left out.
_NEGLIGIBLE = 25


def decode(scores: np.ndarray, band: Band) -> tuple[np.ndarray, np.ndarray]:
    """Return the links, as start and end on each side, and their probabilities.

    `scores` is overwritten.
    """
    omitted = _to_probabilities(scores, _forward(scores, band), band)
    return _likeliest_links(scores, omitted, band)


@kernel
def _forward(scores: np.ndarray, band: Band) -> np.ndarray:
    """Sum the paths to each point: those that end in a two-sided link, and in an omission."""
    forward = np.full((len(scores), 2), -np.inf)
    forward[0, 0] = 0
    for i in range(len(band.low)):
        for j in range(band.low[i], band.high[i]):
            point = _point(band, i, j)
            for shape in range(len(SHAPES)):
                if scores[point, shape] == -np.inf:
                    continue
                start, state = _start(band, i, j, shape), int(shape < 2)
                reached = np.logaddexp(forward[start, 0] + FIRST_OMITTED * state, forward[start, 1])
                reached += scores[point, shape]
                forward[point, state] = np.logaddexp(forward[point, state], reached)
    return forward


@kernel
def _to_probabilities(scores: np.ndarray, forward: np.ndarray, band: Band) -> np.ndarray:
    """The backward pass. Return each side's sentences' probabilities of being omitted."""
    backward = np.full((len(scores), 2), -np.inf)
    backward[-1] = 0
    total = np.logaddexp(forward[-1, 0], forward[-1, 1])
    omitted = np.zeros((2, max(len(band.low), band.high[-1])))
    for i in range(len(band.low) - 1, -1, -1):
        for j in range(band.high[i] - 1, band.low[i] - 1, -1):
            point = _point(band, i, j)
            if forward[point].max() + backward[point].max() < total - _NEGLIGIBLE:
                scores[point] = -np.inf
            for shape in range(len(SHAPES)):
                if scores[point, shape] == -np.inf:
                    continue
                start, state = _start(band, i, j, shape), int(shape < 2)
                probability = 0.0
                for before in range(2):
                    rest = scores[point, shape] + backward[point, state]
                    rest += FIRST_OMITTED * (state > before)
                    backward[start, before] = np.logaddexp(backward[start, before], rest)
                    probability += np.exp(forward[start, before] + rest - total)
                scores[point, shape] = probability
                if state:
                    omitted[shape, j if shape else i] += probability
    return omitted


@kernel
def _likeliest_links(
    probabilities: np.ndarray, omitted: np.ndarray, band: Band
) -> tuple[np.ndarray, np.ndarray]:
    best, shapes = np.full(len(probabilities), -np.inf), np.zeros(len(probabilities), np.int8)
    best[0] = 0
    for i in range(len(band.low)):
        for j in range(band.low[i], band.high[i]):
            point = _point(band, i, j)
            for shape in range(len(SHAPES)):
                if probabilities[point, shape] < 0:
                    continue
                gain = probabilities[point, shape] - _BREAK_EVEN
                if shape < 2:
                    probabilities[point, shape] = omitted[shape, j if shape else i]
                    # An omission has half the sentences of the least link.
                    gain = probabilities[point, shape] / 2 - _BREAK_EVEN
                gain += best[_start(band, i, j, shape)]
                if gain > best[point]:
                    best[point], shapes[point] = gain, shape
    i, j = len(band.low) - 1, band.high[-1] - 1
    count = i + j
    links, sureness = np.empty((count, 4), np.int64), np.empty(count)
    while i or j:
        point, count = _point(band, i, j), count - 1
        a, b = SHAPES[shapes[point]]
        links[count], sureness[count] = (i - a, i, j - b, j), probabilities[point, shapes[point]]
        i, j = i - a, j - b
    return links[count:], sureness[count:]


@kernel
def _point(band: Band, i: int, j: int) -> int:
    return band.offsets[i] + j - band.low[i]


@kernel
def _start(band: Band, i: int, j: int, shape: int) -> int:
    """Return the point at which a link starts, if it ends at (i, j)."""
    return _point(band, i - SHAPES[shape, 0], j - SHAPES[shape, 1])
