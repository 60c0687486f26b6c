"""WordNet's concepts, Wiktionary's senses that match none, and each language's words for them."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from spacy_polysynset._shared.words import normalise
from spacy_polysynset.training.english import English
from spacy_polysynset.training.lessons import UNSEEN_COUNT
from spacy_polysynset.training.wiktionary import Sense, match_senses

# How far each kind of source is believed. Two that agree add up.
WORDNET_TRUST, _FIRST_TRANSLATION_TRUST, _LATER_TRANSLATION_TRUST = 0.6, 1.0, 0.6
# A sense that many people troubled to translate is common today, whatever SemCor counted in 1961.
_COUNT_PER_LANGUAGE = 0.2
# The languages that a sense needs to become a concept: of a new word, and beside WordNet's senses.
_LANGUAGES_FOR_WORD, _LANGUAGES_FOR_SENSE = 2, 3
_NEW_SENSE_SHARE = 0.4
_SCRIPTS = {"el": "Ͱ-Ͽἀ-῿", "ru": "Ѐ-ӿ", "zh": "㐀-鿿", "ja": "぀-ヿ㐀-鿿々"}
_LATIN = "A-Za-zÀ-ɏ"
# Endings that dictionaries add to show a part of speech, and that text leaves to the next token.
_PARTICLES = {
    "zh": re.compile("(?<=..)[的地]$"),
    "ja": re.compile("(?<=[ァ-ヿ㐀-鿿]{2})(?:する|な|の|に)$"),
}


@dataclass(frozen=True)
class Dictionaries:
    """Concepts count from 1: WordNet's in its order, then those of `added`."""

    # Numbers in Wiktionary's senses, and a stable name for each.
    added: list[int]
    added_keys: list[str]
    # Per language: a word as written, a concept, and its count in English or else its trust.
    # A trust of 0 is a word that may be confirmed, but not copied.
    entries: dict[str, list[tuple[str, int, float]]]
    # Per language: pronouns, conjunctions and the like.
    grammar: dict[str, list[str]]


def join_dictionaries(
    english: English,
    concept_glosses: np.ndarray,
    senses: Sequence[Sense],
    sense_glosses: np.ndarray,
    wordnets: Iterable[tuple[str, bool, Iterable[tuple[str, str]]]],
    languages: Sequence[str],
) -> Dictionaries:
    """Each wordnet has a language, whether its words may be copied, and those with their ILIs."""
    trust: dict[str, dict[tuple[str, int], float]] = {k: defaultdict(float) for k in languages}
    listed = _add_wordnets(trust, wordnets, english)
    counts = trust["en"]
    senses = [_cleaned_sense(sense, languages) for sense in senses]
    added: dict[str, int] = {}
    grammar: dict[str, list[str]] = defaultdict(list)
    matches = match_senses(senses, sense_glosses, english, concept_glosses, listed)
    for number, (sense, match) in enumerate(zip(senses, matches, strict=True)):
        shares = {concept + 1: share for concept, share in match.items()}
        is_known, spread = normalise(sense.word) in english.senses, float(len(sense.translations))
        if sense.pos < 0:
            for language, words in sense.translations.items():
                grammar[language] += words
        elif not shares and _deserves_concept(sense, is_known) and _key(sense) not in added:
            added[_key(sense)] = number
            shares = {len(english.wordnet.ilis) + len(added): 1.0}
            spread *= _NEW_SENSE_SHARE if is_known else 1
        for concept, share in shares.items():
            counts[_written(sense.word, concept, english), concept] += (
                _COUNT_PER_LANGUAGE * spread * share
            )
            for language, (first, *later) in sense.translations.items():
                trust[language][first, concept] += _FIRST_TRANSLATION_TRUST * share
                for word in later:
                    trust[language][word, concept] += _LATER_TRANSLATION_TRUST * share
    entries = {k: [(*key, value) for key, value in own.items()] for k, own in trust.items()}
    return Dictionaries(list(added.values()), list(added), entries, dict(grammar))


def _add_wordnets(
    trust: dict[str, dict[tuple[str, int], float]],
    wordnets: Iterable[tuple[str, bool, Iterable[tuple[str, str]]]],
    english: English,
) -> dict[tuple[str, str], set[int]]:
    """Add their words to `trust`, and return the concepts of each language's normalised words."""
    numbers = {ili: number for number, ili in enumerate(english.wordnet.ilis)}
    listed = defaultdict(set)
    for language, may_copy, words in wordnets:
        for word, ili in dict.fromkeys((cleaned(word, language), ili) for word, ili in words):
            if word and ili in numbers and not _is_untranslated(word, numbers[ili], english):
                trust[language][word, numbers[ili] + 1] += WORDNET_TRUST * may_copy
                listed[language, normalise(word)].add(numbers[ili])
    for lemma, own in english.wordnet.senses.items():
        for place, (concept, count) in enumerate(own):
            # Of the senses that SemCor lacks, WordNet puts the likelier first.
            trust["en"][lemma, concept + 1] = count + UNSEEN_COUNT * (1 + 1 / (place + 1)) / 1.3
    return listed


@cache
def cleaned(word: str, language: str) -> str:
    """Return a dictionary's word as text has it, or "" if it is a note or in another script."""
    word = word.partition("+")[0].replace("_", " ").strip()
    if language == "ru":
        word = unicodedata.normalize("NFC", word.replace("\u0301", "").replace("\u0300", ""))
    if language == "zh":
        word = simplifier().convert(word)
    if language in _PARTICLES:
        word = _PARTICLES[language].sub("", word)
    letters = _SCRIPTS.get(language, _LATIN)
    return word if re.fullmatch(f"[{letters}](?:[{letters} '’-]*[{letters}])?", word) else ""


@cache
def simplifier() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


def _cleaned_sense(sense: Sense, languages: Sequence[str]) -> Sense:
    translations: Mapping[str, Iterable[str]] = {
        language: dict.fromkeys(filter(None, (cleaned(word, language) for word in words)))
        for language, words in sense.translations.items()
        if language in languages
    }
    return sense._replace(translations={k: list(v) for k, v in translations.items() if v})


def _is_untranslated(word: str, concept: int, english: English) -> bool:
    """Some wordnets fill their gaps with Latin names and English phrases."""
    wordnet = english.wordnet
    is_species = wordnet.categories[concept] in ("noun.animal", "noun.plant") and word.istitle()
    return word in wordnet.lemmas[concept] and (is_species or (" " in word and not word.istitle()))


def _deserves_concept(sense: Sense, is_known: bool) -> bool:
    # A person's given name or surname is no sense.
    is_name = not sense.word.islower() and re.search(r"\b(given name|surname|name)\b", sense.gloss)
    needed = _LANGUAGES_FOR_SENSE if is_known else _LANGUAGES_FOR_WORD
    return bool(sense.gloss) and not is_name and len(sense.translations) >= needed


def _key(sense: Sense) -> str:
    digest = hashlib.sha256(f"{sense.word}\n{sense.pos}\n{sense.gloss}".encode()).hexdigest()
    return f"wiktionary:{digest[:10]}"


def _written(word: str, concept: int, english: English) -> str:
    own = english.senses.get(normalise(word), ())
    return next((written for number, _, written in own if number + 1 == concept), word)
