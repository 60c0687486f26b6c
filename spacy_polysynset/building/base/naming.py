"""IDs for the synsets of a table with a dictionary. An ID stays only with the same meaning."""

from collections.abc import Mapping
from itertools import count
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from spacy_polysynset._shared.tally import row_dots, shares_within
from spacy_polysynset._shared.words import normalise
from spacy_polysynset.building.base.draft import Draft, heaviest
from spacy_polysynset.building.base.stock import Stock
from spacy_polysynset.building.senses.ids import hashed_id, one_to_one, readable
from spacy_polysynset.table import Table

# How far an heir's members must overlap the old ones: in the first language, and in the others.
_MIN_OWN_OVERLAP, _MIN_OTHER_OVERLAP = 0.35, 0.2
# What an heir counts for that holds none of the concepts to which the old synset was linked.
_UNLINKED = 0.25


def name_synsets(stock: Stock, drafts: Mapping[str, Draft], previous: Table | None) -> list[str]:
    """Name those that have no ID: as `previous` did, or else by a word and a concept's key."""
    ids, dictionary = stock.ids.copy(), stock.dictionary
    if previous is not None:
        for number, name in _inherited(stock, drafts, previous).items():
            ids[number] = name
    taken = {*ids, *(previous or ())}
    for draft in drafts.values():
        own = draft.meanings
        synsets = dictionary.synsets[own.concept]
        for row in heaviest(synsets, own.weight).tolist():
            if not ids[synset := synsets[row]]:
                word = normalise(draft.lexicon.spelling(own.unit[row]))
                key = dictionary.keys[dictionary.offsets[synset]]
                names = (hashed_id(word, "", key, attempt) for attempt in count())
                ids[synset] = next(name for name in names if name not in taken)
                taken.add(ids[synset])
    # A concept whose words are all too long to be units can still be reached as a hypernym.
    keys = (dictionary.keys[first] for first in dictionary.offsets[:-1].tolist())
    return [
        name or (key and hashed_id("concept", "", key, 0))
        for name, key in zip(ids, keys, strict=True)
    ]


def _inherited(stock: Stock, drafts: Mapping[str, Draft], previous: Table) -> dict[int, str]:
    """Pair unnamed synsets with free old IDs, one to one, the most used first."""
    dictionary, used = stock.dictionary, set(stock.ids)
    is_free = np.array([name not in used for name in previous.ids])
    is_unnamed = np.array([not name for name in stock.ids])
    shared = [language for language in previous.languages if language in drafts]
    if len(shared) < 2 or not is_free.any():
        return {}
    profiles = [_profiles(stock, drafts[language], previous) for language in shared]
    old, new = (profiles[0][0][is_free] @ profiles[0][1][is_unnamed].T).tocoo().coords
    old, new = np.flatnonzero(is_free)[old], np.flatnonzero(is_unnamed)[new]
    overlaps = np.array([row_dots(before, old, now, new) for before, now, *_ in profiles])
    # A language counts by how well the old table knew the synset in it.
    trust = np.log1p([previous.part(language).synset_weights[old] for language in shared[1:]])
    trust *= [np.diff(now.indptr)[new] > 0 for _, now, *_ in profiles[1:]]
    others = (overlaps[1:] * trust).sum(axis=0) / trust.sum(axis=0).clip(1e-9)
    linked = _concept_shares(stock, previous, np.flatnonzero(is_free))[old, new]
    is_heir = (overlaps[0] >= _MIN_OWN_OVERLAP) & (others >= _MIN_OTHER_OVERLAP)
    is_heir &= (
        row_dots(_namesakes(previous, shared[0], profiles[0][3]), old, profiles[0][1], new) > 0
    )
    if previous.dictionary:
        is_heir = (linked > 0.5) | is_heir & (dictionary.pos[dictionary.offsets[new]] < 0)
    # Of a word's senses that translate alike, the commonest is the one that the ID stood for.
    commonness = row_dots(profiles[0][0], old, profiles[0][2], new)
    fit = overlaps[0] * others**2 * commonness * (_UNLINKED + linked)
    uses = previous.part(shared[0]).synset_weights[old]
    is_heir &= fit >= 0.2 * _best_of(old, fit * is_heir)
    order = np.flatnonzero(is_heir)[np.argsort(-(fit * uses)[is_heir], kind="stable")]
    return one_to_one(zip(old[order].tolist(), new[order].tolist(), strict=True), previous)


def _namesakes(previous: Table, language: str, columns: dict[str, int]) -> csr_array:
    """Mark the word that each old ID was named after, or else its commonest word."""
    part, rows = previous.part(language), []
    for number, name in enumerate(previous.ids):
        words = [normalise(part.name(member)) for member in part.by_synset[number].tolist()]
        named = [word for word in words if name.startswith(f"{readable(word)}.")]
        rows += [(number, columns[word]) for word in (named or words)[:1]]
    return csr_array((np.ones(len(rows)), np.array(rows).T), (len(previous.ids), len(columns)))


def _best_of(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    best = np.zeros(groups.max(initial=0) + 1)
    np.maximum.at(best, groups, values)
    return best[groups]


def _profiles(stock: Stock, draft: Draft, previous: Table) -> tuple[Any, ...]:
    """Return synsets by spellings: the old, the new, and the new as shares of each word's uses.

    All hold square roots, so that the product of two rows is their overlap. Last come the columns.
    """
    part, own, columns = previous.part(draft.language), draft.meanings, dict[str, int]()
    old_words, new_words = (
        np.array([columns.setdefault(normalise(name), len(columns)) for name in names], int)
        for names in (
            map(part.name, range(len(part.units))),
            map(draft.lexicon.spelling, own.unit.tolist()),
        )
    )
    synsets = stock.dictionary.synsets[own.concept]
    views = [
        (part.synsets, old_words, shares_within(part.synsets, part.weights), len(previous.ids)),
        (synsets, new_words, shares_within(synsets, own.weight), len(stock.ids)),
        (synsets, new_words, shares_within(new_words, own.weight), len(stock.ids)),
    ]
    matrices = (
        csr_array((shares, (rows, words)), (size, len(columns)))
        for rows, words, shares, size in views
    )
    return *(matrix.sqrt() for matrix in matrices), columns


def _concept_shares(stock: Stock, previous: Table, numbers: np.ndarray) -> csr_array:
    """Return old synsets by new ones: the weight of the former's concepts that the latter holds."""
    dictionary = stock.dictionary
    rows = [
        (weight, number, dictionary.synsets[dictionary.numbers[key]])
        for number in numbers.tolist()
        for key, weight in previous.concept_keys(number)
        if key in dictionary.numbers
    ]
    weights, old, new = np.array(rows).reshape(-1, 3).T
    return csr_array(
        (weights, (old.astype(int), new.astype(int))), (len(previous.ids), len(stock.ids))
    )
