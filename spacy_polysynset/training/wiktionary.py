"""Wiktionary's senses, and which of WordNet's concepts each one is."""

import json
import lzma
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.words import normalise
from spacy_polysynset.training.english import English

_POS = {"n": 0, "prop": 0, "initialism": 0, "acronym": 0, "v": 1, "adj": 2, "adv": 3}
_GRAMMAR = {"prep", "pron", "conj", "determiner", "particle", "article"}
# Beside the cosine of two glosses: agreeing translations, a concept's frequency, and how far
# another of the word's senses fits the concept better.
_TRANSLATIONS_WEIGHT, _FREQUENCY_WEIGHT, _RIVAL_WEIGHT = 0.45, 0.025, 0.4
_TEMPERATURE = 0.07
_MIN_SHARE = 0.2
# Below the first fit a sense is not in WordNet, and from the second it surely is.
_MIN_FIT, _SURE_FIT = 0.53, 0.7
# A word with one sense in each dictionary mostly has the same in both, however they word it.
_ONLY_SENSE_BONUS = 0.2


class Sense(NamedTuple):
    word: str
    # A place in `PARTS_OF_SPEECH`, or -1 for a function word.
    pos: int
    gloss: str
    translations: dict[str, list[str]]


def read_senses(file: Path) -> list[Sense]:
    with lzma.open(file, "rt", encoding="utf-8") as lines:
        return [
            Sense(row["word"], _POS.get(row["pos"], -1), row["gloss"].strip(), row["tr"])
            for row in map(json.loads, lines)
            if row["pos"] in _POS or row["pos"] in _GRAMMAR
        ]


def match_senses(
    senses: Sequence[Sense],
    sense_glosses: np.ndarray,
    english: English,
    concept_glosses: np.ndarray,
    listed: Mapping[tuple[str, str], set[int]],
) -> list[dict[int, float]]:
    """Return the concepts that each sense may be, with their shares; none if WordNet lacks it.

    `listed` has the concepts that wordnets give each language's normalised words.
    """
    by_word = defaultdict(list)
    for number, sense in enumerate(senses):
        by_word[normalise(sense.word), sense.pos].append(number)
    matches: list[dict[int, float]] = [{}] * len(senses)
    for (word, pos), numbers in by_word.items():
        own = [
            sense for sense in english.senses.get(word, ()) if english.wordnet.pos[sense[0]] == pos
        ]
        if not own:
            continue
        concepts, counts, spellings = zip(*own, strict=True)
        fits = sense_glosses[numbers].astype("f4") @ concept_glosses[list(concepts)].astype("f4").T
        for row, number in zip(fits, numbers, strict=True):
            row += _TRANSLATIONS_WEIGHT * _agreement(senses[number], concepts, listed)
            row -= [0.15 * (senses[number].word.islower() != s.islower()) for s in spellings]
        scores = fits + _FREQUENCY_WEIGHT * np.log1p(counts)
        scores -= _RIVAL_WEIGHT * (fits.max(axis=0) - fits)
        odds = np.exp(scores / _TEMPERATURE)
        odds /= odds.max(axis=1, keepdims=True)
        fits += _ONLY_SENSE_BONUS * (fits.size == 1)
        for number, fit, row in zip(numbers, fits.max(axis=1), odds, strict=True):
            kept = np.flatnonzero((row >= _MIN_SHARE) & (fit >= _MIN_FIT))
            trust = np.interp(fit, [_MIN_FIT, _SURE_FIT], [0.4, 1]) / row[kept].sum().clip(1) ** 0.5
            matches[number] = {concepts[i]: float(trust * row[i]) for i in kept}
    return matches


def _agreement(
    sense: Sense, concepts: Sequence[int], listed: Mapping[tuple[str, str], set[int]]
) -> np.ndarray:
    """Return for each concept the share of languages whose wordnets list a translation."""
    votes = np.zeros(len(concepts))
    for language, words in sense.translations.items():
        found = set().union(*(listed.get((language, normalise(word)), ()) for word in words))
        is_listed = np.array([concept in found for concept in concepts])
        votes += is_listed / np.sqrt(is_listed.sum().clip(1))
    return votes / (len(sense.translations) + 1)
