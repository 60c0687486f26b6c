"""Where the records of a table with a dictionary go in its archive, as `schema` says of the rest.

Synsets and concepts keep their numbers in a table built on this one, and a language's entries
name nothing else by number. So a language can be added, or changed, without touching another.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from spacy_polysynset._shared.archive import prefixed
from spacy_polysynset.table.dictionary import (
    Definitions,
    Dictionary,
    Inflections,
    Listed,
    Meanings,
    Pairs,
    WordSenses,
)
from spacy_polysynset.table.lexicon import Lexicon
from spacy_polysynset.table.schema import IDS, LEXICON, StoredContents
from spacy_polysynset.table.student import StudentWeights, WordVectors

_DICTIONARY, _DEFINITIONS = "dictionary", "definitions"
# These take a language. The student of a language that has none of its own is `SHARED`.
_MEANINGS, _COUNTS, _PAIRS = "{}/meanings", "{}/counts", "{}/pairs/{}"
_GLOSSARY = "{}/glossary"
_STUDENT, _WORD_VECTORS = "students/{}", "student_words/{}"
SHARED = "shared"
# Weights are stored as a byte: their logarithm in these steps, or the least byte for zero.
_LOG_STEP, _ZERO = 1 / 8, -128
_SHARE_STEPS = 200


@dataclass(frozen=True)
class Counts:
    """How often the table's own corpus has each member, and each unit that has members."""

    members: np.ndarray
    units: np.ndarray


@dataclass(frozen=True)
class DictionaryLanguage:
    lexicon: Lexicon
    senses: WordSenses
    pairs: dict[str, Pairs] = field(default_factory=dict)
    counts: Counts | None = None
    listed: Listed | None = None


@dataclass(frozen=True)
class DictionaryContents:
    ids: list[str]
    dictionary: Dictionary
    definitions: Definitions
    languages: dict[str, DictionaryLanguage]
    # Entries that are taken over as they are: the students', and other languages'.
    kept: dict[str, Any]

    def pack(self) -> dict[str, Any]:
        entries = {IDS: self.ids, **dictionary_entries(self.dictionary)}
        entries |= _packed(_DEFINITIONS, self.definitions)
        for language, own in self.languages.items():
            entries |= prefixed(LEXICON.format(language), own.lexicon.pack())
            entries |= _packed(_MEANINGS.format(language), _PackedSenses.of(own.senses))
            if own.counts:
                entries |= _packed(_COUNTS.format(language), own.counts)
            if own.listed:
                entries |= _packed(_GLOSSARY.format(language), own.listed)
            for other, pairs in own.pairs.items():
                steps = np.diff(pairs.synset, prepend=0).astype(np.int32)
                small = Pairs(pairs.unit.astype(np.int32), steps, pairs.other, _bytes(pairs.weight))
                entries |= _packed(_PAIRS.format(language, other), small)
        return entries | self.kept


def dictionary_entries(dictionary: Dictionary) -> dict[str, Any]:
    return _packed(_DICTIONARY, dictionary)


def student_entries(
    name: str, weights: StudentWeights, words: dict[str, WordVectors]
) -> dict[str, Any]:
    """`name` is a language or `SHARED`."""
    entries = _packed(_STUDENT.format(name), weights)
    for language, vectors in words.items():
        entries |= _packed(_WORD_VECTORS.format(language), vectors)
    return entries


@dataclass(frozen=True)
class _PackedSenses:
    sizes: np.ndarray
    concept: np.ndarray
    weight: np.ndarray
    case: np.ndarray
    senseless: np.ndarray
    # Of the inflections. Near numbers are stored as differences, which compress well.
    word_steps: np.ndarray
    to_unit: np.ndarray
    pos: np.ndarray
    share: np.ndarray

    @classmethod
    def of(cls, senses: WordSenses) -> "_PackedSenses":
        meanings, forms = senses.meanings, senses.inflections
        return cls(
            sizes=np.bincount(meanings.unit, minlength=len(senses.senseless)).astype(np.int16),
            concept=meanings.concept.astype(np.int32),
            weight=_bytes(meanings.weight),
            case=meanings.case.astype(np.int8),
            senseless=np.rint(senses.senseless * _SHARE_STEPS).astype(np.uint8),
            word_steps=np.diff(forms.word, prepend=0).astype(np.int32),
            to_unit=(forms.unit - forms.word).astype(np.int32),
            pos=forms.pos.astype(np.uint8),
            share=_bytes(forms.share),
        )

    def unpack(self) -> WordSenses:
        (used,) = self.sizes.astype(bool).nonzero()
        unit, word = used.repeat(self.sizes.take(used)), self.word_steps.cumsum()
        return WordSenses(
            Meanings(unit, self.concept, _weights(self.weight), self.case),
            Inflections(word, word + self.to_unit, self.pos, _weights(self.share)),
            self.senseless / np.float32(_SHARE_STEPS),
        )


class StoredDictionary(StoredContents):
    """The records of a table with a dictionary."""

    def dictionary(self) -> Dictionary | None:
        return self.deferred(Dictionary, _DICTIONARY) if self.has_dictionary else None

    @property
    def has_dictionary(self) -> bool:
        return self.has(_DICTIONARY)

    def definitions(self) -> Definitions:
        return self.deferred(Definitions, _DEFINITIONS)

    def word_senses(self, language: str) -> WordSenses:
        return self.record(_PackedSenses, _MEANINGS.format(language)).unpack()

    def counts(self, language: str) -> Counts | None:
        folder = _COUNTS.format(language)
        return self.deferred(Counts, folder) if self.has(folder) else None

    def listed(self, language: str) -> Listed | None:
        folder = _GLOSSARY.format(language)
        return self.record(Listed, folder) if self.has(folder) else None

    def pairs(self, language: str, other: str) -> Pairs | None:
        if not self.has(folder := _PAIRS.format(language, other)):
            return None
        small = self.record(Pairs, folder)
        return replace(small, synset=small.synset.cumsum(), weight=_weights(small.weight))

    def student(self, language: str) -> tuple[StudentWeights, WordVectors | None]:
        name = language if self.has(_STUDENT.format(language)) else SHARED
        words = _WORD_VECTORS.format(language)
        vectors = self.record(WordVectors, words) if self.has(words) else None
        return self.record(StudentWeights, _STUDENT.format(name)), vectors

    def kept_entries(self, languages: list[str], with_counts: bool) -> dict[str, Any]:
        """Return the students and all of `languages`, perhaps without their corpus's counts."""
        folders = [_STUDENT.format(""), _WORD_VECTORS.format(""), *(f"{k}/" for k in languages)]
        counts = () if with_counts else tuple(map(_COUNTS.format, languages))
        names = (name for folder in folders for name in self.archive.names(folder))
        return {name: self.archive.copy(name) for name in names if not name.startswith(counts)}


def _packed(folder: str, record: Any) -> dict[str, Any]:
    return prefixed(folder, {name: getattr(record, name) for name in record.__dataclass_fields__})


def _bytes(weights: np.ndarray) -> np.ndarray:
    steps = np.rint(np.log(weights.clip(1e-30)) / _LOG_STEP).clip(_ZERO + 1, 127)
    return np.where(weights > 0, steps, _ZERO).astype(np.int8)


def _weights(stored: np.ndarray) -> np.ndarray:
    weights = stored * np.float32(_LOG_STEP)
    np.exp(weights, out=weights)
    weights *= stored > _ZERO
    return weights
