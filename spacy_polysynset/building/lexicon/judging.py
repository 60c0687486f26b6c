"""Judging a dictionary's lemmas by the corpus.

A dictionary gives each form one lemma, often not the one that a text means: "partie" is not
"partir", nor is "домен" a form of "домна".
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from spacy_polysynset.building.lexicon.paradigms import (
    stem_length,
    summed_by,
    translation_profiles,
)
from spacy_polysynset.building.lexicon.parameters import LEMMAS


class Usage(NamedTuple):
    """What the corpus shows of each word of a language."""

    words: list[str]
    counts: np.ndarray
    links: csr_array


def judged_lemmas(
    usage: Usage, listed: np.ndarray, is_lemma: np.ndarray, may_part: np.ndarray, is_pivot: bool
) -> np.ndarray:
    """Return each word's lemma, given the `listed` ones, which may be forms in their turn.

    Translations part no word of the pivot, since its lemmas are divided into senses anyway.
    """
    own, parent = np.arange(len(listed)), _without_cycles(listed, usage.counts)
    root, links = roots(parent), usage.links
    branch = _branches(usage.words, parent, root)
    # A word's family is itself and its own forms. Its rivals are its lemma's other branches.
    head = np.where(parent == root, own, parent)
    rival_uses = np.bincount(root, usage.counts)[root] - np.bincount(branch, usage.counts)[branch]
    uses = np.bincount(head, usage.counts, len(own))
    is_parted = is_lemma & (rival_uses < LEMMAS.rival_share * uses)
    paradigms, branches = summed_by(root, links)[root], summed_by(branch, links)[branch]
    families, rivals = summed_by(head, links), paradigms - branches
    if not is_pivot:
        is_parted |= _differ(links, links[parent]) | _differ(families, paradigms - families)
        is_unlike = (head == own) & (_overlaps(families, rivals) < LEMMAS.min_overlap)
        is_parted |= is_unlike & _differ(branches, rivals)
    is_parted &= may_part & (parent != own)

    # The parted words of a branch are mostly forms of one word, and draw its like forms along.
    leader = _leaders(usage, is_parted, is_lemma, branch)[branch]
    overlap = _overlaps(links, summed_by(branch, families * is_parted[:, None])[branch])
    is_alike = (overlap >= LEMMAS.min_overlap) | (links.sum(axis=1) < LEMMAS.links_to_judge)
    follows = is_parted & (head == own) & is_alike
    follows |= overlap > _overlaps(links, rivals).clip(LEMMAS.paradigm_overlap)
    return roots(np.select([follows, is_parted], [leader, own], parent))


def roots(lemma_of: np.ndarray) -> np.ndarray:
    """Follow chains of lemmas, until every lemma is its own."""
    lemma_of = lemma_of[lemma_of]
    lemma_of = lemma_of[lemma_of]
    lemma_of[lemma_of] = lemma_of
    return lemma_of


def _without_cycles(listed: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Of two words that are listed as each other's lemma, the one with more forms is right."""
    own = np.arange(len(listed))
    rank = np.lexsort((counts, np.bincount(listed, minlength=len(own)))).argsort()
    return np.where((listed[listed] == own) & (rank > rank[listed]), own, listed)


def _branches(words: list[str], parent: np.ndarray, root: np.ndarray) -> np.ndarray:
    """Group the forms that leave their lemma by the same letter, each named by its first word.

    Those of another word stay together so, and cannot vouch for each other.
    """
    first: dict[tuple[int, str], int] = {}
    branch = np.array(
        [
            first.setdefault((lemma, word[: stem_length(word, words[lemma]) + 1]), number)
            for number, (word, lemma) in enumerate(zip(words, root.tolist(), strict=True))
        ]
    )
    return np.where(parent == root, branch, branch[parent])


def _overlaps(first: csr_array, second: csr_array) -> np.ndarray:
    return (translation_profiles(first) * translation_profiles(second)).sum(axis=1)


def _differ(first: csr_array, second: csr_array) -> np.ndarray:
    """Mark the rows that translate unlike, where both have links enough to tell."""
    links = np.minimum(first.sum(axis=1), second.sum(axis=1))
    return (links >= LEMMAS.links_to_judge) & (_overlaps(first, second) < LEMMAS.min_overlap)


def _leaders(
    usage: Usage, is_parted: np.ndarray, is_lemma: np.ndarray, branch: np.ndarray
) -> np.ndarray:
    """Return the lemma for each branch's parted words: a common one with forms, or a short one."""
    parted, most = np.flatnonzero(is_parted), np.zeros(len(branch))
    counts = usage.counts[parted]
    lengths = np.array([len(usage.words[word]) for word in parted.tolist()])
    np.maximum.at(most, branch[parted], counts)
    is_rare = counts < LEMMAS.rival_share * most[branch[parted]]
    parted = parted[np.lexsort((-counts, lengths, ~is_lemma[parted], is_rare))]
    branches, first = np.unique(branch[parted], return_index=True)
    leaders = np.zeros(len(branch), int)
    leaders[branches] = parted[first]
    return leaders


def with_seen_lemmas(usage: Usage, lemma_of: np.ndarray) -> np.ndarray:
    """Replace a lemma that the corpus lacks by a word that all its forms begin with."""
    words, counts = usage.words, usage.counts
    is_unseen = (counts == 0) & (np.bincount(lemma_of, counts, len(words)) >= LEMMAS.unseen_uses)
    paradigms = defaultdict(list)
    for form in np.flatnonzero(is_unseen[lemma_of] & (counts > 0)).tolist():
        paradigms[lemma_of[form]].append(words[form])
    seen, stems = {words[word]: word for word in np.flatnonzero(counts).tolist()}, {}
    lemmas = {text for text, word in seen.items() if lemma_of[word] == word}
    for lemma, forms in paradigms.items():
        shared = forms[0][: min(stem_length(forms[0], form) for form in forms)]
        # It may be a lemma of its own: "oluştur" beside the listed "oluş" of "oluşturmak".
        longer = (shared[:cut] for cut in range(len(shared), len(words[lemma]), -1))
        if stem := shared if shared in forms else next(filter(lemmas.__contains__, longer), ""):
            stems[lemma] = seen[stem]
    old, new = np.array(list(stems.items()), int).reshape(-1, 2).T
    links, moved = summed_by(lemma_of, usage.links), np.arange(len(words))
    is_alike = _overlaps(links[old], links[lemma_of[new]]) >= LEMMAS.paradigm_overlap
    moved[old[is_alike]] = new[is_alike]
    return moved[lemma_of]
