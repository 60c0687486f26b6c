"""Splitting many texts at whitespace, making a string only of each distinct chunk."""

import numpy as np

from spacy_polysynset._shared.compiled import kernel
from spacy_polysynset._shared.ragged import Ragged, offsets_of

# The ideographic space is the last that `str.split` knows.
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3001)])


def split_chunks(texts: list[str]) -> tuple[list[str], Ragged]:
    """Return the distinct chunks in order of appearance, and each text as indices among them."""
    joined = " ".join([*texts, ""])
    codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
    starts, ends, hashes = _find_chunks(codes, _IS_SPACE)
    numbers, firsts = _number_chunks(codes, starts, ends, hashes)
    spans = map(slice, starts[firsts].tolist(), ends[firsts].tolist())
    offsets = starts.searchsorted(offsets_of(map(len, texts)) + np.arange(len(texts) + 1))
    return list(map(joined.__getitem__, spans)), Ragged(numbers, offsets)


@kernel
def _find_chunks(codes: np.ndarray, is_space: np.ndarray) -> tuple[np.ndarray, ...]:
    most = len(codes) // 2
    starts, ends = np.empty(most, np.int64), np.empty(most, np.int64)
    hashes = np.empty(most, np.int64)
    count = start = value = 0
    for place in range(len(codes)):
        code = codes[place]
        if code >= len(is_space) or not is_space[code]:
            value = (value + code) * 0x2545F4914F6CDD1D
            continue
        if place > start:
            starts[count], ends[count], hashes[count] = start, place, value
            count += 1
        start, value = place + 1, 0
    return starts[:count], ends[:count], hashes[:count]


@kernel
def _number_chunks(
    codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, hashes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each chunk's number, and the first chunk to have each number."""
    size = 2
    while size <= len(starts) * 1.25:
        size *= 2
    slots = np.full(size, -1, np.int32)
    numbers, firsts = np.empty(len(starts), np.int32), np.empty(len(starts), np.int32)
    count = 0
    for chunk in range(len(starts)):
        start, length = starts[chunk], ends[chunk] - starts[chunk]
        slot = (hashes[chunk] >> 32) & (size - 1)
        while slots[slot] >= 0:
            first = firsts[slots[slot]]
            same = ends[first] - starts[first] == length
            for i in range(length if same else 0):
                same &= codes[start + i] == codes[starts[first] + i]
            if same:
                break
            slot = (slot + 1) & (size - 1)
        if slots[slot] < 0:
            slots[slot], firsts[count] = count, chunk
            count += 1
        numbers[chunk] = slots[slot]
    return numbers, firsts[:count]
