"""The one formula: an option's prior, plus the product of its vector and the context's."""

from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from spacy_polysynset._shared.blas import one_blas_thread
from spacy_polysynset._shared.ragged import expand
from spacy_polysynset.table.dictionary import VECTOR_STEP
from spacy_polysynset.table.ranking import Ranking
from spacy_polysynset.tagging.grammar.kinds import KINDS
from spacy_polysynset.tagging.grammar.roles import NOMINAL, PREDICATE, ROLE_ODDS, VERBAL
from spacy_polysynset.tagging.readers.options import Options
from spacy_polysynset.tagging.readers.student import UnitSequence
from spacy_polysynset.tagging.text import LOWER

# "turkey" in lower case is this much less likely to be the country.
WRONG_CASE_SHARE = 0.05
_WRONG_CASE = np.log(np.float32(WRONG_CASE_SHARE))
# Few enough for their vectors to stay in the processor's cache.
_OPTIONS_AT_ONCE = 384
# BLAS starts no threads for so few.
_FEW_UNITS = 6
_STEP = np.array(VECTOR_STEP, np.float32)


class Network(Protocol):
    """The student or the encoder."""

    # Whether it needs `UnitSequence.written`.
    reads_text: bool
    # Each concept's vector, and how far a prior is believed beside it.
    vectors: np.ndarray
    prior_power: float
    # What its log-odds must be divided by to give calibrated probabilities.
    temperature: float

    def read(self, sequence: UnitSequence, places: np.ndarray) -> np.ndarray:
        """Return the context vector of the units at `places`."""


@dataclass(frozen=True)
class ConceptScorer:
    options: Options
    # Each option's kind; see `grammar.kinds`.
    kinds: np.ndarray
    # None ranks by frequency alone.
    network: Network | None

    def score(self, sequence: UnitSequence, places: np.ndarray) -> Ranking:
        """Give log-odds to the options of the units at `places`, which must all have some."""
        ranking = self._in_context(priors(self.options, sequence, places), sequence, places)
        if sequence.roles is None:
            return ranking
        cells = (KINDS * sequence.roles.take(places).astype(np.intp)).take(ranking.owners)
        return ranking.plus(self._role_odds.take(cells + self.kinds.take(ranking.options)))

    @cached_property
    def _role_odds(self) -> np.ndarray:
        if self.network:
            return ROLE_ODDS * np.float32(self.network.temperature)
        odds = ROLE_ODDS.copy()
        odds[[NOMINAL, VERBAL, PREDICATE]] = 0
        return odds

    def _in_context(self, ranking: Ranking, sequence: UnitSequence, places: np.ndarray) -> Ranking:
        sizes = ranking.offsets[1:] - ranking.offsets[:-1]
        has_rivals = sizes > 1
        if self.network is None or not len(read := has_rivals.nonzero()[0]):
            return ranking
        with one_blas_thread if len(read) > _FEW_UNITS else nullcontext():
            contexts = self.network.read(sequence, places.take(read))
        rivals = has_rivals.take(ranking.owners).nonzero()[0]
        concepts = self.options.concept.take(ranking.options.take(rivals))
        rows = np.arange(len(read)).repeat(sizes.take(read))
        products = np.empty(len(rivals), np.float32)
        for start in range(0, len(rivals), _OPTIONS_AT_ONCE):
            part = slice(start, start + _OPTIONS_AT_ONCE)
            vectors = self.network.vectors.take(concepts[part], 0).astype(np.float32)
            np.vecdot(vectors, contexts.take(rows[part], 0), products[part])
        scores = ranking.scores * np.float32(self.network.prior_power)
        scores[rivals] += products * _STEP
        return Ranking(ranking.options, ranking.owners, ranking.offsets, scores)


def priors(options: Options, sequence: UnitSequence, places: np.ndarray) -> Ranking:
    capitals = sequence.capitals.take(places)
    found, owners, offsets = expand(*options.spans(sequence.surfaces.take(places), capitals))
    # Text in all capitals neither has a capital nor lacks one.
    is_lower = (
        ~capitals if sequence.cases is None else (sequence.cases.take(places) == LOWER) & ~capitals
    )
    is_wrong = options.has_capital.take(found) & is_lower.take(owners)
    return Ranking(found, owners, offsets, options.prior.take(found) + _WRONG_CASE * is_wrong)
