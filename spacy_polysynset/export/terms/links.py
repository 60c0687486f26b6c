"""The word links that terms can rely on."""

from collections import defaultdict

import numpy as np

from spacy_polysynset._shared.tally import Tally, key_pairs, pair_keys, rank_within
from spacy_polysynset.export.terms.spelling import is_unspaced
from spacy_polysynset.export.terms.text import CONTENT, Stretch, Text

# A link is noise if its two words are so seldom linked, for the rarer one.
_MIN_SHARE = 0.1
# How many of a word's commonest translations are looked for in a compound.
_TRANSLATIONS = 3
_MIN_PART = 3


def sure_links(
    source: Text, ours: Stretch, target: Text, theirs: Stretch
) -> tuple[np.ndarray, np.ndarray]:
    """Return the places of the linked words that have a meaning, here and there."""
    here, there = ours.links_to(theirs)
    keys, other_keys = source.keys[ours.words], target.keys[theirs.words]
    has_meaning = source.kinds[ours.words] >= CONTENT
    keep = has_meaning[here] & (target.kinds[theirs.words[there]] >= CONTENT)
    here, there = here[keep], there[keep]
    pairs = pair_keys(keys[here], other_keys[there])
    _, which, counts = np.unique(pairs, return_inverse=True, return_counts=True)
    rarer = np.minimum(np.bincount(keys)[keys[here]], np.bincount(other_keys)[other_keys[there]])
    keep = counts[which] >= _MIN_SHARE * rarer
    here, there = here[keep], there[keep]

    # An aligner often links a compound to only one of its words: "read error", "Lesefehler".
    stems = _stems(Tally.of(pairs[keep]), target)
    beside, compounds = np.r_[here - 1, here + 1], np.r_[there, there]
    is_loose = has_meaning.copy()
    is_loose[here] = False
    beside, compounds = beside[is_loose[beside]], compounds[is_loose[beside]]
    distinct, which = np.unique(
        pair_keys(keys[beside], theirs.words[compounds]), return_inverse=True
    )
    is_part = [
        any(
            stem in target.normalised[word]
            for stem in [*stems[key], _stem(source.key_texts[key])]
            if stem
        )
        for key, word in zip(*(side.tolist() for side in key_pairs(distinct)), strict=True)
    ]
    found = np.array(is_part, bool)[which]
    return np.r_[here, beside[found]], np.r_[there, compounds[found]]


def _stems(pairs: Tally, target: Text) -> dict[int, list[str]]:
    """Return how each source word's commonest translations begin."""
    keys, others = key_pairs(pairs.keys)
    best = (rank_within(keys, pairs.sums) < _TRANSLATIONS) & (pairs.sums > 1)
    stems = defaultdict(list)
    for key, other in zip(keys[best].tolist(), others[best].tolist(), strict=True):
        stems[key].append(_stem(target.key_texts[other]))
    return stems


def _stem(word: str) -> str:
    if is_unspaced(word):
        return word
    return word[: max(len(word) - 2, _MIN_PART + 1)] if len(word) >= _MIN_PART else ""
