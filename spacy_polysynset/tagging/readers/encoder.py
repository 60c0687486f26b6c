"""Reading with a neural encoder, whose word vectors add a term to each of the linear models."""

from dataclasses import dataclass

import numpy as np

from spacy_polysynset._shared.vectors import unit_rows
from spacy_polysynset.errors import PolysynsetError, TableError
from spacy_polysynset.table.choices import LOGIT_STEP
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import UNKNOWN_ID, Units
from spacy_polysynset.table.ranking import Ranking
from spacy_polysynset.table.schema import EncoderPart, EncoderTerm
from spacy_polysynset.tagging.grammar.parser import Parse
from spacy_polysynset.tagging.readers.linear import LinearReader, LinearReading
from spacy_polysynset.tagging.readers.network import WordEncoder
from spacy_polysynset.tagging.readers.passages import passage_ends
from spacy_polysynset.tagging.readers.protocol import Reader
from spacy_polysynset.tagging.text import RunningText

# With at most six pieces to a word, this stays inside the 512 that encoders take.
_LONGEST_PASSAGE = 64


def describe(vectors: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Return the direction of each unit's words in a passage, then that of the whole passage."""
    places = np.arange(len(vectors))
    owns = (places >= start[:, None]) & (places < end[:, None])
    whole = unit_rows(vectors.sum(axis=0, keepdims=True))
    return np.hstack([unit_rows(owns @ vectors), whole.repeat(len(start), 0)])


@dataclass
class EncoderReading:
    linear: LinearReading
    terms: EncoderPart
    # One per unit.
    vectors: np.ndarray

    def members(self) -> Ranking:
        ranking = self.linear.members()
        return ranking.plus(self._scores(self.terms.senses, ranking.options, ranking.owners))

    def concepts(self, members: np.ndarray) -> Ranking:
        ranking = self.linear.concepts(members)
        if not self.terms.concepts:
            return ranking
        model, groups = self.linear.part.concept_choices(members)
        options = model.priors(groups).options
        return ranking.plus(self._scores(self.terms.concepts, options, ranking.owners))

    def translations(self, unit: int, members: np.ndarray, target: LanguagePart) -> Ranking | None:
        ranking = self.linear.translations(unit, members, target)
        model = self.linear.part.translations(target.language)
        if not (ranking and model and (term := self.terms.translations.get(target.language))):
            return ranking
        return ranking.plus(self._scores(term, model.priors(members).options, unit))

    def _scores(
        self, term: EncoderTerm, options: np.ndarray, units: np.ndarray | int
    ) -> np.ndarray:
        rows = term.rows[options]
        columns = slice(term.first_column, term.first_column + term.directions.shape[1])
        dots = np.vecdot(term.directions[rows], self.vectors[units, columns])
        return term.step * dots + LOGIT_STEP * term.shifts[rows]


class EncoderReader:
    reads_text = True
    min_probability = LinearReader.min_probability
    min_sense_probability = LinearReader.min_sense_probability
    threshold = LinearReader.threshold
    translation_weight = LinearReader.translation_weight
    translation_temperature = LinearReader.translation_temperature

    def __init__(self, part: LanguagePart, encoder: WordEncoder) -> None:
        self._linear, self._encoder = LinearReader(part), encoder
        self._lexicon, self._terms = part.lexicon, part.encoder
        self.profile = self._linear.profile

    def read(
        self, text: RunningText, parse: Parse, wanted: np.ndarray | np.bool_
    ) -> tuple[Units, EncoderReading]:
        terms, (units, linear) = self._terms, self._linear.read(text, parse, wanted)
        found = np.zeros((len(units.start), len(terms.centre)), np.float32)
        ends = passage_ends(text.words, _LONGEST_PASSAGE)
        cuts = units.start.searchsorted(ends)
        for i in np.diff(cuts).nonzero()[0]:
            own = slice(cuts[i], cuts[i + 1])
            vectors = self._encoder.encode(self._spell(text, ends[i], ends[i + 1]))
            found[own] = describe(vectors, units.start[own] - ends[i], units.end[own] - ends[i])
        vectors = (found - terms.centre) @ terms.projection
        return units, EncoderReading(linear, terms, vectors)

    def _spell(self, text: RunningText, start: int, end: int) -> list[str]:
        spelling, written = self._lexicon.spelling, text.written
        return [
            written[place] if word == UNKNOWN_ID and written is not None else spelling(word)
            for place, word in enumerate(text.words[start:end].tolist(), start)
        ]


def encoder_reader(part: LanguagePart, model: str | None) -> Reader:
    """Use the table's own encoder, or the copy in `model`, if it serves the part's language."""
    about = part.table.meta.get("encoder")
    if not about:
        raise TableError(
            "This table was built without an encoder. "
            "Build it with --encoder MODEL, or leave out the pipe's 'encoder' setting."
        )
    if part.language not in about["languages"]:
        return LinearReader(part)
    # Tables of release 0.2 record no revision, and another model has other revisions.
    revision = about.get("revision") if model in (None, about["model"]) else None
    encoder = WordEncoder(model or about["model"], about["network"], revision)
    if encoder.fingerprint != about["fingerprint"]:
        raise PolysynsetError(
            f"The files of the encoder '{model or about['model']}' differ from those of "
            f"'{about['model']}' that the table was built with. "
            'Give a folder of those, as config={"encoder": "folder"}, or build the table again.'
        )
    return EncoderReader(part, encoder)
