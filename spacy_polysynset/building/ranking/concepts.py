"""The models that choose a WordNet concept, once the synset is known."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array

from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset._shared.tally import key_pairs, rank_within, shares_within
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.ranking.models import stored_vectors
from spacy_polysynset.building.ranking.parameters import CONCEPT_MODELS
from spacy_polysynset.building.senses.members import Members
from spacy_polysynset.building.senses.synsets import Synsets
from spacy_polysynset.building.wordnet.inventory import Inventory
from spacy_polysynset.table.choices import PARTS_OF_SPEECH, Choices, stored_logits
from spacy_polysynset.table.schema import Concepts


def _row_shares(matrix: csr_array) -> csr_array:
    entries = matrix.tocoo()
    return csr_array((shares_within(entries.row, entries.data), entries.coords), matrix.shape)


def concept_models(
    inventory: Inventory, synsets: Synsets, pivot: Members, sides: Mapping[str, Side]
) -> tuple[Concepts, dict[str, Ragged]]:
    """Also return the concepts that each other language's wordnets list for its units."""
    tuned = CONCEPT_MODELS
    assert synsets.wordnet
    senses = synsets.find_senses(pivot.unit, pivot.synset)
    by_member = csr_array(synsets.wordnet.concepts[senses] * (senses >= 0)[:, None])
    by_member.eliminate_zeros()
    priors = inventory.priors[pivot.unit]
    scores = (by_member.power(tuned.translations_power) * priors.power(tuned.counts_power)).tocoo()
    member, concept = scores.coords
    share = shares_within(member, scores.data)

    # Each part of speech keeps its best, in case a tagger says that it is the one.
    by_pos = member * len(PARTS_OF_SPEECH) + inventory.pos[concept]
    rank = rank_within(by_pos, share)
    is_likely = (shares_within(by_pos, share) > tuned.min_pos_share) & (share > tuned.min_share)
    keep = (rank == 0) | (rank < tuned.per_pos) & is_likely
    own = member[keep], concept[keep], share[keep]

    weights = shares_within(pivot.synset, pivot.weight**tuned.member_power)
    shape = len(synsets.cores), len(pivot.unit)
    membership = csr_array((weights, (pivot.synset, np.arange(shape[1]))), shape)
    merged = (membership @ _row_shares(by_member * priors.power(tuned.synset_counts_power))).tocoo()
    synset, concept = merged.coords
    share = shares_within(synset, merged.data)
    keep = (rank_within(synset, share) < tuned.per_synset) & (share > tuned.min_synset_share)
    shared = synset[keep], concept[keep], share[keep]

    used = np.unique(np.r_[own[1], shared[1]])
    rivals = [c[np.bincount(g)[g] > 1] for g, c, _ in (own, shared)]
    vectors, scale = stored_vectors(synsets.wordnet.concept_vectors, np.concatenate(rivals))

    def choices(size: int, group: np.ndarray, concept: np.ndarray, share: np.ndarray) -> Choices:
        order = np.lexsort((-share, group))
        return Choices(
            offsets=group[order].searchsorted(np.arange(size + 1)),
            outcomes=used.searchsorted(concept[order]).astype(np.int32),
            bias=stored_logits(np.log(share[order] + 1e-9)),
            topic_weight=tuned.topic_weight / scale,
        )

    concepts = Concepts(
        ilis=[inventory.ilis[concept] for concept in used],
        pos=inventory.pos[used],
        vectors=vectors[used],
        by_member=choices(len(pivot.unit), *own),
        by_synset=choices(len(synsets.cores), *shared),
    )
    listed = {}
    for language, keys in inventory.senses.items():
        unit, concept = key_pairs(keys[np.isin(key_pairs(keys)[1], rivals[0])])
        offsets = unit.searchsorted(np.arange(sides[language].lexicon.unit_count + 1))
        listed[language] = Ragged(used.searchsorted(concept).astype(np.int32), offsets)
    return concepts, listed
