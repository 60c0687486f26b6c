"""Multinomial logistic regression, one small model per group of options."""

import numpy as np
from numba import njit

_EPOCHS = 3
_RATE = 0.12
# Adagrad's starting sum of squares: larger makes the first steps on a rare feature smaller.
_DAMPING = 0.25
_DECAY = 0.02
_SMALLEST_WEIGHT = 0.09


@njit(cache=True, nogil=True)
def fit_group(
    features: np.ndarray, labels: np.ndarray, base: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Learn what to add to `base`, the examples' given logits: per feature, and as a bias.

    `features` holds numbers below `size`. Examples are taken in the order given.
    """
    options = base.shape[1]
    weights = np.zeros((size + 1, options), np.float32)
    squares = np.full((size + 1, options), _DAMPING, np.float32)
    errors = np.empty(options, np.float32)
    for _ in range(_EPOCHS):
        for example in range(len(labels)):
            for option in range(options):
                errors[option] = base[example, option] + weights[size, option]
            for feature in features[example]:
                for option in range(options):
                    errors[option] += weights[feature, option]
            top, total = errors.max(), np.float32(0)
            for option in range(options):
                errors[option] = np.exp(errors[option] - top)
                total += errors[option]
            for option in range(options):
                error = errors[option] / total - (option == labels[example])
                if abs(error) < 0.01:
                    continue
                for place in range(features.shape[1] + 1):
                    feature = features[example, place] if place < features.shape[1] else size
                    gradient = error + _DECAY * abs(error) * weights[feature, option]
                    squares[feature, option] += gradient * gradient
                    weights[feature, option] -= _RATE * gradient / np.sqrt(squares[feature, option])
    return weights[:size], weights[size]


def fit(
    features: np.ndarray, labels: np.ndarray, base: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return the bias, then for each weight worth keeping: feature, option, value and worth."""
    distinct, numbers, counts = np.unique(features, return_inverse=True, return_counts=True)
    weights, bias = fit_group(numbers.reshape(features.shape), labels, base, len(distinct))
    feature, option = (abs(weights) > _SMALLEST_WEIGHT).nonzero()
    value = weights[feature, option]
    return bias, distinct[feature], option, value, abs(value) * counts[feature] ** 0.3
