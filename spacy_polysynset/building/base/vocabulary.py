"""Joining a corpus's words and phrases with those of the base."""

from dataclasses import replace

import numpy as np

from spacy_polysynset._shared.tally import pair_keys
from spacy_polysynset._shared.words import is_chinese, normalise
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
    draft = _with_phrases(_with_words(draft, side, settings), side, settings)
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
    insisted = np.zeros(len(lexicon.words), np.int32)
    insisted[ids[is_same]] = ids[side.insisted[is_same]]
    if not settings.revise:
        draft = _with_readings(draft, insisted)
    counts = np.bincount(ids, side.word_counts, len(lexicon.words))
    joined = replace(
        side,
        lexicon=lexicon,
        word_of_form=word_of_form,
        word_counts=counts,
        is_stop=is_stop,
        insisted=insisted,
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
        if side.insisted[number]:
            lemma = base.ids.get(learned.words[own], UNKNOWN_ID)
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


def _with_readings(draft: Draft, lemmas: np.ndarray) -> Draft:
    """Let each word be a form of its lemma there too, if that is no 0."""
    words = np.flatnonzero(lemmas > UNKNOWN_ID)
    forms = draft.forms
    forms = forms.take(lemmas.take(forms.word, mode="clip") > UNKNOWN_ID)
    words = words[~np.isin(pair_keys(words, lemmas[words]), pair_keys(forms.word, forms.unit))]
    added = words, lemmas[words], np.full(len(words), ANY_POS), np.ones(len(words))
    columns = zip(vars(forms.take(np.isin(forms.word, words))).values(), added, strict=True)
    return draft.with_inflections(Inflections(*map(np.concatenate, columns)))


def _spelled_as_in(draft: Draft, side: Side, phrases: np.ndarray) -> Draft:
    """Write the corpus's Chinese in its own script. `phrases` has the draft's units for its own."""
    lexicon, learned = draft.lexicon, side.lexicon
    words = lexicon.lemma_of[[lexicon.ids.get(word, UNKNOWN_ID) for word in learned.words]]
    is_used = np.r_[side.lemma_counts > 0, np.ones(len(phrases), bool)]
    spellings, units = lexicon.spellings.copy(), np.r_[words, phrases]
    for own in np.flatnonzero(is_used & (units > UNKNOWN_ID) & (units < len(spellings))).tolist():
        spellings[units[own]] = learned.spelling(own)
    return replace(draft, lexicon=replace(lexicon, spellings=spellings))


def _with_phrases(draft: Draft, side: Side, settings: BaseSettings) -> Draft:
    """Match the phrases that the corpus translates as one thing."""
    terms = Terms(draft.language, side.lexicon.spellings[len(side.lexicon.words) :])
    extended, units = terms.add_to(draft, NAME_SHARE)
    numbers = units - len(extended.lexicon.words)
    draft = extended if settings.new_phrases else draft
    if is_chinese(draft.language) and settings.new_phrases and not settings.revise:
        draft = _spelled_as_in(draft, side, units)
    is_matched = draft.lexicon.matched.copy()
    is_matched[numbers[(numbers >= 0) & (numbers < len(is_matched))]] = True
    return replace(draft, lexicon=replace(draft.lexicon, is_matched=is_matched))
