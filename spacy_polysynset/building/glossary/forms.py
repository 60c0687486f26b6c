"""The inflected forms of a glossary's new words, by analogy with known words that end alike."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from spacy_polysynset._shared.words import normalise
from spacy_polysynset.building.base.draft import Draft, NewWord
from spacy_polysynset.building.lexicon.lemmatiser import dictionary_forms
from spacy_polysynset.building.lexicon.paradigms import stem_length
from spacy_polysynset.table.lexicon import MIN_STEM
from spacy_polysynset.tagging.readers.options import NAME_SHARE

_MIN_SHARED_LETTERS = 2
# How many known words are compared on each side, in the order of their endings.
_MODELS = 3


class _Paradigms:
    def __init__(self, pairs: Iterable[tuple[str, str]], wanted: list[str]) -> None:
        """`pairs` are forms with their lemmas."""
        tails = {word[-_MIN_SHARED_LETTERS:] for word in wanted}
        self._forms = defaultdict(list)
        for form, lemma in pairs:
            if form != lemma and lemma[-_MIN_SHARED_LETTERS:] in tails:
                self._forms[lemma].append(form)
        self._endings = sorted((normalise(lemma)[::-1], lemma) for lemma in self._forms)

    def forms(self, word: str) -> Iterator[str]:
        """Inflect "Spannfuß" as "Fuß" is."""
        at = bisect(self._endings, (word[::-1], ""))
        near = self._endings[max(at - _MODELS, 0) : at + _MODELS]
        shared = {lemma: stem_length(ending, word[::-1]) for ending, lemma in near}
        most = max([_MIN_SHARED_LETTERS, *shared.values()])
        for lemma in (lemma for lemma, letters in shared.items() if letters == most):
            model = normalise(lemma)
            for form in map(normalise, self._forms[lemma]):
                kept = stem_length(model, form)
                if kept and len(model) - kept <= most:
                    yield word[: len(word) - len(model) + kept] + form[kept:]


def with_forms(draft: Draft, words: Iterable[str], terms: set[str], is_new: bool) -> Draft:
    """Inflect those of `words` that have no forms yet. None of `terms` becomes a form.

    In a language that `is_new`, the lemmatiser's dictionary gives the models.
    """
    lexicon, is_free = draft.lexicon, _is_alone(draft)
    wanted = [word for word in words if len(word) >= MIN_STEM and is_free[lexicon.ids[word]]]
    wanted = [word for word in wanted if not lexicon.spelling(lexicon.ids[word]).isupper()]
    if not wanted:
        return draft
    paradigms = _Paradigms(_known_forms(draft, is_new), wanted)
    # A word that has senses of its own, or that a phrase is matched by, stays a lemma.
    for taken in (lexicon.phrases, draft.meanings.unit):
        is_free[taken[taken < len(is_free)]] = False
    lemma_of, new = lexicon.lemma_of.copy(), dict[str, NewWord]()
    for word in sorted(wanted, key=len):
        own = lexicon.ids[word]
        is_free[own] = False
        for form in paradigms.forms(word) if lemma_of[own] == own else ():
            if (known := lexicon.ids.get(form)) is None:
                new.setdefault(form, NewWord(form, form, word, True, NAME_SHARE))
            elif is_free[known] and form not in terms:
                lemma_of[known], is_free[known] = own, False
    draft = replace(draft, lexicon=replace(lexicon, lemma_of=lemma_of))
    return draft.with_words(list(new.values()))


def _is_alone(draft: Draft) -> np.ndarray:
    """Mark the content words that have no other lemma, and no form."""
    lexicon, size = draft.lexicon, len(draft.lexicon.words)
    is_alone = (np.bincount(lexicon.lemma_of, minlength=size) == 1) & lexicon.is_content
    is_alone &= lexicon.lemma_of == np.arange(size)
    inflected = draft.senses.inflections.word
    is_alone[inflected[inflected < size]] = False
    return is_alone


def _known_forms(draft: Draft, is_new: bool) -> Iterable[tuple[str, str]]:
    if is_new and (listed := dictionary_forms(draft.language)):
        return listed
    forms, spell = draft.forms, draft.lexicon.words.__getitem__
    forms = forms.take(forms.word != forms.unit)
    return zip(map(spell, forms.word.tolist()), map(spell, forms.unit.tolist()), strict=True)
