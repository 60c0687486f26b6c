"""Counting each synset's members in the tagged corpus."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from spacy_polysynset._shared.tally import (
    PairIndex,
    Tally,
    find,
    key_pairs,
    pair_keys,
    shares_within,
    sum_rows,
)
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.senses.headwords import Forms, choose_headwords
from spacy_polysynset.building.senses.parameters import MEMBERS
from spacy_polysynset.building.senses.synsets import Synsets
from spacy_polysynset.building.senses.translations import Translations
from spacy_polysynset.table.choices import PARTS_OF_SPEECH

# A member with no translation of its own takes its synset's parts of speech; others barely do.
_SYNSET_POS = 1e-6


@dataclass(frozen=True)
class Members:
    """One language's (unit, synset) pairs, by unit and then by falling weight."""

    unit: np.ndarray
    synset: np.ndarray
    count: np.ndarray
    # Counts weighted by corpus, without the held-out rows.
    weight: np.ndarray
    # The unit whose spelling stands for the member.
    shown: np.ndarray
    # Above zero if it has a capital in this sense ("Turkey"), below if not, zero if unknown.
    case: np.ndarray
    pos: np.ndarray

    @cached_property
    def _index(self) -> PairIndex:
        return PairIndex(self.unit, self.synset)

    def take(self, which: np.ndarray) -> "Members":
        return Members(**{part.name: getattr(self, part.name)[which] for part in fields(self)})

    def find(self, unit: np.ndarray, synset: np.ndarray) -> np.ndarray:
        """Return the number of each member, or -1."""
        return self._index.find(unit, synset)


def count_members(
    side: Side,
    translations: Translations,
    synsets: Synsets,
    *,
    forms: Tally,
    uses: Tally,
    pos: np.ndarray,
    listed: np.ndarray | None,
) -> Members:
    """`forms` tallies synsets with forms, `uses` tallies units, and `pos` is per translation.

    For `listed`, see `Inventory.lemmas`.
    """
    lexicon = side.lexicon
    synset, form = key_pairs(forms.keys)
    keys, member_of = np.unique(pair_keys(lexicon.unit_of[form], synset), return_inverse=True)
    unit, synset = key_pairs(keys)
    count, weight, case = (np.bincount(member_of, column, len(keys)) for column in forms.sums.T)

    number = translations.languages.index(side.language)
    own = np.flatnonzero((translations.language == number) | (number == 0))
    own_unit = (translations.unit if number else translations.pivot)[own]
    clustered = find(keys, pair_keys(own_unit, synsets.synset_of[own]))
    own, clustered = own[clustered >= 0], clustered[clustered >= 0]
    # A word clustered elsewhere joins a synset only if the other languages often outvote it there.
    keep = np.bincount(clustered, minlength=len(keys)) > 0
    share = shares_within(synset, count)
    keep |= (count >= MEMBERS.outvoted_count) & (share >= MEMBERS.outvoted_share)
    weighted_pos = pos * translations.weight[:, None]
    pos = sum_rows(clustered, weighted_pos[own], len(keys))
    synset_pos = sum_rows(synsets.synset_of, weighted_pos, len(synsets.cores))[synset]
    pos += _SYNSET_POS * synset_pos + 1e-9
    pos /= pos.sum(axis=1, keepdims=True)
    seen = Forms(member_of, form, forms.sums[:, 0])
    shown = choose_headwords(side, unit, synset, pos, seen, listed)
    smoothed = weight + MEMBERS.smoothing
    found = Members(
        unit=unit, synset=synset, count=count, weight=smoothed, shown=shown, case=case, pos=pos
    ).take(keep)
    idle = _senseless(side, found, uses)
    members = Members(**{k: np.concatenate([v, getattr(idle, k)]) for k, v in vars(found).items()})
    return members.take(np.lexsort((-members.weight, members.unit)))


def _senseless(side: Side, members: Members, uses: Tally) -> Members:
    """Give synset 0 to the stop words that are mostly left untagged."""
    lexicon = side.lexicon
    tagged = np.bincount(members.unit, members.weight, lexicon.unit_count)[: len(lexicon.words)]
    total = uses.get(np.arange(len(tagged)))[:, 1]
    is_stop = side.is_stop | ~lexicon.is_content
    unit = np.flatnonzero(is_stop & (tagged > 0) & (tagged < MEMBERS.mostly_senseless * total))
    zeros, weight = np.zeros_like(unit), (total - tagged)[unit]
    pos = np.full((len(unit), len(PARTS_OF_SPEECH)), 1 / len(PARTS_OF_SPEECH))
    return Members(
        unit=unit, synset=zeros, count=zeros, weight=weight, shown=unit, case=zeros, pos=pos
    )
