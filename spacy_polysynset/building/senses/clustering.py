"""Clustering each pivot unit's translations into senses."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from spacy_polysynset._shared.progress import track
from spacy_polysynset._shared.ragged import expand
from spacy_polysynset._shared.tally import pair_keys
from spacy_polysynset._shared.vectors import unit_rows
from spacy_polysynset.building.senses.concepts import ConceptEvidence
from spacy_polysynset.building.senses.evidence import BackTranslations, Evidence
from spacy_polysynset.building.senses.parameters import CLUSTERING
from spacy_polysynset.building.senses.translations import Translations
from spacy_polysynset.building.settings import MergeSettings

# An affinity that no other evidence can make up for.
_NEVER = -1e9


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

    def terms(self, own: np.ndarray) -> dict[str, np.ndarray]:
        """`own` has a row of translations per unit. Return each kind of evidence as squares."""
        back_trust = np.sqrt(_products(self.back.trust[own]))
        topic_trust = _products(self.topic_trust[own])
        fit = CLUSTERING
        paraphrases = np.sqrt(self._shared_paraphrases(own)) - fit.paraphrases_neutral
        meaning = _cosines(self.back.meanings[own]) - fit.meaning_neutral
        topic = _cosines(self.topics[own]) - fit.topic_neutral * topic_trust
        terms = {
            "paraphrases": back_trust * fit.paraphrases * paraphrases,
            "meaning": back_trust * fit.meaning * meaning,
            "topic": topic_trust * fit.topic * topic,
            "pos": -fit.pos * (fit.pos_neutral - _cosines(self.root_pos[own])).clip(0),
            "rows": self._shared_rows(own),
            "leaning": fit.leaning * self._opposed_leaning(own),
        }
        if concepts := self.concepts:
            starts, ends = concepts.offsets[own], concepts.offsets[own + 1]
            places, rows, _ = expand(starts.ravel(), ends.ravel())
            roots = np.sqrt(concepts.posteriors[places])
            cosines = _sparse_cosines(roots, rows, concepts.concepts[places], own.shape)
            has_choice = (ends - starts > 1)[..., None]
            terms["wordnet"] = fit.wordnet * (cosines - fit.wordnet_neutral) * has_choice
        return terms

    def _opposed_leaning(self, own: np.ndarray) -> np.ndarray:
        """Compare the ways in which two translations differ from their unit's usual meaning.

        Only opposite ways are evidence: any two rare senses differ from a dominant one alike.
        """
        meanings = self.topics[own] * self.topic_trust[own, None]
        meanings += self.back.meanings[own] * self.back.trust[own, None]
        if self.concepts:
            meanings += self.concepts.topics[own]
        meanings, votes = unit_rows(meanings), np.sqrt(self.translations.count[own, None])
        usual = (meanings * votes).sum(axis=1) / votes.sum(axis=1)
        # Differences from a mean are opposed this much by chance.
        by_chance = -1 / (own.shape[1] - 1)
        return (_cosines(unit_rows(meanings - usual[:, None])) - by_chance).clip(max=0)

    def _shared_paraphrases(self, own: np.ndarray) -> np.ndarray:
        """Compare the other units that two translations also translate."""
        shares = self.back.shares[self.translations.target[own.ravel()]].tocoo()
        values = shares.data * (shares.col != self.translations.pivot[own.ravel()][shares.row])
        values /= np.sqrt(np.bincount(shares.row, values**2) + 1e-12)[shares.row]
        return _sparse_cosines(values, shares.row, shares.col, own.shape)

    def _shared_rows(self, own: np.ndarray) -> np.ndarray:
        """Compare how often two translations met in one row with how often chance would have it."""
        together = self.together[own.ravel()].tocoo()
        unit, row = np.divmod(together.row, own.shape[1])
        met = np.zeros((*own.shape, own.shape[1]))
        met[unit, row, together.col - own[unit, 0]] = together.data
        same = _same(self.translations.language[own]).astype(float)
        chances = met @ same
        expected = chances * chances.mT / (same @ chances + 1e-9)
        fit = CLUSTERING
        direct = np.log((met + fit.meetings_smoothing) / (expected + fit.meetings_smoothing))
        direct += met / (np.minimum(chances, chances.mT) + fit.meetings_half_trust)
        # Two words of one language never meet, but synonyms meet the same third words.
        meetings = met.sum(axis=2)
        trust = np.sqrt(meetings / (meetings + fit.companions_half_trust))
        indirect = _products(trust) * (
            _cosines(np.sqrt(met / (meetings[..., None] + 1e-12))) - fit.companions_neutral
        )
        # Where two languages share no row, translations that each take most uses must overlap.
        weights = self.translations.weight[own][..., None]
        shares = weights / (same @ weights)
        forced = (shares + shares.mT - 1).clip(0) * (same @ chances == 0)
        return np.where(
            same, fit.companions * indirect, fit.meetings * direct + fit.majority * forced
        )


def _products(values: np.ndarray) -> np.ndarray:
    return values[:, :, None] * values[:, None]


def _same(values: np.ndarray) -> np.ndarray:
    return values[:, :, None] == values[:, None]


def _cosines(rows: np.ndarray) -> np.ndarray:
    return rows @ rows.mT


def _sparse_cosines(
    values: np.ndarray, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, ...]
) -> np.ndarray:
    """`_cosines` for a sparse matrix with `shape[1]` rows for each of `shape[0]` units."""
    units, size = shape
    # With columns of its own, a unit's rows meet no other's.
    distinct, columns = np.unique(pair_keys(rows // size, columns), return_inverse=True)
    matrix = csr_array((values, (rows, columns)), (units * size, len(distinct)))
    products = (matrix @ matrix.T).tocoo()
    cosines = np.zeros((units * size, size), np.float32)
    cosines[products.row, products.col % size] = products.data
    return cosines.reshape(units, size, size)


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
    sizes = np.diff(translations.offsets)
    # Units with equally many translations are clustered together.
    for size in track(np.unique(sizes[sizes > 1]).tolist(), "Finding senses"):
        own = translations.offsets[:-1][sizes == size, None] + np.arange(size)
        terms = affinities.terms(own)
        if settings.synonyms:
            affinity = np.asarray(sum(terms.values()))
        else:
            affinity = np.where(
                _same(translations.language[own]), _NEVER, terms["rows"] + CLUSTERING.merge_above
            )
        clusters = _Clusters(affinity, translations.count[own], translations.weight[own])
        clusters.merge_while_above(CLUSTERING.merge_above)
        clusters.settle_slight_ones(settings.max_senses)
        sense_of[own] = np.where(clusters.labels < 0, -1, clusters.labels + own[:, :1])
    return sense_of


class _Clusters:
    """Average linkage: clusters must agree as wholes to merge, so none snowballs.

    Every array has a row per unit, and each step takes one cluster from each of some units.
    """

    def __init__(self, affinity: np.ndarray, counts: np.ndarray, weights: np.ndarray) -> None:
        self.units, own = map(np.arange, counts.shape)
        self.affinity = affinity.astype(np.float64)
        self.affinity[:, own, own] = -np.inf
        self.labels = np.tile(own, (len(counts), 1))
        self.counts, self.weights = counts.copy(), weights.copy()
        self.votes = np.sqrt(weights)

    def merge_while_above(self, threshold: float) -> None:
        units = self.units
        while len(units):
            closest = self.affinity[units].reshape(len(units), -1).argmax(axis=1)
            first, second = np.divmod(closest, self.labels.shape[1])
            is_close = self.affinity[units, first, second] > threshold
            units = units[is_close]
            self._merge(units, first[is_close], second[is_close])

    def settle_slight_ones(self, most: int) -> None:
        units, total, fit = self.units, self.weights.sum(axis=1), CLUSTERING
        for cluster in self.weights.argsort(axis=1, kind="stable").T:
            remaining = np.count_nonzero(self.weights, axis=1)
            # The rarer a cluster, the more clearly it must differ from the rest.
            nearest = self.affinity[units, cluster].argmax(axis=1)
            nearness = self.affinity[units, cluster, nearest]
            share = self.weights[units, cluster] / total
            needed = np.where(share < fit.stray_share, fit.stray_count, fit.slight_count)
            is_slight = (self.counts[units, cluster] < needed) & (share < fit.slight_share)
            is_slight |= share < np.interp(nearness, fit.nearness, fit.needed_share)
            goes = (share > 0) & (remaining > 1) & (is_slight | (remaining > most))
            adopted = goes & (nearness > fit.adopt_above)
            dropped = goes & ~adopted
            self._merge(units[adopted], nearest[adopted], cluster[adopted])
            self._remove(units[dropped], cluster[dropped], np.array(-1))

    def _merge(self, units: np.ndarray, kept: np.ndarray, gone: np.ndarray) -> None:
        votes, affinity = self.votes[..., None], self.affinity
        joined = sum(votes[units, part] * affinity[units, part] for part in (kept, gone))
        joined /= votes[units, kept] + votes[units, gone]
        affinity[units, kept] = affinity[units, :, kept] = joined
        for totals in (self.votes, self.counts, self.weights):
            totals[units, kept] += totals[units, gone]
        self._remove(units, gone, kept)

    def _remove(self, units: np.ndarray, cluster: np.ndarray, label: np.ndarray) -> None:
        self.affinity[units, cluster] = self.affinity[units, :, cluster] = -np.inf
        self.weights[units, cluster] = 0
        labels = self.labels[units]
        self.labels[units] = np.where(labels == cluster[:, None], label[..., None], labels)
