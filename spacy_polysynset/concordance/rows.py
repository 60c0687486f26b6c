"""Stored rows, and the examples that they become once their words are highlighted."""

import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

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


class SlicedColumns:
    """`Columns` that can be cut by row."""

    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._tokens, self._links = offsets_of(columns.lengths), offsets_of(columns.link_counts)

    def between(self, start: int, end: int) -> Columns:
        rows = slice(start, end)
        tokens = slice(self._tokens[start], self._tokens[end])
        links = slice(self._links[start], self._links[end])
        cuts = rows, tokens, tokens, tokens, rows, links, links
        return Columns(*(column[cut] for column, cut in zip(self._columns, cuts, strict=True)))


def pack_rows(
    sides: Mapping[int, Columns], files: np.ndarray, lines: np.ndarray
) -> Iterator[tuple[int, bytes]]:
    """Yield each block after its first row. `sides` is keyed by the language's number."""
    numbers, texts = np.array(list(sides)), list(map(SlicedColumns, sides.values()))
    for start in range(0, len(lines), _BLOCK_ROWS):
        end = min(start + _BLOCK_ROWS, len(lines))
        columns = [column for text in texts for column in text.between(start, end)]
        yield start, zlib.compress(pack([numbers, files[start:end], lines[start:end], *columns]), 1)


class Block:
    """What `pack_rows` wrote."""

    def __init__(self, first_row: int, content: bytes) -> None:
        self._languages, self.files, self.lines, *self._columns = unpack(zlib.decompress(content))
        self.rows = range(first_row, first_row + len(self.lines))

    @cached_property
    def sides(self) -> dict[int, SlicedColumns]:
        width = len(Columns._fields)
        return {
            number: SlicedColumns(Columns(*self._columns[i * width : (i + 1) * width]))
            for i, number in enumerate(self._languages.tolist())
        }


@dataclass(frozen=True)
class Example:
    """A row of the corpus, with the words that a search found in each of its languages."""

    # Counted from 0 over the whole corpus.
    row: int
    file: str
    line: int
    texts: dict[str, str]
    # (start, end) in characters of the text.
    highlights: dict[str, list[tuple[int, int]]]
    # The IDs of the highlighted words' synsets.
    senses: list[str]

    def pieces(self, language: str) -> Iterator[tuple[str, bool]]:
        """Yield the stretches of a text, each with whether it is highlighted."""
        text, done = self.texts[language], 0
        for start, end in self.highlights[language]:
            yield text[done:start], False
            yield text[start:end], True
            done = end
        yield text[done:], False


class StoredSentence:
    """One language of one row."""

    def __init__(self, columns: Columns, forms: Sequence[str]) -> None:
        self.forms = columns.forms
        self.tokens = [forms[form] for form in columns.forms.tolist()]
        self.anchors: list[int] = columns.anchors.tolist()
        self.links: list[tuple[int, int]] = list(
            zip(columns.pivot_places.tolist(), columns.own_places.tolist(), strict=True)
        )
        self._spaced = [
            token + " " * space
            for token, space in zip(self.tokens, columns.spaces.tolist(), strict=True)
        ]
        self.text = "".join(self._spaced).rstrip()

    def anchored_at(self, anchor: int) -> set[int]:
        """Return the places of the words tagged along with the pivot's unit at `anchor`."""
        return {place for place, own in enumerate(self.anchors) if own == anchor + 1}

    def character_spans(self, places: Collection[int]) -> list[tuple[int, int]]:
        starts = [0, *accumulate(map(len, self._spaced))]
        spans: list[tuple[int, int]] = []
        for place in sorted(places):
            start = spans.pop()[0] if place - 1 in places else starts[place]
            spans.append((start, starts[place] + len(self.tokens[place])))
        return spans


@dataclass(frozen=True)
class StoredRow:
    number: int
    file: str
    line: int
    # The pivot first.
    sentences: dict[str, StoredSentence]

    def anchor_of(self, language: str, places: set[int]) -> int | None:
        """Return the anchor of the tagged word or phrase that is exactly at `places`."""
        sentence = self.sentences[language]
        anchor = sentence.anchors[min(places)] - 1
        return anchor if anchor >= 0 and sentence.anchored_at(anchor) == places else None

    def counterparts(self, language: str, places: set[int]) -> dict[str, set[int]]:
        """Follow some words into every language: by their tag if they have one, else by links.

        A word of a tagged phrase leads to the whole translation, as links inside one are unsure.
        """
        pivot, own = next(iter(self.sentences)), self.sentences[language]
        anchors = {own.anchors[place] - 1 for place in places}
        anchor = anchors.pop() if len(anchors) == 1 else -1
        tagged = {
            name: sentence.anchored_at(anchor) if anchor >= 0 else set()
            for name, sentence in self.sentences.items()
        }
        in_pivot = places
        if language != pivot:
            in_pivot = tagged[pivot] or {source for source, target in own.links if target in places}
        found = {
            name: tagged[name] or {target for source, target in s.links if source in in_pivot}
            for name, s in self.sentences.items()
        }
        return found | {pivot: in_pivot, language: places}

    def example(self, marked: Mapping[str, Collection[int]], senses: list[str]) -> Example:
        sentences = self.sentences.items()
        texts = {name: sentence.text for name, sentence in sentences}
        spans = {name: sentence.character_spans(marked[name]) for name, sentence in sentences}
        return Example(self.number, self.file, self.line, texts, spans, senses)
