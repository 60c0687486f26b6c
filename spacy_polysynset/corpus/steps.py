"""Noticing that line-aligned files have fallen out of step.

A sentence and its translation are alike in length, and in having a question mark, a digit or a
comma. Each pair of lines gets the log-odds of being such a pair rather than two unrelated lines.
"""

import re
from collections.abc import Iterator, Sequence
from operator import eq

import numpy as np

# A stretch that is out of step is borne if it ends within this many lines, and within this share
# of the file. Corpora that were aligned by a program have such stretches.
BORNE_LINES, _BORNE_SHARE = 1000, 0.1
# These shifts are always tried, and so are the few that the lengths suggest.
_NEAR_SHIFTS, _SUGGESTED = (1, -1, 2, -2, 3, -3), 2
# The log-odds that a shift needs beyond chance; and in all, if the line counts differ by it.
_CERTAIN, _LIKELY = 8, 4
# What a pair of lines must show, in log-odds, to pass without a closer look.
_PLAINLY_IN_STEP = 0.1
_LAST_LINES = 2000
# A length is compared with this many around it, since a corpus may be sorted.
_NEIGHBOURS = 21
_CORRELATION, _OUTLIERS, _LEAST_SPREAD = 0.8, 0.1, 0.06
# Each mark, and the share of translations that keep it or its absence for a reason.
_MARKS = {re.compile("[?？؟;]"): 0.8, re.compile(r"\d"): 0.7, re.compile("[,，、،]"): 0.4}
# The same for opening as the last line did, which tells where lines are sorted.
_SAME_OPENING = 0.4
# Sentences whose log-lengths spread this much always correlate more, if they are translations.
_SENTENCE_LENGTH, _SPREAD, _UNRELATED, _ENOUGH_LINES = 25, 0.3, 0.2, 80


def first_out_of_step(
    first: Sequence[str], second: Sequence[str], ends: bool, lines: int, surplus: int = 0
) -> int | None:
    """Return about where two equally long runs of lines stop translating each other, if they do.

    `ends` says whether a file ends here, and `lines` how many lines have been read in all.
    `surplus` is how many more the second file has.
    """
    if not first:
        return None
    sides = _Side(first), _Side(second)
    least = 1 if surplus else min(BORNE_LINES, _BORNE_SHARE * lines)

    def matters(stretch: slice, size: float) -> bool:
        return stretch.stop - stretch.start >= size or (
            ends and stretch.stop > len(first) - _NEIGHBOURS
        )

    doubt = -_length_odds(sides[0].lengths, sides[1].lengths)
    doubtful = _best_stretch(doubt + _PLAINLY_IN_STEP)
    if not (surplus or matters(doubtful, least / 2)):
        return None
    # Where lengths show nothing, as in sorted text, the last lines show whether it has slipped.
    if not surplus and doubtful.stop - doubtful.start > max(_LAST_LINES, 0.9 * len(first)):
        last = first[-_LAST_LINES:], second[-_LAST_LINES:]
        if first_out_of_step(*last, ends, _LAST_LINES) is None:
            return None
    # A repeated pair is no new evidence.
    places = {pair: place for place, pair in enumerate(zip(first, second, strict=True))}
    is_new = np.bincount(list(places.values()), minlength=len(first)) > 0
    shifts = {*_NEAR_SHIFTS, *_suggested_shifts(*sides, doubtful)}
    needed = {shift: _CERTAIN + np.log(len(first) * abs(shift)) for shift in shifts - {0}}
    needed |= {surplus: _LIKELY} if surplus else {}
    found = [s.start for s in _shifted_stretches(*sides, is_new, needed) if matters(s, least)]
    stretch = _best_stretch(doubt * is_new)
    if is_new[stretch].sum() >= max(least, _ENOUGH_LINES) and _are_unrelated(*sides, stretch):
        found.append(stretch.start)
    return min(found, default=None)


class _Side:
    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        self.sizes = np.fromiter(map(len, lines), float, len(lines))
        self.filled = self.sizes > 0
        logs = np.log(self.sizes.clip(1))
        self.residuals = (logs - self._local_mean(logs)) * self.filled
        spreads = np.sqrt(self._local_mean(self.residuals**2))
        # As standard scores; or 0, which tells nothing, among lines of nearly one length.
        self.lengths = self.residuals / spreads.clip(_LEAST_SPREAD) * (spreads > _LEAST_SPREAD)

    def _local_mean(self, values: np.ndarray) -> np.ndarray:
        sums, counts = (
            np.convolve(part, np.ones(_NEIGHBOURS))[_NEIGHBOURS // 2 :][: len(values)]
            for part in (values * self.filled, self.filled)
        )
        return sums / counts.clip(1)

    def marks(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield which lines have each mark, and the share of their neighbours that are alike."""
        openings = [line[:3] for line in self.lines]
        repeats = map(eq, openings, ["", *openings])
        for found in [*(map(mark.search, self.lines) for mark in _MARKS), repeats]:
            has = np.fromiter(map(bool, found), bool, len(self.lines))
            share = self._local_mean(has)
            yield has, np.where(has, share, 1 - share).clip(1 / _NEIGHBOURS)


def _length_odds(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    rest = 1 - _CORRELATION**2
    squares = _CORRELATION**2 * (first**2 + second**2) - 2 * _CORRELATION * first * second
    odds = np.log(_OUTLIERS + (1 - _OUTLIERS) * np.exp(-squares / (2 * rest)) / np.sqrt(rest))
    return odds * (first * second != 0)


def _suggested_shifts(first: _Side, second: _Side, stretch: slice) -> list[int]:
    """Return the shifts under which a stretch of the first side best matches the second."""
    size, own = len(first.lines), np.zeros(len(first.lines))
    own[stretch] = first.lengths[stretch]
    spectrum = np.fft.rfft(own, 2 * size).conj() * np.fft.rfft(second.lengths, 2 * size)
    best = np.fft.irfft(spectrum).argsort()[-_SUGGESTED:]
    return ((best + size) % (2 * size) - size).tolist()


def _shifted_stretches(
    first: _Side, second: _Side, is_new: np.ndarray, needed: dict[int, float]
) -> Iterator[slice]:
    """Yield the stretches that translate each other once the second side is moved.

    `needed` has the shifts to try, each with the log-odds that it must reach.
    """
    marks = list(zip(first.marks(), second.marks(), [*_MARKS.values(), _SAME_OPENING], strict=True))

    def odds(shift: int) -> np.ndarray:
        places = np.arange(len(is_new)) + shift
        usable = is_new & first.filled & (places >= 0) & (places < len(places))
        places = places.clip(0, len(places) - 1)
        total = _length_odds(first.lengths, second.lengths[places])
        for (has, _), (other, share), kept in marks:
            alike = np.log(1 - kept + kept * (has == other[places]) / share[places])
            total += alike * (has.any() and other.any())
        return total * (usable & second.filled[places])

    in_step = odds(0)
    for shift, enough in needed.items():
        shifted = odds(shift)
        stretch = _best_stretch(shifted - in_step)
        if shifted[stretch].sum() - max(in_step[stretch].sum(), 0) > enough:
            yield stretch


def _are_unrelated(first: _Side, second: _Side, stretch: slice) -> bool:
    both = (first.filled & second.filled)[stretch]
    residuals = np.array([side.residuals[stretch][both] for side in (first, second)])
    if both.sum() < _ENOUGH_LINES or residuals.std(axis=1).min() < _SPREAD:
        return False
    longer = max(np.median(side.sizes[stretch][both]) for side in (first, second))
    return longer >= _SENTENCE_LENGTH and np.corrcoef(residuals)[0, 1] < _UNRELATED


def _best_stretch(gains: np.ndarray) -> slice:
    """Return the stretch with the greatest sum."""
    sums = np.r_[0, gains.cumsum()]
    end = int((sums - np.minimum.accumulate(sums)).argmax())
    return slice(end - int(sums[end::-1].argmin()), end)
