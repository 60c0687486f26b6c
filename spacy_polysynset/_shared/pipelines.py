"""The spaCy pipelines that tokenise users' text."""

import sys
from functools import cache, partial
from typing import TYPE_CHECKING

from spacy_polysynset._shared import long_runs
from spacy_polysynset._shared.words import base_language
from spacy_polysynset.errors import PolysynsetError

if TYPE_CHECKING:
    from spacy.language import Language


def language_class(language: str) -> "type[Language]":
    """Return spaCy's class for a language, or its multilingual one where it has none."""
    from spacy.util import get_lang_class

    try:
        return get_lang_class(base_language(language))
    except ImportError:
        return get_lang_class("xx")


def is_customised(language: str) -> bool:
    """Whether this program has registered a class of its own, which no other process would know."""
    if "spacy" not in sys.modules:
        return False
    from spacy.util import registry

    name = base_language(language)
    return name in registry.languages and not language_class(name).__module__.startswith("spacy.")


def tokenising_class(language: str) -> "type[Language]":
    """Return a class with the language's tokeniser and stop words, which may have nothing else."""
    is_loaded = "spacy.lang.fr" in sys.modules
    if base_language(language) != "fr" or is_loaded or is_customised(language):
        return language_class(language)
    from spacy_polysynset._shared.french import quick_french

    return quick_french()


def with_linear_tokenising(nlp: "Language") -> "Language":
    """Keep long runs of symbols from stalling `nlp(text)` and `nlp.make_doc(text)`."""
    from spacy.tokenizer import Tokenizer

    if isinstance(nlp.tokenizer, Tokenizer):
        nlp.make_doc = partial(long_runs.make_doc, nlp)  # type: ignore[method-assign]
    return nlp


def blank_pipeline(language: str, *, only_tokenises: bool = False) -> "Language":
    try:
        own_class = (tokenising_class if only_tokenises else language_class)(language)
        return with_linear_tokenising(own_class.from_config())
    except ImportError as error:
        cause = " ".join(str(error).split())
        raise PolysynsetError(f"spaCy cannot tokenise '{language}' yet: {cause}") from error


@cache
def shared_pipeline(language: str) -> "Language":
    """Return one blank pipeline per language, for callers that only tokenise."""
    return blank_pipeline(language)
