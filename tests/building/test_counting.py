"""Counting by packed and hashed keys, against plain Python."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from spacy_polysynset._shared.tally import (
    Tally,
    chance,
    key_pairs,
    pair_keys,
    rank_within,
    scramble,
)
from spacy_polysynset.building.lexicon.spans import _rarest_units, key_rows, row_keys
from spacy_polysynset.building.senses.fanout import _components

small = st.integers(0, 5)
# Zero bytes, the ends of bytes and the largest id are where packing could go wrong.
ids = st.sampled_from([0, 1, 255, 256, 65_536, 2**24, 2**31 - 1])


@given(st.lists(st.tuples(ids, ids), min_size=1))
def test_packed_pairs_sort_as_pairs_do(pairs):
    keys = np.sort(pair_keys(*np.array(pairs, np.int32).T))
    assert list(zip(*key_pairs(keys), strict=True)) == sorted(pairs)


@given(st.lists(st.tuples(ids, ids, ids), min_size=1))
def test_rows_are_counted_as_tuples_are(rows):
    tally = Tally.of(row_keys(np.array(rows)))
    found = zip(map(tuple, key_rows(tally.keys, 3).tolist()), tally.sums, strict=True)
    assert list(found) == sorted(Counter(rows).items())


@given(st.lists(st.lists(st.integers(0, 30)), max_size=12))
def test_a_running_total_counts_as_a_counter_does(batches):
    total = Tally.total(Tally.of(np.array(batch, np.int64)) for batch in batches)
    expected = Counter(key for batch in batches for key in batch)
    assert list(zip(total.keys, total.sums, strict=True)) == sorted(expected.items())


@given(st.lists(st.tuples(small, small), min_size=1))
def test_a_rank_counts_the_better_and_the_earlier(items):
    assert rank_within(*np.array(items).T).tolist() == [
        sum(g == group and (s, -m) > (score, -n) for m, (g, s) in enumerate(items))
        for n, (group, score) in enumerate(items)
    ]


@given(st.integers(0, 2**64 - 1), st.integers(0, 2**31))
def test_hashes_are_those_of_splitmix64(first, second):
    def step(state):
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        state = (state ^ state >> 27) * 0x94D049BB133111EB % 2**64
        return state ^ state >> 31

    assert scramble(np.array([first], np.uint64), second).item() == step(step(first) + second)


def test_chances_are_even_and_differ_between_shards():
    first, second = (chance(np.arange(20_000), shard) for shard in (0, 1))
    assert abs(np.bincount((first * 10).astype(int)) - 2000).max() < 200
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.03


@given(st.lists(st.tuples(small, small), min_size=1), st.lists(ids, min_size=6, max_size=6))
def test_a_group_stands_for_its_rarest_unit(uses, counts):
    counts = [min(count, 2**29) for count in counts]
    side = SimpleNamespace(lemma_counts=np.array(counts), lexicon=SimpleNamespace(phrases=[]))
    assert _rarest_units(side, *np.array(uses).T, 6).tolist() == [
        min(((counts[u], u) for u, g in uses if g == group), default=(0, 0))[1]
        for group in range(6)
    ]


@given(st.lists(st.tuples(st.integers(0, 14), st.integers(0, 14)), max_size=20))
def test_groups_of_links_are_connected_components(edges):
    first, second = np.array(edges, np.int64).reshape(-1, 2).T
    graph = coo_array((np.ones(len(edges)), (first, second)), (15, 15))
    expected = connected_components(graph, directed=False)[1]
    assert _components(15, first, second).tolist() == expected.tolist()
