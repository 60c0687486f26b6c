"""Reading with a table's dictionary: concepts are scored first, and a member is their sum."""

from dataclasses import dataclass

import numpy as np

from spacy_polysynset._shared.ragged import Ragged, expand
from spacy_polysynset.table.dictionary_part import DictionaryPart
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import BOUNDARY_ID, UNKNOWN_ID, Units
from spacy_polysynset.table.ranking import Ranking
from spacy_polysynset.tagging.readers.scoring import ConceptScorer
from spacy_polysynset.tagging.readers.student import UnitSequence
from spacy_polysynset.tagging.readers.teacher import written_units
from spacy_polysynset.tagging.text import AUXILIARY, FUNCTION, LOWER, NAME, TITLE, RunningText

# The log-odds that a pipeline's part of speech (the row) adds to a concept of each of the four, to
# one of none, and to "no sense". A tagger errs too, so nothing is ruled out.
_WRONG, _DOUBTED = -9.0, -4.0
_POS_ODDS = np.zeros((FUNCTION + 2, 6), np.float32)
_POS_ODDS[:4, :4], _POS_ODDS[:4, 5] = _WRONG * (1 - np.eye(4)), _WRONG
_POS_ODDS[NAME, 1:4] = _DOUBTED
_POS_ODDS[[AUXILIARY, FUNCTION], :5] = _WRONG
# What the concepts of a pipeline's lemma gain over those of the form's other lemmas.
_LEMMA_ODDS = 4.0
# What "no sense" gains for a word with a capital, and for a grammatical one; the latter more, the
# more often it is grammar. The networks' priors are too flat to say so.
_NAME_ODDS, _GRAMMAR_ODDS, _GRAMMAR_POWER = 2.0, 1.2, 0.6
_FIELD_POWER = 0.5
# Rarer senses are translated by their synset's words alone.
_MIN_TRANSLATED = 0.01
# How many links the concepts' own words are worth beside those of the very word.
_CONCEPT_LINKS = 3.0
_CONTEXT_POWER = 0.7
# A word that mostly means something else makes a worse translation.
_SPECIFIC_POWER = 0.3


@dataclass
class ConceptReading:
    reader: "ConceptReader"
    # Each unit's options, with their probabilities before the temperature. It is applied to a
    # member's sum, or a synset would gain just by having many concepts.
    options: Ranking

    def __post_init__(self) -> None:
        reader, found = self.reader, self.options.options
        self._members = reader.members.take(found)
        is_first = reader.starts_member.take(found)
        self._firsts = is_first.nonzero()[0]

    def members(self) -> Ranking:
        options, firsts = self.options, self._firsts
        totals = np.add.reduceat(options.scores, firsts)
        owners, offsets = options.owners.take(firsts), firsts.searchsorted(options.offsets)
        return Ranking(
            self._members.take(firsts), owners, offsets, np.log(totals) / self.reader.temperature
        )

    def concepts(self, members: np.ndarray) -> Ranking:
        own = self.options.where(self._members == members.take(self.options.owners))
        concepts = self.reader.scorer.options.concept.take(own.options)
        return Ranking(
            concepts, own.owners, own.offsets, np.log(own.scores) / self.reader.temperature
        )

    def translations(self, unit: int, members: np.ndarray, target: LanguagePart) -> Ranking | None:
        assert isinstance(target, DictionaryPart)
        own = slice(*self.options.offsets[unit : unit + 2])
        concepts = self.reader.scorer.options.concept[self.options.options[own]]
        found, odds = [], []
        for member in members.tolist():
            is_own = self._members[own] == member
            shares = self.options.scores[own][is_own]
            options = target.by_synset[self.reader.part.synsets[member]]
            options = options[: len(options) * (shares.sum() >= _MIN_TRANSLATED)]
            found.append(options)
            if len(options):
                odds.append(self._odds(member, concepts[is_own], shares, options, target))
        lists = Ragged.from_lists(found)
        return Ranking(
            lists.values, lists.owners, lists.offsets, np.log(np.concatenate([[], *odds]))
        )

    def _odds(
        self,
        member: int,
        concepts: np.ndarray,
        shares: np.ndarray,
        options: np.ndarray,
        target: DictionaryPart,
    ) -> np.ndarray:
        """Weigh a synset's words by the concepts that the context favours, and by their links."""
        rows, owners, _ = expand(target.first_meanings[options], target.first_meanings[options + 1])
        meanings = target.word_senses.meanings.take(rows)
        weights = (meanings.concept == concepts[:, None]) * meanings.weight
        weights /= weights.sum(axis=1, keepdims=True).clip(1e-30)
        usual = target.shares[options] + 1e-6
        here = np.bincount(owners, shares @ weights / shares.sum(), len(options)) + 0.1 * usual
        links = self.reader.part.links(member, target, options)
        odds = links * (here / usual) ** _CONTEXT_POWER + _CONCEPT_LINKS * here
        own = (target.weights[options] + 1e-6) / (target.unit_weights[target.units[options]] + 1e-6)
        return odds * own**_SPECIFIC_POWER


def _field_odds(counts: np.ndarray, is_sense: np.ndarray) -> np.ndarray:
    """The networks half ignore frequencies, but those of a user's own field say a great deal."""
    return _FIELD_POWER * np.log1p(counts) * is_sense


class ConceptReader:
    min_probability = 0.02
    min_sense_probability = 0.5
    threshold = 0.25
    translation_weight = 0.25

    def __init__(self, part: DictionaryPart, scorer: ConceptScorer) -> None:
        self.part, self.scorer = part, scorer
        self.temperature = scorer.network.temperature if scorer.network else 1.0
        self.reads_text = bool(scorer.network and scorer.network.reads_text)
        options, dictionary = scorer.options, part.dictionary
        self._has_options = np.diff(options.offsets) > 0
        # Two lemmas of one form may share a synset. The first one's member stands for both.
        self.starts_member = np.diff(dictionary.synsets[options.concept], prepend=-1) != 0
        members = part.meaning_members[options.meaning] * (options.concept > 0)
        self.members = members[self.starts_member][self.starts_member.cumsum() - 1]
        self._pos_columns = np.r_[5, dictionary.pos[1:] % 5]
        shares = part.word_senses.senseless[self._has_options].clip(0.5, 0.99)
        is_grammar = options.may_lack_sense[self._has_options, 0]
        self._added_odds = np.zeros(len(options.concept), np.float32)
        self._added_odds[options.offsets[:-1][self._has_options]] = np.where(
            is_grammar, _GRAMMAR_ODDS + _GRAMMAR_POWER * np.log(shares / (1 - shares)), _NAME_ODDS
        )

        if not part.table.is_general:
            self._added_odds += _field_odds(part.counts[self.members], options.concept > 0)
        self._added_odds *= self.temperature

    def read(
        self, text: RunningText, units: Units, wanted: np.ndarray | np.bool_
    ) -> tuple[Units, ConceptReading]:
        surfaces, cases = units.surfaces(text.words), text.cases.take(units.start)
        if text.lemmas is not None:
            lemmas = np.where(units.end - units.start == 1, text.lemmas.take(units.start), surfaces)
            # A pipeline's lemma for a function word ("its" to "it") would only add wrong senses.
            is_form = ~self._has_options[surfaces] & self._may_be_form(surfaces)
            surfaces = np.where(is_form & self._has_options[lemmas], lemmas, surfaces)
        places = (self._has_options.take(surfaces) & wanted).nonzero()[0]
        written = written_units(text.written.tolist(), units) if text.written is not None else None
        sequence = UnitSequence(surfaces, cases == TITLE, text.docs.take(units.start), written)
        ranking = self.scorer.score(sequence, places, cases.take(places) == LOWER)
        scores, units = ranking.scores, units.take(places)
        if self.scorer.network:
            added = self._added_odds.take(ranking.options)
            # With a capital inside a sentence, "May" is no likelier to be grammar than any name.
            is_marked = sequence.capitals.take(places) & (surfaces.take(places - 1) != BOUNDARY_ID)
            firsts = ranking.offsets[:-1][is_marked]
            added[firsts] = np.minimum(added[firsts], self.temperature * _NAME_ODDS)
            scores += added
        if text.lemmas is not None:
            scores += self.temperature * self._lemma_odds(ranking, lemmas[places])
        if text.pos is not None:
            named = np.where(units.end - units.start == 1, text.pos.take(units.start), -1)
            concepts = self.scorer.options.concept[ranking.options]
            scores += (
                self.temperature * _POS_ODDS[named[ranking.owners], self._pos_columns[concepts]]
            )
        return units, ConceptReading(self, ranking.softmax())

    def _lemma_odds(self, ranking: Ranking, lemmas: np.ndarray) -> np.ndarray:
        """Where a pipeline has named one of a form's lemmas, count against the others."""
        options, meanings = self.scorer.options, self.part.word_senses.meanings
        is_sense = options.concept[ranking.options] > 0
        is_named = meanings.unit[options.meaning[ranking.options]] == lemmas[ranking.owners]
        has_named = np.bincount(ranking.owners, is_named & is_sense)[ranking.owners] > 0
        return -_LEMMA_ODDS * (has_named & is_sense & ~is_named)

    def _may_be_form(self, surfaces: np.ndarray) -> np.ndarray:
        return (self.part.word_senses.senseless[surfaces] < 1) | (surfaces == UNKNOWN_ID)
