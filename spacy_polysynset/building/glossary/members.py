"""Making a glossary's terms members of their synsets, and giving them their weight."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.tally import Tally, pair_keys
from spacy_polysynset.building.base.draft import Draft
from spacy_polysynset.table.dictionary import Dictionary, Listed, Meanings, Pairs
from spacy_polysynset.tagging.readers.options import NAME_SHARE

# All of a language's weights bear a little on every choice, so a glossary adds next to none.
_NEW_WORD_WEIGHT = 0.002
# The share of a word's uses that go to a glossary's senses, and to a preferred one.
TERM_SHARE, PREFERRED_SHARE = 0.9, 0.9995
# How many times the links of all other pairs of its synset a glossary's pair has.
_PAIR_ODDS, _LEAST_PAIR_WEIGHT = 20, 100


class Member(NamedTuple):
    unit: int
    synset: int
    case: int
    is_main: bool


def with_members(draft: Draft, members: Sequence[Member], dictionary: Dictionary) -> Draft:
    """Add members that `draft` lacks. A known word's senses make room for the new one."""
    own = draft.meanings
    unit, synset, case, _ = np.array(list(dict.fromkeys(members)), int).reshape(-1, 4).T
    concept, size = dictionary.offsets[synset], draft.lexicon.unit_count
    before, senses = (np.bincount(own.unit, each, size) for each in (own.weight, None))
    strongest = np.full(len(dictionary.sizes), _NEW_WORD_WEIGHT)
    np.maximum.at(strongest, dictionary.synsets[own.concept], own.weight)
    weight = np.where(before[unit] > 0, before[unit] / senses[unit].clip(1), strongest[synset])
    draft = draft.with_meanings(Meanings(unit, concept, weight, case))
    own = draft.meanings
    scale = before / np.bincount(own.unit, own.weight, size).clip(1e-30)
    weights = own.weight * np.where(before > 0, scale, 1)[own.unit]
    return draft.with_weights(weights).with_lemmas(unit, dictionary.pos[concept])


def without_members(draft: Draft, members: Sequence[Member], dictionary: Dictionary) -> Draft:
    own, lexicon = draft.meanings, draft.lexicon
    unit, synset, *_ = np.array(members, int).reshape(-1, 4).T
    keys = pair_keys(own.unit, dictionary.synsets[own.concept])
    own = own.take(~np.isin(keys, pair_keys(unit, synset)))
    # A phrase that has no sense left would hide those of its words.
    is_idle = np.isin(np.arange(lexicon.unit_count), np.setdiff1d(unit, own.unit))
    lexicon = replace(lexicon, is_matched=lexicon.matched & ~is_idle[len(lexicon.words) :])
    return replace(draft, lexicon=lexicon, senses=replace(draft.senses, meanings=own))


def favouring(
    draft: Draft, wanted: Mapping[int, set[int]], share: float, dictionary: Dictionary
) -> Draft:
    """Give some synsets of each unit at least `share` of its uses, those as another's form too."""
    own, weights = draft.meanings, draft.meanings.weight.copy()
    for unit, synsets in wanted.items():
        rows = np.array(draft.rows_of(unit), int)
        is_wanted = np.isin(dictionary.synsets[own.concept[rows]], list(synsets))
        weights[rows[is_wanted]] = own.weight[rows[is_wanted]].clip(1e-6)
        total, uses = weights[rows].sum(), draft.concepts_of(unit)[1].sum()
        if 0 < (present := weights[rows[is_wanted]].sum()) < share * uses:
            needed = share * total + max(uses - total, 0) * share / (1 - share)
            rest = min(1, (1 - share) * total / max(total - present, 1e-30))
            weights[rows] *= np.where(is_wanted, max(needed / present, 1), rest)
    return draft.with_weights(weights)


def always_found(draft: Draft, units: Sequence[int], most_senseless: float = NAME_SHARE) -> Draft:
    """Match these phrases, and take no form of these words for a name. Grammar stays grammar."""
    lexicon, forms = draft.lexicon, draft.forms
    is_term = np.zeros(lexicon.unit_count, bool)
    is_term[forms.word[np.isin(forms.unit, units)]] = True
    senseless = draft.senses.senseless
    senseless = np.where(is_term & (senseless < 2 * most_senseless), 0, senseless)
    lexicon = replace(lexicon, is_matched=lexicon.matched | is_term[len(lexicon.words) :])
    return replace(draft, lexicon=lexicon, senses=replace(draft.senses, senseless=senseless))


def with_listed(draft: Draft, members: Sequence[Member]) -> Draft:
    """A synset's main terms take the place of those that an earlier glossary gave it."""
    unit, synset, _, is_main = np.array(members, np.int32).reshape(-1, 4).T
    listed = Listed(unit, synset, is_main > 0)
    if old := draft.listed:
        old = replace(old, is_main=old.is_main & ~np.isin(old.synset, synset[listed.is_main]))
        columns = zip(vars(old).values(), vars(listed).values(), strict=True)
        listed = Listed(*map(np.concatenate, columns))
    return replace(draft, listed=listed)


def with_translations(draft: Draft, other: Draft, pairs: Sequence[tuple[Member, Member]]) -> Draft:
    """Make each member of `draft` and its partner in `other` each other's first translation."""
    links: dict[int, float] = defaultdict(float)
    synsets = np.array([own.synset for own, _ in pairs])
    for known in filter(None, [draft.pairs.get(other.language), other.pairs.get(draft.language)]):
        totals = Tally.of(known.synset, known.weight).get(synsets).tolist()
        for synset, total in dict(zip(synsets.tolist(), totals, strict=True)).items():
            links[synset] += total
    added = Pairs(
        np.array([own.unit for own, _ in pairs]),
        synsets,
        [other.lexicon.spelling(partner.unit) for _, partner in pairs],
        np.array([_LEAST_PAIR_WEIGHT + _PAIR_ODDS * links[own.synset] for own, _ in pairs]),
    )
    return draft.with_pairs(other.language, added)
