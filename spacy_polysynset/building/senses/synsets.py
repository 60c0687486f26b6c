"""From translations to synsets."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from spacy_polysynset._shared.tally import PairIndex, rank_within, shares_within, sum_rows
from spacy_polysynset._shared.vectors import unit_rows
from spacy_polysynset.building.context.describers import unit_vectors
from spacy_polysynset.building.senses.clustering import cluster_senses, measure_affinities
from spacy_polysynset.building.senses.concepts import (
    concept_vectors,
    counted_shares,
    sense_concepts,
    weigh_concepts,
)
from spacy_polysynset.building.senses.evidence import BackTranslations, Evidence, topic_trust
from spacy_polysynset.building.senses.parameters import SYNSETS
from spacy_polysynset.building.senses.synonyms import join_synonyms
from spacy_polysynset.building.senses.translations import Translations
from spacy_polysynset.building.settings import MergeSettings
from spacy_polysynset.building.wordnet.inventory import Inventory
from spacy_polysynset.tagging.context import ContextDescriber


@dataclass(frozen=True)
class SenseConcepts:
    """What a wordnet says of the senses."""

    # Senses by concepts, and the concepts' topics.
    concepts: csr_array
    concept_vectors: np.ndarray
    # Each sense's share of its unit's uses, by the wordnet's counts.
    shares: np.ndarray


@dataclass(frozen=True)
class Synsets:
    """A sense belongs to one pivot unit; a synset joins senses. Synset 0 stands for "no sense"."""

    # Per translation: its sense or -1, and its synset.
    sense_of: np.ndarray
    synset_of: np.ndarray
    # Per synset: its commonest translation, and the topics that it goes with.
    cores: np.ndarray
    vectors: np.ndarray
    # Per sense: its pivot unit and synset, and its topics.
    sense_index: PairIndex
    sense_vectors: np.ndarray
    wordnet: SenseConcepts | None
    report: dict[str, Any]

    def find_senses(self, units: np.ndarray, synsets: np.ndarray) -> np.ndarray:
        """Return the sense of each of the pivot's members, or -1."""
        return self.sense_index.find(units, synsets)


def induce_synsets(
    translations: Translations,
    evidence: Evidence,
    describer: ContextDescriber,
    inventory: Inventory | None,
    settings: MergeSettings,
) -> Synsets:
    vectors = unit_vectors(describer)
    back = BackTranslations.of(translations, vectors)
    weighed = wordnet = None
    if inventory:
        words = describer.vectors[describer.vector_rows].astype(np.float32)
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

    glossed = None
    if inventory and weighed:
        concepts = sense_concepts(weighed, translations, sense_of, len(inventory.ilis))
        weights = np.bincount(sense_of[kept], translations.weight[kept])
        shares = counted_shares(inventory, concepts, translations.pivot[senses], weights)
        wordnet, glossed = SenseConcepts(concepts, glosses, shares), (concepts @ glosses)[sense_of]
    seen = unit_rows(evidence.topics + SYNSETS.genre * evidence.genres)
    clues = seen * evidence.topic_trust[:, None], back.meanings * back.trust[:, None], glossed
    topics, own = (
        _topics(groups, translations, evidence, *clues) for groups in (synset_of, sense_of + 1)
    )
    report = {
        "translations": len(kept),
        "noise": len(labels) - len(kept),
        "senses": len(senses),
        "synsets": len(leaders),
    }
    return Synsets(
        sense_of=sense_of,
        synset_of=synset_of,
        cores=cores,
        vectors=topics,
        sense_index=PairIndex(translations.pivot[senses], synset_of[senses]),
        sense_vectors=unit_rows(own[1:] + SYNSETS.synset_topics * topics[synset_of[senses]]),
        wordnet=wordnet,
        report=report,
    )


def _topics(
    groups: np.ndarray,
    translations: Translations,
    evidence: Evidence,
    seen: np.ndarray,
    paraphrased: np.ndarray,
    glossed: np.ndarray | None,
) -> np.ndarray:
    """Return a direction for each group of translations but group 0.

    It comes from the group's own uses and, as those may be few or narrow, from its paraphrases and
    its glosses too. Each of the three has a row per translation.
    """
    size = groups.max(initial=0) + 1
    share = shares_within(groups, np.sqrt(translations.weight))[:, None].astype(np.float32)
    uses = np.bincount(groups, evidence.uses, size)
    topics = unit_rows(sum_rows(groups, seen * share, size)) * topic_trust(uses)[:, None]
    topics += SYNSETS.paraphrase_topics * sum_rows(groups, paraphrased * share, size)
    if glossed is not None:
        topics += SYNSETS.gloss_topics * sum_rows(groups, glossed * share, size)
    topics[0] = 0
    return unit_rows(topics)
