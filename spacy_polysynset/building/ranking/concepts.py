"""The models that choose a WordNet concept, once the synset is known."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from spacy_polysynset._shared.archive import prefixed
from spacy_polysynset._shared.tally import key_pairs, rank_within, shares_within
from spacy_polysynset.building.ranking.models import stored_vectors
from spacy_polysynset.building.senses.members import Members
from spacy_polysynset.building.senses.synsets import Synsets
from spacy_polysynset.building.wordnet.inventory import Inventory
from spacy_polysynset.table.choices import Choices, stored_logits
from spacy_polysynset.table.context import PARTS_OF_SPEECH
from spacy_polysynset.table.lexicon import Lexicon

_TOPIC_WEIGHT = 10.5
# A word's concept depends on its sense counts and on the sense's translations, to these powers.
_COUNTS_POWER = 0.7
_TRANSLATIONS_POWER = 0.25
_PER_PART_OF_SPEECH = 5
_MIN_SHARE = 0.03
_PER_SYNSET = 4
_MIN_SYNSET_SHARE = 0.04


def _row_shares(matrix: csr_array) -> csr_array:
    entries = matrix.tocoo()
    return csr_array((shares_within(entries.row, entries.data), entries.coords), matrix.shape)


def link_models(
    inventory: Inventory, synsets: Synsets, pivot: Members, lexicons: Mapping[str, Lexicon]
) -> dict[str, Any]:
    """The pivot's members choose among their own word's concepts; the rest among their synset's."""
    assert synsets.wordnet
    senses = synsets.find_senses(pivot.unit, pivot.synset)
    by_member = csr_array(synsets.wordnet.concepts[senses] * (senses >= 0)[:, None])
    by_member.eliminate_zeros()
    priors = inventory.priors[pivot.unit]
    scores = (by_member.power(_TRANSLATIONS_POWER) * priors.power(_COUNTS_POWER)).tocoo()
    member, concept = scores.coords
    share = shares_within(member, scores.data)

    # Each part of speech keeps its best, in case a tagger says that it is the one.
    by_pos = member * len(PARTS_OF_SPEECH) + inventory.pos[concept]
    rank = rank_within(by_pos, share)
    keep = (rank == 0) | (rank < _PER_PART_OF_SPEECH) & (
        shares_within(by_pos, share) > _MIN_SHARE
    ) & (share > 0.002)
    own = member[keep], concept[keep], share[keep]

    weights = shares_within(pivot.synset, pivot.weight**0.7)
    shape = len(synsets.cores), len(pivot.unit)
    membership = csr_array((weights, (pivot.synset, np.arange(shape[1]))), shape)
    merged = (membership @ _row_shares(by_member * priors.power(_COUNTS_POWER / 2))).tocoo()
    synset, concept = merged.coords
    share = shares_within(synset, merged.data)
    keep = (rank_within(synset, share) < _PER_SYNSET) & (share > _MIN_SYNSET_SHARE)
    shared = synset[keep], concept[keep], share[keep]

    used = np.unique(np.r_[own[1], shared[1]])
    rivals = [c[np.bincount(g)[g] > 1] for g, c, _ in (own, shared)]
    vectors, scale = stored_vectors(synsets.wordnet.concept_vectors, np.concatenate(rivals))
    entries = {
        "concepts/ilis": [inventory.ilis[concept] for concept in used],
        "concepts/pos": inventory.pos[used],
        "concepts/vectors": vectors[used],
    }
    for name, size, (group, concept, share) in (
        ("concepts/by_member", len(pivot.unit), own),
        ("concepts/by_synset", len(synsets.cores), shared),
    ):
        order = np.lexsort((-share, group))
        choices = Choices(
            offsets=group[order].searchsorted(np.arange(size + 1)),
            outcomes=used.searchsorted(concept[order]).astype(np.int32),
            bias=stored_logits(np.log(share[order] + 1e-9)),
            topic_weight=_TOPIC_WEIGHT / scale,
        )
        entries |= prefixed(name, choices.pack())
    for language, keys in inventory.senses.items():
        unit, concept = key_pairs(keys[np.isin(key_pairs(keys)[1], rivals[0])])
        listed = {
            "sizes": np.bincount(unit, minlength=lexicons[language].unit_count).astype(np.int32),
            "values": used.searchsorted(concept).astype(np.int32),
        }
        entries |= prefixed(f"{language}/concepts", listed)
    return entries
