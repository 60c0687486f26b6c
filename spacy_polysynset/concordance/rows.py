"""Stored rows, and the examples that they become once their words are highlighted."""

import zlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby
from operator import getitem
from typing import NamedTuple

import numpy as np
from zlib_ng import zlib_ng

from spacy_polysynset._shared.ragged import offsets_of
from spacy_polysynset.concordance.storage import pack, unpack

_BLOCK_ROWS = 64


class Columns(NamedTuple):
    """One language in consecutive rows. Places count tokens from the start of their row."""

    lengths: np.ndarray
    # Per token. A tagged token's anchor is the place of its pivot unit, plus one; others have 0.
    forms: np.ndarray
    spaces: np.ndarray
    anchors: np.ndarray
    # Per row, then per link to the pivot.
    link_counts: np.ndarray
    pivot_places: np.ndarray
    own_places: np.ndarray
    # Per row. Format 1 has none of the rest, but one file and line for all languages.
    files: np.ndarray
    lines: np.ndarray
    # Per row, then per byte of UTF-8: the text as it was written, if it had markup.
    written_lengths: np.ndarray
    written: np.ndarray

    def cut(self, rows: slice, tokens: slice, links: slice, written: slice) -> "Columns":
        cuts = rows, tokens, tokens, tokens, rows, links, links, rows, rows, rows, written
        return Columns._make(map(getitem, self, cuts))

    @property
    def sizes(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row's numbers of tokens, links and bytes."""
        return self.lengths, self.link_counts, self.written_lengths


def pack_rows(sides: Mapping[int, Columns]) -> Iterator[tuple[int, bytes]]:
    """Yield each block after its first row. `sides` is keyed by the language's number."""
    numbers, count = np.array(list(sides)), len(next(iter(sides.values())).lengths)
    offsets = [list(map(offsets_of, side.sizes)) for side in sides.values()]
    for start in range(0, count, _BLOCK_ROWS):
        end, columns = min(start + _BLOCK_ROWS, count), [numbers]
        for side, own in zip(sides.values(), offsets, strict=True):
            columns += side.cut(slice(start, end), *(slice(at[start], at[end]) for at in own))
        yield start, zlib.compress(pack(columns), 1)


class Block:
    """What `pack_rows` wrote, in this format or an earlier one."""

    def __init__(self, first_row: int, content: bytes, version: int) -> None:
        numbers, *columns = unpack(zlib_ng.decompress(content))
        shared = []
        if version == 1:
            files, lines, *columns = columns
            shared = [files, lines, np.zeros_like(lines), np.zeros(0, np.uint8)]
        width = len(columns) // len(numbers)
        self.sides = {
            number: Columns(*columns[i * width : (i + 1) * width], *shared)
            for i, number in enumerate(numbers.tolist())
        }
        self.rows = range(first_row, first_row + len(columns[0]))

    def row(self, number: int) -> Iterator[tuple[int, Columns]]:
        """Yield the languages that a row has, by their numbers, with the whole block's columns."""
        at = number - self.rows.start
        for language, side in self.sides.items():
            if side.lengths.item(at):
                yield language, side


def _stretch(sizes: np.ndarray, at: int) -> slice:
    *before, size = sizes[: at + 1].tolist()
    return slice(start := sum(before), start + size)


@dataclass(frozen=True)
class Example:
    """A row of the corpus, with the words that a search found in each of its languages."""

    # Counted from 0 over the whole corpus.
    row: int
    # Those of the pivot's text.
    file: str
    line: int
    # As they were written, with any placeholders.
    texts: dict[str, str]
    # (start, end) in characters of the text.
    highlights: dict[str, list[tuple[int, int]]]
    # The IDs of the highlighted words' synsets.
    senses: list[str]
    # Each language's file and line. A concordance of format 1 has none.
    origins: dict[str, tuple[str, int]]

    def pieces(self, language: str) -> Iterator[tuple[str, bool]]:
        """Yield the stretches of a text, each with whether it is highlighted."""
        text, done = self.texts[language], 0
        for start, end in self.highlights[language]:
            yield text[done:start], False
            yield text[start:end], True
            done = end
        yield text[done:], False


class StoredSentence:
    """One language of one row. `text` is its words, and `written` has its markup too."""

    def __init__(self, side: Columns, at: int, forms: Sequence[str], files: Sequence[str]) -> None:
        """`at` is the row's place in `side`."""
        self._side, self._at, own = side, at, _stretch(side.lengths, at)
        self.forms = side.forms[own]
        self.tokens = list(map(forms.__getitem__, self.forms.tolist()))
        self.spaces: list[int] = side.spaces[own].tolist()
        self.anchors: list[int] = side.anchors[own].tolist()
        self.file, self.line = files[side.files.item(at)], side.lines.item(at)
        self._spaced = [
            token + " " if space else token
            for token, space in zip(self.tokens, self.spaces, strict=True)
        ]
        self.text = self.written = "".join(self._spaced).rstrip()
        if side.written_lengths.item(at):
            written = side.written[_stretch(side.written_lengths, at)]
            self.written = written.tobytes().decode(errors="replace")

    @cached_property
    def links(self) -> list[tuple[int, int]]:
        """(pivot's place, own place). There are none in a repeat of an earlier sentence pair."""
        side, own = self._side, _stretch(self._side.link_counts, self._at)
        return list(
            zip(side.pivot_places[own].tolist(), side.own_places[own].tolist(), strict=True)
        )

    def anchored_at(self, *anchors: int) -> set[int]:
        """Return the places of the words tagged along with the pivot's units at `anchors`."""
        wanted = {anchor + 1 for anchor in anchors}
        return {place for place, own in enumerate(self.anchors) if own in wanted}

    def character_spans(self, places: Collection[int]) -> list[tuple[int, int]]:
        """Return where each run of consecutive places is in `written`."""
        if not places:
            return []
        span_at, runs = self._token_spans(max(places) + 1), []
        for _, run in groupby(enumerate(sorted(places)), lambda pair: pair[1] - pair[0]):
            if found := [span for _, place in run if (span := span_at(place))]:
                runs.append((found[0][0], found[-1][1]))
        return runs

    def _token_spans(self, count: int) -> Callable[[int], tuple[int, int] | None]:
        if self.written != self.text:
            # Most corpora have no markup, and its patterns take long to compile.
            from spacy_polysynset.corpus.markup.written import token_spans

            return token_spans(self.tokens[:count], self.text, self.written).__getitem__
        starts = list(accumulate(map(len, self._spaced[: count - 1]), initial=0))
        return lambda place: (starts[place], starts[place] + len(self.tokens[place]))


@dataclass(frozen=True)
class StoredRow:
    number: int
    file: str
    line: int
    # The pivot first.
    sentences: dict[str, StoredSentence]
    # As in `Example`.
    origins: dict[str, tuple[str, int]]

    @property
    def texts(self) -> dict[str, str]:
        return {name: sentence.written for name, sentence in self.sentences.items()}

    def example(self, marked: Mapping[str, Collection[int]], senses: list[str]) -> Example:
        spans = {name: own.character_spans(marked[name]) for name, own in self.sentences.items()}
        return Example(self.number, self.file, self.line, self.texts, spans, senses, self.origins)
