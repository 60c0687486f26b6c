"""Reading with a table's dictionary: concepts are scored first, and a member is their sum."""

from dataclasses import dataclass

import numpy as np

from spacy_polysynset.table.dictionary_part import DictionaryPart
from spacy_polysynset.table.lexicon import UNKNOWN_ID, Units
from spacy_polysynset.table.ranking import Ranking
from spacy_polysynset.tagging.grammar.kinds import Profile
from spacy_polysynset.tagging.grammar.parser import Parse
from spacy_polysynset.tagging.grammar.roles import IS_NAME
from spacy_polysynset.tagging.readers.options import NAME_SHARE
from spacy_polysynset.tagging.readers.scoring import ConceptScorer
from spacy_polysynset.tagging.readers.student import UnitSequence
from spacy_polysynset.tagging.readers.teacher import written_units
from spacy_polysynset.tagging.text import AUXILIARY, RunningText

# What the concepts of a pipeline's lemma gain over those of the form's other lemmas.
_LEMMA_ODDS = 4.0
# What "no sense" gains for a word with a capital, and for a grammatical one; the latter more, the
# more often it is grammar. The networks' priors are too flat to say so.
_NAME_ODDS, _GRAMMAR_ODDS, _GRAMMAR_POWER = 2.0, 1.2, 0.6
_FIELD_POWER = 0.5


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


def _field_odds(counts: np.ndarray, is_sense: np.ndarray) -> np.ndarray:
    """The networks half ignore frequencies, but those of a user's own field say a great deal."""
    return _FIELD_POWER * np.log1p(counts) * is_sense


class ConceptReader:
    min_probability = 0.02
    min_sense_probability = 0.5
    threshold = 0.25
    translation_weight, translation_temperature = 0.45, 1.9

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
        self.profile = Profile.of(part.lexicon, part.word_senses, options, scorer.kinds)
        # A glossary's term has its sense even where it looks like an auxiliary.
        self._may_lack_sense = part.word_senses.senseless > 0
        shares = part.word_senses.senseless[self._has_options].clip(0.5, 0.99)
        self._is_grammar = options.may_lack_sense[:, 0].copy()
        is_grammar = self._is_grammar[self._has_options]
        self._added_odds = np.zeros(len(options.concept), np.float32)
        self._added_odds[options.offsets[:-1][self._has_options]] = np.where(
            is_grammar, _GRAMMAR_ODDS + _GRAMMAR_POWER * np.log(shares / (1 - shares)), _NAME_ODDS
        )

        if not part.table.is_general:
            self._added_odds += _field_odds(part.counts[self.members], options.concept > 0)
        self._added_odds *= self.temperature
        # A capital on "May" shows that it is no grammar, however sure of that a network is.
        power = scorer.network.prior_power if scorer.network else 1
        as_grammar = np.log(part.word_senses.senseless.clip(NAME_SHARE) / NAME_SHARE)
        self._as_name = -self.temperature * _NAME_ODDS - power * as_grammar

    def read(
        self, text: RunningText, parse: Parse, wanted: np.ndarray | np.bool_
    ) -> tuple[Units, ConceptReading]:
        units, surfaces = parse.units, parse.surfaces
        if text.lemmas is not None:
            is_word = surfaces == text.words.take(units.start)
            lemmas = np.where(is_word, text.lemmas.take(units.start), surfaces)
            # A pipeline's lemma for a function word ("its" to "it") would only add wrong senses.
            is_form = ~self._has_options[surfaces] & self._may_be_form(surfaces)
            surfaces = np.where(is_form & self._has_options[lemmas], lemmas, surfaces)
            parse = parse._replace(surfaces=surfaces)
        is_auxiliary = (parse.roles == AUXILIARY) & self._may_lack_sense.take(surfaces)
        places = (self._has_options.take(surfaces) & wanted & ~is_auxiliary).nonzero()[0]
        written = written_units(text.written.tolist(), units) if text.written is not None else None
        sequence = UnitSequence.of(parse, text.docs.take(units.start), written)
        ranking = self.scorer.score(sequence, places)
        scores = ranking.scores
        if self.scorer.network:
            added = self._added_odds.take(ranking.options)
            own = surfaces.take(places)
            is_name = IS_NAME.take(parse.roles.take(places)) & self._is_grammar.take(own)
            added[ranking.offsets[:-1][is_name]] = self._as_name.take(own[is_name])
            scores += added
        if text.lemmas is not None:
            scores += self.temperature * self._lemma_odds(ranking, lemmas[places])
        return units.take(places), ConceptReading(self, ranking.softmax())

    def _lemma_odds(self, ranking: Ranking, lemmas: np.ndarray) -> np.ndarray:
        """Where a pipeline has named one of a form's lemmas, count against the others."""
        options, meanings = self.scorer.options, self.part.word_senses.meanings
        is_sense = options.concept[ranking.options] > 0
        is_named = meanings.unit[options.meaning[ranking.options]] == lemmas[ranking.owners]
        has_named = np.bincount(ranking.owners, is_named & is_sense)[ranking.owners] > 0
        return -_LEMMA_ODDS * (has_named & is_sense & ~is_named)

    def _may_be_form(self, surfaces: np.ndarray) -> np.ndarray:
        return (self.part.word_senses.senseless[surfaces] < 1) | (surfaces == UNKNOWN_ID)
