import pytest

from spacy_polysynset.evaluate import sentences
from spacy_polysynset.evaluate.run import Run


def test_omissions_count_in_precision_but_not_in_recall():
    gold = {((0,), (0,)), ((1, 2), (1,)), ((), (2,)), ((3,), (3,))}
    found = {((0,), (0,)), ((1,), (1,)), ((2,), ()), ((), (2,)), ((3,), (3,))}
    sums = sentences.tally(found, gold).sum(axis=0)
    assert sums.tolist() == [3, 5, 2, 3]
    assert sentences.strict_f1(sums) == pytest.approx(12 / 19)


def test_the_development_part_keeps_its_score(data):
    figure = sentences.evaluate(Run(data=data, split="dev"))["Strict F1"]
    assert figure.value > 92.5
    assert figure.baseline > 90.5
