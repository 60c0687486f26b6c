"""Choosing the form under which a member is shown. Its lemma is only a key."""

from collections import Counter, defaultdict

import numpy as np

from spacy_polysynset.induce.vocabulary import Side
from spacy_polysynset.table.lexicon import MIN_STEM, Lexicon
from spacy_polysynset.tally import rank_within, shares_within

# An ending marks a verb's lemma if this share of the verbs have it.
_VERB_ENDING_SHARE = 0.04


def shown_forms(
    side: Side, unit: np.ndarray, member_of: np.ndarray, form: np.ndarray, count: np.ndarray
) -> np.ndarray:
    """Show the lemma, unless the sense avoids it: "left" the side is never "leave"."""
    counts = np.r_[side.word_counts, np.ones(len(side.lexicon.phrases))]
    lemma_counts = np.r_[side.lemma_counts, np.ones(len(side.lexicon.phrases))]
    total = np.bincount(member_of, count, len(unit))
    expected = total * counts[unit] / (lemma_counts[unit] + 1e-9)
    as_lemma = np.bincount(member_of, count * (form == unit[member_of]), len(unit))
    lengths = np.r_[list(map(len, side.lexicon.words)), np.zeros(len(side.lexicon.phrases))]
    share = shares_within(member_of, count)
    # Of its common forms, the shortest.
    best = rank_within(member_of, share + (share > 0.15) * (100 - lengths[form])) == 0
    usual = unit.copy()
    usual[member_of[best]] = form[best]
    # A small corpus may never have the lemma. "touche" with "touches" alone is no verb "toucher".
    is_plain = abs(lengths[form] - lengths[usual[member_of]]) <= 1
    plain = np.bincount(member_of, count * is_plain, len(unit))
    looks_like_noun = (plain >= 0.95 * total) & (total >= 3) & (lengths[unit] > lengths[usual])
    is_avoided = np.where(
        looks_like_noun, as_lemma < 0.03 * total, (expected >= 3) & (as_lemma < 0.2 * expected)
    )
    return np.where(is_avoided, usual, unit)


def verb_lemmas(lexicon: Lexicon, units: np.ndarray, synsets: np.ndarray) -> np.ndarray:
    """Replace a verb filed under a noun ("sens") by a like one of its synset ("sentir")."""
    words = {unit: lexicon.words[unit] for unit in units.tolist() if unit < len(lexicon.words)}
    endings = Counter(word[-2:] for word in words.values())
    usual = {ending for ending, n in endings.items() if n >= _VERB_ENDING_SHARE * len(words)}
    pairs = list(zip(units.tolist(), synsets.tolist(), strict=True))
    lemmas = defaultdict(list)
    for unit, synset in pairs:
        if words.get(unit, "")[-2:] in usual:
            lemmas[synset].append(unit)
    shown = units.copy()
    for place, (unit, synset) in enumerate(pairs):
        if unit in words and words[unit][-2:] not in usual:
            stem = words[unit][: max(MIN_STEM, len(words[unit]) - 2)]
            shown[place] = next((o for o in lemmas[synset] if words[o].startswith(stem)), unit)
    return shown
