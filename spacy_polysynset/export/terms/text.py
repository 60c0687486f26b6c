"""A concordance as arrays of whole words.

Tokens are too fine for terms: a tokeniser cuts "remote-tracking" and "--no-edit", and Chinese comes
as characters.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from spacy_polysynset._shared.ragged import expand, offsets_of
from spacy_polysynset._shared.tally import Tally, key_pairs, pair_keys, scramble
from spacy_polysynset._shared.words import has_letter, normalise
from spacy_polysynset.concordance.rows import Columns
from spacy_polysynset.export.grammars.grammar import Grammar
from spacy_polysynset.export.terms.spelling import has_code, is_unspaced

# The kinds of words. A private word is one that the build kept out of the table.
MARK, FUNCTION, CONTENT, CODE, PRIVATE = range(5)
_JOINERS = "-_./=\\@"
# Where each row's tokens start, and the place of each token's word.
_Places = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Stretch:
    """One language in consecutive rows. Word 0 stands before and after each row."""

    first_row: int
    # `words` may have a split verb as one word, where `written` has its two.
    words: np.ndarray
    written: np.ndarray
    # The place of the 0 before each row, and of the last one.
    starts: np.ndarray
    # Per word: its synset, and a number that it shares with the other words of its unit.
    synsets: np.ndarray
    units: np.ndarray
    # Per link.
    pivot_places: np.ndarray
    own_places: np.ndarray

    @property
    def rows(self) -> np.ndarray:
        """The row of each place but the last."""
        numbers = self.first_row + np.arange(len(self.starts) - 1, dtype=np.int32)
        return numbers.repeat(np.diff(self.starts))

    def links_to(self, other: "Stretch") -> tuple[np.ndarray, np.ndarray]:
        """Return the places of the words here and there that share a word of the pivot."""
        size = self.pivot_places.max(initial=0) + 1
        edges = offsets_of(np.bincount(other.pivot_places, minlength=size))
        theirs, ours, _ = expand(edges[self.pivot_places], edges[self.pivot_places + 1])
        return self.own_places[ours], other.own_places[theirs]


class Text:
    """One language of the whole corpus."""

    def __init__(self, grammar: Grammar, forms: list[str], pivot: Grammar) -> None:
        self.grammar, self.language = grammar, grammar.part.language
        self.stretches: list[Stretch] = []
        self._forms, self._pivot = forms, pivot
        self.numbers = {"": 0}
        self.among = cache(self._among)
        self._is_wordy = np.array([f[:1].isalnum() or has_letter(f) for f in forms], bool)
        self._is_wordy &= np.array([not is_unspaced(form) for form in forms], bool)
        self._is_joiner = np.array([not form.strip(_JOINERS) for form in forms], bool)
        self._is_elided = np.array([form.endswith(("'", "’")) for form in forms], bool)

    @cached_property
    def spellings(self) -> list[str]:
        return list(self.numbers)

    @cached_property
    def kinds(self) -> np.ndarray:
        return np.array(list(map(self._kind, self.spellings)), np.int8)

    @cached_property
    def keys(self) -> np.ndarray:
        """A number for each word, which its other forms share: a place in `key_texts`."""
        return numbered(self._word_keys)

    @cached_property
    def key_texts(self) -> list[str]:
        return list(dict.fromkeys(self._word_keys))

    @cached_property
    def _word_keys(self) -> list[str]:
        return ["", *map(self.grammar.key, self.spellings[1:])]

    @cached_property
    def is_lower_case(self) -> np.ndarray:
        return np.array([word[:1].islower() for word in self.spellings])

    @cached_property
    def row_lengths(self) -> np.ndarray:
        return np.concatenate([np.diff(part.starts) - 1 for part in self.stretches])

    def words_of(self, row: int) -> list[str]:
        """Return a row's words, without its marks."""
        part = next(part for part in reversed(self.stretches) if part.first_row <= row)
        words = part.written[slice(*part.starts[row - part.first_row :][:2])]
        return [self.spellings[word] for word in words[self.kinds[words] != MARK].tolist()]

    def _among(self, listed: frozenset[str]) -> np.ndarray:
        """Mark the words that a list has."""
        return np.array([word in listed for word in self.normalised])

    @cached_property
    def normalised(self) -> list[str]:
        return list(map(normalise, self.spellings))

    def _kind(self, word: str) -> int:
        if not has_letter(word):
            return MARK
        if self.grammar.is_function_word(word):
            return FUNCTION
        if not self._is_in_table(normalise(word)):
            return PRIVATE
        return CODE if has_code(word) else CONTENT

    def _is_in_table(self, word: str) -> bool:
        known = self.grammar.part.lexicon.ids, self._pivot.part.lexicon.ids
        if is_unspaced(word) or any(word in words for words in known):
            return True
        parts = word.replace(" ", "-").split("-")
        return len(parts) > 1 and all(map(self._is_in_table, filter(None, parts)))

    def _word_ends(self, columns: Columns) -> np.ndarray:
        """Mark the last token of each word."""
        tokens, is_apart = columns.forms, columns.spaces.astype(bool)
        is_apart[offsets_of(columns.lengths)[1:][columns.lengths > 0] - 1] = True
        is_wordy, is_joiner = self._is_wordy[tokens], self._is_joiner[tokens]
        # A mark belongs to a word only if letters follow it.
        goes_on = is_wordy.copy()
        for _ in range(2):
            goes_on[:-1] |= (is_joiner & ~is_apart)[:-1] & goes_on[1:]
        is_joined = goes_on & np.roll(goes_on, -1) & ~self._is_elided[tokens]
        return is_apart | (~is_joined & self.grammar.word_breaks(self._forms, tokens))

    def _number_words(self, tokens: np.ndarray, edges: np.ndarray) -> np.ndarray:
        """Return the number of each word, whose tokens lie between two edges."""
        hashes = scramble(np.arange(len(self._forms)))[tokens[edges[:-1]]]
        long = np.flatnonzero(np.diff(edges) > 1)
        places, words, offsets = expand(edges[long], edges[long + 1])
        parts = scramble(tokens[places], places - edges[long][words])
        hashes[long] = np.add.reduceat(parts, offsets[:-1])
        # Any of a word's occurrences serves to spell it.
        distinct, which = np.unique(hashes, return_inverse=True)
        sample = np.zeros(len(distinct), np.int64)
        sample[which] = np.arange(len(which))
        spans = zip(edges[sample].tolist(), edges[sample + 1].tolist(), strict=True)
        texts = ("".join([self._forms[t] for t in tokens[a:b].tolist()]) for a, b in spans)
        numbers = [self.numbers.setdefault(text, len(self.numbers)) for text in texts]
        return np.array(numbers, np.int32)[which]

    def add(
        self, first_row: int, columns: Columns, tags: np.ndarray, pivot: _Places | None
    ) -> _Places:
        """Add some rows. `tags` has the synset of each of the pivot's tokens.

        The pivot is added first, and what it returns is passed to the other languages.
        """
        is_end = self._word_ends(columns)
        edges, token_starts = np.r_[0, np.flatnonzero(is_end) + 1], offsets_of(columns.lengths)
        rows = np.arange(len(columns.lengths))
        token_rows = rows.repeat(columns.lengths)
        places = (is_end.cumsum() - is_end + token_rows + 1).astype(np.int32)
        own = token_starts, places
        starts = edges.searchsorted(token_starts) + np.arange(len(token_starts))
        words, synsets, units = np.zeros((3, starts[-1] + 1), np.int32)
        at = places[edges[:-1]]
        words[at] = self._number_words(columns.forms, edges)
        pivot_starts, pivot_places = pivot or own
        anchors = np.where(columns.anchors, pivot_starts[token_rows] + columns.anchors, 0)
        units[at] = anchors[edges[:-1]] * (anchors[edges[:-1]] == anchors[edges[1:] - 1])
        synsets[at] = np.r_[0, tags][units[at]]
        links = at, at
        if pivot:
            link_rows = rows.repeat(columns.link_counts)
            theirs = pivot_places[pivot_starts[link_rows] + columns.pivot_places]
            ours = places[token_starts[link_rows] + columns.own_places]
            links = key_pairs(Tally.of(pair_keys(theirs, ours)).keys)
        narrow = (side.astype(np.int32) for side in links)
        self.stretches.append(Stretch(first_row, words, words, starts, synsets, units, *narrow))
        return own


def numbered(texts: list[str]) -> np.ndarray:
    """Give equal texts equal numbers; the first text has 0."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(text, len(numbers)) for text in texts], np.int32)
