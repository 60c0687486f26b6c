"""The forms that the lemmatiser's dictionary lists, for a language that the base lacks."""

from collections.abc import Iterable
from functools import cache

from simplemma.strategies.dictionaries import DefaultDictionaryFactory
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from spacy_polysynset._shared.words import normalise, simplemma_language
from spacy_polysynset.building.base.draft import Draft, NewWord
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.tagging.readers.options import NAME_SHARE

# Finnish has millions. The commonest lemmas get theirs first.
_MAX_UNSEEN_FORMS = 150_000


def dictionary_forms(language: str) -> Iterable[tuple[str, str]]:
    """Return forms with their lemmas; none if there is no dictionary of the language."""
    code = simplemma_language(language)
    if code not in SUPPORTED_LANGUAGES:
        return ()
    return DefaultDictionaryFactory().get_dictionary(code).items()


def with_unseen_forms(draft: Draft, side: Side) -> Draft:
    """Add the forms of the corpus's content words that the corpus happens to lack."""
    lexicon, uses = draft.lexicon, side.lemma_counts.tolist()

    @cache
    def root(lemma: str) -> int:
        word = lexicon.ids.get(normalise(lemma), 0)
        return int(lexicon.lemma_of[word] * lexicon.is_content[word])

    found = [
        (form, own) for form, lemma in dictionary_forms(draft.language) if (own := root(lemma))
    ]
    new: dict[str, NewWord] = {}
    for form, own in sorted(found, key=lambda pair: -uses[pair[1]])[:_MAX_UNSEEN_FORMS]:
        if (word := normalise(form)) not in lexicon.ids:
            new.setdefault(word, NewWord(word, form, lexicon.words[own], True, NAME_SHARE))
    return draft.with_words([new[word] for word in sorted(new)])
