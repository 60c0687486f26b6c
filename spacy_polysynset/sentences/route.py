"""A rough path through two documents, found from coarse blocks down to single sentences."""

import numpy as np

from spacy_polysynset._shared.compiled import kernel
from spacy_polysynset.sentences.affinity import MOST_PARTNERS, Lexicon
from spacy_polysynset.sentences.bands import Band
from spacy_polysynset.sentences.sides import Text, length_gap

# Each level's blocks are this many times as long as the next's.
_FACTOR = 4
# In blocks: how far a level may stray from the one above, and the most that need no level above.
_REACH, _WHOLE = 48, 400
# A wide search goes this many times as far.
_WIDER = 6
# Log-odds: the weight of the words, a pair's bonus, and the cost of starting an omission.
_WORDS, _PAIR, _OMISSION = 0.4, 1.7, 1.5
# With nothing else to go by, blocks keep to the diagonal.
_PULL = 0.002


def find_route(source: Text, target: Text, lexicon: Lexicon, wide: bool) -> np.ndarray:
    """Return pairs of sentences that rise on both sides, and mostly translate each other.

    Only words tell blocks apart. So where few are known, the search should be `wide`.
    """
    width = _WIDER if wide else 1
    counts = np.array([len(source.lengths), len(target.lengths)])
    size = 1
    while counts.min() > width * _WHOLE * size:
        size *= _FACTOR
    pairs, reach = np.zeros((0, 2), np.int64), counts.max()
    while size:
        edges = [np.r_[text.offsets[:-1:size], text.offsets[-1]] for text in (source, target)]
        band = Band.around(pairs * _FACTOR, len(edges[0]) - 1, len(edges[1]) - 1, reach)
        pairs = _best_pairs(source, target, edges[0], edges[1], lexicon, band, size == 1)
        size, reach = size // _FACTOR, width * _REACH
    return pairs


@kernel
def _best_pairs(
    source: Text,
    target: Text,
    source_edges: np.ndarray,
    target_edges: np.ndarray,
    lexicon: Lexicon,
    band: Band,
    are_sentences: bool,
) -> np.ndarray:
    """Viterbi's search, with two states at each point: after a pair, and after an omission."""
    rows, columns = len(source_edges) - 1, len(target_edges) - 1
    # Bit 0: the pair is the better state. Bit 1: the omission is of a target block.
    # Bit 2: an omission that goes on from here is a new one.
    moves = np.zeros(band.offsets[-1], np.uint8)
    best, omitting = np.full((2, columns + 1), -np.inf), np.full((2, columns + 1), -np.inf)
    gains, scores = np.zeros(len(lexicon.target.lift)), np.zeros(columns + 1)
    for i in range(rows + 1):
        low, high, now, before = band.low[i], band.high[i], i % 2, 1 - i % 2
        first = max(low, 1)
        if i:
            words = source.words[source_edges[i - 1] : source_edges[i]]
            scores[first:high] = _word_scores(
                words, target.words, target_edges[first - 1 : high], lexicon, gains
            )
        best[now, max(low - 1, 0)] = omitting[now, max(low - 1, 0)] = -np.inf
        for j in range(low, high):
            paired = 0.0 if i == j == 0 else -np.inf
            if i and j > band.low[i - 1] and j <= band.high[i - 1]:
                paired = best[before, j - 1] + _PAIR + _WORDS * scores[j]
                if are_sentences:
                    paired -= length_gap(source.lengths[i - 1], target.lengths[j - 1])
                else:
                    paired -= _PULL * abs(j - i * columns / rows)
            down = omitting[before, j] if i and j < band.high[i - 1] else -np.inf
            across = omitting[now, j - 1] if j > low else -np.inf
            omitted, opened = max(down, across), paired - _OMISSION
            best[now, j], omitting[now, j] = max(paired, omitted), max(opened, omitted)
            move = (paired > omitted) + 2 * (across > down) + 4 * (opened > omitted)
            moves[band.offsets[i] + j - low] = move
    pairs = np.empty((min(rows, columns), 2), np.int64)
    i, j, count, bit = rows, columns, len(pairs), 1
    while i and j:
        move = moves[band.offsets[i] + j - band.low[i]]
        if move & bit:
            i, j, count, bit = i - 1, j - 1, count - 1, 1
            pairs[count, 0], pairs[count, 1] = i, j
        elif move & 2:
            j, bit = j - 1, 4
        else:
            i, bit = i - 1, 4
    return pairs[count:]


@kernel
def _word_scores(
    words: np.ndarray, others: np.ndarray, edges: np.ndarray, lexicon: Lexicon, gains: np.ndarray
) -> np.ndarray:
    """Score one block against several. `gains` is all zero between calls."""
    evidence, count = lexicon.target, 0
    partners = np.empty(len(words) * MOST_PARTNERS, np.int32)
    for word in words:
        for pair in range(lexicon.offsets[word], lexicon.offsets[word + 1]):
            partner = lexicon.partners[pair]
            if not gains[partner]:
                partners[count] = partner
                count += 1
            gains[partner] += lexicon.affinities[pair]
    for partner in partners[:count]:
        lifted = evidence.lift[partner] * gains[partner] / len(words)
        gains[partner] = evidence.weight[partner] * np.log1p(lifted)
    scores = np.zeros(len(edges) - 1)
    for block in range(len(scores)):
        total = 0.0
        for other in others[edges[block] : edges[block + 1]]:
            total += gains[other] + evidence.missed[other]
        scores[block] = total
    gains[partners[:count]] = 0
    return scores
