"""The one formula: an option's prior, plus the product of its vector and the context's."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from spacy_polysynset._shared.blas import one_blas_thread
from spacy_polysynset._shared.ragged import expand
from spacy_polysynset.table.dictionary import VECTOR_STEP
from spacy_polysynset.table.ranking import Ranking
from spacy_polysynset.tagging.readers.options import Options
from spacy_polysynset.tagging.readers.student import UnitSequence

# "turkey" in lower case is this much less likely to be the country.
WRONG_CASE_SHARE = 0.05
_WRONG_CASE = np.log(np.float32(WRONG_CASE_SHARE))
# Few enough for their vectors to stay in the processor's cache.
_OPTIONS_AT_ONCE = 384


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
    # None ranks by frequency alone.
    network: Network | None

    def score(
        self, sequence: UnitSequence, places: np.ndarray, is_lower: np.ndarray | None = None
    ) -> Ranking:
        """Give log-odds to the options of the units at `places`, which must all have some."""
        ranking = priors(self.options, sequence, places, is_lower)
        sizes = ranking.offsets[1:] - ranking.offsets[:-1]
        has_rivals = sizes > 1
        if self.network is None or not np.count_nonzero(has_rivals):
            return ranking
        with one_blas_thread:
            contexts = self.network.read(sequence, places[has_rivals])
        contexts *= VECTOR_STEP
        rivals = has_rivals.repeat(sizes).nonzero()[0]
        concepts = self.options.concept.take(ranking.options.take(rivals))
        rows = np.arange(len(contexts)).repeat(sizes[has_rivals])
        products = np.empty(len(rivals), np.float32)
        for start in range(0, len(rivals), _OPTIONS_AT_ONCE):
            part = slice(start, start + _OPTIONS_AT_ONCE)
            vectors = self.network.vectors.take(concepts[part], 0).astype(np.float32)
            np.vecdot(vectors, contexts.take(rows[part], 0), products[part])
        scores = ranking.scores * np.float32(self.network.prior_power)
        scores[rivals] += products
        return Ranking(ranking.options, ranking.owners, ranking.offsets, scores)


def priors(
    options: Options, sequence: UnitSequence, places: np.ndarray, is_lower: np.ndarray | None = None
) -> Ranking:
    """`is_lower` is per place. Text in all capitals neither has a capital nor lacks one."""
    capitals = sequence.capitals.take(places)
    found, owners, offsets = expand(*options.spans(sequence.surfaces.take(places), capitals))
    is_lower = ~capitals if is_lower is None else is_lower
    is_wrong = options.has_capital.take(found) & is_lower.take(owners)
    return Ranking(found, owners, offsets, options.prior.take(found) + _WRONG_CASE * is_wrong)
