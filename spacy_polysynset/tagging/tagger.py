"""Tagging and translating word ids. The spaCy pipe is a thin layer over this."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spacy_polysynset.table.choices import Choices, Ranking
from spacy_polysynset.table.context import PARTS_OF_SPEECH, Context, unit_rows
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import UNKNOWN_ID, Units
from spacy_polysynset.tagging.parallel import Translation, places_in_docs

# How likely each part of speech is when a tagger has named one.
_TAGGED_POS = np.eye(len(PARTS_OF_SPEECH), dtype=np.float32) + np.float32(1e-4)
# A word that most likely has no sense, such as an auxiliary, gets no candidates.
_MIN_SENSE_PROBABILITY = 0.1
# The log-odds that a concept gains where a translation has one of its words in the same place.
_LISTED_WEIGHT = 0.9
# A sense that the corpus never shows translated into a language counts this much there.
_UNTRANSLATED = 0.2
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
    # The number of each word's doc, which translations need.
    docs: np.ndarray | None = None


class Tagging(NamedTuple):
    units: Units
    # Each unit's members, the likeliest first. Some units have none.
    senses: Ranking
    context: Context | None
    # With translations: where each unit is; see `places_in_docs`.
    translations: Sequence[Translation] = ()
    places: np.ndarray | None = None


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
        places = None
        if translations:
            docs = np.zeros(len(text.words), np.int64) if text.docs is None else text.docs
            places = places_in_docs(docs)[units.start]
            wanted = self._senses.outcomes[senses.options], places[senses.owners]
            support = sum(np.log1p(other.synset_odds(*wanted)) for other in translations)
            senses = senses._replace(scores=senses.scores + support)
        senses = senses.softmax().best_first()
        is_sense = self._senses.outcomes[senses.options].astype(bool)
        if np.count_nonzero(is_sense) < len(is_sense):
            total = np.bincount(senses.owners, senses.scores * is_sense)[senses.owners]
            senses = senses.where(is_sense & (total > _MIN_SENSE_PROBABILITY))
        return Tagging(units, senses, context, translations, places)

    def ilis(self, tagging: Tagging) -> list[str]:
        """Return, for each unit, the best interlingual index given its best synset."""
        senses = tagging.senses
        if not self._concepts or not len(senses.options):
            return [""] * len(tagging.units.unit)
        best = senses.options.take(senses.offsets[:-1], mode="clip")
        groups = best if self._is_pivot else self._senses.outcomes[best]
        links = self._concepts.logits(groups, tagging.context)
        if tagging.places is not None:
            wanted = self._concepts.outcomes[links.options], tagging.places[links.owners]
            listed = sum(other.concept_nearness(*wanted) for other in tagging.translations)
            links = links._replace(scores=links.scores + _LISTED_WEIGHT * listed)
        return self._ilis[links.best()].tolist()

    def translate(
        self, senses: dict[int, float], context: Context | None, target: LanguagePart
    ) -> list[tuple[str, float]]:
        """Rank the translations of one unit, given its members' probabilities and its context."""
        model = self._translations(target.language)
        if model and senses:
            senses = _favour_translated(senses, model)
        loose = self._loose(senses, target) if senses else {}
        totals = defaultdict(float, loose)
        not_loose = 1 - sum(loose.values())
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
            probability *= not_loose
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
        topics = unit_rows(self._senses.topics(members))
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


def _favour_translated(senses: dict[int, float], model: Choices) -> dict[int, float]:
    """Move probability to the members that `model` has translations for."""
    odds = {
        member: p * (1 if model.offsets[member] < model.offsets[member + 1] else _UNTRANSLATED)
        for member, p in senses.items()
    }
    scale = sum(senses.values()) / (sum(odds.values()) + 1e-30)
    return {member: scale * p for member, p in odds.items()}
