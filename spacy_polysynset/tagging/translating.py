"""Ranking the translations of one word or phrase, over all its senses."""

import re
from collections import defaultdict
from functools import cache
from operator import itemgetter

import numpy as np

from spacy_polysynset._shared.vectors import unit_rows
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.ranking import Ranking
from spacy_polysynset.tagging.readers.protocol import TranslatingReading

# A sense that the corpus never shows translated into a language counts this much there.
_UNTRANSLATED = 0.2
# A translation's probability is partly that of its synset's other words, and of loose ones.
_SYNONYMS = 0.1
_MAX_LOOSE = 0.2
_LOOSE_TOPIC_WEIGHT = 7.0
# Inside a phrase, how far a word's translations follow the phrase's.
_PHRASE_SHARE = 0.8

# Words and phrases with their probabilities, the likeliest first.
Ranked = list[tuple[str, float]]


def translate_unit(
    reading: TranslatingReading,
    unit: int,
    senses: dict[int, float],
    source: LanguagePart,
    target: LanguagePart,
) -> Ranked:
    """`unit` is a place among the units of `reading`, and `senses` its members' probabilities."""
    if not senses:
        return []
    if ranking := reading.translations(unit, np.array(list(senses)), target):
        ranking = ranking.softmax().best_first()
        senses = _favour_translated(senses, ranking)
    loose = _loose(senses, source, target)
    totals = defaultdict(float, loose)
    not_loose = 1 - sum(loose.values())
    for i, (member, probability) in enumerate(senses.items()):
        options = target.by_synset[source.synsets[member]]
        shares = target.shares[options]
        if ranking and ranking.offsets[i] < ranking.offsets[i + 1]:
            own = slice(ranking.offsets[i], ranking.offsets[i + 1])
            options = np.concatenate([ranking.options[own], options])
            shares = np.concatenate([(1 - _SYNONYMS) * ranking.scores[own], _SYNONYMS * shares])
        probability *= not_loose
        for option, share in zip(options.tolist(), shares.tolist(), strict=True):
            totals[target.name(option)] += probability * share
    return ranked(totals)


def _favour_translated(senses: dict[int, float], translations: Ranking) -> dict[int, float]:
    """Move probability to the members that have translations of their own."""
    sizes = np.diff(translations.offsets).tolist()
    odds = {
        member: p * (1 if size else _UNTRANSLATED)
        for (member, p), size in zip(senses.items(), sizes, strict=True)
    }
    scale = sum(senses.values()) / (sum(odds.values()) + 1e-30)
    return {member: scale * p for member, p in odds.items()}


def _loose(
    senses: dict[int, float], source: LanguagePart, target: LanguagePart
) -> dict[str, float]:
    """Rank a unit's loose translations, favouring those near its likely senses."""
    members, model = np.array(list(senses)), source.loose_translations(target.language)
    if not model or not len((found := model.priors(source.units[members[:1]])).options):
        return {}
    units, shares = model.outcomes[found.options], np.exp(found.scores, dtype=np.float64)
    probabilities = np.array(list(senses.values()))
    topics = unit_rows(source.senses.topics(members))
    is_word = units < len(target.lexicon.words)
    words = unit_rows(source.table.word_vectors[target.clues.vector_rows[units * is_word]])
    odds = shares * (np.exp(_LOOSE_TOPIC_WEIGHT * words @ topics.T) @ probabilities)
    total = min(shares.sum(), _MAX_LOOSE) * probabilities.sum()
    names = map(target.lexicon.spelling, units.tolist())
    return dict(zip(names, (total * odds / odds.sum()).tolist(), strict=True))


def within_phrase(own: Ranked, phrase: Ranked, target: LanguagePart) -> Ranked:
    """Favour those of a word's translations that its phrase's translations hold.

    Where the phrase becomes one other word ("West Bank", "Cisjordanie"), the word has none of its
    own there, and takes the phrase's.
    """
    lemma = cache(target.lexicon.lemma)
    totals: dict[str, float] = defaultdict(float)
    rest = 1.0
    for whole, probability in phrase:
        pieces = [lemma(piece) for piece in re.findall(r"\w+", whole)]
        joined = " ".join(pieces)
        # The quick test spares most of the slow ones.
        inside = (name for name, _ in own if lemma(name) in joined)
        held = (name for name in inside if any(_holds(piece, lemma(name)) for piece in pieces))
        if name := next(held, whole if len(pieces) == 1 else ""):
            totals[name] += _PHRASE_SHARE * probability
            rest -= _PHRASE_SHARE * probability
    for name, probability in own:
        totals[name] += rest * probability
    return ranked(totals)


def _holds(word: str, part: str) -> bool:
    """Whether a word is `part`, or a compound with it: "zentralbank" holds "bank"."""
    return word == part or (len(part) > 3 and part in word)


def ranked(totals: dict[str, float]) -> Ranked:
    return sorted(totals.items(), key=itemgetter(1), reverse=True)
