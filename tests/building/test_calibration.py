"""Calibration, on scores whose true probabilities are known."""

import numpy as np
import pytest

from spacy_polysynset.building.ranking.calibration import fit_temperature
from spacy_polysynset.table.ranking import Ranking

OPTIONS = 3


def calibrated(overconfidence, count=10_000):
    """Draw answers by some true log-odds, and calibrate a model that multiplies those."""
    random = np.random.default_rng(0)
    truth = random.normal([1, 0, 0], 1.5, (count, OPTIONS))
    answers = (truth + random.gumbel(size=truth.shape)).argmax(axis=1)
    options, offsets = np.arange(truth.size), OPTIONS * np.arange(count + 1)
    ranking = Ranking(options, options // OPTIONS, offsets, overconfidence * truth.ravel())
    return fit_temperature(ranking, offsets[:-1] + answers), truth, answers


@pytest.mark.parametrize("overconfidence", [1, 1.5, 2.2])
def test_the_temperature_undoes_overconfidence(overconfidence):
    found, truth, answers = calibrated(overconfidence)
    assert found.temperature == pytest.approx(overconfidence, rel=0.06)
    assert found.error < 0.03
    assert found.size == 5000
    assert found.accuracy == pytest.approx(np.mean(truth.argmax(axis=1) == answers), abs=0.02)
    assert found.most_frequent == pytest.approx(np.mean(answers == 0), abs=0.02)


def test_a_timid_model_is_made_no_bolder_and_its_error_is_reported():
    found, truth, _ = calibrated(0.3)
    bold, timid = (np.exp(k * truth).max(axis=1) / np.exp(k * truth).sum(axis=1) for k in (1, 0.3))
    assert found.temperature == 1
    assert found.error == pytest.approx(np.mean(bold - timid), abs=0.02)
    assert found.interval[0] < found.error < found.interval[1]


def test_too_few_examples_give_no_calibration():
    assert calibrated(2, count=999)[0] is None
