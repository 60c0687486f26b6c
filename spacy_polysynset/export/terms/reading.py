"""Reading a whole concordance, a batch of rows at a time."""

from collections.abc import Iterator

import numpy as np

from spacy_polysynset._shared.ragged import offsets_of
from spacy_polysynset.concordance import Concordance
from spacy_polysynset.concordance.rows import Columns
from spacy_polysynset.export.grammars import Grammar
from spacy_polysynset.export.terms.split_verbs import join_split_verbs
from spacy_polysynset.export.terms.text import Text

_BATCH_ROWS = 32_768


def read_texts(concordance: Concordance, grammars: dict[str, Grammar]) -> dict[str, Text]:
    """Read the languages of `grammars`, which must have the pivot first, and let those learn."""
    pivot = next(iter(grammars.values()))
    texts = {
        name: Text(grammar, concordance.forms(name), pivot) for name, grammar in grammars.items()
    }
    rows, anchors, synsets = _tags(concordance)
    for first, sides in _batches(concordance, list(texts)):
        starts = offsets_of(sides[0].lengths)
        own = slice(*rows.searchsorted(np.array([first, first + len(starts) - 1], rows.dtype)))
        tags = np.zeros(starts[-1], np.int32)
        tags[starts[rows[own] - first] + anchors[own]] = synsets[own]
        places = None
        for text, columns in zip(texts.values(), sides, strict=True):
            added = text.add(first, columns, tags, places)
            places = places or added
    for text in texts.values():
        join_split_verbs(text)
        words = np.concatenate([part.written for part in text.stretches])
        text.grammar.learn(text.spellings, words)
    return texts


def _tags(concordance: Concordance) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the row, anchor and synset of each tagged unit, by row."""
    table = concordance.table
    used = np.flatnonzero(table.part(table.pivot).synset_counts[1:]).astype(np.int32) + 1
    hits = [uses.hits for uses in concordance.uses_of(table.ids[used])]
    nothing = np.zeros(0, np.uint32)
    rows = np.concatenate([nothing, *(found.rows for found in hits)])
    anchors = np.concatenate([nothing, *(found.places for found in hits)])
    order = rows.argsort(kind="stable")
    return rows[order], anchors[order], used.repeat(list(map(len, hits)))[order]


def _batches(concordance: Concordance, languages: list[str]) -> Iterator[tuple[int, list[Columns]]]:
    """Yield a first row, and the columns of each language from there on."""
    numbers = list(map(concordance.languages.index, languages))
    # Links are judged by their batch, so none should be small.
    size = len(concordance) / max(len(concordance) // _BATCH_ROWS, 1)
    first, waiting = 0, []
    for block in concordance.blocks():
        row, nothing = block.rows.stop, slice(0)
        empty = Columns(*map(np.zeros_like, block.sides[0].cut(slice(None), *[nothing] * 3)))
        waiting.append([block.sides.get(number, empty) for number in numbers])
        if row - first >= size or row == len(concordance):
            yield first, list(map(_joined, zip(*waiting, strict=True)))
            first, waiting = row, []


def _joined(parts: tuple[Columns, ...]) -> Columns:
    return Columns(*(np.concatenate(own, dtype=np.int32) for own in zip(*parts, strict=True)))
