"""Where each key occurs: its rows, its place in each, and whatever else an index notes there.

An index is a series of segments, each covering a run of rows, so that writing one needs bounded
memory. A segment is cut into blocks of whole keys: many rare ones, or a single frequent one.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from spacy_polysynset.concordance.storage import Store, pack, unpack

# The index of synsets. Each language's index of terms has the language's name.
SENSES = "*senses"
_BLOCK_POSTINGS = 2048

# Keys, rows, places, and any further columns, in order of key and then of row and place.
Postings = list[np.ndarray]


def by_key(columns: Sequence[np.ndarray]) -> Postings:
    order = columns[0].argsort(kind="stable")
    return [column[order] for column in columns]


def blocks(runs: Sequence[Postings]) -> Iterator[tuple[int, bytes]]:
    """Merge consecutive shards' postings into a segment. Yield each block after its last key."""
    keys, rows, *details = by_key([np.concatenate(parts) for parts in zip(*runs, strict=True)])
    if not len(keys):
        return
    edges = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1], True])
    starts, sizes = edges[:-1], np.diff(edges)
    gaps = np.diff(rows, prepend=rows[:1])
    gaps[starts] = 0
    is_cut = (np.diff(starts // _BLOCK_POSTINGS, prepend=-1) > 0) | (sizes >= _BLOCK_POSTINGS)
    for first, end in pairwise([*np.flatnonzero(is_cut), len(starts)]):
        heads = starts[first:end]
        body = [column[edges[first] : edges[end]] for column in (gaps, *details)]
        yield int(keys[heads[-1]]), pack([keys[heads], sizes[first:end], rows[heads], *body])


def read(store: Store, name: str, segment: int, key: int) -> list[np.ndarray]:
    """Return a key's rows, places and further columns in one segment; [] if it is not there."""
    found = store.first(
        "SELECT content FROM postings WHERE name = ? AND segment = ? AND last_key >= ? "
        "ORDER BY last_key LIMIT 1",
        name,
        segment,
        key,
    )
    if not found:
        return []
    keys, sizes, first_rows, *body = unpack(found[0])
    at = keys.searchsorted(key)
    if keys[at] != key:
        return []
    start = int(sizes[:at].sum())
    gaps, *details = (column[start : start + int(sizes[at])] for column in body)
    rows = gaps.astype(np.uint32)
    rows[0] = first_rows[at]
    return [rows.cumsum(out=rows), *details]
