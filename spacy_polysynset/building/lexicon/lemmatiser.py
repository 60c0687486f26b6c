"""What simplemma's dictionaries say of a language's words."""

from collections.abc import Iterable

import simplemma
from simplemma.strategies.dictionaries import DefaultDictionaryFactory
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from spacy_polysynset._shared.words import simplemma_language


def listed_lemma(word: str, language: str) -> str | None:
    code, word = simplemma_language(language), word.replace("’", "'")
    # Otherwise simplemma keeps eight dictionaries, of up to half a gigabyte each.
    if code in SUPPORTED_LANGUAGES and simplemma.is_known(word, code, low_memory=True):
        return simplemma.lemmatize(word, code, low_memory=True)
    return None


def dictionary_forms(language: str) -> Iterable[tuple[str, str]]:
    """Return forms with their lemmas; none if there is no dictionary of the language."""
    code = simplemma_language(language)
    if code not in SUPPORTED_LANGUAGES:
        return ()
    return DefaultDictionaryFactory().get_dictionary(code).items()
