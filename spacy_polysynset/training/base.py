"""The base of the bundled table: every concept, and the dictionaries' words in each language."""

from collections import Counter
from importlib.metadata import version
from typing import Any

import numpy as np

from spacy_polysynset._shared.progress import track
from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset._shared.words import normalise
from spacy_polysynset.building.base.draft import Draft
from spacy_polysynset.building.base.naming import name_synsets
from spacy_polysynset.building.base.stock import Stock
from spacy_polysynset.building.base.storing import stored_language
from spacy_polysynset.table.dictionary import Definitions, Dictionary
from spacy_polysynset.table.dictionary_schema import DictionaryContents
from spacy_polysynset.training.english_base import english_morphology, with_real_phrases
from spacy_polysynset.training.lexicons import (
    attested,
    count_forms,
    foreign_morphology,
    language_draft,
)
from spacy_polysynset.training.sources import Sources


def base_contents(sources: Sources) -> DictionaryContents:
    """Each concept is a synset of its own. It has no vector yet, and there is no student."""
    stock, joined = _stock(sources), sources.dictionaries
    drafts: dict[str, Draft] = {}
    for language in track(sources.settings.data.languages, "Reading the dictionaries"):
        lines, entries, uses = sources.lines(language), joined.entries[language], None
        counts = count_forms(language, lines)
        if language in sources.settings.data.attested_only:
            entries = attested(entries, language, counts)
        if language == "en":
            morphology = english_morphology(sources.english, sources.annotated)
        else:
            own = drafts["en"].meanings
            uses = np.bincount(own.concept, own.weight, len(stock.ids))
            parts = _parts_of_speech(entries, stock.dictionary)
            morphology = foreign_morphology(language, lines, counts, parts)
        grammar = joined.grammar.get(language, [])
        drafts[language] = language_draft(language, entries, grammar, counts, morphology, uses)
    drafts["en"] = with_real_phrases(drafts["en"], sources.annotated)
    languages = {name: stored_language(draft, stock.dictionary) for name, draft in drafts.items()}
    ids = name_synsets(stock, drafts, None)
    return DictionaryContents(ids, stock.dictionary, stock.definitions, languages, {})


def _parts_of_speech(entries: list[tuple[str, int, float]], dictionary: Dictionary) -> Counter[str]:
    bits, parts = (1 << dictionary.pos.clip(0)).tolist(), Counter[str]()
    for text, concept, _ in entries:
        parts[normalise(text)] |= bits[concept]
    return parts


def base_meta(sources: Sources) -> dict[str, Any]:
    settings = sources.settings
    return {
        "version": version("spacy-polysynset"),
        "languages": settings.data.languages,
        "sources": [
            {"name": name, "rows": 0, "credit": text} for name, text in settings.credits.items()
        ],
        "wordnets": [],
        "license": settings.data.license,
    }


def _stock(sources: Sources) -> Stock:
    wordnet, joined = sources.english.wordnet, sources.dictionaries
    added = [sources.senses[number] for number in joined.added]
    keys = ["", *wordnet.ilis, *joined.added_keys]
    pos = np.array([-1, *wordnet.pos, *(sense.pos for sense in added)], np.int8)
    hypernyms = Ragged.from_lists([[], *wordnet.hypernyms, *([] for _ in added)])
    definitions = Definitions(
        ["", *wordnet.glosses, *(sense.gloss for sense in added)],
        ["", *wordnet.categories, *("" for _ in added)],
        hypernyms.lengths.astype(np.int16),
        hypernyms.values + 1,
    )
    dictionary = Dictionary(
        keys, np.ones(len(keys), np.int16), pos, np.zeros((len(keys), 0), np.int8)
    )
    return Stock([""] * len(keys), dictionary, definitions)
