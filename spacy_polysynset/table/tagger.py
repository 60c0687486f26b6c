"""Tagging and translating word ids. The spaCy pipe is a thin layer over this."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spacy_polysynset.ragged import expand
from spacy_polysynset.table.choices import Choices, Ranking
from spacy_polysynset.table.context import PARTS_OF_SPEECH, Context, unit_rows
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import UNKNOWN_ID, Units

# How likely each part of speech is when a tagger has named one.
_TAGGED_POS = np.eye(len(PARTS_OF_SPEECH), dtype=np.float32) + np.float32(1e-4)
# A word that most likely has no sense, such as an auxiliary, gets no candidates.
_MIN_SENSE_PROBABILITY = 0.1
# What a candidate keeps when a translation has none of its members; one in place is worth up to 1.
_UNSUPPORTED = 0.0002
_UNSEEN = 0.0003
_DISTANCE_DECAY = 6.0
# A translation's probability is partly that of its synset's other words, and of loose ones.
_SYNONYMS = 0.1
_MAX_LOOSE = 0.2
_LOOSE_TOPIC_WEIGHT = 7.0


class Text(NamedTuple):
    """Word ids with a boundary at each end, and what a trained pipeline said of each word."""

    words: np.ndarray
    # The word id of the lemma, and a place in `PARTS_OF_SPEECH` or -1.
    lemmas: np.ndarray | None = None
    pos: np.ndarray | None = None
    # How the words that the table lacks are written, for a tagger that reads them.
    unknown: np.ndarray | None = None


class Tagging(NamedTuple):
    units: Units
    # Each unit's members, the likeliest first. Some units have none.
    senses: Ranking
    context: Context | None


Translation = tuple[LanguagePart, np.ndarray]


class Tagger:
    def __init__(self, part: LanguagePart, use_context: bool = True) -> None:
        self.part = part
        self.use_context = use_context
        self.reads_unknown_words = False
        self._reader, self._senses, table = part.reader, part.senses, part.table
        self._has_senses = np.diff(self._senses.offsets) > 0
        self._is_pivot = part.language == table.pivot
        self._concepts = table.concepts_by_member if self._is_pivot else table.concepts_by_synset
        if self._concepts:
            self._ilis = np.append(table.ilis[self._concepts.outcomes], "")
        self.ids = table.ids[self._senses.outcomes]

    def tag(self, text: Text, translations: Sequence[Translation] = ()) -> Tagging:
        """Rank the senses of every word and phrase that has any."""
        return self.rank(text, self.part.lexicon.segment(text.words), translations)

    def rank(self, text: Text, units: Units, translations: Sequence[Translation] = ()) -> Tagging:
        if text.lemmas is not None:
            given = self.part.lexicon.lemma_of[text.lemmas[units.start]]
            # A pipeline's lemma for a function word ("its" to "it") would only add wrong senses.
            is_open = self._has_senses[units.unit] | (units.unit == UNKNOWN_ID)
            is_usable = (units.end - units.start == 1) & is_open & self._has_senses[given]
            units = units._replace(unit=np.where(is_usable, given, units.unit))
        units = units.take(self._has_senses.take(units.unit).nonzero()[0])
        context = self._read(text, units) if self.use_context else None
        if context and text.pos is not None:
            named = np.where(units.end - units.start == 1, text.pos[units.start], -1)
            context.pos[named >= 0] = _TAGGED_POS[named[named >= 0]]
        senses = self._senses.logits(units.unit, context)
        for translation in translations:
            support = self._support(senses, units.start / len(text.words), *translation)
            senses = senses._replace(scores=senses.scores + np.log(support))
        senses = senses.softmax().best_first()
        is_sense = self._senses.outcomes[senses.options].astype(bool)
        total = np.bincount(senses.owners, senses.scores * is_sense)[senses.owners]
        return Tagging(units, senses.where(is_sense & (total > _MIN_SENSE_PROBABILITY)), context)

    def ilis(self, tagging: Tagging) -> list[str]:
        """Return, for each unit, the best interlingual index given its best synset."""
        senses = tagging.senses
        if not self._concepts or not len(senses.options):
            return [""] * len(tagging.units.unit)
        best = senses.options.take(senses.offsets[:-1], mode="clip")
        groups = best if self._is_pivot else self._senses.outcomes[best]
        return self._ilis[self._concepts.logits(groups, tagging.context).best()].tolist()

    def translate(
        self, senses: dict[int, float], context: Context | None, target: LanguagePart
    ) -> list[tuple[str, float]]:
        """Rank the translations of one unit, given its members' probabilities and its context."""
        model = self._translations(target.language)
        loose = self._loose(senses, target) if senses else {}
        totals = defaultdict(float, loose)
        if model and senses:
            contexts = context and type(context)(*(rows.repeat(len(senses), 0) for rows in context))
            ranking = model.rank(np.array(list(senses)), contexts)
        for i, (member, probability) in enumerate(senses.items()):
            options = target.by_synset[self._senses.outcomes[member]]
            shares = target.shares[options]
            if model and ranking.offsets[i] < ranking.offsets[i + 1]:
                own = slice(ranking.offsets[i], ranking.offsets[i + 1])
                options = np.concatenate([model.outcomes[ranking.options[own]], options])
                shares = np.concatenate([(1 - _SYNONYMS) * ranking.scores[own], _SYNONYMS * shares])
            probability *= 1 - sum(loose.values())
            for option, share in zip(options.tolist(), shares.tolist(), strict=True):
                totals[target.name(option)] += probability * share
        return sorted(totals.items(), key=lambda pair: -pair[1])

    def _loose(self, senses: dict[int, float], target: LanguagePart) -> dict[str, float]:
        """Rank a unit's loose translations, favouring those near its likely senses."""
        members, model = np.array(list(senses)), self.part.loose_translations(target.language)
        if not model or not len(
            (found := model.logits(self.part.units[members[:1]], None)).options
        ):
            return {}
        units, shares = model.outcomes[found.options], np.exp(found.scores, dtype=np.float64)
        table, probabilities = self.part.table, np.array(list(senses.values()))
        topics = unit_rows(table.synset_vectors[self._senses.outcomes[members]])
        is_word = units < len(target.lexicon.words)
        words = unit_rows(table.word_vectors[target.reader.vector_rows[units * is_word]])
        odds = shares * (np.exp(_LOOSE_TOPIC_WEIGHT * words @ topics.T) @ probabilities)
        total = min(shares.sum(), _MAX_LOOSE) * probabilities.sum()
        names = map(target.lexicon.spelling, units.tolist())
        return dict(zip(names, (total * odds / odds.sum()).tolist(), strict=True))

    def _read(self, text: Text, units: Units) -> Context:
        return self._reader.read(text.words, units)

    def _translations(self, target: str) -> Choices | None:
        return self.part.translations(target)

    def _support(
        self, senses: Ranking, places: np.ndarray, other: LanguagePart, words: np.ndarray
    ) -> np.ndarray:
        """Look for each candidate's members in a translation, near the same relative place."""
        units = other.lexicon.segment(words)
        phrases = units.take(units.end - units.start > 1)
        found = np.concatenate([other.lexicon.lemma_of[words], phrases.unit])
        found_places = np.concatenate([np.arange(len(words)), phrases.start]) / len(words)
        members, at, _ = expand(
            other.units.searchsorted(found), other.units.searchsorted(found + 1)
        )
        order = other.synsets[members].argsort(kind="stable")
        members, at = members[order], at[order]

        wanted, synsets = self._senses.outcomes[senses.options], other.synsets[members]
        hits, candidates, _ = expand(synsets.searchsorted(wanted), synsets.searchsorted(wanted + 1))
        distance = abs(places[senses.owners[candidates]] - found_places[at[hits]])
        strength = other.loyalties[members[hits]] * np.exp(-_DISTANCE_DECAY * distance)
        # The less a language has of a synset, the less its absence there says.
        support = _UNSUPPORTED + _UNSEEN / (1 + other.synset_counts[wanted])
        np.maximum.at(support, candidates, strength)
        return support
