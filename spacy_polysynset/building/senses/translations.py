"""The pairs of units that translate each other, once alignment noise is dropped."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from spacy_polysynset._shared.ragged import expand
from spacy_polysynset._shared.tally import (
    Tally,
    find,
    key_pairs,
    pair_keys,
    rank_within,
    shares_within,
)
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.senses.fanout import ProtoSynsets
from spacy_polysynset.building.senses.parameters import TRANSLATIONS
from spacy_polysynset.building.shards.shard import Shard
from spacy_polysynset.building.wordnet.inventory import Inventory


@dataclass(frozen=True)
class Translations:
    """Translations of the pivot's units, sorted by pivot unit. Senses are clusters of these."""

    languages: list[str]
    pivot_units: int
    pivot: np.ndarray
    # An index in `languages`, and a unit of that language.
    language: np.ndarray
    unit: np.ndarray
    count: np.ndarray
    weight: np.ndarray

    def __len__(self) -> int:
        return len(self.pivot)

    def where(self, keep: np.ndarray) -> "Translations":
        columns = self.pivot, self.language, self.unit, self.count, self.weight
        return Translations(self.languages, self.pivot_units, *(own[keep] for own in columns))

    @cached_property
    def target(self) -> np.ndarray:
        """One number for each distinct unit of any other language."""
        return np.unique(pair_keys(self.language, self.unit), return_inverse=True)[1]

    @cached_property
    def offsets(self) -> np.ndarray:
        return self.pivot.searchsorted(np.arange(self.pivot_units + 1))

    @cached_property
    def matrix(self) -> csr_array:
        """Pivot units by targets."""
        shape = self.pivot_units, self.target.max(initial=0) + 1
        return csr_array((self.weight, (self.pivot, self.target)), shape)

    @cached_property
    def _keys(self) -> np.ndarray:
        """One sorted number for each pivot unit, unit and language."""
        return pair_keys(self.pivot, self.unit * len(self.languages) + self.language)

    def in_shard(self, shard: Shard) -> tuple[ProtoSynsets, np.ndarray]:
        """Return the pivot's units, and their translations (or -1), a row per other language."""
        source = ProtoSynsets.load(shard, shard.languages[0])
        found = np.full((len(shard.languages) - 1, len(source.partner)), -1, np.int32)
        for row, language in zip(found, shard.languages[1:], strict=True):
            units, partner = ProtoSynsets.load(shard, language)
            codes = units.unit[partner >= 0] * len(self.languages) + self.languages.index(language)
            partner = partner[partner >= 0]
            distinct, which = np.unique(
                pair_keys(source.units.unit[partner], codes), return_inverse=True
            )
            row[partner] = find(self._keys, distinct)[which]
        return source, found


def keep_translations(
    sides: dict[str, Side],
    units: dict[str, Tally],
    pairs: dict[str, Tally],
    inventory: Inventory | None,
) -> Translations:
    languages = list(sides)
    columns = []
    for language, tally in pairs.items():
        pivot, unit = key_pairs(tally.keys)
        count, weight = tally.sums.T
        forward = shares_within(pivot, weight)
        backward = weight / units[language].get(unit)[:, 1]
        is_content = sides[language].unit_is_content[unit]
        keep = _is_attested(count, forward, backward, is_content)
        if inventory:
            is_listed = _share_a_concept(pivot, unit, inventory, language)
            is_listed &= (count > 1) | (forward * backward >= TRANSLATIONS.listed_strength)
            keep |= is_content & is_listed
        both = sides[languages[0]], sides[language]
        rare = np.flatnonzero(keep & (forward < TRANSLATIONS.name_forward))
        keep[rare] = ~_is_from_a_name(both, pivot[rare], unit[rare], backward[rare])
        keep &= _letters(both[0])[pivot] == _letters(both[1])[unit]
        keep &= ~_lost_a_word(both[0], pivot, unit, weight)
        keep &= ~_lost_a_word(both[1], unit, pivot, weight)
        keep &= rank_within(pivot, weight * keep) < TRANSLATIONS.max_per_language
        number = np.full(len(keep), languages.index(language))
        columns.append([column[keep] for column in (pivot, number, unit, count, weight)])
    pivot, number, unit, count, weight = map(np.concatenate, zip(*columns, strict=True))
    order = np.lexsort((number, unit, pivot))
    size = sides[languages[0]].lexicon.unit_count
    return Translations(languages, size, *(c[order] for c in (pivot, number, unit, count, weight)))


def _is_attested(
    count: np.ndarray, forward: np.ndarray, backward: np.ndarray, is_content: np.ndarray
) -> np.ndarray:
    """Mark the pairs that are linked too often for noise."""
    least, strength = TRANSLATIONS, forward * backward
    is_frequent = count >= least.frequent_count
    as_content = strength >= np.where(is_frequent, least.frequent_strength, least.strength)
    as_content |= forward >= least.forward
    as_content |= (forward >= least.minor_forward) & (backward > least.minor_backward)
    as_function = forward >= least.function_minor_forward
    as_function &= backward >= least.function_minor_backward
    as_function |= (forward >= least.function_forward) & (count >= least.function_count)
    recurs = (count > 1) | (strength > least.single_strength)
    return np.where(is_content, as_content, as_function) & recurs


def _is_from_a_name(
    sides: tuple[Side, Side], pivot: np.ndarray, unit: np.ndarray, backward: np.ndarray
) -> np.ndarray:
    """Mark the words left untranslated, as in a title, and acronyms: "bank" is not "BERD"."""
    marks = []
    for source, target, share in zip(pivot.tolist(), unit.tolist(), backward.tolist(), strict=True):
        word, other = sides[0].lexicon.spelling(source), sides[1].lexicon.spelling(target)
        is_acronym = len(other) > 1 and other.isupper() and word.islower() and " " not in word
        is_copy = share > TRANSLATIONS.copy_backward and word.lower() == other.lower()
        marks.append(is_acronym or is_copy)
    return np.array(marks, bool)


def _letters(side: Side) -> np.ndarray:
    """Mark the units that are one Latin letter, as of an option or, in Chinese, of a cut word."""
    is_letter = [len(word) == 1 and word.isascii() for word in side.lexicon.words]
    return np.pad(is_letter, (0, len(side.lexicon.phrases))) & side.unit_is_content


def _lost_a_word(side: Side, own: np.ndarray, other: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Mark the pairs in which only one word of a phrase of `side` is translated.

    "health care" and "santé" is one. A phrase keeps its commonest translation in any case.
    """
    lexicon = side.lexicon
    shares = Tally.of(pair_keys(own, other), shares_within(own, weight))
    chosen = np.flatnonzero((own >= len(lexicon.words)) & (rank_within(own, weight) > 0))
    words = lexicon.phrases[own[chosen] - len(lexicon.words)]
    is_content = lexicon.is_content[words] & (words > 0)
    is_usual = shares.get(pair_keys(words, other[chosen, None]).ravel()) >= TRANSLATIONS.usual_share
    is_partial = np.zeros(len(own), bool)
    is_partial[chosen] = (is_usual.reshape(words.shape) & is_content).any(axis=1)
    is_partial[chosen] &= is_content.sum(axis=1) > 1
    return is_partial


def _share_a_concept(
    pivot: np.ndarray, unit: np.ndarray, inventory: Inventory, language: str
) -> np.ndarray:
    priors = inventory.priors
    places, owners, _ = expand(priors.indptr[pivot], priors.indptr[pivot + 1])
    listed = find(inventory.senses[language], pair_keys(unit[owners], priors.indices[places])) >= 0
    return np.bincount(owners, listed, len(pivot)) > 0
