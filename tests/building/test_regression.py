"""The logistic regression, on examples whose rule is known."""

from collections import defaultdict

import numpy as np
import pytest

from spacy_polysynset.building.ranking.parameters import REGRESSION
from spacy_polysynset.building.ranking.regression import fit_groups
from spacy_polysynset.tagging.context import IS_PAIR_FEATURE

OPTIONS, CLUE = 3, 1000


def examples(count, seed=0):
    """The first feature is `CLUE` plus the answer. The rest are noise."""
    random = np.random.default_rng(seed)
    answers = random.integers(OPTIONS, size=count).astype(np.int32)
    features = random.integers(1, 400, (count, len(IS_PAIR_FEATURE))).astype(np.uint32)
    features[:, 0] = CLUE + answers
    return features, answers


def fit(*groups, base=None, corpus_weight=1):
    """Return the biases, and each (feature, option) pair's weight and worth."""
    features = np.concatenate([features for features, _ in groups])
    answers = np.concatenate([answers + OPTIONS * n for n, (_, answers) in enumerate(groups)])
    biases, hashes, options, values, worth = fit_groups(
        features,
        answers,
        np.full(len(answers), corpus_weight, np.float32),
        np.zeros((len(answers), OPTIONS), np.float32) if base is None else base,
        np.cumsum([0, *(len(answers) for _, answers in groups)]),
        OPTIONS * np.arange(len(groups)),
        np.full(len(groups), OPTIONS),
    )
    pairs = list(zip(hashes.tolist(), options.tolist(), strict=True))
    return biases, dict(zip(pairs, values, strict=True)), dict(zip(pairs, worth, strict=True))


def plain_fit(features, answers):
    """Adagrad on the log loss. Feature 0 is the bias."""
    weights = defaultdict(lambda: np.zeros(OPTIONS))
    squares = defaultdict(lambda: np.full(OPTIONS, REGRESSION.damping))
    rows = list(zip(features.tolist(), answers, strict=True))
    for row, answer in rows * REGRESSION.epochs:
        odds = np.exp(sum(weights[feature] for feature in [*row, 0]))
        errors = odds / odds.sum() - np.eye(OPTIONS)[answer]
        for feature in [*row, 0]:
            gradient = errors + REGRESSION.decay * abs(errors) * weights[feature]
            squares[feature] += gradient**2
            weights[feature] -= REGRESSION.rate * gradient / np.sqrt(squares[feature])
    return weights


def test_the_weights_are_those_of_plain_adagrad_less_their_median(monkeypatch):
    monkeypatch.setattr(REGRESSION, "smallest_error", 0.0)
    monkeypatch.setattr(REGRESSION, "smallest_weight", 0.0)
    biases, weights, _ = fit(examples(60))
    expected = plain_fit(*examples(60))
    assert biases == pytest.approx(expected.pop(0), abs=1e-4)
    for feature, row in expected.items():
        found = [weights.get((feature, option), 0) for option in range(OPTIONS)]
        assert found == pytest.approx(row - np.median(row), abs=1e-4)


def test_the_clue_is_learned_is_worth_most_and_holds_on_new_examples():
    biases, weights, worth = fit(examples(600))
    clues = {(CLUE + option, option) for option in range(OPTIONS)}
    assert set(sorted(worth, key=worth.get)[-OPTIONS:]) == clues
    assert min(map(abs, weights.values())) > REGRESSION.smallest_weight
    features, answers = examples(200, seed=1)
    scores = [
        [sum(weights.get((feature, option), 0) for feature in row) for option in range(OPTIONS)]
        for row in features.tolist()
    ]
    assert np.mean((scores + biases).argmax(axis=1) == answers) > 0.95


def test_nothing_is_learned_that_the_base_already_knows():
    features, answers = examples(200)
    biases, weights, _ = fit((features, answers), base=np.eye(OPTIONS, dtype="f")[answers] * 10)
    assert (biases.any(), weights) == (False, {})


def test_groups_do_not_affect_each_other():
    features, answers = examples(100, seed=1)
    contrary = features, (answers + 1) % OPTIONS
    first, second, both = fit(examples(100)), fit(contrary), fit(examples(100), contrary)
    assert both[0].tolist() == [*first[0], *second[0]]
    assert both[1] == first[1] | {(f, option + OPTIONS): w for (f, option), w in second[1].items()}


def test_a_corpus_weight_changes_only_what_is_worth_keeping():
    (_, weights, worth), heavier = fit(examples(100)), fit(examples(100), corpus_weight=4)
    assert heavier[1] == weights
    assert all(heavier[2][pair] > worth[pair] for pair in worth)
