"""Joining the senses of different pivot words that translate alike: "buy" and "purchase"."""

from collections import defaultdict

import numpy as np
from scipy.sparse import csr_array

from spacy_polysynset._shared.tally import pair_keys, rank_within, row_dots, shares_within, sum_rows
from spacy_polysynset._shared.vectors import unit_rows
from spacy_polysynset.building.senses.evidence import POS_SMOOTHING, Evidence
from spacy_polysynset.building.senses.parameters import SYNSETS
from spacy_polysynset.building.senses.translations import Translations


def join_synonyms(
    translations: Translations, sense_of: np.ndarray, evidence: Evidence, vectors: np.ndarray
) -> np.ndarray:
    """Return each sense's leader: the commoner sense that it joins, or itself.

    Only a leader can be joined, and a follower must resemble it directly, so no chain forms.
    """
    kept = np.flatnonzero(sense_of >= 0)
    sense, language = sense_of[kept], translations.language[kept]
    size = sense.max(initial=0) + 1
    weight = np.bincount(sense, translations.weight[kept], size)
    pivot = np.zeros(size, np.int64)
    pivot[sense] = translations.pivot[kept]

    # A sense's translations in each language are a view of it, trusted by their number.
    _, view = np.unique(pair_keys(sense, language), return_inverse=True)
    share = shares_within(view, translations.weight[kept])
    counts = np.zeros((size, len(translations.languages)))
    np.add.at(counts, (sense, language), translations.count[kept])
    trust = np.sqrt(np.log1p(counts))
    places, shape = (sense, translations.target[kept]), (size, translations.matrix.shape[1])
    profiles = csr_array((np.sqrt(share) * trust[sense, language], places), shape)

    main = csr_array((share >= SYNSETS.main_share, places), shape, np.float32)
    main.eliminate_zeros()
    rank = rank_within(np.zeros(size), weight)
    first, second = (main @ main.T).tocoo().coords
    wanted = (rank[first] > rank[second]) & (pivot[first] != pivot[second])
    first, second = first[wanted], second[wanted]
    overlap = row_dots(profiles, first, profiles, second) / row_dots(trust, first, trust, second)

    # One word may translate two unrelated ones ("avocat"), which their company gives away.
    pos = unit_rows(np.sqrt(sum_rows(sense, evidence.pos_sums[kept] + POS_SMOOTHING, size)))
    topics = unit_rows(sum_rows(sense, evidence.topics[kept], size))
    kinship = np.maximum(
        row_dots(vectors, pivot[first], vectors, pivot[second]),
        row_dots(topics, first, topics, second) - SYNSETS.topic_discount,
    )
    kinship = (kinship - SYNSETS.kinship_neutral).clip(max=SYNSETS.max_kinship)
    score = overlap + SYNSETS.kinship * kinship - (1 - row_dots(pos, first, pos, second))

    leader = np.arange(size)
    pivots: dict[int, set[int]] = defaultdict(set)
    order = np.lexsort((-score, rank[first]))
    order = order[score[order] > SYNSETS.join_above]
    for follower, head in zip(first[order].tolist(), second[order].tolist(), strict=True):
        is_free = leader[follower] == follower and leader[head] == head
        has_room = len(pivots[head]) < SYNSETS.max_pivot_words
        if is_free and has_room and pivot[follower] not in pivots[head]:
            leader[follower] = head
            pivots[head].add(pivot[follower])
    return leader
