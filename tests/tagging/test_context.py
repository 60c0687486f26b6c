"""The packed sums behind a topic, against plain ones."""

import numpy as np
import pytest

from spacy_polysynset.tagging.context import sums_around


# So many rows that the running sums overflow again and again.
@pytest.mark.parametrize("values", [range(-128, 128), [-128], [127], [-1, 0]])
@pytest.mark.parametrize("rows", [0, 1, 3000])
def test_sums_around_are_exact(values, rows):
    random = np.random.default_rng(0)
    vectors = random.choice(values, (rows, 8)).astype(np.int8)
    before = random.integers(rows + 1, size=200)
    reaches = random.choice([0, 1, 10, 128], (3, 200))
    after = np.minimum(before + reaches[0], rows)
    spans = np.maximum(before - reaches[1], 0), before, after, np.minimum(after + reaches[2], rows)
    expected = [vectors[np.r_[a:b, c:d]].sum(axis=0) for a, b, c, d in zip(*spans, strict=True)]
    np.testing.assert_array_equal(sums_around(vectors, *spans), expected)
