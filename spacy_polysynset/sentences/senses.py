"""What a table knows of a language's words, without context."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from spacy_polysynset._shared.ragged import expand
from spacy_polysynset._shared.tally import shares_within
from spacy_polysynset.sentences.marks import UNSPACED_RUN
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import UNKNOWN_ID

_LONGEST_UNSPACED = 6
# Of a compound's parts, in letters.
_SHORTEST_PART, _LONGEST_PART = 4, 20


class Senses:
    def __init__(self, part: LanguagePart) -> None:
        self._part = part
        self._lexicon = part.lexicon

    @cached_property
    def _unspaced(self) -> dict[str, int]:
        """The words and phrases that are written without spaces."""
        words = self._lexicon.words
        texts = enumerate([*words, *self._lexicon.spellings[len(words) :]])
        return {text: number for number, text in texts if UNSPACED_RUN.fullmatch(text)}

    def cut(self, run: str) -> Iterator[str]:
        """Divide unspaced text into the longest words that the table has."""
        start = 0
        while start < len(run):
            end = min(start + _LONGEST_UNSPACED, len(run))
            while end > start + 1 and run[start:end] not in self._unspaced:
                end -= 1
            yield run[start:end]
            start = end

    def synsets(self, words: list[str]) -> csr_array:
        """Return each word's probabilities of the table's synsets."""
        part = self._part
        found = [(n, surface) for n, word in enumerate(words) for surface in self._surfaces(word)]
        owners, surfaces = np.array(found, np.int64).reshape(-1, 2).T
        units, which = part.lemmas(surfaces)
        members, unit_of, _ = expand(*part.units.searchsorted([units, units + 1]))
        which = which[unit_of]
        shares = shares_within(which, part.weights[members] + 1e-9)
        shape = len(words), len(part.table.ids)
        return csr_array((shares, (owners[which], part.synsets[members])), shape)

    def _surfaces(self, word: str) -> list[int]:
        """Return the table's number for a word or, for a compound, those of its parts."""
        if UNSPACED_RUN.match(word):
            return [self._unspaced[word]] if word in self._unspaced else []
        if not word.isalpha():
            return []
        if (number := self._lexicon.word_id(word)) > UNKNOWN_ID:
            return [number]
        ids = self._lexicon.ids
        sizes = range(min(len(word) - 3, _LONGEST_PART), _SHORTEST_PART - 1, -1)
        heads = (ids[word[:size]] for size in sizes if word[:size] in ids)
        tails = (ids[word[-size:]] for size in sizes if word[-size:] in ids)
        return [number for parts in (heads, tails) if (number := next(parts, 0))]
