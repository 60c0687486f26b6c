"""From translations to synsets."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from spacy_polysynset.induce.concepts import concept_vectors, sense_concepts, weigh_concepts
from spacy_polysynset.induce.evidence import BackTranslations, Evidence
from spacy_polysynset.induce.readers import unit_vectors
from spacy_polysynset.induce.senses import cluster_senses, measure_affinities
from spacy_polysynset.induce.synonyms import join_synonyms
from spacy_polysynset.induce.translations import Translations
from spacy_polysynset.settings import MergeSettings
from spacy_polysynset.table.context import ContextReader, unit_rows
from spacy_polysynset.tally import rank_within, shares_within, sum_rows
from spacy_polysynset.wordnet.inventory import Inventory


@dataclass(frozen=True)
class Synsets:
    """A sense belongs to one pivot unit; a synset joins senses. Synset 0 stands for "no sense"."""

    # Per translation: its sense or -1, and its synset.
    sense_of: np.ndarray
    synset_of: np.ndarray
    # Per synset: its commonest translation, and the topics that it goes with.
    cores: np.ndarray
    vectors: np.ndarray
    # With a wordnet: senses by concepts, and the concepts' topics.
    concepts: csr_array | None
    concept_vectors: np.ndarray | None
    report: dict[str, Any]


def induce_synsets(
    translations: Translations,
    evidence: Evidence,
    reader: ContextReader,
    inventory: Inventory | None,
    settings: MergeSettings,
) -> Synsets:
    vectors = unit_vectors(reader)
    back = BackTranslations.of(translations, vectors)
    weighed = glosses = concepts = None
    if inventory:
        words = reader.vectors[reader.vector_rows].astype(np.float32)
        glosses = concept_vectors(
            inventory, np.pad(words, ((0, len(vectors) - len(words)), (0, 0)))
        )
        weighed = weigh_concepts(inventory, glosses, translations, evidence, back)
    labels = cluster_senses(measure_affinities(translations, evidence, back, weighed), settings)
    kept = np.flatnonzero(labels >= 0)
    sense_of = np.full(len(labels), -1)
    senses, sense_of[kept] = np.unique(labels[kept], return_inverse=True)

    leader = np.arange(len(senses))
    if settings.across_pivots and len(senses):
        leader = join_synonyms(translations, sense_of, evidence, vectors)
    synset_of = np.zeros(len(labels), np.int32)
    leaders, numbers = np.unique(leader, return_inverse=True)
    synset_of[kept] = numbers[sense_of[kept]] + 1
    size = len(leaders) + 1
    cores = np.zeros(size, np.int64)
    commonest = kept[rank_within(synset_of[kept], translations.weight[kept]) == 0]
    cores[synset_of[commonest]] = commonest

    # Topics come from a synset's own uses and, as those may be few or narrow, from its paraphrases
    # and its glosses too.
    share = shares_within(synset_of, np.sqrt(translations.weight))[:, None].astype(np.float32)
    uses = np.bincount(synset_of, evidence.uses, size)
    seen = sum_rows(
        synset_of,
        unit_rows(evidence.topics + 0.5 * evidence.genres) * evidence.topic_trust[:, None] * share,
        size,
    )
    topics = unit_rows(seen) * np.sqrt(uses / (uses + 8))[:, None]
    topics += 0.5 * sum_rows(synset_of, back.meanings * back.trust[:, None] * share, size)
    if inventory and weighed:
        concepts = sense_concepts(weighed, translations, sense_of, len(inventory.ilis))
        topics += 1.2 * sum_rows(synset_of, (concepts @ glosses)[sense_of] * share, size)
    topics[0] = 0
    report = {
        "translations": len(kept),
        "noise": len(labels) - len(kept),
        "senses": len(senses),
        "synsets": len(leaders),
    }
    return Synsets(sense_of, synset_of, cores, unit_rows(topics), concepts, glosses, report)
