"""The words and phrases that the base lacks. Their senses are induced from translations alone."""

import hashlib
import re
from dataclasses import replace

import numpy as np

from spacy_polysynset._shared.tally import Tally, shares_within, sum_rows
from spacy_polysynset._shared.vectors import unit_rows
from spacy_polysynset.building.base.draft import Draft
from spacy_polysynset.building.base.stock import Stock, stored_vectors
from spacy_polysynset.building.senses.synsets import Synsets
from spacy_polysynset.building.senses.translations import Translations
from spacy_polysynset.building.settings import BaseSettings
from spacy_polysynset.table.dictionary import VECTOR_STEP
from spacy_polysynset.tagging.grammar.languages import language_named
from spacy_polysynset.tagging.readers.options import Options

# A new meaning's weight until the corpus has been counted; one that it never shows is dropped.
SEED_WEIGHT = 0.01
# The length of what a new concept's own contexts add to its vector.
_CONTEXT_LENGTH = 0.3
_PLAIN_WORD = re.compile("[a-z]{4,}")


def lacking(
    translations: Translations, pivot: Draft, options: Options, uses: Tally, settings: BaseSettings
) -> Translations:
    """Keep the translations of the pivot's units that have no sense yet, names apart."""
    lexicon, units = pivot.lexicon, np.unique(translations.pivot)
    is_known = np.bincount(lexicon.unit_of, options.uses, lexicon.unit_count) > 0
    units = units[~is_known[units] & (pivot.senses.senseless[units] < 0.5)]
    units = units[uses.get(units)[:, 0] >= settings.min_new_count]
    if not language_named(pivot.language).capitalises_nouns:
        units = units[np.array([not lexicon.spelling(unit).istitle() for unit in units], bool)]
    if settings.revise:
        # A general table has no use for one corpus's acronyms and code.
        spellings = map(lexicon.spelling, units)
        units = units[np.array([bool(_PLAIN_WORD.fullmatch(text)) for text in spellings], bool)]
    return translations.where(np.isin(translations.pivot, units))


def without_copies(translations: Translations, drafts: dict[str, Draft]) -> Translations:
    """Drop the words that most translators left as they were."""
    pivot, *_ = lexicons = [drafts[language].lexicon for language in translations.languages]
    rows = zip(translations.pivot, translations.language, translations.unit, strict=True)
    is_copy = [pivot.spelling(word) == lexicons[k].spelling(unit).lower() for word, k, unit in rows]
    shares = shares_within(translations.pivot, translations.count) * np.array(is_copy, bool)
    return translations.where(np.bincount(translations.pivot, shares)[translations.pivot] < 0.5)


def add_induced(
    stock: Stock, drafts: dict[str, Draft], translations: Translations, synsets: Synsets
) -> tuple[Stock, dict[str, Draft]]:
    """Make a concept of each induced synset. `drafts` has the corpus's languages."""
    first, count = len(stock.dictionary.keys), len(synsets.cores) - 1
    vectors = np.zeros((count, stock.dictionary.vectors.shape[1]), np.float32)
    shares, drafts = shares_within(synsets.synset_of, translations.weight), dict(drafts)
    for number, language in enumerate(translations.languages):
        own = np.flatnonzero(
            ((translations.language == number) | (number == 0)) & (synsets.synset_of > 0)
        )
        units, draft = (translations.unit if number else translations.pivot)[own], drafts[language]
        # What its translations mean elsewhere is the best first guess at what a concept is about.
        known = Options.of(draft.lexicon, draft.senses, stock.dictionary)
        means = known.mean_vectors(units, stock.dictionary.vectors) * shares[own, None]
        vectors += sum_rows(synsets.synset_of[own] - 1, means, count)
        concepts = first + synsets.synset_of[own] - 1
        drafts[language] = draft.with_uses(units, concepts, SEED_WEIGHT * shares[own])
    keys = []
    for core in synsets.cores[1:].tolist():
        language = translations.languages[translations.language[core]]
        pivot, word = drafts[translations.languages[0]], translations.pivot[core]
        keys.append(induced_key(pivot, word, drafts[language], translations.unit[core]))
    return stock.with_concepts(keys, vectors), drafts


def with_contexts(stock: Stock, contexts: Tally) -> Stock:
    """Turn each new concept's vector towards its contexts, and away from those of the others."""
    vectors, directions = stock.dictionary.vectors.copy(), unit_rows(contexts.sums)
    directions -= directions.sum(axis=0) / (len(directions) + 1)
    added = _CONTEXT_LENGTH / VECTOR_STEP * unit_rows(directions)
    vectors[contexts.keys] = stored_vectors(vectors[contexts.keys] + added)
    return replace(stock, dictionary=replace(stock.dictionary, vectors=vectors))


def concept_key(kind: str, *words: str) -> str:
    """Name a concept that a corpus or a glossary brings, by the words that it was made for."""
    digest = hashlib.sha256("\n".join(words).encode(errors="replace")).hexdigest()
    return f"{kind}:{digest[:12]}"


def is_own_key(key: str) -> bool:
    return key.startswith(("induced:", "glossary:"))


def induced_key(pivot: Draft, word: int, other: Draft, translation: int) -> str:
    translated = f"{other.language} {other.lexicon.spelling(translation)}"
    return concept_key("induced", pivot.lexicon.spelling(word), translated)


def blended(means: np.ndarray) -> np.ndarray:
    """Return a vector that suits each of some words as well as the mean of its concepts does."""
    products = means @ means.T
    squares = products.diagonal()
    # The ridge keeps two near words from pulling it far out.
    return np.linalg.solve(products + np.diag(0.02 * squares + 1), squares) @ means
