"""Long lists of strings, stored so that a few of them can be read without the rest.

A list is one JSON array in one deflate stream, as any reader of zip files expects. The stream is
flushed in full after each block of strings, so a block inflates alone. An index says where.
"""

import json
import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import accumulate, chain, pairwise
from typing import Any

from zlib_ng import zlib_ng

BLOCK_SIZE = 1024
# A string's head is its first letters. An index lists each block's, if the list is fairly sorted.
HEAD = 2
# These keep an index within the 64 kB of a zip entry's comment.
_MAX_BLOCKS, _MAX_HEAD_BYTES = 1000, 40_000


class Block:
    """Consecutive strings, read on first use. Their `heads` may be unknown."""

    def __init__(
        self, start: int, read: Callable[[], list[str]], heads: list[str] | None = None
    ) -> None:
        self.start, self._read, self.heads = start, read, heads

    @cached_property
    def strings(self) -> list[str]:
        return self._read()

    @cached_property
    def places(self) -> dict[str, int]:
        return {text: place for place, text in enumerate(self.strings, self.start)}


class Strings(Sequence[str]):
    """A list that reads only the blocks that are asked for."""

    def __init__(self, blocks: list[Block], length: int) -> None:
        self.blocks, self._length = blocks, length
        self._starts = [block.start for block in blocks]

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(block.strings for block in self.blocks)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return list(self)[place]
        place = range(self._length)[place]
        block = self.blocks[bisect_right(self._starts, place) - 1]
        return block.strings[place - block.start]

    def __add__(self, more: list[str]) -> "Strings":
        return Strings([*self.blocks, Block(len(self), lambda: more)], len(self) + len(more))


class Places(Mapping[str, int]):
    """Where each of some distinct `Strings` is. The blocks that were read already come first."""

    def __init__(self, strings: Strings) -> None:
        self._strings = strings
        self._found: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._strings)

    def __iter__(self) -> Iterator[str]:
        return iter(self._strings)

    def __getitem__(self, text: str) -> int:
        if text not in self._found:
            blocks = [b for b in self._strings.blocks if not b.heads or text[:HEAD] in b.heads]
            blocks.sort(key=lambda block: "strings" not in vars(block))
            self._found[text] = next((b.places[text] for b in blocks if text in b.places), -1)
        if self._found[text] < 0:
            raise KeyError(text)
        return self._found[text]


def deflate_strings(
    strings: list[str], level: int, dump: Callable[[Any], bytes]
) -> tuple[bytes, bytes]:
    """Return `dump(strings)` deflated, and its index. `dump` writes JSON without spaces."""
    size = max(BLOCK_SIZE, -(-len(strings) // _MAX_BLOCKS))
    deflater, parts, heads = zlib.compressobj(level, wbits=-zlib.MAX_WBITS), [], []
    for start in range(0, len(strings), size):
        block = strings[start : start + size]
        text = (b"," if start else b"[") + dump(block)[1:-1]
        parts.append(deflater.compress(text) + deflater.flush(zlib.Z_FULL_FLUSH))
        heads.append(sorted({string[:HEAD] for string in block}))
    is_sorted = sum(map(len, heads)) < 2 * len(set(chain(*heads))) + len(heads)
    index = {
        "length": len(strings),
        "block_size": size,
        "bytes": list(map(len, parts)),
        "heads": heads if is_sorted and len(dump(heads)) <= _MAX_HEAD_BYTES else None,
    }
    content = b"".join([*parts, deflater.compress(b"]"), deflater.flush()])
    return content, dump(index)


def open_strings(deflated: memoryview, stored_index: bytes) -> Strings:
    """Undo `deflate_strings`, block by block."""

    def read(start: int, end: int) -> list[str]:
        text = zlib_ng.decompressobj(-zlib.MAX_WBITS).decompress(deflated[start:end])
        return json.loads(b"[%b]" % text[1:])

    index = json.loads(stored_index)
    stretches = pairwise(accumulate(index["bytes"], initial=0))
    heads = index["heads"]
    blocks = [
        Block(n * index["block_size"], partial(read, *stretch), heads and heads[n])
        for n, stretch in enumerate(stretches)
    ]
    return Strings(blocks, index["length"])
