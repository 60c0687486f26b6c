"""Tagging with a neural encoder, whose word vectors add one term to each of the usual choices."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from spacy_polysynset.errors import PolysynsetError, TableError
from spacy_polysynset.table.choices import Choices, Ranking
from spacy_polysynset.table.context import LOGIT_STEP, Context, unit_rows
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import UNKNOWN_ID, Units
from spacy_polysynset.tagging.readers.network import WordEncoder
from spacy_polysynset.tagging.readers.passages import passage_ends
from spacy_polysynset.tagging.tagger import Tagger, Text

# With at most six pieces to a word, this stays inside the 512 that encoders take.
_LONGEST_PASSAGE = 64


class EncodedContext(NamedTuple):
    """A `Context`, and what the encoder made of each unit."""

    features: np.ndarray
    topic: np.ndarray
    pos: np.ndarray
    encoded: np.ndarray


def describe(vectors: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Return the direction of each unit's words in a passage, then that of the whole passage."""
    places = np.arange(len(vectors))
    owns = (places >= start[:, None]) & (places < end[:, None])
    whole = unit_rows(vectors.sum(axis=0, keepdims=True))
    return np.hstack([unit_rows(owns @ vectors), whole.repeat(len(start), 0)])


@dataclass(frozen=True, kw_only=True)
class EncodedChoices(Choices):
    """Each option has a row of `directions`, to compare with some columns of the encoded unit."""

    directions: np.ndarray
    rows: np.ndarray
    first_column: int
    step: float
    shifts: np.ndarray

    def logits(self, groups: np.ndarray, context: Any) -> Ranking:
        ranking = super().logits(groups, context)
        if context is None:
            return ranking
        rows = self.rows[ranking.options]
        columns = slice(self.first_column, self.first_column + self.directions.shape[1])
        dots = np.vecdot(self.directions[rows], context.encoded[ranking.owners, columns])
        added = self.step * dots + LOGIT_STEP * self.shifts[rows]
        return ranking._replace(scores=ranking.scores + added)


class EncodedTagger(Tagger):
    def __init__(self, part: LanguagePart, encoder: WordEncoder) -> None:
        super().__init__(part)
        self.reads_unknown_words = True
        self._encoder, self._archive = encoder, part.table.archive
        self._prefix = f"encoder/{part.language}"
        self._centre = self._archive[f"{self._prefix}/centre"]
        self._projection = self._archive[f"{self._prefix}/projection"].astype(np.float32)
        self._senses = self._joined(self._senses, "senses")
        if self._concepts:
            self._concepts = self._joined(self._concepts, "concepts")
        self._into: dict[str, Choices | None] = {}

    def _joined(self, choices: Choices, name: str) -> Choices:
        entries = self._archive.section(f"{self._prefix}/{name}/")
        return EncodedChoices(**vars(choices), **entries) if entries else choices

    def _translations(self, target: str) -> Choices | None:
        if target not in self._into:
            model = super()._translations(target)
            self._into[target] = model and self._joined(model, f"into/{target}")
        return self._into[target]

    def _read(self, text: Text, units: Units) -> Context:
        found = np.zeros((len(units.start), len(self._centre)), np.float32)
        ends = passage_ends(text.words, _LONGEST_PASSAGE)
        cuts = units.start.searchsorted(ends)
        for i in np.diff(cuts).nonzero()[0]:
            own = slice(cuts[i], cuts[i + 1])
            vectors = self._encoder.read(self._spell(text, ends[i], ends[i + 1]))
            found[own] = describe(vectors, units.start[own] - ends[i], units.end[own] - ends[i])
        encoded = (found - self._centre) @ self._projection
        return EncodedContext(*super()._read(text, units), encoded)  # type: ignore[return-value]

    def _spell(self, text: Text, start: int, end: int) -> list[str]:
        spelling, written = self.part.lexicon.spelling, text.unknown
        return [
            written[place] if word == UNKNOWN_ID and written is not None else spelling(word)
            for place, word in enumerate(text.words[start:end].tolist(), start)
        ]


def encoded_tagger(part: LanguagePart, model: str | None) -> Tagger:
    """Use the table's own encoder, or the copy in `model`, if it serves the part's language."""
    about = part.table.meta.get("encoder")
    if not about:
        raise TableError(
            "This table was built without an encoder. "
            "Build it with --encoder MODEL, or leave out the pipe's 'encoder' setting."
        )
    if part.language not in about["languages"]:
        return Tagger(part)
    encoder = WordEncoder(model or about["model"], about["network"])
    if encoder.fingerprint != about["fingerprint"]:
        raise PolysynsetError(
            f"The files of the encoder '{model or about['model']}' differ from those of "
            f"'{about['model']}' that the table was built with. "
            'Give a folder of those, as config={"encoder": "folder"}, or build the table again.'
        )
    return EncodedTagger(part, encoder)
