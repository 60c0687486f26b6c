"""Joining a corpus's words and phrases with those of the base."""

from dataclasses import replace

import numpy as np

from spacy_polysynset._shared.words import normalise
from spacy_polysynset.building.base.draft import Draft, NewWord
from spacy_polysynset.building.base.terms import Terms
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.settings import BaseSettings
from spacy_polysynset.table.dictionary import ANY_POS, Inflections
from spacy_polysynset.table.lexicon import UNKNOWN_ID
from spacy_polysynset.tagging.readers.options import NAME_SHARE


def join_vocabulary(
    draft: Draft, side: Side, forms: list[str], settings: BaseSettings
) -> tuple[Draft, Side]:
    """Add to `draft` what `side` learned. Return it, and the side in terms of its lexicon."""
    draft = _with_phrases(_with_words(draft, side, settings), side, settings.new_phrases)
    lexicon, learned = draft.lexicon, side.lexicon
    ids = np.array([lexicon.word_id(word) for word in learned.words], np.int32)
    # A form that the corpus's lexicon left out may still be one of the base's.
    word_of_form = np.array(
        [
            lexicon.ids.get(normalise(form), ids[word])
            for form, word in zip(forms, side.word_of_form, strict=True)
        ],
        np.int32,
    )
    is_stop, is_content = np.zeros(len(lexicon.words), bool), lexicon.is_content.copy()
    is_same = np.array([word in lexicon.ids for word in learned.words]) & (side.word_counts > 0)
    is_stop[ids[is_same]] = side.is_stop[is_same]
    if settings.revise:
        is_content[ids[is_same]] = learned.is_content[is_same]
    lexicon = replace(lexicon, is_content=is_content, endings=lexicon.endings or learned.endings)
    counts = np.bincount(ids, side.word_counts, len(lexicon.words))
    joined = replace(
        side, lexicon=lexicon, word_of_form=word_of_form, word_counts=counts, is_stop=is_stop
    )
    return replace(draft, lexicon=lexicon), joined


def _with_words(draft: Draft, side: Side, settings: BaseSettings) -> Draft:
    base, learned, uses = draft.lexicon, side.lexicon, side.lemma_counts
    new, lemmas = [], {}
    for number, word in enumerate(learned.words):
        if word in base.ids:
            continue
        own = learned.lemma_of[number]
        lemma = base.word_id(learned.words[own])
        if lemma == UNKNOWN_ID and uses[own] < settings.min_new_count:
            continue
        root = learned.words[own] if lemma == UNKNOWN_ID else base.words[base.lemma_of[lemma]]
        is_content = bool(learned.is_content[number])
        new.append(NewWord(word, learned.spelling(number), root, is_content, NAME_SHARE))
        if base.lemma_of[lemma] != lemma:
            lemmas[len(base.words) + len(new) - 1] = lemma
    words, units = np.array(list(lemmas.items()), np.int32).reshape(-1, 2).T
    inflections = Inflections(words, units, np.full(len(words), ANY_POS), np.ones(len(words)))
    return draft.with_words(new).with_inflections(inflections)


def _with_phrases(draft: Draft, side: Side, adds: bool) -> Draft:
    """Match the phrases that the corpus translates as one thing; unless `adds`, known ones only."""
    terms = Terms(draft.language, side.lexicon.spellings[len(side.lexicon.words) :])
    extended, units = terms.add_to(draft, NAME_SHARE)
    numbers = units - len(extended.lexicon.words)
    draft = extended if adds else draft
    is_matched = draft.lexicon.matched.copy()
    is_matched[numbers[(numbers >= 0) & (numbers < len(is_matched))]] = True
    return replace(draft, lexicon=replace(draft.lexicon, is_matched=is_matched))
