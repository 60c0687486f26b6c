"""The forms that the lemmatiser's dictionary lists, for a language that the base lacks."""

from functools import cache

from spacy_polysynset._shared.words import normalise
from spacy_polysynset.building.base.draft import Draft, NewWord
from spacy_polysynset.building.lexicon.lemmatiser import dictionary_forms
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.tagging.readers.options import NAME_SHARE

# Finnish has millions. The commonest lemmas get theirs first.
_MAX_UNSEEN_FORMS = 150_000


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
