"""Ranking translations with a table's dictionary. It needs a word's tag, and not its context."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from spacy_polysynset.table.dictionary_part import DictionaryPart
from spacy_polysynset.tagging.translating import Ranked, ranked

# The senses that a tag does not list share this much, by their frequency.
_UNLISTED = 0.05
_UNLISTED_POWER = 0.5
# A translation's probability is partly that of its synset's words at large.
_SYNONYMS = 0.05
# How many links the concepts' own words are worth beside those of the very word.
_CONCEPT_LINKS = 2.0
_CONTEXT_POWER = 0.7
# A word that mostly means something else makes a worse translation.
_SPECIFIC_POWER = 0.2
# How much of a synset's probability goes to its likeliest concept, beyond that one's usual share.
_CHOSEN_SHARE = 0.4
_MAX_CACHED = 50_000
_TINY = 1e-6


class _Word(NamedTuple):
    # By synset ID.
    members: dict[str, int]
    # Its translations over all its senses.
    anywhere: dict[str, float]


class _Translation(NamedTuple):
    member: int
    name: str
    # Its share of the synset's uses, and how far it keeps to this sense.
    share: float
    specific: float


class DictionaryTranslator:
    """From one language of a table into another."""

    def __init__(self, source: DictionaryPart, target: DictionaryPart) -> None:
        self._source, self._target, self._table = source, target, source.table
        self._word = lru_cache(_MAX_CACHED)(self._find_word)
        self._words_of = lru_cache(_MAX_CACHED)(self._find_words_of)
        self._of_member = lru_cache(_MAX_CACHED)(self._translate_member)

    def rank(self, surface: int, candidates: Sequence[tuple[str, float]], ili: str) -> Ranked:
        """`ili` is the likeliest concept of the first candidate."""
        word = self._word(surface)
        # One part of a split verb, or a compound, has the senses of another word than itself.
        totals = defaultdict(float, word.anywhere if candidates[0][0] in word.members else {})
        for synset, probability in candidates:
            for name, share in self._of_member(self._member(word.members, synset), ili):
                totals[name] += probability * share
            ili = ""
        scale = min(sum(p for _, p in candidates) + _UNLISTED, 1) / (sum(totals.values()) or 1)
        return [(name, scale * p) for name, p in ranked(totals)]

    def _member(self, members: Mapping[str, int], synset: str) -> int:
        """A tag may have been assigned, or come from another lemma. Then any word of it will do."""
        if synset in members:
            return members[synset]
        return next(iter(self._source.by_synset[self._table.numbers[synset]].tolist()), 0)

    def _find_word(self, surface: int) -> _Word:
        source, totals = self._source, defaultdict[str, float](float)
        members = source.members_at(surface)
        synsets, shares = source.synsets[members], source.weights[members] ** _UNLISTED_POWER
        shares *= _UNLISTED / (shares.sum() or 1)
        for synset, share in zip(synsets.tolist(), shares.tolist(), strict=True):
            for word in self._words_of(synset):
                totals[word.name] += share * word.share * word.specific
        ids = self._table.ids[synsets].tolist()
        return _Word(dict(zip(ids[::-1], members[::-1], strict=True)), totals)

    def _find_words_of(self, synset: int) -> list[_Translation]:
        target, words = self._target, []
        for member in target.by_synset[synset].tolist():
            unit = target.units.item(member)
            own = (target.weights.item(member) + _TINY) / (target.unit_weights.item(unit) + _TINY)
            share = target.shares.item(member) + _TINY
            words.append(_Translation(member, target.name(member), share, own**_SPECIFIC_POWER))
        return words

    def _translate_member(self, member: int, ili: str) -> Ranked:
        """Weigh a synset's words by the concepts that the member stands for, and by their links."""
        source, target = self._source, self._target
        words = self._words_of(source.synsets.item(member)) if member else []
        if len(words) < 2:
            return [(word.name, 1.0) for word in words]
        theirs = [_concept_weights(target, word.member) for word in words]
        fits = [_SYNONYMS * word.share for word in words]
        for concept, weight in _concept_weights(source, member).items():
            share = (1 - _CHOSEN_SHARE) * weight / (source.weights.item(member) + _TINY)
            share += _CHOSEN_SHARE * (bool(ili) and self._table.ilis[concept] == ili)
            share /= sum(own.get(concept, 0) for own in theirs) + _TINY
            fits = [
                fit + share * own.get(concept, 0) for fit, own in zip(fits, theirs, strict=True)
            ]
        links, scale = source.links(member, target, [word.member for word in words]), sum(fits)
        odds = [
            (count * (fit / scale / word.share) ** _CONTEXT_POWER + _CONCEPT_LINKS * fit / scale)
            * word.specific
            for word, fit, count in zip(words, fits, links, strict=True)
        ]
        scale = (1 - _SYNONYMS) / sum(odds)
        return [
            (word.name, scale * own + _SYNONYMS * word.share)
            for word, own in zip(words, odds, strict=True)
        ]


def _concept_weights(part: DictionaryPart, member: int) -> dict[int, float]:
    meanings, rows = (
        part.word_senses.meanings,
        range(*part.first_meanings[member : member + 2].tolist()),
    )
    return {meanings.concept.item(row): meanings.weight.item(row) for row in rows}
