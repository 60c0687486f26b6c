"""From what someone types to one language's terms.

A term is what the concordance files a word under: its lemma's id in the table or, for a word too
rare for the table, a number after those. Lemmas that share a form ("see", "saw") may share a term.
Punctuation is no term, so a phrase is found across it.
"""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import islice
from operator import contains
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.ragged import expand
from spacy_polysynset._shared.words import NUMBER, normalise
from spacy_polysynset.concordance.spellings import NearSpellings, Spellings, plain
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import UNKNOWN_ID, Lexicon, possible_lemmas

NO_TERM = 0
MAX_PATTERN_WORDS = 2000
_SIGNS = "%&#@§"
_DIGITS = re.compile(r"\d(.*\d)?")
_LONGEST_PIECE = 40
# Where nothing says how often a word has each form, the lemma itself is taken to have this share.
_LEMMA_SHARE = 0.6


def is_punctuation(token: str) -> bool:
    return not token.isalnum() and all(
        unicodedata.category(c)[0] in "PCZ" and c not in _SIGNS for c in token
    )


def search_key(token: str) -> str:
    """Normalise a token as the table does, but keep numbers apart."""
    word = normalise(token)
    digits = word == NUMBER and _DIGITS.search(unicodedata.normalize("NFKC", token))
    return digits[0] if digits else word


def is_one_word(key: str) -> bool:
    """Where a script has capitals it has spaces too, and a run of letters is seldom two words."""
    return key.isalpha() and key != key.upper()


def unit_terms(lexicon: Lexicon, unit: int) -> list[int]:
    """Return the terms of one of a table's words or phrases."""
    if unit < (size := len(lexicon.words)):
        return [lexicon.lemma_of.item(unit)]
    words = filter(None, lexicon.phrases[unit - size].tolist())
    return [word for word in words if not is_punctuation(lexicon.words[word])]


def _is_pattern(key: str) -> bool:
    letters = re.sub("[*'-]", "", key)
    return "*" in key and bool(letters) and not any(map(is_punctuation, letters))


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
    # Found by a pattern such as "delet*", and so standing for no other inflection.
    is_pattern: bool = False


class Vocabulary:
    """Much is worked out on first use, as a language that lacks the query needs little of it."""

    def __init__(self, part: LanguagePart, corpus: CorpusWords | None = None) -> None:
        self.part, self.lexicon, self._corpus = part, part.lexicon, corpus
        self.words = self.lexicon.words + corpus.rare_words if corpus else self.lexicon.words
        self.has_sentences = corpus is not None
        # Whether `own_uses` are counts rather than estimates.
        self.counts_forms = bool(corpus and corpus.word_counts is not None)
        self._spellings = Spellings(self.words)

    @cached_property
    def terms(self) -> np.ndarray:
        """Each word's term."""
        lemmas = self.lexicon.lemma_of
        return np.r_[lemmas, self._corpus.rare_terms] if self._corpus else lemmas

    @cached_property
    def counts(self) -> np.ndarray:
        """Each term's uses in the corpus."""
        corpus = self._corpus
        return corpus.term_counts if corpus else self._by_term(self.part.uses)

    @cached_property
    def _frequencies(self) -> np.ndarray:
        """The same, plus each term's general frequency if a dictionary gives one."""
        frequencies = self.counts.astype(float)
        if self.part.table.dictionary:
            frequencies[: len(self.lexicon.words)] += self._by_term(self.part.unit_weights)
        return frequencies

    @cached_property
    def _total(self) -> float:
        return float(self._frequencies.sum()) + len(self.words)

    def _by_term(self, by_unit: np.ndarray) -> np.ndarray:
        size = len(self.lexicon.words)
        sums = np.zeros(size, np.promote_types(by_unit.dtype, np.int64))
        np.add.at(sums, self.lexicon.lemma_of, by_unit[:size].astype(sums.dtype, copy=False))
        return sums

    def frequency(self, word: int) -> float:
        return self._frequencies.item(self.terms[word])

    def own_uses(self, words: Sequence[int]) -> np.ndarray:
        """Return each word's uses in this very form. Without such counts, they are estimates."""
        if self._corpus and self._corpus.word_counts is not None:
            return self._corpus.word_counts[words].astype(float)
        return self.counts[self.terms[words]] * self._usual_shares(np.array(words, int))

    def own_weight(self, word: int) -> float:
        """Return how often a word has a sense in this very form, by the table's dictionary."""
        part = self.part
        if not part.table.dictionary or word >= len(self.lexicon.words):
            return 0.0
        shares = part.form_shares(word)
        shares = shares or {self.terms.item(word): self._usual_shares(np.array(word)).item()}
        return float(sum(part.unit_weights[unit] * share for unit, share in shares.items()))

    def _usual_shares(self, words: np.ndarray) -> np.ndarray:
        terms = self.terms[words]
        # One word is not worth counting every term's forms for.
        forms = (
            np.count_nonzero(self.terms == terms) if terms.size == 1 else self._form_counts[terms]
        )
        others = np.subtract(forms, 1)
        as_lemma = np.where(others, _LEMMA_SHARE, 1)
        return np.where(terms == words, as_lemma, (1 - _LEMMA_SHARE) / others.clip(1))

    @cached_property
    def _form_counts(self) -> np.ndarray:
        return np.bincount(self.terms)

    def variants(self, words: list[int]) -> dict[int, list[int]]:
        """Return the variants of `words`, for each term that the corpus has in other forms too."""
        corpus = self._corpus
        if not words or not corpus or corpus.variants is None or corpus.word_counts is None:
            return {}
        found, uses = defaultdict[int, list[int]](list), defaultdict[int, int](int)
        columns = (own[words].tolist() for own in (self.terms, corpus.word_counts, corpus.variants))
        for term, count, variant in zip(*columns, strict=True):
            found[term] += [variant] * bool(count)
            uses[term] += count
        return {term: own for term, own in found.items() if uses[term] < self.counts.item(term)}

    def distinct_terms(self, words: list[int]) -> list[int]:
        return sorted(set(self.terms[words].tolist()))

    def synsets_of(self, terms: list[int]) -> set[int]:
        units = np.array([term for term in terms if term < len(self.lexicon.words)], int)
        members = expand(*self.part.units.searchsorted([units, units + 1]))[0]
        return set(self.part.synsets[members].tolist()) - {0}

    def lemmas(self, word: int) -> list[list[int]]:
        """Return the members of each lemma that a word may be a form of, its own first."""
        size, part = len(self.lexicon.words), self.part
        surface = word if word < size else self.terms[word]
        groups: dict[int, list[int]] = {}
        for member in part.members_at(surface) if surface < size else ():
            groups.setdefault(part.units[member], []).append(member)
        return list(groups.values())

    def spelling(self, word: int) -> str:
        # The table's NUMBER is spelled as its commonest number, but here it is only itself.
        is_plain = word >= len(self.lexicon.words) or self.words[word] == NUMBER
        return self.words[word] if is_plain else self.lexicon.spelling(word)

    def read(self, chunk: str, *, apart: bool = False, guess: bool = True) -> list[Match]:
        """Return the words that a run of characters without spaces is made of; [] if unknown.

        With `apart`, a known word is still cut at its apostrophe or hyphen, if it can be.
        """
        key = search_key(chunk)
        if _is_pattern(key):
            words = self._fitting(key)
            return [Match(key, words, is_pattern=True)] if words else []
        words = self._spelled(key)
        if words and (key.isalnum() or not apart):
            return [Match(key, words)]
        if is_one_word(key) and not guess:
            return []
        may_split = not is_one_word(key) or self._has_two_halves(plain(key))
        pieces = self._split(plain(key), may_be_whole=not words) if may_split else []
        if words and not pieces:
            return [Match(key, words)]
        if pieces and not is_one_word(key):
            return [Match(piece, self._spelled(piece)) for piece in pieces]
        for _, lemma in possible_lemmas(key, self.lexicon.endings) if key.isalpha() else ():
            for word in self._spelled(lemma):
                if self.words[word] == lemma and word < len(self.lexicon.words):
                    return [Match(key, [word], is_guess=True)]
        return [Match(p, self._spelled(p), is_guess=True) for p in pieces if len(pieces) == 2]

    def _has_two_halves(self, bare: str) -> bool:
        """Quicker than `_split`, which every language that lacks a word would be asked for."""
        find = self._spellings.find
        return any(find(bare[at:]) and find(bare[:at]) for at in range(1, len(bare)))

    def has(self, text: str) -> bool:
        """Whether a text is a word, or a phrase of the table that is written without spaces."""
        is_word = bool(self._spelled(search_key(text))) and not is_punctuation(text)
        return is_word or text in self.lexicon.unspaced_phrases

    def _spelled(self, key: str) -> list[int]:
        """Accents that are typed count, if some word has them; those left out may be any."""
        bare = plain(key)
        words = self._without_accents(bare)
        exact = [word for word in words if self.words[word] == key]
        return exact if key != bare and exact else words

    def _without_accents(self, bare: str) -> list[int]:
        """Return the words that are `bare` but for their accents, one with none first."""
        words = [word for word in self._spellings.find(bare) if word > UNKNOWN_ID]
        return sorted(words, key=lambda word: self.words[word] != bare)

    def _fitting(self, pattern: str) -> list[int]:
        """Return the words that fit a pattern and lead somewhere, the commonest first."""
        words = self._spellings.matching(plain(pattern))
        if pattern != plain(pattern):
            words = [word for word in words if fnmatchcase(self.words[word], pattern)] or words
        found = np.array(words, int)
        found = found[self._is_fruitful[found]] if words else found
        if self.has_sentences and len(found) > MAX_PATTERN_WORDS:
            raise PolysynsetError(
                f"{pattern} fits {len(found):,} words in {self.part.language}, and a pattern may "
                f"fit {MAX_PATTERN_WORDS:,}. Give more of its letters."
            )
        uses = self._frequencies[self.terms[found]] * self._usual_shares(found)
        if self.has_sentences:
            uses = self.own_uses(found.tolist())
        return found[np.argsort(-uses, kind="stable")].tolist()

    @cached_property
    def _is_fruitful(self) -> np.ndarray:
        """Whether each word has examples or, in a language without any, senses."""
        corpus, part = self._corpus, self.part
        if not corpus:
            has_sense = np.bincount(part.units, part.synsets > 0, self.lexicon.unit_count) > 0
            return has_sense[self.terms] & (self.terms > UNKNOWN_ID)
        return (self.counts[self.terms] if corpus.word_counts is None else corpus.word_counts) > 0

    def pieces_at(self, text: str, start: int) -> Iterator[tuple[int, list[int]]]:
        """Yield the ends of the known words that start at a place of a plain text, with the words.

        A punctuation mark or a space has none.
        """
        if is_punctuation(text[start]):
            yield start + 1, []
        for end in range(start + 1, min(start + _LONGEST_PIECE, len(text)) + 1):
            if not self._spellings.begins_a_word(piece := text[start:end]):
                break
            if (words := self._without_accents(piece)) and not is_punctuation(piece):
                yield end, words

    def _split(self, text: str, may_be_whole: bool) -> list[str]:
        """Cut "l'idee", "don't" or unspaced Chinese into the likeliest run of known words."""
        best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
        for start in filter(best.__contains__, range(len(text))):
            cost, pieces = best[start]
            for end, words in self.pieces_at(text, start):
                option = cost + 1, pieces
                if words:
                    surprise = math.log(self._total / (1 + max(map(self.frequency, words))))
                    option = cost + surprise, [*pieces, text[start:end]]
                if may_be_whole or end - start < len(text):
                    best[end] = min(option, best.get(end, option))
        return best.get(len(text), (0, []))[1]

    def _phrases_having(self, terms: Sequence[Sequence[int]]) -> np.ndarray:
        """Return the units of the table's phrases that have, anywhere, one of each of `terms`."""
        phrases = self.lexicon.phrases
        units = np.arange(len(phrases)) + len(self.lexicon.words)
        for options in sorted(terms, key=len):
            (places,) = np.isin(phrases.ravel(), options, kind="sort").nonzero()
            rows = places // phrases.shape[1]
            rows = rows[np.diff(rows, prepend=-1) > 0]
            phrases, units = phrases[rows], units[rows]
            if not len(units):
                break
        return units

    def phrase_units(self, terms: Sequence[Sequence[int]]) -> list[int]:
        """Return the table's phrases that have one of the given terms in each place."""
        if len(terms) > self.lexicon.phrases.shape[1]:
            return []
        found = ((unit, self.terms_of(unit)) for unit in self._phrases_having(terms).tolist())
        return [u for u, own in found if len(own) == len(terms) and all(map(contains, terms, own))]

    def terms_of(self, unit: int) -> list[int]:
        return unit_terms(self.lexicon, unit)

    def phrases_with(self, term: int, lemma: int | None, limit: int) -> list[int]:
        """Return the most frequent phrases that have a sense, and hold a term as `lemma`."""
        if is_punctuation(self.words[term]):
            return []
        units = self._phrases_having([[term]])
        units = units[self.part.unit_weights[units] > 0]
        weights = self.part.unit_weights[units]
        uses = weights if self.part.table.is_general else self.part.uses[units]
        ranked = units[np.lexsort((-weights, -uses))].tolist()
        return list(islice((unit for unit in ranked if self._may_hold(unit, term, lemma)), limit))

    def _may_hold(self, phrase: int, term: int, lemma: int | None) -> bool:
        """The noun "Schloss" has the term of "schließen", but is not in "geschlossene Tür"."""
        keys, size = map(search_key, self.lexicon.spelling(phrase).split()), len(self.lexicon.words)
        ids = (word for key in keys for word in self._spelled(key)[:1] if word < size)
        words = np.array([word for word in ids if self.terms[word] == term], int)
        return lemma is None or not len(words) or lemma in self.part.lemmas(words)[0]

    def offerable(self, words: Sequence[int] | np.ndarray) -> list[int]:
        """Keep the words that may be shown untyped. What the table lacks may be private."""
        found = np.asarray(words, int)
        return found[found < len(self.lexicon.words)].tolist()

    @cached_property
    def _suggestible(self) -> NearSpellings:
        return NearSpellings(self.words, self.offerable(np.flatnonzero(self._is_fruitful)))

    def near(self, typed: str) -> Iterator[tuple[int, int]]:
        """Yield the words spelled much like `typed`, each after its number of edits."""
        return self._suggestible.near(plain(search_key(typed)))

    def warm_up(self, suggests: bool) -> None:
        self._spellings.warm_up()
        _ = self.lexicon.phrases, self._total, self._form_counts, self.part.by_synset
        _ = suggests and self._suggestible
