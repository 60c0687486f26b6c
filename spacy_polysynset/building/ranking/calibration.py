"""Making probabilities mean what they say, on rows that training never saw."""

from dataclasses import replace
from typing import Any

import numpy as np

from spacy_polysynset._shared.ragged import Ragged, offsets_of
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.ranking.training import Task
from spacy_polysynset.building.senses.fanout import HELD_OUT_SHARE
from spacy_polysynset.building.shards.shard import Shard
from spacy_polysynset.table.choices import Choices, Ranking

_MAX_EXAMPLES = 100_000
_MIN_EXAMPLES = 1000
_BINS = 10
# None is below one: new text is harder than the corpus, so more confidence is never earned.
_TEMPERATURES = np.arange(20, 51) / 20


def calibrate(
    task: Task, choices: Choices, shards: list[Shard], workers: Workers
) -> tuple[Choices, dict[str, Any] | None]:
    """Fit a temperature on half the held-out examples, and measure on the other half.

    Only units with a choice to make are counted.
    """
    if not task.holds_out:
        return choices, None
    rate = _MAX_EXAMPLES / (HELD_OUT_SHARE * task.frequencies.sum())
    rates = rate * (np.diff(choices.offsets)[task.group_of] > 1)
    parts = workers.map("Calibrating", _held_out, shards, replace(task, choices=choices), rates)
    answers, options, sizes, logits = map(np.concatenate, zip(*parts, strict=True))
    if len(answers) < _MIN_EXAMPLES:
        return choices, None
    lists = Ragged(options, offsets_of(sizes))
    owners = lists.owners

    def probabilities(temperature: float) -> Ranking:
        return Ranking(options, owners, lists.offsets, logits / temperature).softmax()

    half = np.arange(len(answers)) // 100 % 2 == 0
    fitted = (options == answers[owners]) & half[owners]
    temperature = float(
        max(_TEMPERATURES, key=lambda t: np.log(probabilities(t).scores[fitted]).sum())
    )

    ranking = probabilities(temperature).best_first()
    best = ranking.offsets[:-1][~half]
    confidence, is_right = ranking.scores[best], ranking.options[best] == answers[~half]
    bins, gaps = (confidence * _BINS).astype(int).clip(max=_BINS - 1), confidence - is_right

    def error(sample: np.ndarray) -> float:
        return float(abs(np.bincount(bins[sample], gaps[sample])).sum() / len(sample))

    random = np.random.default_rng(0)
    resampled = [error(random.integers(len(best), size=len(best))) for _ in range(200)]
    report = {
        "size": len(best),
        "error": round(error(np.arange(len(best))), 4),
        "interval": np.percentile(resampled, [2.5, 97.5]).round(4).tolist(),
        "accuracy": round(float(is_right.mean()), 4),
        "most_frequent": round(float((options[best] == answers[~half]).mean()), 4),
        "temperature": temperature,
    }
    return replace(choices, temperature=temperature), report


def _held_out(shard: Shard, task: Task, rates: np.ndarray) -> list[np.ndarray]:
    answers, context = task.examples(shard, rates, tests=True)
    ranking = task.choices.logits(task.group_of[answers], context)
    return [answers, ranking.options, np.diff(ranking.offsets), ranking.scores]
