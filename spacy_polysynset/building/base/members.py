"""From the tags that were carried into a language to its words' meanings and their frequencies."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.ragged import expand
from spacy_polysynset._shared.tally import (
    Tally,
    find,
    key_pairs,
    pair_keys,
    shares_within,
)
from spacy_polysynset._shared.vectors import cosines
from spacy_polysynset.building.base.draft import Draft, heaviest
from spacy_polysynset.building.settings import BaseSettings
from spacy_polysynset.table.dictionary import Dictionary
from spacy_polysynset.table.lexicon import Lexicon
from spacy_polysynset.tagging.readers.options import NAME_SHARE


@dataclass(frozen=True)
class CarryParameters:
    # Guesses that add up to less are chance. Lower is slower, and finds rarer senses.
    min_guessed: float = 0.1
    # The cosine from which a word's dictionary sense vouches for another concept. Lower lets in
    # more of what translators really write, and more wrong members.
    near: float = 0.55
    # How far an unlisted word is believed beside a listed one: a near one, an unknown one, any.
    near_fit: float = 0.3
    unknown_fit: float = 0.2
    least_fit: float = 0.03
    # How strongly a pair of words is drawn to the sense that the pivot's contexts mostly gave it,
    # to the sense that they gave it more than the word's other translations, and to the concepts
    # that the word translates most. More parts senses better, and starves the rare ones.
    majority: float = 1.7
    contrast: float = 0.8
    usage: float = 0.3
    # The share of a pair's uses that a sense may get by the reader's mistakes alone. Those of a
    # common pair would outnumber a rare sense's true uses.
    mistakes: float = 0.22
    # A sense that a pair gets this many times as often as the word's other pairs is no mistake.
    telling_lift: float = 1.5
    # How far the reader believes a sense's frequency here. In a whole corpus senses come as they
    # usually do, so it is more than for a single sentence.
    prior_power: float = 0.8
    # Added to a word's share of a concept in the dictionaries. Less trusts them more.
    least_listed: float = 0.2
    # An unlisted member needs this share of its pair's uses, and of the word's.
    pair_share: float = 0.25
    word_share: float = 0.01
    # With this share of both the concept's and the word's uses, no dictionary need vouch for it.
    sure_share: float = 0.2
    # Nor in a user's field, where it has this share of a pivot word's links, and this many.
    field_share: float = 0.2
    field_count: float = 2.5
    # Where a language has dictionaries, a word that they all lack needs this share of a concept's.
    unknown_share: float = 0.12
    # Or else so many uses for it, which are this share of the word's own.
    steady_count: float = 4.0
    steady_share: float = 0.25
    # How many uses the base's share of a form is worth. More guards against a small corpus.
    prior_uses: float = 2.0


CARRY = CarryParameters()
# Digits, clitics, and Japanese inflections, which end in hiragana.
_NO_LEMMA = re.compile(r"\d|^\W|\W$|[ぁ-ゟ]$")
# In a new language the corpus is all there is.
_LEAST_USE_WEIGHT = 0.2


class Carried(NamedTuple):
    """A row for each pivot meaning and each word or phrase that was found to translate it."""

    meaning: np.ndarray
    surface: np.ndarray
    unit: np.ndarray
    concept: np.ndarray
    # Its uses, weighted by corpus, and how many times the pivot's context alone had expected.
    weight: np.ndarray
    odds: np.ndarray

    @property
    def support(self) -> Tally:
        return Tally.of(pair_keys(self.meaning + 1, self.surface), np.c_[self.odds, self.unit])


class _Rows(NamedTuple):
    """A row for each pivot meaning and each word or phrase that it was guessed beside."""

    meaning: np.ndarray
    source: np.ndarray
    concept: np.ndarray
    surface: np.ndarray
    guessed: np.ndarray
    # See `_best_lemmas`.
    unit: np.ndarray
    fit: np.ndarray
    has_pos: np.ndarray
    # Numbers for the source with the surface, and for the unit with the concept.
    pair: np.ndarray
    member: np.ndarray


def carry(
    links: Tally,
    pivot: Draft,
    draft: Draft,
    insisted: np.ndarray,
    dictionary: Dictionary,
    translations: np.ndarray,
    settings: BaseSettings,
) -> Carried:
    """`translations` has the sorted keys of the pairs of lemmas that are no noise."""
    links = links.where((links.keys >> 32 > 0) & (links.sums[:, 0] >= CARRY.min_guessed))
    meaning, surface = key_pairs(links.keys)
    meaning, (guessed, weighted) = meaning - 1, links.sums.T
    source, concept = pivot.meanings.unit[meaning], pivot.meanings.concept[meaning]
    unit, fit, has_pos = _best_lemmas(draft, surface, insisted, concept, dictionary)
    pair, member = _numbers(pair_keys(source, surface)), _numbers(pair_keys(unit, concept))
    rows = _Rows(meaning, source, concept, surface, guessed, unit, fit, has_pos, pair, member)

    share, of_concept = _shares_of_pairs(rows, draft)
    count = share * _totals(pair, guessed)
    of_word = _totals(member, count) / _totals(unit, count)
    lemmas = pair_keys(pivot.lexicon.unit_of[source], draft.lexicon.unit_of[surface])
    is_found = (find(translations, lemmas) >= 0) & (share >= CARRY.pair_share)
    is_found &= _totals(member, count) >= settings.min_new_count - 1.5
    is_found &= (of_word >= CARRY.word_share) & draft.lexicon.unit_is_content[unit]
    is_sure = (fit >= CARRY.unknown_fit) | has_pos & (
        np.minimum(of_word, of_concept) >= CARRY.sure_share
    )
    if settings.revise:
        is_usual = (_totals(member, count) >= CARRY.steady_count) & (of_word >= CARRY.steady_share)
        steady = np.flatnonzero(is_usual & is_found & (fit == CARRY.unknown_fit))
        is_usual[steady] = [not _is_compound(draft.lexicon, word) for word in unit[steady].tolist()]
        is_usual |= of_concept >= CARRY.unknown_share
        is_found = _fit_for_general_use(rows, is_found & is_sure, is_usual, pivot, draft)
    else:
        is_found &= is_sure | _usual_in_field(rows, lemmas)
    keep = ((_totals(member, is_found) > 0) | (fit == 1)) & (count >= CARRY.min_guessed)
    columns = meaning, surface, unit, concept, share * _totals(pair, weighted), count / guessed
    return Carried(*(column[keep] for column in columns))


def _numbers(keys: np.ndarray) -> np.ndarray:
    return np.unique(keys, return_inverse=True)[1]


def _totals(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Give each row the sum over its group."""
    return np.bincount(groups, values)[groups]


def _shares_of_pairs(rows: _Rows, draft: Draft) -> tuple[np.ndarray, np.ndarray]:
    """Divide each pair's uses among its meanings. Return each member's share of its concept too."""
    guessed, pair_count = rows.guessed, _totals(rows.pair, rows.guessed)
    usual = _totals(rows.meaning, guessed) / _totals(rows.source, guessed)
    lift = (guessed / usual + 1) / (pair_count + 1)
    mistakes = CARRY.mistakes * pair_count * (lift < CARRY.telling_lift)
    believed = np.maximum(guessed - mistakes, 0.02 * guessed)
    # A word that the dictionaries give as one of many for a concept says less for it.
    own = draft.meanings
    listed = Tally.of(pair_keys(own.unit, own.concept), shares_within(own.concept, own.weight))
    usualness = CARRY.least_listed + listed.get(pair_keys(rows.unit, rows.concept))
    odds, count = usualness * believed**CARRY.majority * lift**CARRY.contrast * rows.fit, guessed
    for _ in range(2):
        of_concept = (_totals(rows.member, count) + rows.fit) / (_totals(rows.concept, count) + 3)
        share = shares_within(rows.pair, odds * of_concept**CARRY.usage)
        count = share * pair_count
    return share, of_concept


def _usual_in_field(rows: _Rows, lemmas: np.ndarray) -> np.ndarray:
    """Mark the translations that a user's corpus keeps to. `lemmas` has each row's pair of them."""
    together = _totals(_numbers(lemmas), rows.guessed)
    least = CARRY.field_share * _totals(rows.source, rows.guessed)
    return together >= least.clip(CARRY.field_count)


def _fit_for_general_use(
    rows: _Rows, is_found: np.ndarray, is_usual: np.ndarray, pivot: Draft, draft: Draft
) -> np.ndarray:
    """Of the rows found, a general table takes no grammar, and few words that no dictionary has."""
    is_fit = is_found & (draft.senses.senseless[rows.unit] <= NAME_SHARE * 2)
    unknown = np.flatnonzero(is_fit & (rows.fit == CARRY.unknown_fit))
    is_fit[unknown] = [
        _is_own_word(draft.lexicon.spelling(word), pivot.lexicon.spelling(translated))
        for word, translated in zip(rows.unit[unknown], rows.source[unknown], strict=True)
    ]
    is_fit[unknown] &= is_usual[unknown]
    return is_fit


def _is_compound(lexicon: Lexicon, unit: int) -> bool:
    """A compound is mostly linked to the translation of its first part, which is not its sense."""
    word = lexicon.spelling(unit).lower()
    return any(word[cut:] in lexicon.ids for cut in range(3, len(word) - 3))


def _is_own_word(word: str, translated: str) -> bool:
    """Whether a word that no dictionary has looks like a lemma, and not like copied text."""
    is_copy = word.lower() == translated.lower() and translated.islower()
    return not (is_copy or _NO_LEMMA.search(word))


def _best_lemmas(
    draft: Draft,
    surface: np.ndarray,
    insisted: np.ndarray,
    concept: np.ndarray,
    dictionary: Dictionary,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Choose the lemma of each form that best fits a concept.

    Return it, its fit (1 if a dictionary lists the two), and whether it has that part of speech.
    """
    forms, own = draft.forms, draft.meanings
    rows, which, _ = expand(*forms.word.searchsorted([surface, surface + 1]))
    keys, same = np.unique(pair_keys(forms.unit[rows], concept[which]), return_inverse=True)
    unit, wanted = key_pairs(keys)
    is_suggested = find(pair_keys(own.unit, own.concept), keys) >= 0
    own = own.take(own.weight > 0)
    known, owners, offsets = expand(*own.unit.searchsorted([unit, unit + 1]))
    pos = dictionary.pos[wanted[owners]]
    is_alike = (dictionary.pos[own.concept[known]] == pos) | (pos < 0)
    known, owners = known[is_alike], owners[is_alike]
    nearest = np.zeros(len(keys))
    np.maximum.at(nearest, owners, cosines(dictionary.vectors, own.concept[known], wanted[owners]))
    is_unknown = np.diff(offsets) == 0
    has_pos = is_unknown | (np.bincount(owners, minlength=len(keys)) > 0)
    is_near = (nearest >= CARRY.near) | (is_suggested & has_pos)
    fit = np.select(
        [find(pair_keys(own.unit, own.concept), keys) >= 0, is_near, is_unknown],
        [1, CARRY.near_fit, CARRY.unknown_fit],
        CARRY.least_fit,
    )
    # A form that no dictionary lists by itself is only an inflection of its lemma.
    is_form = is_unknown[same] & (draft.lexicon.unit_of[forms.unit[rows]] != forms.unit[rows])
    merit = (fit + 0.01 * nearest)[same] * np.where(is_form, 0.5, 1)
    # Only a dictionary can overrule the lemma that the corpus insists on.
    shown = np.pad(insisted, (0, draft.lexicon.unit_count - len(insisted)))[surface[which]]
    merit[(shown > 0) & (forms.unit[rows] != shown) & (fit[same] < CARRY.near_fit)] = 0
    best = heaviest(which, merit)
    return forms.unit[rows[best]], fit[same[best]], has_pos[same[best]]


def use_weight(draft: Draft, uses: np.ndarray, share: float, settings: BaseSettings) -> float:
    """Return what one use must weigh for a corpus to count `share` times as much as the base."""
    wanted = share * draft.meanings.weight.sum() / max(uses.sum(), 1)
    return float(np.clip(wanted, _LEAST_USE_WEIGHT, settings.max_use_weight))


def with_form_shares(draft: Draft, carried: Carried) -> Draft:
    """Learn how often each lemma of an ambiguous form is written so: "Schloss" is seldom a verb."""
    forms = draft.senses.inflections
    as_form = Tally.of(pair_keys(carried.surface, carried.unit), carried.weight)
    seen = as_form.get(pair_keys(forms.word, forms.unit))
    uses = np.bincount(carried.unit, carried.weight, draft.lexicon.unit_count)[forms.unit]
    share = (seen + CARRY.prior_uses * forms.share) / (uses + CARRY.prior_uses)
    return draft.with_inflections(replace(forms, share=share))
