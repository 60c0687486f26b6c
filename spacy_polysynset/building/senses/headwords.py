"""Choosing the form under which a member is shown. Its lemma is only a key."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.tally import rank_within, shares_within
from spacy_polysynset._shared.words import unaccented
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.senses.parameters import MEMBERS
from spacy_polysynset.table.choices import PARTS_OF_SPEECH
from spacy_polysynset.table.lexicon import MIN_STEM, Lexicon

_VERB = PARTS_OF_SPEECH.index("VERB")
# A lemma is at most this many letters longer than its form.
_MAX_GROWTH = 3


class Forms(NamedTuple):
    """How often members were seen in each of their forms."""

    member: np.ndarray
    form: np.ndarray
    uses: np.ndarray


def choose_headwords(
    side: Side,
    units: np.ndarray,
    synsets: np.ndarray,
    pos: np.ndarray,
    forms: Forms,
    listed: np.ndarray | None,
) -> np.ndarray:
    """Return the unit to show for each member.

    `listed` marks the words that a wordnet has as lemmas, by part of speech, if there is one.
    """
    lexicon, main_pos = side.lexicon, pos.argmax(axis=1)
    is_clear = (pos.max(axis=1) > MEMBERS.clear_pos) & (units < len(lexicon.words))
    is_verb = is_clear & (main_pos == _VERB)
    shown = _usual_forms(side, units, forms, is_verb)
    if listed is None:
        is_clear = is_verb
        listed = _verb_lemmas(lexicon, units[is_clear])[:, None] & (
            np.arange(pos.shape[1]) == _VERB
        )
    listed = np.pad(listed, ((0, len(lexicon.phrases)), (0, 0)))

    # A plural gives way to its lemma; a noun filed under a verb ("repos") takes its own form.
    may_stand = listed[forms.form, main_pos[forms.member]]
    may_stand &= shares_within(forms.member, forms.uses) > MEMBERS.common_form
    best = may_stand & (rank_within(forms.member, may_stand * forms.uses) == 0)
    other = np.full(len(units), -1)
    other[forms.member[best]] = forms.form[best]
    # Wordnets made by machine list many verbs as nouns too.
    other = np.where(listed[units, main_pos] & (is_verb | ~listed[units, _VERB]), units, other)
    shown = np.where(is_clear & ~listed[shown, main_pos] & (other >= 0), other, shown)

    is_lemma = is_clear & listed[shown, main_pos]
    is_form = is_clear & ~is_lemma & (is_verb | ~listed[shown].any(axis=1))
    counts = np.bincount(forms.member, forms.uses, len(units))
    return _like_ones(lexicon, shown, synsets, counts, is_lemma, is_form)


def _usual_forms(side: Side, unit: np.ndarray, forms: Forms, is_verb: np.ndarray) -> np.ndarray:
    """Return the lemma, unless the sense avoids it: "left" the side is never "leave"."""
    member_of, form, count = forms
    counts = np.r_[side.word_counts, np.ones(len(side.lexicon.phrases))]
    lemma_counts = np.r_[side.lemma_counts, np.ones(len(side.lexicon.phrases))]
    total = np.bincount(member_of, count, len(unit))
    expected = total * counts[unit] / (lemma_counts[unit] + 1e-9)
    as_lemma = np.bincount(member_of, count * (form == unit[member_of]), len(unit))
    lengths = np.r_[list(map(len, side.lexicon.words)), np.zeros(len(side.lexicon.phrases))]
    share = shares_within(member_of, count)
    best = _shortest_common(member_of, share, lengths[form])
    usual = unit.copy()
    usual[member_of[best]] = form[best]
    # A small corpus may never have the lemma. "touche" with "touches" alone is no verb "toucher".
    is_plain = abs(lengths[form] - lengths[usual[member_of]]) <= 1
    plain = np.bincount(member_of, count * is_plain, len(unit))
    looks_like_noun = (plain >= MEMBERS.noun_forms * total) & (total >= MEMBERS.min_uses)
    looks_like_noun &= lengths[unit] > lengths[usual]
    is_avoided = np.where(
        looks_like_noun,
        as_lemma < MEMBERS.noun_lemma * total,
        (expected >= MEMBERS.min_uses) & (as_lemma < MEMBERS.avoided_lemma * expected),
    )
    # Many verbs are seldom in the infinitive. Only one that has set in one form ("given") shows it.
    has_set = np.bincount(member_of, share > MEMBERS.set_form, len(unit)) > 0
    has_set &= expected >= MEMBERS.set_form_uses
    return np.where(is_avoided & (has_set | ~is_verb), usual, unit)


def _shortest_common(member_of: np.ndarray, share: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Mark each member's shortest common form; among equals, or failing any, its commonest."""
    is_common = share > MEMBERS.common_form
    order = np.lexsort((-share, lengths * is_common, ~is_common, member_of))
    is_best = np.zeros(len(share), bool)
    is_best[order[np.unique(member_of[order], return_index=True)[1]]] = True
    return is_best


def _verb_lemmas(lexicon: Lexicon, verbs: np.ndarray) -> np.ndarray:
    """Mark the words that end as the lemmas of these verbs do, the well inflected above all."""
    sizes, endings = np.bincount(lexicon.lemma_of), Counter[str]()
    for verb in verbs.tolist():
        endings[lexicon.words[verb][-2:]] += sizes[verb] ** 2
    usual = {ending for ending, n in endings.items() if n >= MEMBERS.verb_ending * endings.total()}
    return np.array([word[-2:] in usual for word in lexicon.words])


def _like_ones(
    lexicon: Lexicon,
    words: np.ndarray,
    synsets: np.ndarray,
    counts: np.ndarray,
    is_lemma: np.ndarray,
    is_form: np.ndarray,
) -> np.ndarray:
    """Replace a mere form ("lève") by a like lemma of its synset ("lever"), if that is not rare."""
    lemmas = defaultdict(list)
    for member in np.flatnonzero(is_lemma)[(-counts[is_lemma]).argsort(kind="stable")].tolist():
        lemmas[synsets[member]].append(member)
    shown = words.copy()
    for member in np.flatnonzero(is_form).tolist():
        own = unaccented(lexicon.words[words[member]])
        stem = own[: max(MIN_STEM, len(own) - 2)]
        for other in lemmas[synsets[member]]:
            lemma = unaccented(lexicon.words[words[other]])
            is_like = lemma.startswith(stem) and len(lemma) <= len(own) + _MAX_GROWTH
            if is_like and counts[other] >= MEMBERS.common_form * counts[member]:
                shown[member] = words[other]
                break
    return shown
