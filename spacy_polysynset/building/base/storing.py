"""From a finished draft to what a table stores of its language."""

from dataclasses import replace

import numpy as np

from spacy_polysynset._shared.tally import Tally, pair_keys
from spacy_polysynset.building.base.draft import Draft
from spacy_polysynset.building.base.members import Carried
from spacy_polysynset.table import Table
from spacy_polysynset.table.dictionary import Dictionary, Pairs
from spacy_polysynset.table.dictionary_schema import Counts, DictionaryLanguage

# A pair that was seen less says no more than its two words' frequencies do.
_MIN_PAIR_WEIGHT = 0.8


def word_pairs(
    draft: Draft, pivot: Draft, sources: np.ndarray, synsets: np.ndarray, carried: Carried
) -> Draft:
    """Add the links of `carried`, whose rows have these pivot units and synsets, to the base's."""
    rows, which = np.unique(np.c_[synsets, carried.unit, sources], axis=0, return_inverse=True)
    weights = np.bincount(which, carried.weight, len(rows))
    totals = {
        (synset, unit, pivot.lexicon.spelling(source)): weight
        for (synset, unit, source), weight in zip(rows.tolist(), weights.tolist(), strict=True)
        if weight >= _MIN_PAIR_WEIGHT
    }
    if old := draft.pairs.get(pivot.language):
        keys = zip(old.synset.tolist(), old.unit.tolist(), old.other, strict=True)
        for key, weight in zip(keys, old.weight.tolist(), strict=True):
            totals[key] = totals.get(key, 0) + weight
    ordered = sorted(totals)
    synset, unit = np.array([key[:2] for key in ordered], int).reshape(-1, 2).T
    pairs = Pairs(
        unit, synset, [key[2] for key in ordered], np.array([totals[key] for key in ordered])
    )
    return replace(draft, pairs=draft.pairs | {pivot.language: pairs})


def stored_language(
    draft: Draft, dictionary: Dictionary, tags: Tally | None = None, uses: Tally | None = None
) -> DictionaryLanguage:
    """`tags` counts units with synsets in the corpus, and `uses` the units alone."""
    counts, size = None, draft.lexicon.unit_count
    if tags and uses:
        units, synsets = draft.meanings.member_keys(dictionary)
        members = np.ceil(tags.get(pair_keys(units, synsets)) - 0.3).astype(np.int32)
        seen = uses.get(np.arange(size))[:, 1] * (np.bincount(units[1:], minlength=size) > 0)
        counts = Counts(
            members, np.maximum(seen, np.bincount(units, members, size)).astype(np.int32)
        )
    return DictionaryLanguage(draft.lexicon, draft.senses, draft.pairs, counts, draft.listed)


def expected_uses(draft: Draft, dictionary: Dictionary) -> tuple[Tally, Tally]:
    """Return the tallies for `stored_language` of a general table, whose counts are its weights."""
    own = draft.meanings
    tags = Tally.of(pair_keys(own.unit, dictionary.synsets[own.concept]), own.weight)
    return tags, Tally.of(own.unit, np.c_[own.weight, own.weight])


def earlier_uses(draft: Draft, base: Table | None) -> tuple[Tally, Tally]:
    """Return a base's own counts as the tallies for `stored_language`; without one, none."""
    if base is None or draft.language not in base.languages:
        none = np.zeros(0, np.int64)
        return Tally.of(none), Tally(none, np.zeros((0, 2)))
    part = base.part(draft.language)
    units = draft.moved(np.arange(part.lexicon.unit_count), len(part.lexicon.words))
    tags = Tally.of(pair_keys(units[part.units], part.synsets), part.counts)
    return tags, Tally(units, np.c_[part.uses, part.uses])
