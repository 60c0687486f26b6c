"""The aligner's vector and bit kernels, against scalar code."""

from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset.align import Aligner, hmm, linking, model, simd
from spacy_polysynset.align.sparse import Entries, add_up
from spacy_polysynset.align.words import spell

# Below, at and above one vector and two.
LENGTHS = [1, 7, 8, 9, 16, 21]


def test_vector_operations_work_lane_by_lane():
    @njit
    def apply(values, out):
        a, b = simd.load(values, 1), simd.load(values, 10)
        simd.store(out, 3, (a * b + simd.spread(2)) / b)
        return simd.total(a), simd.lanes_over(a, b), simd.count_bits(simd.lanes_over(a, b))

    values, out = np.random.default_rng(0).random(18, np.float32), np.zeros(12, np.float32)
    total, bits, count = apply(values, out)
    a, b = values[1:9], values[10:]
    assert out == pytest.approx(np.r_[0, 0, 0, (a * b + 2) / b, 0])
    assert total == pytest.approx(a.sum())
    assert [bool(bits >> lane & 1) for lane in range(simd.LANES)] == (a > b).tolist()
    assert count == (a > b).sum()


@pytest.mark.parametrize(("height", "width"), [(8, 8), (8, 24), (16, 8), (24, 16)])
def test_transposing(height, width):
    matrix = np.arange(height * width, dtype=np.float32)
    simd.transpose(matrix, height, width, out := np.zeros_like(matrix))
    assert out.tolist() == matrix.reshape(height, width).T.ravel().tolist()


def diagonal(scores, nulls):
    steps, states = scores.shape
    gaps = (np.arange(states) + 0.5) / states - (np.arange(steps)[:, None] + 0.5) / steps
    priors = 1 / (1 + hmm.DIAGONAL_PULL * gaps**2)
    return priors * scores / ((priors * scores).sum(axis=1) + priors.sum(axis=1) * nulls)[:, None]


def test_a_batch_gets_the_links_of_plain_ibm_model_1():
    """Covers the look-up, the scores, both directions and the picking of links."""
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abcdef"), 5)) for _ in range(30)]
    lengths = list(product(LENGTHS, repeat=2))
    bitext = [Ragged.from_lists([random.integers(30, size=n[k]) for n in lengths]) for k in (0, 1)]
    aligner = Aligner.train(words, words, [bitext])
    texts = [aligner.describe(words, k)._replace(sentences=bitext[k]) for k in (0, 1)]
    sides, size = (aligner.model.source, aligner.model.target), sum(map(sum, lengths)) / 2 + 1
    offsets, targets, values = aligner.model.lexicon

    def score(first, second):
        a, b = texts[0].stems[first], texts[1].stems[second]
        learned = sum(values[at] for at in range(*offsets[a : a + 2]) if targets[at] == b)
        left, right = (np.unpackbits(texts[0].letter_pairs[w].view("u1")) for w in (first, second))
        overlap = (left & right).sum() / (left | right).sum()
        likeness = max(0, (overlap - linking.LIKENESS_FLOOR) / (1 - linking.LIKENESS_FLOOR)) ** 2
        counts = sides[0].counts[a] + model.SMOOTHING, sides[1].counts[b] + model.SMOOTHING
        rarity = np.prod(counts) ** -0.5
        return learned + size * rarity * (model.UNSEEN + model.ALIKE * rarity * likeness)

    table = np.array([[score(first, second) for second in range(30)] for first in range(30)])
    expected = {}
    for pair in range(len(lengths)):
        scores = table[np.ix_(bitext[0][pair], bitext[1][pair])]
        nulls = [sides[k].nulls[texts[k].stems[bitext[k][pair]]] for k in (0, 1)]
        p, q = diagonal(scores, nulls[0]), diagonal(scores.T, nulls[1]).T
        for i, j in np.argwhere((np.maximum(p, q) > 0.45) | (p * q > 0.01)):
            expected[bitext[0].offsets[pair] + i, bitext[1].offsets[pair] + j] = p[i, j], q[i, j]
    _, ends, posteriors = aligner.model.link(*texts, ordered=False, either=0.45, both=0.01)
    assert list(map(tuple, ends)) == list(expected)
    assert posteriors == pytest.approx(np.array(list(expected.values())), abs=1e-5)


@pytest.mark.parametrize("length", LENGTHS)
def test_a_vector_times_a_matrix(length):
    random, width = np.random.default_rng(0), simd.padded(length)
    vector = np.pad(random.random(length, np.float32), (0, width - length))
    matrix, out = random.random((width, width), np.float32), np.zeros(width, np.float32)
    hmm._multiply(vector, length, matrix.ravel(), out)
    assert out == pytest.approx(vector @ matrix, rel=1e-5)


@pytest.mark.parametrize("word", ["a", "parliament", "banana", "море", "𠮷野家"])
def test_each_letter_pair_sets_the_bit_of_its_hash(word):
    def bit(first, second):
        mixed = (ord(first) << 21 | ord(second)) * 0x9E3779B97F4A7C15 % 2**64
        return (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15 % 2**64 >> 57

    low, high = spell([word], 5).letter_pairs[0].tolist()
    assert high << 64 | low == sum({1 << bit(*pair) for pair in pairwise(f" {word} ")})


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 6), st.integers(1, 9)), min_size=1))
def test_entries_add_up_as_in_a_counter(entries):
    expected = Counter()
    for source, target, value in entries:
        expected[source, target] += value
    sources, targets, values = np.array(entries, np.int32).T
    found = add_up([Entries(sources, targets, values.astype(np.float32))], (5, 7))
    assert found.sources.tolist() == sorted(source for source, _ in expected)
    assert {(s, t): v for s, t, v in zip(*found, strict=True)} == expected
