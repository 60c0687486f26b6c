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
from spacy_polysynset._shared.vectors import unit_rows
from spacy_polysynset.building.senses.evidence import BackTranslations, Evidence
from spacy_polysynset.building.senses.parameters import CONCEPTS, EVIDENCE
from spacy_polysynset.building.senses.translations import Translations
from spacy_polysynset.building.wordnet.inventory import Inventory
from spacy_polysynset.table.choices import PARTS_OF_SPEECH


def concept_vectors(inventory: Inventory, topic_vectors: np.ndarray) -> np.ndarray:
    """Place each concept among the topics, by its words, its gloss and its neighbours'."""
    own = unit_rows(
        unit_rows(inventory.glosses @ topic_vectors)
        + CONCEPTS.names * unit_rows(inventory.names @ topic_vectors)
    )
    vectors = unit_rows(own + CONCEPTS.relatives * unit_rows(inventory.related @ own))
    # All glosses share the language of definitions, which is no topic.
    return unit_rows(vectors - CONCEPTS.centring * vectors.mean(axis=0))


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
    nearby = csr_array(names + CONCEPTS.related_synonym * few @ inventory.related @ names)
    targets = translations.target[owners]
    synonymy = row_dots(back.shares, targets, nearby, concepts)
    synonymy -= _entries(back.shares, targets, pivot[owners]) * _entries(
        nearby, concepts, pivot[owners]
    )

    topics = unit_rows(evidence.topics) * evidence.topic_trust[:, None]
    pos = inventory.pos[concepts]
    by_pos = owners * len(PARTS_OF_SPEECH) + pos
    pos_prior = np.bincount(by_pos, prior)[by_pos]
    odds = np.exp(
        CONCEPTS.listed * is_listed
        + CONCEPTS.synonym * np.tanh(synonymy)
        + CONCEPTS.meaning * back.trust[owners] * row_dots(back.meanings, owners, vectors, concepts)
        + CONCEPTS.topic * row_dots(topics, owners, vectors, concepts)
    )
    pos_odds = (evidence.pos[owners, pos] + EVIDENCE.pos_floor) ** CONCEPTS.pos_power
    odds *= (prior / pos_prior) ** CONCEPTS.prior_power * pos_odds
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
    entries = concepts.tocoo()
    sense, concept = entries.coords
    _, rivals = np.unique(pair_keys(units[sense], concept), return_inverse=True)
    claims = shares_within(rivals, entries.data * weights[sense] ** CONCEPTS.weight_power)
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
    share = shares_within(view_of, translations.weight**CONCEPTS.weight_power)
    views = Tally.of(pair_keys(view_of[owners], weighed.concepts[kept]), share[owners] * posteriors)
    view, concept = key_pairs(views.keys)
    sense_of_view = np.zeros(len(counts), np.int64)
    sense_of_view[view_of] = sense_of.clip(0)
    trust = counts / (counts + CONCEPTS.view_half_trust)
    trust /= np.bincount(sense_of_view, trust)[sense_of_view] ** CONCEPTS.view_damping
    logs = Tally.of(
        pair_keys(sense_of_view[view], concept),
        trust[view] * np.log(views.sums + CONCEPTS.view_floor),
    )
    sense, concept = key_pairs(logs.keys)
    shape = sense_of.max(initial=0) + 1, concepts
    return csr_array((shares_within(sense, np.exp(logs.sums)), (sense, concept)), shape)


def _entries(matrix: csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    matrix.sort_indices()
    return matrix[rows, columns] if len(rows) else np.zeros(0)
