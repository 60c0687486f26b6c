"""The ranking of many units at once, against ranking each by itself."""

import numpy as np
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_polysynset._shared.ragged import Ragged, offsets_of
from spacy_polysynset.table.ranking import Ranking


def units_with(scores):
    return st.lists(st.lists(scores, max_size=5), max_size=30)


def ranking_of(units):
    """The options are numbered through."""
    scores = np.array([score for unit in units for score in unit], float)
    lists = Ragged(np.arange(len(scores)), offsets_of(map(len, units)))
    return Ranking(lists.values, lists.owners, lists.offsets, scores)


def plainly_sorted(units):
    numbers = iter(range(1000))
    numbered = [[(-score, next(numbers)) for score in unit] for unit in units]
    return [[number for _, number in sorted(unit)] for unit in numbered]


@given(units_with(st.sampled_from([0, 1e-9, 0.25, 0.5, 1 - 1e-9, 1])))
def test_best_first_sorts_within_each_unit_and_keeps_ties_in_order(units):
    before = ranking_of(units)
    after = before.best_first()
    assert after.options.tolist() == [option for unit in plainly_sorted(units) for option in unit]
    assert after.scores.tolist() == before.scores[after.options].tolist()


@given(units_with(st.sampled_from([-np.inf, -1e6, 0, 1]) | st.floats(allow_nan=False)))
def test_best_is_the_first_of_the_highest_however_far_apart_the_scores(units):
    expected = [unit[0] if unit else -1 for unit in plainly_sorted(units)]
    assert ranking_of(units).best()[0].tolist() == expected


@given(units_with(st.floats(-300, 300)))
def test_softmax_normalises_each_unit(units):
    expected = [p for unit in units for p in np.exp(unit) / np.exp(unit).sum()]
    np.testing.assert_allclose(ranking_of(units).softmax().scores, expected)


@given(units_with(st.floats(-1e6, 1e6)))
def test_softmax_takes_log_odds_of_any_size(units):
    odds = [np.exp(np.subtract(unit, max(unit))) for unit in units if unit]
    found = ranking_of(units).softmax().scores
    np.testing.assert_allclose(found, [p for own in odds for p in own / own.sum()], atol=1e-12)
    assert (found > 0).all()


def test_one_word_thousands_of_times_is_tagged():
    nlp = spacy.blank("en")
    nlp.add_pipe("polysynset")
    assert all(token._.polysynset for token in nlp("bank " * 6000))
