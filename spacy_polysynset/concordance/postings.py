"""Where each key occurs: its rows, its place in each, and whatever else an index notes there.

An index is a series of segments, each covering a run of rows, so that writing one needs bounded
memory. A segment is cut into blocks of whole keys: many rare ones, or a single frequent one.
"""

import struct
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from spacy_polysynset._shared.ragged import expand, offsets_of
from spacy_polysynset.concordance.storage import Store, pack, unpack
from spacy_polysynset.errors import TableError

# The index of synsets. Each language's index of terms has the language's name.
SENSES = "*senses"
_BLOCK_POSTINGS = 2048

# Keys, rows, places, and any further columns, in order of key and then of row and place.
Postings = list[np.ndarray]


def by_key(columns: Sequence[np.ndarray]) -> Postings:
    # Sorting the keys with their places is several times as fast as a stable `argsort`.
    order = columns[0].astype(np.int64) << 32
    order |= np.arange(len(order))
    order.sort()
    order &= (1 << 32) - 1
    return [column.take(order) for column in columns]


def blocks(runs: Sequence[Postings]) -> Iterator[tuple[int, bytes]]:
    """Merge consecutive shards' postings into a segment. Yield each block after its last key."""
    columns = [np.concatenate(parts) for parts in zip(*runs, strict=True)]
    # This merges the sorted runs.
    order = columns[0].argsort(kind="stable")
    keys, rows, *details = [column.take(order) for column in columns]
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


class Segment:
    """Reads one segment. It keeps the last block, which often has the next key too."""

    def __init__(self, store: Store, name: str, number: int) -> None:
        self._store, self._place = store, (name, number)
        self._keys: Sequence[int] = ()
        # No key from this one to the last of `_keys` is in another block.
        self._lowest = 0

    def read(self, key: int) -> list[np.ndarray]:
        """Return a key's rows, places and further columns; [] if it is not there."""
        return next(self.read_many([key]), ([], True))[0]

    def read_many(self, keys: Sequence[int]) -> Iterator[tuple[list[np.ndarray], bool]]:
        """Yield the same for sorted keys, block by block, and whether the rows are in order."""
        done = 0
        try:
            while done < len(keys):
                is_loaded = self._keys and self._lowest <= keys[done] <= self._keys[-1]
                if not is_loaded and not self._load(keys[done]):
                    return
                known, end = self._keys, bisect_right(keys, self._keys[-1], done)
                places = [at for k in keys[done:end] if known[at := bisect_left(known, k)] == k]
                if len(places) == 1:
                    yield self._one(*places), True
                elif places:
                    yield self._several(np.array(places)), False
                done = end
        except TableError:
            raise
        except (ValueError, LookupError, struct.error) as error:
            raise self._store.damaged(error) from error

    def _one(self, at: int) -> list[np.ndarray]:
        own = slice(self._offsets.item(at), self._offsets.item(at + 1))
        gaps, *details = [column[own] for column in self._body]
        rows = gaps.astype(np.uint32)
        rows[0] = self._first_rows[at]
        return [rows.cumsum(out=rows), *details]

    def _several(self, places: np.ndarray) -> list[np.ndarray]:
        own, owners, offsets = expand(self._offsets[places], self._offsets[places + 1])
        gaps, *details = [column.take(own) for column in self._body]
        rows = gaps.cumsum(dtype=np.uint32)
        rows += (self._first_rows[places].astype(np.uint32) - rows[offsets[:-1]]).take(owners)
        return [rows, *details]

    def _load(self, key: int) -> bool:
        found = self._store.first(
            "SELECT content FROM postings WHERE name = ? AND segment = ? AND last_key >= ? "
            "ORDER BY last_key LIMIT 1",
            *self._place,
            key,
        )
        if found:
            keys, sizes, self._first_rows, *self._body = unpack(found[0])
            if keys.item(-1) < key:
                raise ValueError("a block lacks its last key")
            self._lowest = min(key, keys.item(0))
            # This is searched as quickly as a list, and takes far less time to make.
            self._keys, self._offsets = keys.astype(np.int64).data, offsets_of(sizes)
        return bool(found)
