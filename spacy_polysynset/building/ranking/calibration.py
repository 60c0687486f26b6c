"""Making probabilities mean what they say, on rows that training never saw."""

from dataclasses import dataclass

import numpy as np

from spacy_polysynset._shared.ragged import Ragged, offsets_of
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.ranking.parameters import CALIBRATION
from spacy_polysynset.building.ranking.training import Task
from spacy_polysynset.building.senses.fanout import HELD_OUT_SHARE
from spacy_polysynset.building.shards.shard import Shard
from spacy_polysynset.table.ranking import Ranking
from spacy_polysynset.tagging.readers.linear import logits

_BINS = 10
_RESAMPLES = 200
_TEMPERATURES_PER_UNIT = 20
# Neighbouring examples share a text, so they go to the same half.
_EXAMPLES_IN_A_RUN = 100


@dataclass(frozen=True)
class Calibration:
    """A temperature, and how the model does with it on examples that did not choose it."""

    size: int
    # The expected calibration error, and its 95 % interval.
    error: float
    interval: list[float]
    # The model's accuracy, and that of always taking the first option.
    accuracy: float
    most_frequent: float
    temperature: float


def calibrate(task: Task, shards: list[Shard], workers: Workers) -> Calibration | None:
    """Fit the trained choices of `task` to the held-out units that have a choice to make."""
    if not task.holds_out:
        return None
    rate = CALIBRATION.max_examples / (HELD_OUT_SHARE * task.frequencies.sum())
    rates = rate * (np.diff(task.choices.offsets)[task.group_of] > 1)
    parts = workers.map("Calibrating", _held_out, shards, task, rates)
    answers, options, sizes, scores = map(np.concatenate, zip(*parts, strict=True))
    lists = Ragged(options, offsets_of(sizes))
    return fit_temperature(Ranking(options, lists.owners, lists.offsets, scores), answers)


def _held_out(shard: Shard, task: Task, rates: np.ndarray) -> list[np.ndarray]:
    answers, context = task.examples(shard, rates, tests=True)
    ranking = logits(task.choices, task.group_of[answers], context)
    return [answers, ranking.options, np.diff(ranking.offsets), ranking.scores]


def fit_temperature(examples: Ranking, answers: np.ndarray) -> Calibration | None:
    """Fit on half the examples and measure on the rest, given log-odds and the right options."""
    if len(answers) < CALIBRATION.min_examples:
        return None
    options, owners, offsets, scores = examples

    def probabilities(temperature: float) -> Ranking:
        return Ranking(options, owners, offsets, scores / temperature).softmax()

    half = np.arange(len(answers)) // _EXAMPLES_IN_A_RUN % 2 == 0
    fitted = (options == answers[owners]) & half[owners]
    temperature = float(
        max(_temperatures(), key=lambda t: np.log(probabilities(t).scores[fitted]).sum())
    )

    ranking = probabilities(temperature).best_first()
    best = offsets[:-1][~half]
    confidence, is_right = ranking.scores[best], ranking.options[best] == answers[~half]
    bins, gaps = (confidence * _BINS).astype(int).clip(max=_BINS - 1), confidence - is_right

    def error(sample: np.ndarray) -> float:
        return float(abs(np.bincount(bins[sample], gaps[sample])).sum() / len(sample))

    random = np.random.default_rng(0)
    resampled = [error(random.integers(len(best), size=len(best))) for _ in range(_RESAMPLES)]
    return Calibration(
        size=len(best),
        error=round(error(np.arange(len(best))), 4),
        interval=np.percentile(resampled, [2.5, 97.5]).round(4).tolist(),
        accuracy=round(float(is_right.mean()), 4),
        most_frequent=round(float((options[best] == answers[~half]).mean()), 4),
        temperature=temperature,
    )


def _temperatures() -> np.ndarray:
    ends = CALIBRATION.min_temperature, CALIBRATION.max_temperature
    lowest, highest = (round(end * _TEMPERATURES_PER_UNIT) for end in ends)
    return np.arange(lowest, highest + 1) / _TEMPERATURES_PER_UNIT
