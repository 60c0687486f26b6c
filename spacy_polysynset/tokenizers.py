"""Blank spaCy pipelines for the languages of a corpus or table."""

import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.words import base_language

if TYPE_CHECKING:
    from spacy.language import Language

_PATCH_LOCK = threading.Lock()


@contextmanager
def _compiling_each_class_once() -> Iterator[None]:
    """Spare `re` from working out the same character class again for each time it is written.

    spaCy's French patterns repeat the class of all letters so often that it takes seconds.
    """
    compiler: Any = getattr(re, "_compiler", None)
    optimise = getattr(compiler, "_optimize_charset", None)
    if optimise is None:
        yield
        return
    done: dict[tuple[Any, ...], Any] = {}

    def optimise_once(charset: list[Any], *folding: Any) -> Any:
        key = tuple(charset), *map(id, folding)
        if key not in done:
            done[key] = optimise(charset, *folding)
        return done[key]

    compiler._optimize_charset = optimise_once
    try:
        yield
    finally:
        compiler._optimize_charset = optimise


def language_class(language: str) -> "type[Language]":
    """Return spaCy's class for a language, or its multilingual one where it has none."""
    from spacy.util import get_lang_class

    try:
        with _PATCH_LOCK, _compiling_each_class_once():
            return get_lang_class(base_language(language))
    except ImportError:
        return get_lang_class("xx")


def is_customised(language: str) -> bool:
    """Whether this program has registered a class of its own, which no other process would know."""
    return "spacy" in sys.modules and not language_class(language).__module__.startswith("spacy.")


def blank_pipeline(language: str) -> "Language":
    try:
        return language_class(language).from_config()
    except ImportError as error:
        cause = " ".join(str(error).split())
        raise PolysynsetError(f"spaCy cannot tokenise '{language}' yet: {cause}") from error


@cache
def shared_pipeline(language: str) -> "Language":
    """Return one blank pipeline per language, for callers that only tokenise."""
    return blank_pipeline(language)
