"""Making one synset of a word's concepts where they translate alike and are near in meaning."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from spacy_polysynset._shared.ragged import expand
from spacy_polysynset._shared.tally import key_pairs, pair_keys, row_dots, shares_within
from spacy_polysynset._shared.vectors import cosines
from spacy_polysynset.building.base.draft import Draft
from spacy_polysynset.table.dictionary import Dictionary, Meanings


@dataclass(frozen=True)
class MergeParameters:
    """Lower values give coarser synsets: languages agree more often, and an ID says less."""

    # The cosine of two concepts' vectors. It keeps homonyms apart, however they translate.
    min_nearness: float = 0.58
    # And this much more, where WordNet files them under different classes.
    other_class: float = 0.08
    # The mean overlap of their words, over the languages that have both.
    min_overlap: float = 0.22
    min_sum: float = 1.0
    # Counted as languages with no overlap, so that one shared word proves little.
    doubt: float = 0.7


MERGE = MergeParameters()


def choose_leaders(
    drafts: Sequence[Draft], dictionary: Dictionary, categories: Sequence[str]
) -> np.ndarray:
    """Return the concept whose synset each one joins. The first draft is the pivot's."""
    own, size = drafts[0].meanings, len(dictionary.keys)
    first, second = key_pairs(np.unique(_concept_pairs(own)))
    classes = np.unique(categories, return_inverse=True)[1]
    nearness = cosines(dictionary.vectors, first, second)
    nearness -= MERGE.other_class * (classes[first] != classes[second])
    is_near = (dictionary.pos[first] == dictionary.pos[second]) & (nearness >= MERGE.min_nearness)
    first, second, nearness = first[is_near], second[is_near], nearness[is_near]
    overlap = _overlap(drafts[1:], size, first, second)
    is_alike = (overlap >= MERGE.min_overlap) & (overlap + nearness >= MERGE.min_sum)

    weights = np.bincount(own.concept, own.weight, size)
    is_first = weights[first] >= weights[second]
    heavier, lighter = np.where(is_first, [first, second], [second, first])[:, is_alike]
    leaders = np.arange(size)
    # A concept joins only one that has joined none, so that a synset cannot drift along a chain.
    order = np.lexsort((-(overlap + nearness)[is_alike], lighter, -weights[lighter]))
    for leader, concept in zip(heavier[order].tolist(), lighter[order].tolist(), strict=True):
        if leaders[leader] == leader and leaders[concept] == concept:
            leaders[concept] = leader
    return leaders


def _concept_pairs(own: Meanings) -> np.ndarray:
    """Return the keys of the pairs of concepts that one word of the pivot stands for.

    A word of another language will not do: German "leihen" would join "lend" and "borrow".
    """
    later, row, _ = expand(np.arange(len(own.unit)) + 1, own.unit.searchsorted(own.unit, "right"))
    return pair_keys(own.concept[row], own.concept[later])


def _overlap(
    drafts: Sequence[Draft], size: int, first: np.ndarray, second: np.ndarray
) -> np.ndarray:
    profiles, present = [], np.zeros((size, len(drafts)), np.float32)
    for number, draft in enumerate(drafts):
        own = draft.meanings.take(draft.meanings.weight > 0)
        shares = np.sqrt(shares_within(own.concept, own.weight))
        profiles.append(
            csr_array((shares, (own.concept, own.unit)), (size, draft.lexicon.unit_count))
        )
        present[own.concept, number] = 1
    joined = hstack(profiles, "csr")
    languages = row_dots(present, first, present, second)
    return row_dots(joined, first, joined, second) / (languages + MERGE.doubt)
