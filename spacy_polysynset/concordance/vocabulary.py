"""From what someone types to one language's terms.

A term is what the concordance files a word under: its lemma's id in the table or, for a word too
rare for the table, a number after those. Lemmas that share a form ("see", "saw") may share a term.
Punctuation is no term, so a phrase is found across it.
"""

import math
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import filterfalse, islice
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.words import NUMBER, normalise, unaccented
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import UNKNOWN_ID

NO_TERM = 0
_SIGNS = "%&#@§"
_DIGITS = re.compile(r"\d(.*\d)?")
# What `unaccented` leaves: Hebrew and Arabic vowel marks, and letters with a stroke.
_VOWEL_MARKS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670]")
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "أ": "ا", "إ": "ا", "آ": "ا"}
_LONGEST_PIECE = 40


def is_punctuation(token: str) -> bool:
    return all(unicodedata.category(c)[0] in "PCZ" and c not in _SIGNS for c in token)


def search_key(token: str) -> str:
    """Normalise a token as the table does, but keep numbers apart."""
    word = normalise(token)
    digits = word == NUMBER and _DIGITS.search(unicodedata.normalize("NFKC", token))
    return digits[0] if digits else word


def plain(text: str) -> str:
    text = _VOWEL_MARKS.sub("", unaccented(text))
    for letter, replacement in _PLAIN_LETTERS.items():
        text = text.replace(letter, replacement)
    return text


def _all_plain(words: list[str]) -> list[str]:
    # One call for all the words is many times quicker than one each.
    changed = iter(plain("\n".join(filterfalse(str.isascii, words))).split("\n"))
    return [word if word.isascii() else next(changed) for word in words]


class CorpusWords(NamedTuple):
    """What a concordance adds to a table's words."""

    rare_words: list[str]
    rare_terms: np.ndarray
    term_counts: np.ndarray
    # Per word, from format 2 on. A variant is a word's number among those of its term.
    word_counts: np.ndarray | None = None
    variants: np.ndarray | None = None


class Match(NamedTuple):
    """The known words that a typed word may be."""

    typed: str
    words: list[int]
    # Found only by trying endings, or by cutting between letters.
    is_guess: bool = False


class Vocabulary:
    def __init__(self, part: LanguagePart, corpus: CorpusWords | None = None) -> None:
        self.part, self.lexicon = part, part.lexicon
        self.words, self.terms = self.lexicon.words, self.lexicon.lemma_of
        self.counts = self._by_term(part.uses).astype(int)
        self.has_sentences = corpus is not None
        if corpus:
            self.words = self.words + corpus.rare_words
            self.terms = np.r_[self.terms, corpus.rare_terms]
            self.counts = corpus.term_counts
        # Each term's uses in the corpus, plus its general frequency if a dictionary gives one.
        self._frequencies = self.counts.astype(float)
        if part.table.dictionary:
            self._frequencies[: len(self.lexicon.words)] += self._by_term(part.unit_weights)
        self._total = float(self._frequencies.sum()) + len(self.words)
        self._plain = _all_plain(self.words)
        # The words are nearly in this order already, so sorting is quicker than hashing them.
        self._by_plain = sorted(range(len(self.words)), key=self._plain.__getitem__)

    def _by_term(self, by_unit: np.ndarray) -> np.ndarray:
        size = len(self.lexicon.words)
        return np.bincount(self.lexicon.lemma_of, by_unit[:size], size)

    def frequency(self, word: int) -> float:
        return self._frequencies.item(self.terms[word])

    def lemmas(self, word: int) -> list[list[int]]:
        """Return the members of each lemma that a word may be a form of, its own first."""
        size, part = len(self.lexicon.words), self.part
        surface = word if word < size else self.terms[word]
        groups: dict[int, list[int]] = {}
        for member in part.members_for(self.words[surface]) if surface < size else ():
            groups.setdefault(part.units[member], []).append(member)
        return list(groups.values())

    def spelling(self, word: int) -> str:
        # The table's NUMBER is spelled as its commonest number, but here it is only itself.
        is_plain = word >= len(self.lexicon.words) or self.words[word] == NUMBER
        return self.words[word] if is_plain else self.lexicon.spelling(word)

    def read(self, chunk: str, *, apart: bool = False) -> list[Match]:
        """Return the words that a run of characters without spaces is made of; [] if unknown.

        With `apart`, a known word is still cut at its apostrophe or hyphen, if it can be.
        """
        key = search_key(chunk)
        words = self._spelled(key)
        if words and (key.isalnum() or not apart):
            return [Match(key, words)]
        pieces = self._split(plain(key), len(key) - 1 if words else _LONGEST_PIECE)
        if words and not pieces:
            return [Match(key, words)]
        # Where a script has capitals it has spaces too, and a run of letters is seldom two words.
        is_one_word = key.isalpha() and key != key.upper()
        if pieces and not is_one_word:
            return [Match(piece, self._spelled(piece)) for piece in pieces]
        if key.isalpha() and (guess := self.lexicon.word_id(key)) > UNKNOWN_ID:
            return [Match(key, [guess], is_guess=True)]
        return [Match(p, self._spelled(p), is_guess=True) for p in pieces if len(pieces) == 2]

    def _spelled(self, key: str) -> list[int]:
        """Accents that are typed count, if some word has them; those left out may be any."""
        bare = plain(key)
        words = self._without_accents(bare)
        exact = [word for word in words if self.words[word] == key]
        return exact if key != bare and exact else words

    def _without_accents(self, bare: str) -> list[int]:
        """Return the words that are `bare` but for their accents, one with none first."""
        order, key = self._by_plain, self._plain.__getitem__
        found = order[bisect_left(order, bare, key=key) : bisect_right(order, bare, key=key)]
        words = [word for word in found if word > UNKNOWN_ID]
        return sorted(words, key=lambda word: self.words[word] != bare)

    def _split(self, text: str, longest: int) -> list[str]:
        """Cut "l'idee", "don't" or unspaced Chinese into the likeliest run of known words."""
        longest = min(longest, _LONGEST_PIECE)
        best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
        for end in range(1, len(text) + 1):
            options = []
            for start in filter(best.__contains__, range(max(end - longest, 0), end)):
                (cost, pieces), piece = best[start], text[start:end]
                if is_punctuation(piece):
                    options.append((cost + 1, pieces))
                elif words := self._without_accents(piece):
                    surprise = math.log(self._total / (1 + max(map(self.frequency, words))))
                    options.append((cost + surprise, [*pieces, piece]))
            if options:
                best[end] = min(options)
        return best.get(len(text), (0, []))[1]

    @cached_property
    def _phrase_terms(self) -> np.ndarray:
        """The table's phrases without their punctuation, padded with `NO_TERM`."""
        phrases = self.lexicon.phrases
        marks = [word for word in np.unique(phrases).tolist() if is_punctuation(self.words[word])]
        terms = np.where(np.isin(phrases, marks), NO_TERM, phrases)
        return np.take_along_axis(terms, (terms == NO_TERM).argsort(axis=1, kind="stable"), 1)

    def phrase_units(self, terms: Sequence[Sequence[int]]) -> list[int]:
        """Return the table's phrases that have one of the given terms in each place."""
        phrases = self._phrase_terms
        if len(terms) > phrases.shape[1]:
            return []
        found = np.flatnonzero(np.isin(phrases[:, 0], terms[0]))
        for place, options in enumerate(terms[1:], 1):
            found = found[np.isin(phrases[found, place], options)]
        found = found[(phrases[found, len(terms) :] == NO_TERM).all(axis=1)]
        return (found + len(self.lexicon.words)).tolist()

    def terms_of(self, phrase: int) -> list[int]:
        """Return the terms of the table's phrase with this unit."""
        terms = self._phrase_terms[phrase - len(self.lexicon.words)]
        return terms[terms != NO_TERM].tolist()

    def phrases_with(self, term: int, lemma: int | None, limit: int) -> list[int]:
        """Return the most frequent phrases that have a sense, and hold a term as `lemma`."""
        phrases = self._phrase_terms
        found = np.unique(np.flatnonzero(phrases.ravel() == term) // phrases.shape[1])
        units = found + len(self.lexicon.words)
        units = units[self.part.unit_weights[units] > 0]
        weights = self.part.unit_weights[units]
        uses = weights if self.part.table.is_general else self.part.uses[units]
        ranked = units[np.lexsort((-weights, -uses))].tolist()
        return list(islice((unit for unit in ranked if self._may_hold(unit, term, lemma)), limit))

    def _may_hold(self, phrase: int, term: int, lemma: int | None) -> bool:
        """The noun "Schloss" has the term of "schließen", but is not in "geschlossene Tür"."""
        ids = map(self.lexicon.word_id, self.lexicon.spelling(phrase).split())
        words = np.array([word for word in ids if self.terms[word] == term], int)
        return lemma is None or not len(words) or lemma in self.part.lemmas(words)[0]

    @cached_property
    def _suggestible(self) -> tuple[list[int], list[str]]:
        # What occurs once is too often a slip itself, and what the table lacks may be private.
        is_listed = self._frequencies > self.counts
        words = np.flatnonzero(((self.counts > 1) | is_listed)[self.lexicon.lemma_of]).tolist()
        return words, [self._plain[word] for word in words]

    def near(self, typed: str) -> Iterator[tuple[int, int]]:
        """Yield the words spelled much like `typed`, each after its number of edits."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        bare = plain(search_key(typed))
        words, spellings = self._suggestible
        edits = 1 if len(bare) < 6 else 2
        found = process.extract(bare, spellings, scorer=OSA.distance, score_cutoff=edits, limit=50)
        return ((int(distance), words[at]) for _, distance, at in found)

    def warm_up(self) -> None:
        _ = self._phrase_terms, self._suggestible
