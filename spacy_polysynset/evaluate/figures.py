"""Scores with their baseline, size and bootstrap interval."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from spacy_polysynset._shared.output import write_chunks
from spacy_polysynset.errors import PolysynsetError

SEED = 0
RESAMPLES = 1000

Statistic = Callable[[np.ndarray], np.ndarray]
"""From the sums of a tally's columns (along the first axis) to a share."""


@dataclass
class Figure:
    """A score. Intervals are 95 %; `gain` is that of the paired lead over the baseline."""

    name: str
    value: float | None
    size: int
    interval: list[float] | None = None
    baseline: float | None = None
    baseline_name: str = ""
    gain: list[float] | None = None
    # Other systems' scores on the same measure.
    references: dict[str, float] = field(default_factory=dict)

    def cells(self) -> list[str]:
        """The figure as a row under `COLUMNS`."""
        baseline = "" if self.baseline is None else f"{self.baseline:.2f} {self.baseline_name}"
        return [
            self.name,
            "n/a" if self.value is None else f"{self.value:.2f}",
            "{:.2f} to {:.2f}".format(*self.interval) if self.interval else "",
            f"{self.size:,}",
            baseline,
            "{:+.1f} to {:+.1f}".format(*self.gain) if self.gain else "",
            "; ".join(f"{value:.4g} {name}" for name, value in self.references.items()),
        ]


COLUMNS = ["Measure", "Score", "95 % interval", "Size", "Baseline", "Gain", "Others"]


@dataclass
class Result:
    """The figures of one benchmark, and the signature that says how they were got."""

    benchmark: str
    figures: list[Figure]
    signature: dict[str, Any]
    notes: list[str] = field(default_factory=list)
    # Misses quote the benchmarks' text, which is not ours to publish, so they are never saved.
    misses: list[str] = field(default_factory=list)

    def __getitem__(self, name: str) -> Figure:
        return {figure.name: figure for figure in self.figures}[name]

    @property
    def signature_line(self) -> str:
        return "|".join(f"{key}:{value}" for key, value in self.signature.items())

    def rows(self) -> list[tuple[str, ...]]:
        """A heading and a row per figure, without the columns that are empty."""
        columns = zip(COLUMNS, *(figure.cells() for figure in self.figures), strict=True)
        kept = [column for column in columns if any(column[1:]) or not self.figures]
        return list(zip(*kept, strict=True))

    def __str__(self) -> str:
        rows = self.rows()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([*table, "", *self.notes, f"{self.benchmark}|{self.signature_line}"])

    def save(self, path: Path) -> None:
        saved = asdict(self)
        del saved["misses"]
        write_chunks([json.dumps(saved, indent=1, ensure_ascii=False), "\n"], path)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            saved = json.loads(path.read_bytes())
            return cls(**saved | {"figures": [Figure(**figure) for figure in saved["figures"]]})
        except (ValueError, KeyError, TypeError):
            raise PolysynsetError(f"{path} is not the output of `polysynset evaluate`.") from None


def ratio(sums: np.ndarray) -> np.ndarray:
    return sums[0] / sums[1]


def mean_ratio(sums: np.ndarray) -> np.ndarray:
    """The mean of several ratios, from a pair of columns for each."""
    return (sums[::2] / sums[1::2]).mean(axis=0)


def f1(sums: np.ndarray) -> np.ndarray:
    """From the right answers, all answers and all that should have had one."""
    return 2 * sums[0] / (sums[1] + sums[2])


def measure(
    name: str,
    tally: ArrayLike,
    baseline: ArrayLike | None = None,
    against: str = "",
    *,
    statistic: Statistic = ratio,
    size: int | None = None,
    references: dict[str, float] | None = None,
) -> Figure:
    """Score a tally, and the baseline's tally of the same items.

    A tally has an entry per item: a score from 0 to 1, or a row of counts for `statistic`, by
    default (right, all). The bootstrap resamples the items.
    """
    ours = _estimates(tally, statistic)
    size = len(np.asarray(tally)) if size is None else size
    figure = Figure(name, None, size, references=references or {})
    if np.isfinite(ours[0]):
        figure.value, figure.interval = round(float(ours[0]), 3), _interval(ours)
        if baseline is not None and np.isfinite((theirs := _estimates(baseline, statistic))[0]):
            figure.baseline, figure.baseline_name = round(float(theirs[0]), 3), against
            figure.gain = _interval(ours - theirs)
    return figure


def _estimates(tally: ArrayLike, statistic: Statistic) -> np.ndarray:
    """The percentage on all the items, then on each resample."""
    rows = np.asarray(tally, float)
    if not len(rows):
        return np.array([np.nan])
    if rows.ndim == 1:
        rows = np.column_stack([rows, np.ones(len(rows))])
    sums = np.array([times @ rows for times in _resamples(len(rows))])
    with np.errstate(invalid="ignore", divide="ignore"):
        return 100 * statistic(sums.T)


def _resamples(size: int) -> Iterator[np.ndarray]:
    # One seed for every tally is what pairs a system's resamples with its baseline's.
    random = np.random.default_rng(SEED)
    yield np.ones(size)
    for _ in range(RESAMPLES):
        yield np.bincount(random.integers(size, size=size), minlength=size)


def _interval(estimates: np.ndarray) -> list[float]:
    return np.nanpercentile(estimates[1:], [2.5, 97.5]).round(3).tolist()
