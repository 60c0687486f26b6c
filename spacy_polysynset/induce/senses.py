"""Clustering each pivot unit's translations into senses."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from spacy_polysynset.induce.concepts import ConceptEvidence
from spacy_polysynset.induce.evidence import BackTranslations, Evidence
from spacy_polysynset.induce.translations import Translations
from spacy_polysynset.progress import track
from spacy_polysynset.ragged import expand
from spacy_polysynset.settings import MergeSettings
from spacy_polysynset.table.context import unit_rows

# Clusters merge while their mean affinity is above this. One too slight to stand alone joins its
# nearest if their affinity is above the second figure, and is otherwise dropped as noise.
_MERGE_ABOVE = -0.3
_ADOPT_ABOVE = -1.2


@dataclass(frozen=True)
class Affinities:
    """The log-odds, more or less, that two translations of one unit express one sense."""

    translations: Translations
    back: BackTranslations
    concepts: ConceptEvidence | None
    together: csr_array
    topics: np.ndarray
    topic_trust: np.ndarray
    root_pos: np.ndarray

    def terms(self, unit: int) -> dict[str, np.ndarray]:
        """Return one square matrix for each kind of evidence."""
        first, last = self.translations.offsets[unit : unit + 2]
        own = slice(first, last)
        back_trust = np.sqrt(np.outer(self.back.trust[own], self.back.trust[own]))
        topic_trust = np.outer(self.topic_trust[own], self.topic_trust[own])
        paraphrases = _dense_rows(self.back.shares, self.translations.target[own], without=unit)
        terms = {
            "paraphrases": back_trust * 3.0 * (np.sqrt(_cosines(unit_rows(paraphrases))) - 0.3),
            "meaning": back_trust * 2.0 * (_cosines(self.back.meanings[own]) - 0.45),
            "topic": topic_trust * 3.5 * (_cosines(self.topics[own]) - 0.52 * topic_trust),
            "pos": -5.0 * (0.95 - _cosines(self.root_pos[own])).clip(0),
            "rows": self._shared_rows(first, last),
        }
        if self.concepts and (posteriors := self.concepts.block(first, last)).shape[1] > 1:
            terms["wordnet"] = 2.5 * (_cosines(np.sqrt(posteriors)) - 0.75)
        return terms

    def _shared_rows(self, first: int, last: int) -> np.ndarray:
        """Compare how often two translations met in one row with how often chance would have it."""
        together = self.together
        places, rows, _ = expand(together.indptr[first:last], together.indptr[first + 1 : last + 1])
        met = np.zeros((last - first, last - first))
        met[rows, together.indices[places] - first] = together.data[places]
        language = self.translations.language[first:last]
        same = (language[:, None] == language).astype(float)
        chances = met @ same
        expected = chances * chances.T / (same @ chances + 1e-9)
        direct = np.log((met + 1.5) / (expected + 1.5)) + met / (np.minimum(chances, chances.T) + 2)
        # Two words of one language never meet, but synonyms meet the same third words.
        meetings = met.sum(axis=1)
        trust = np.sqrt(meetings / (meetings + 8))
        indirect = np.outer(trust, trust) * (_cosines(unit_rows(np.sqrt(met))) - 0.45)
        # Where two languages share no row, translations that each take most uses must overlap.
        weights = self.translations.weight[first:last]
        shares = weights / (same @ weights)
        forced = (shares[:, None] + shares - 1).clip(0) * (same @ chances == 0)
        return np.where(same, 2.0 * indirect, 1.2 * direct + 2.0 * forced)


def _cosines(rows: np.ndarray) -> np.ndarray:
    return rows @ rows.T


def _dense_rows(matrix: csr_array, rows: np.ndarray, without: int) -> np.ndarray:
    """Return some rows of a sparse matrix, with only the columns that they use."""
    places, owners, _ = expand(matrix.indptr[rows], matrix.indptr[rows + 1])
    columns, which = np.unique(matrix.indices[places], return_inverse=True)
    dense = np.zeros((len(rows), len(columns)), np.float32)
    dense[owners, which] = matrix.data[places]
    return dense * (columns != without)


def measure_affinities(
    translations: Translations,
    evidence: Evidence,
    back: BackTranslations,
    concepts: ConceptEvidence | None,
) -> Affinities:
    topics, pos = unit_rows(evidence.topics), np.sqrt(evidence.pos)
    together = evidence.together
    return Affinities(translations, back, concepts, together, topics, evidence.topic_trust, pos)


def cluster_senses(affinities: Affinities, settings: MergeSettings) -> np.ndarray:
    """Return each translation's sense, named by one of its translations; -1 for noise."""
    translations = affinities.translations
    sense_of = np.arange(len(translations))
    offsets = translations.offsets
    for unit in track(np.flatnonzero(np.diff(offsets) > 1).tolist(), "Finding senses"):
        own = slice(offsets[unit], offsets[unit + 1])
        terms, language = affinities.terms(unit), translations.language[own]
        if settings.synonyms:
            affinity = np.asarray(sum(terms.values()))
        else:
            affinity = np.where(language[:, None] == language, -1e9, terms["rows"] + _MERGE_ABOVE)
        clusters = _Clusters(affinity, translations.count[own], translations.weight[own])
        clusters.merge_while_above(_MERGE_ABOVE)
        clusters.settle_slight_ones(settings.max_senses)
        sense_of[own] = np.where(clusters.labels < 0, -1, clusters.labels + own.start)
    return sense_of


class _Clusters:
    """Average linkage: clusters must agree as wholes to merge, so none snowballs."""

    def __init__(self, affinity: np.ndarray, counts: np.ndarray, weights: np.ndarray) -> None:
        self.affinity = affinity.astype(np.float64)
        np.fill_diagonal(self.affinity, -np.inf)
        self.labels = np.arange(len(counts))
        self.counts, self.weights = counts.copy(), weights.copy()
        self.votes = np.sqrt(weights)

    def merge_while_above(self, threshold: float) -> None:
        while True:
            first, second = divmod(int(self.affinity.argmax()), len(self.labels))
            if self.affinity[first, second] <= threshold:
                return
            self._merge(first, second)

    def settle_slight_ones(self, most: int) -> None:
        total = self.weights.sum()
        for cluster in self.weights.argsort(kind="stable").tolist():
            remaining = np.count_nonzero(self.weights)
            if not self.weights[cluster] or remaining == 1:
                continue
            # The rarer a cluster, the more clearly it must differ from the rest.
            nearest = int(self.affinity[cluster].argmax())
            nearness = self.affinity[cluster, nearest]
            share = self.weights[cluster] / total
            is_slight = self.counts[cluster] < (5 if share < 0.005 else 3) and share < 0.05
            is_slight |= share < np.interp(nearness, [-1.8, -1.2, -0.6], [0.0005, 0.004, 0.06])
            if is_slight or remaining > most:
                if nearness > _ADOPT_ABOVE:
                    self._merge(nearest, cluster)
                else:
                    self._remove(cluster, -1)

    def _merge(self, kept: int, gone: int) -> None:
        votes = self.votes
        joined = votes[kept] * self.affinity[kept] + votes[gone] * self.affinity[gone]
        self.affinity[kept] = self.affinity[:, kept] = joined / (votes[kept] + votes[gone])
        for totals in (votes, self.counts, self.weights):
            totals[kept] += totals[gone]
        self._remove(gone, kept)

    def _remove(self, cluster: int, label: int) -> None:
        self.affinity[cluster] = self.affinity[:, cluster] = -np.inf
        self.weights[cluster] = 0
        self.labels[self.labels == cluster] = label
