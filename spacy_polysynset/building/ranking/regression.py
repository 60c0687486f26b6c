"""Multinomial logistic regression, one small model per group of options."""

import numpy as np

from spacy_polysynset._shared.compiled import kernel
from spacy_polysynset.building.ranking.parameters import REGRESSION
from spacy_polysynset.tagging.context import IS_PAIR_FEATURE


def fit_groups(
    features: np.ndarray,
    answers: np.ndarray,
    corpus_weights: np.ndarray,
    base: np.ndarray,
    example_offsets: np.ndarray,
    first_options: np.ndarray,
    sizes: np.ndarray,
) -> tuple[np.ndarray, ...]:
    """Learn what to add to `base`, the logits that each example gives its group's options.

    Group `g` has the examples `example_offsets[g]:example_offsets[g + 1]`, taken in that order.
    Return a bias for each option of each group; then, for each weight worth keeping, its
    feature, option, value and worth.
    """
    tuned, single = REGRESSION, np.float32
    steps = (
        tuned.epochs,
        single(tuned.rate),
        tuned.damping,
        single(tuned.decay),
        tuned.smallest_error,
    )
    recurrence = np.where(IS_PAIR_FEATURE, tuned.pair_recurrence, 1).astype(single)
    demand = recurrence, single(tuned.count_power), tuned.crowd, tuned.crowd_power
    examples = features, answers, corpus_weights, base
    groups = example_offsets, first_options, sizes
    return _fit_groups(examples, groups, steps, demand, tuned.smallest_weight)


@kernel
def _fit_groups(
    examples: tuple, groups: tuple, steps: tuple, demands: tuple, smallest_weight: float
) -> tuple[np.ndarray, ...]:
    """`steps` ends the arguments of `_fit`, and `demands` those of `_demand`."""
    features, answers, corpus_weights, base = examples
    example_offsets, first_options, sizes = groups
    biases, hashes, options = [], [], []
    values, worth = [], []
    for group, first in enumerate(first_options):
        own = slice(example_offsets[group], example_offsets[group + 1])
        numbers, distinct = _number_features(features[own])
        labels = answers[own] - first
        weights = _fit(numbers, labels, base[own], len(distinct), sizes[group], *steps)
        _centre(weights[1:])
        demand = _demand(numbers, corpus_weights[own], len(distinct), *demands)
        for option in range(sizes[group]):
            biases.append(weights[0, option])
            for feature in range(1, len(distinct)):
                value = weights[feature, option]
                if abs(value) > smallest_weight:
                    hashes.append(distinct[feature])
                    options.append(np.int32(first + option))
                    values.append(value)
                    worth.append(abs(value) * demand[feature])
    return np.array(biases), np.array(hashes), np.array(options), np.array(values), np.array(worth)


@kernel
def _centre(weights: np.ndarray) -> None:
    """Shift each feature's weights, which changes no probability, so that most are near zero."""
    options = weights.shape[1]
    for row in weights:
        median = row[0]
        for value in row:
            below = same = 0
            for other in row:
                below, same = below + (other < value), same + (other == value)
            if below <= (options - 1) // 2 < below + same:
                median = value
                break
        row -= median


@kernel
def _demand(
    features: np.ndarray,
    corpus_weights: np.ndarray,
    size: int,
    recurrences: np.ndarray,
    count_power: float,
    crowd: float,
    crowd_power: float,
) -> np.ndarray:
    """Judge how far new text will need each feature's weights."""
    counts = np.zeros(size, np.float32)
    for example in range(len(features)):
        for place, recurrence in enumerate(recurrences):
            counts[features[example, place]] += corpus_weights[example] * recurrence
    # A group with many examples has many weights that say the same.
    return counts**count_power / np.float32((len(features) + crowd) ** crowd_power)


@kernel
def _number_features(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the features as numbers, and each number's hash.

    Number 0 is the bias, which every example gets as a last feature.
    """
    size = 2
    while size < 2 * features.size:
        size *= 2
    slots = np.zeros(size, np.uint32)
    numbers = np.zeros((len(features), features.shape[1] + 1), np.uint32)
    distinct = np.zeros(features.size + 1, np.uint32)
    known = 1
    for example in range(len(features)):
        for place in range(features.shape[1]):
            feature = features[example, place]
            slot = feature & (size - 1)
            while slots[slot] and distinct[slots[slot]] != feature:
                slot = (slot + 1) & (size - 1)
            if not slots[slot]:
                slots[slot], distinct[known] = known, feature
                known += 1
            numbers[example, place] = slots[slot]
    return numbers, distinct[:known]


@kernel
def _fit(
    features: np.ndarray,
    labels: np.ndarray,
    base: np.ndarray,
    size: int,
    options: int,
    epochs: int,
    rate: float,
    damping: float,
    decay: float,
    smallest_error: float,
) -> np.ndarray:
    """Return a weight for each of `size` features with each option."""
    weights = np.zeros((size, options), np.float32)
    squares = np.full((size, options), damping, np.float32)
    odds = np.empty(options, np.float32)
    for _ in range(epochs):
        for example in range(len(labels)):
            top, total = np.float32(-np.inf), np.float32(0)
            for option in range(options):
                logit = base[example, option]
                for place in range(features.shape[1]):
                    logit += weights[features[example, place], option]
                odds[option], top = logit, max(top, logit)
            for option in range(options):
                odds[option] = np.exp(odds[option] - top)
                total += odds[option]
            for option in range(options):
                error = odds[option] / total - np.float32(option == labels[example])
                if abs(error) < smallest_error:
                    continue
                for place in range(features.shape[1]):
                    feature = features[example, place]
                    gradient = error + decay * abs(error) * weights[feature, option]
                    squares[feature, option] += gradient * gradient
                    weights[feature, option] -= rate * gradient / np.sqrt(squares[feature, option])
    return weights
