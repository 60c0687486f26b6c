"""What simplemma's dictionaries say of a language's words."""

from collections.abc import Iterable
from functools import cache

from simplemma.strategies import DictionaryLookupStrategy
from simplemma.strategies.dictionaries import DefaultDictionaryFactory, TrieDictionaryFactory
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from spacy_polysynset._shared.words import simplemma_language


@cache
def _dictionaries() -> DictionaryLookupStrategy:
    """Tries are made once and kept in the user's cache. The other kinds take seconds each time."""
    return DictionaryLookupStrategy(TrieDictionaryFactory())


def listed_lemma(word: str, language: str) -> str | None:
    code = simplemma_language(language)
    if code not in SUPPORTED_LANGUAGES:
        return None
    lemma = _dictionaries().get_lemma(word.replace("’", "'"), code)
    return lemma and _joined(lemma)


def dictionary_forms(language: str) -> Iterable[tuple[str, str]]:
    """Return forms with their lemmas; none if there is no dictionary of the language."""
    code = simplemma_language(language)
    if code not in SUPPORTED_LANGUAGES:
        return ()
    listed = DefaultDictionaryFactory().get_dictionary(code)
    return ((form, _joined(lemma)) for form, lemma in listed.items())


def _joined(lemma: str) -> str:
    """The Dutch dictionary marks where some verbs split: "op_leiden"."""
    return lemma.replace("_", "")
