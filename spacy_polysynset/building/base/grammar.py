"""Which of a language's words are grammar, and which of its phrases are none, by their links."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset._shared.tally import Tally, key_pairs, pair_keys
from spacy_polysynset.building.base.draft import Draft
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.tagging.readers.options import NAME_SHARE

# Even a content word is linked to one pivot word in only about this share of its uses.
_USUALLY_LINKED = 0.6
_MIN_USES = 8
# Up to the first share of uses without a sense a word is no grammar, and from the last it is
# nothing else.
_SOMETIMES, _MOSTLY, _ALWAYS = 0.3, 0.98, 0.95
_MIN_PHRASE_SHARE = 0.25
# The share of languages that must have a word for a plain phrase to make it a term.
_TERM_SHARE = 0.5


def with_grammar(draft: Draft, side: Side, links: Tally, uses: Tally, is_open: np.ndarray) -> Draft:
    """Judge the words and phrases that `is_open` marks."""
    lexicon = draft.lexicon
    size, words = lexicon.unit_count, len(lexicon.words)
    meaning, surface = key_pairs(links.keys)
    with_sense, linked = (
        np.bincount(surface, links.sums[:, 0] * counts, size) for counts in (meaning > 0, 1)
    )
    total = uses.get(np.arange(size))[:, 0]
    is_judged = is_open & (total >= _MIN_USES)
    was_grammar = draft.senses.senseless > _SOMETIMES
    is_function = np.r_[~lexicon.is_content, was_grammar[words:]]
    is_suspect = is_function | was_grammar | np.pad(side.is_stop, (0, size - words))
    # A Chinese character by itself is often a piece of a name, or of a word that the table lacks.
    is_suspect[:words] |= [len(word) == 1 and word >= "\u3400" for word in lexicon.words]
    # A suspect's unlinked uses count against it. Others lack a sense only if the pivot does.
    expected = np.where(is_suspect, np.maximum(_USUALLY_LINKED * total, linked), linked)
    share = 1 - (with_sense + 1) / (expected + 1)
    is_name = [not lexicon.spelling(unit)[:1].islower() for unit in range(size)] & ~is_suspect
    share = np.where((share < _SOMETIMES) | is_name, NAME_SHARE, share.clip(max=_MOSTLY))
    share[is_function & (share > _ALWAYS)] = 1
    senseless = np.where(is_judged, share, draft.senses.senseless)

    # The words of a phrase that is seldom translated as one thing are better tagged one by one.
    is_loose = (is_judged & (linked < _MIN_PHRASE_SHARE * total))[words:]
    is_loose &= np.array([" " in text for text in lexicon.spellings[words:]], bool)
    is_idle = (np.bincount(draft.meanings.unit, minlength=size) == 0) & ~was_grammar & is_open
    lexicon = replace(lexicon, is_matched=lexicon.matched & ~is_loose & ~is_idle[words:])
    return replace(draft, lexicon=lexicon, senses=replace(draft.senses, senseless=senseless))


def without_plain_phrases(drafts: Sequence[Draft], hypernyms: Ragged) -> Draft:
    """Stop matching the pivot's phrases that are only a kind of one of their words.

    "health problem" is one, and its words can each be translated. "central bank" stays, since
    most languages have a term for it. The first draft is the pivot's.
    """
    lexicon, own = drafts[0].lexicon, drafts[0].meanings
    words = len(lexicon.words)
    languages = sum(
        np.bincount(d.meanings.concept, minlength=len(hypernyms)) > 0 for d in drafts[1:]
    )
    phrasal = own.take(own.unit >= words)
    broader = hypernyms.take(phrasal.concept)
    inside = lexicon.phrases[phrasal.unit[broader.owners] - words]
    listed = pair_keys(lexicon.unit_of[own.unit], own.concept)
    is_kind = np.isin(pair_keys(inside, broader.values[:, None]), listed).any(axis=1)
    is_plain = np.bincount(broader.owners, is_kind, len(broader)) > 0
    is_plain &= np.asarray(languages)[phrasal.concept] < _TERM_SHARE * len(drafts)
    is_term = (
        np.bincount(phrasal.unit - words, ~is_plain | (phrasal.case > 0), len(lexicon.phrases)) > 0
    )
    return replace(drafts[0], lexicon=replace(lexicon, is_matched=lexicon.matched & is_term))
