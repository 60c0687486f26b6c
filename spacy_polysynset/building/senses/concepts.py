"""Weighing WordNet's concepts for each translation, and then for each sense."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from spacy_polysynset._shared.ragged import expand
from spacy_polysynset._shared.tally import (
    Tally,
    find,
    key_pairs,
    pair_keys,
    row_dots,
    shares_within,
)
from spacy_polysynset.building.senses.evidence import BackTranslations, Evidence
from spacy_polysynset.building.senses.translations import Translations
from spacy_polysynset.building.wordnet.inventory import Inventory
from spacy_polysynset.table.context import unit_rows

# The log-odds that each kind of evidence is worth.
_LISTED = 2.2
_SYNONYM = 4.0
_MEANING = 5.0
_TOPIC = 8.0
# How far the sense counts bind a translation, which may well stand for a rare sense.
_PRIOR_POWER = 0.5


def concept_vectors(inventory: Inventory, topic_vectors: np.ndarray) -> np.ndarray:
    """Place each concept among the topics, by its words, its gloss and its neighbours'."""
    own = unit_rows(
        unit_rows(inventory.glosses @ topic_vectors)
        + 0.5 * unit_rows(inventory.names @ topic_vectors)
    )
    vectors = unit_rows(own + 0.8 * unit_rows(inventory.related @ own))
    # All glosses share the language of definitions, which is no topic.
    return unit_rows(vectors - 0.7 * vectors.mean(axis=0))


@dataclass(frozen=True)
class ConceptEvidence:
    """Each translation paired with each concept of its pivot unit, in `Inventory.priors` order."""

    offsets: np.ndarray
    owners: np.ndarray
    concepts: np.ndarray
    posteriors: np.ndarray

    # Per translation: the direction of its likely concepts.
    topics: np.ndarray


def weigh_concepts(
    inventory: Inventory,
    vectors: np.ndarray,
    translations: Translations,
    evidence: Evidence,
    back: BackTranslations,
) -> ConceptEvidence:
    priors, pivot = inventory.priors, translations.pivot
    places, owners, offsets = expand(priors.indptr[pivot], priors.indptr[pivot + 1])
    concepts, prior = priors.indices[places], priors.data[places]

    is_listed = np.zeros(len(owners))
    for language, senses in inventory.senses.items():
        own = translations.language[owners] == translations.languages.index(language)
        is_listed[own] = find(senses, pair_keys(translations.unit[owners[own]], concepts[own])) >= 0

    # "rive" also translates "shore"; a concept named so, or next to one, gains.
    names = inventory.names.sign()
    few = diags_array(1 / np.sqrt(inventory.related.sum(axis=1) + 1))
    nearby = csr_array(names + 0.6 * few @ inventory.related @ names)
    targets = translations.target[owners]
    synonymy = row_dots(back.shares, targets, nearby, concepts)
    synonymy -= _entries(back.shares, targets, pivot[owners]) * _entries(
        nearby, concepts, pivot[owners]
    )

    topics = unit_rows(evidence.topics) * evidence.topic_trust[:, None]
    pos = inventory.pos[concepts]
    pos_prior = np.bincount(owners * 4 + pos, prior, 4 * len(pivot))[owners * 4 + pos]
    odds = np.exp(
        _LISTED * is_listed
        + _SYNONYM * np.tanh(synonymy)
        + _MEANING * back.trust[owners] * row_dots(back.meanings, owners, vectors, concepts)
        + _TOPIC * row_dots(topics, owners, vectors, concepts)
    )
    odds *= (prior / pos_prior) ** _PRIOR_POWER * (evidence.pos[owners, pos] + 0.003) ** 1.5
    posteriors = shares_within(owners, odds)
    by_translation = csr_array(
        (posteriors, concepts, offsets), (len(pivot), len(vectors)), np.float32
    )
    return ConceptEvidence(
        offsets, owners, concepts, posteriors, unit_rows(by_translation @ vectors)
    )


def counted_shares(
    inventory: Inventory, concepts: csr_array, units: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Return each sense's share of its unit by the wordnet's counts; 0 if that lacks the unit.

    `concepts`, `units` and `weights` are per sense.
    """
    links = concepts.tocoo()
    sense, concept = links.coords
    _, rivals = np.unique(pair_keys(units[sense], concept), return_inverse=True)
    claims = shares_within(rivals, links.data * weights[sense] ** 0.7)
    return np.bincount(
        sense, claims * _entries(inventory.priors, units[sense], concept), len(units)
    )


def sense_concepts(
    weighed: ConceptEvidence, translations: Translations, sense_of: np.ndarray, concepts: int
) -> csr_array:
    """Return senses by concepts. Translations add up in a language, and intersect across."""
    kept = sense_of[weighed.owners] >= 0
    owners, posteriors = weighed.owners[kept], weighed.posteriors[kept]
    _, view_of = np.unique(pair_keys(sense_of + 1, translations.language), return_inverse=True)
    counts = np.bincount(view_of, translations.count)
    share = shares_within(view_of, translations.weight**0.7)
    views = Tally.of(pair_keys(view_of[owners], weighed.concepts[kept]), share[owners] * posteriors)
    view, concept = key_pairs(views.keys)
    sense_of_view = np.zeros(len(counts), np.int64)
    sense_of_view[view_of] = sense_of.clip(0)
    trust = counts / (counts + 4)
    trust /= np.bincount(sense_of_view, trust)[sense_of_view] ** 0.7
    logs = Tally.of(
        pair_keys(sense_of_view[view], concept), trust[view] * np.log(views.sums + 1e-4)
    )
    sense, concept = key_pairs(logs.keys)
    shape = sense_of.max(initial=0) + 1, concepts
    return csr_array((shares_within(sense, np.exp(logs.sums)), (sense, concept)), shape)


def _entries(matrix: csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    matrix.sort_indices()
    return matrix[rows, columns] if len(rows) else np.zeros(0)
