"""Packing a linear model's weights, and finding them again."""

import numpy as np
import pytest

from spacy_polysynset.table.weights import pack_weights, sum_weights


def packed(hashes, values, worth):
    return pack_weights(np.array(hashes, np.uint32), np.array(values), np.array(worth, np.float32))


def found(table, *hashes):
    return sum_weights(table, np.array(hashes, np.uint32)[:, None]).tolist()


@pytest.mark.parametrize("count", [1, 50, 5000])
def test_a_packed_table_answers_as_a_dictionary_of_slots_does(count):
    random = np.random.default_rng(count)
    hashes = random.integers(2**32, size=count).tolist()
    values, worth = random.uniform(-7, 7, count), random.permutation(count) + 1
    table = packed(hashes, values, worth)
    slot_size, slots = 2**32 // len(table), {}
    for _, pair, value in sorted(zip(worth, hashes, values, strict=True)):
        slots[pair // slot_size] = pair % 256, round(value * 16) / 16

    def weight(pair):
        check, value = slots.get(pair // slot_size, (None, 0))
        return value if check == pair % 256 else 0

    asked = random.choice([*hashes, *random.integers(2**32, size=count)], (200, 16))
    expected = [sum(map(weight, row)) for row in asked.tolist()]
    assert sum_weights(table, asked.astype(np.uint32)).tolist() == expected
    assert len(slots) > 0.8 * count


def test_the_worthier_of_two_weights_keeps_their_slot():
    assert found(packed([1, 2], [-1.0, 3.0], [5, 4]), 1, 2) == [-1, 0]
    assert found(packed([1, 2], [-1.0, 3.0], [4, 5]), 1, 2) == [0, 3]


def test_a_huge_weight_is_capped_and_keeps_its_sign():
    assert found(packed([1, 2**31], [50.0, -50.0], [1, 1]), 1, 2**31) == [127 / 16, -127 / 16]


def test_no_weights_need_no_table():
    assert packed([], [], []) is None
