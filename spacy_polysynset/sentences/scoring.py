"""The log-odds of every link that could end at each point of a band."""

import numpy as np

from spacy_polysynset._shared.compiled import kernel
from spacy_polysynset.sentences.affinity import MOST_PARTNERS, Lexicon
from spacy_polysynset.sentences.bands import Band
from spacy_polysynset.sentences.marks import BARE, COLON, OPEN, PAUSE
from spacy_polysynset.sentences.sides import Text, length_gap

_LONGEST = 5
# How many source and target sentences a link may have. The first two are omissions.
SHAPES = np.array(
    [(1, 0), (0, 1), (3, 4), (4, 3)]
    + [(a, b) for a in range(1, _LONGEST + 1) for b in range(1, _LONGEST + 2 - a)]
)

# Fitted by the likelihood of the links in Text+Berg's development part.
_WORDS = 0.2
_ONE_TO_ONE = 0.97
_EXTRA_SENTENCE = -0.46
_LENGTH_GAP = -1.36
_LOG_LENGTH = 0.33
# By the ending of a sentence that is not its link's last.
_INNER_ENDS = np.zeros(OPEN + 1)
_INNER_ENDS[[BARE, COLON, PAUSE, OPEN]] = -0.76, 1.0, 1.0, 3.0
_ENDINGS = 0.26
_OMITTED = 0.54
_OMITTED_LOG_LENGTH = -0.47
_OMITTED_BARE_END = 0.85
FIRST_OMITTED = -1.31
# Partners mostly lie within this share of the link from each other, but some lie anywhere.
_NEAR, _ANYWHERE = 0.35, 0.35
# The share of links whose sides end alike for a reason.
_SAME_ENDING = 0.7
# Not fitted: that text marks no paragraphs.
_PARAGRAPHS = 0.7
# No link is worth comparing word by word past this gap in length.
_HOPELESS_GAP = 3.5


@kernel
def score_links(
    source: Text, target: Text, lexicon: Lexicon, ending_shares: np.ndarray, band: Band
) -> np.ndarray:
    """Return a row per point and a column per shape; -inf where a link would leave the band."""
    scores = np.full((band.offsets[-1], len(SHAPES)), -np.inf, np.float32)
    latest = np.full(len(lexicon.target.lift), -1, np.int32)
    for i in range(len(band.low)):
        window = source.offsets[max(i - _LONGEST, 0)], source.offsets[i]
        index = _index_partners(source.words, window, lexicon, latest)
        sums = np.zeros(window[1] - window[0])
        for j in range(band.low[i], band.high[i]):
            row = scores[band.offsets[i] + j - band.low[i]]
            for shape in range(len(SHAPES)):
                a, b = SHAPES[shape]
                if a > i or not band.low[i - a] <= j - b < band.high[i - a]:
                    continue
                if not a or not b:
                    row[shape] = _omission(source, i - 1) if a else _omission(target, j - 1)
                    continue
                row[shape] = _form(source, target, (i - a, i, j - b, j), ending_shares)
                if row[shape] > -np.inf:
                    span = (
                        source.offsets[i - a],
                        window[1],
                        target.offsets[j - b],
                        target.offsets[j],
                    )
                    words = _words(source.words, target.words, span, lexicon, latest, index, sums)
                    row[shape] += _WORDS * words
        latest[index[0]] = -1
    return scores


@kernel
def _omission(text: Text, sentence: int) -> float:
    bare = _OMITTED_BARE_END * (text.endings[sentence] == BARE)
    return _OMITTED + _OMITTED_LOG_LENGTH * np.log(text.lengths[sentence]) + bare


@kernel
def _form(source: Text, target: Text, link: tuple, ending_shares: np.ndarray) -> float:
    """Score a link by all but its words."""
    start, end, other_start, other_end = link
    first, second = source.lengths[start:end].sum(), target.lengths[other_start:other_end].sum()
    gap = length_gap(first, second)
    extra = end - start + other_end - other_start - 2
    if gap > _HOPELESS_GAP and extra:
        return -np.inf
    score = _LENGTH_GAP * gap + _LOG_LENGTH * np.log(first + second)
    score += _EXTRA_SENTENCE * extra if extra else _ONE_TO_ONE
    score += _inner_ends(source, start, end) + _inner_ends(target, other_start, other_end)
    ending = source.endings[end - 1]
    alike = (ending == target.endings[other_end - 1]) / ending_shares[ending]
    score += _ENDINGS * np.log(1 - _SAME_ENDING + _SAME_ENDING * alike)
    return score + _PARAGRAPHS * min(source.breaks[end - 1], target.breaks[other_end - 1])


@kernel
def _inner_ends(text: Text, start: int, end: int) -> float:
    score = 0.0
    for inner in range(start, end - 1):
        score += _INNER_ENDS[text.endings[inner]] - _PARAGRAPHS * text.breaks[inner]
    return score


@kernel
def _index_partners(
    words: np.ndarray, window: tuple, lexicon: Lexicon, latest: np.ndarray
) -> tuple:
    """List the partners of a window's words. From `latest`, each partner's entries chain back."""
    most, count = (window[1] - window[0]) * MOST_PARTNERS, 0
    partners, earlier = np.empty(most, np.int32), np.empty(most, np.int32)
    places, affinities = np.empty(most, np.int64), np.empty(most)
    for place in range(*window):
        for pair in range(lexicon.offsets[words[place]], lexicon.offsets[words[place] + 1]):
            partner = partners[count] = lexicon.partners[pair]
            places[count], affinities[count] = place, lexicon.affinities[pair]
            earlier[count], latest[partner] = latest[partner], count
            count += 1
    return partners[:count], earlier, places, affinities


@kernel
def _words(
    words: np.ndarray,
    others: np.ndarray,
    span: tuple,
    lexicon: Lexicon,
    latest: np.ndarray,
    index: tuple,
    sums: np.ndarray,
) -> float:
    """Sum the evidence of a link's words on both sides. `sums` is all zero between calls."""
    start, end, other_start, other_end = span
    _, earlier, places, affinities = index
    ours, theirs = lexicon.source, lexicon.target
    size, other_size = end - start, other_end - other_start
    near, score = _NEAR + 5 / (size + other_size + 5), 0.0
    for other in range(other_start, other_end):
        total, entry = 0.0, latest[others[other]]
        while entry >= 0 and places[entry] >= start:
            place = places[entry] - start
            apart = abs((place + 0.5) / size - (other - other_start + 0.5) / other_size)
            nearness = _ANYWHERE + (1 - _ANYWHERE) * max(0, 1 - apart / near) / near
            total += affinities[entry] * nearness
            sums[place] += affinities[entry] * nearness
            entry = earlier[entry]
        word = others[other]
        score += theirs.missed[word]
        if total:
            score += theirs.weight[word] * np.log(1 + theirs.lift[word] * total / size)
    for place in range(size):
        word = words[start + place]
        score += ours.missed[word]
        if sums[place]:
            score += ours.weight[word] * np.log(1 + ours.lift[word] * sums[place] / other_size)
            sums[place] = 0
    return score
