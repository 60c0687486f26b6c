"""A tiny hand-made base, and model-written corpora that are translated word for word."""

import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import spacy

from spacy_polysynset import Settings, build
from spacy_polysynset.building.base.draft import Draft, NewWord
from spacy_polysynset.building.base.stock import Stock
from spacy_polysynset.building.base.storing import stored_language
from spacy_polysynset.building.base.terms import Terms
from spacy_polysynset.table.dictionary import Definitions, Dictionary
from spacy_polysynset.table.dictionary_schema import SHARED, DictionaryContents, student_entries
from spacy_polysynset.table.storage import table_bytes, write_table
from spacy_polysynset.table.student import StudentWeights

LANGUAGES = "en", "de", "fr"
# By topic: each synset's ID, weight, and word in those languages and in Swedish.
TOPICS = {
    "money": "bank.money 30 bank Bank banque bank, loan.1 9 loan Kredit prêt lån, "
    "coin.1 9 coin Münze pièce mynt, wage.1 9 wage Lohn salaire lön, "
    "tax.1 9 tax Steuer impôt skatt",
    "river": "bank.river 10 bank Ufer rive älvstrand, river.1 9 river Fluss fleuve flod, "
    "boat.1 9 boat Boot bateau båt, fish.1 9 fish Fisch poisson fisk, "
    "crane.bird 9 crane Kranich grue trana, reed.1 9 reed Schilf roseau vass",
    "machines": "hoist.1 9 hoist Kran palan kran, engine.1 9 engine Motor moteur motor, "
    "cable.1 9 cable Seil câble vajer, hook.1 9 hook Haken crochet krok, "
    "foot.1 9 foot Fuß pied fot, steel.1 9 steel Stahl acier stål",
    # Beside it the other words are rare, as content words are.
    "nothing": "thing.1 2000000 thing Ding chose sak",
}
FORMS = {
    "en": {"banks": "bank", "cables": "cable", "hooks": "hook", "cranes": "crane"},
    "de": {"Füße": "Fuß", "Banken": "Bank", "Motoren": "Motor", "Seile": "Seil"},
    "fr": {"rives": "rive"},
}
WIDTH = 32


def synsets_of(topic):
    return [synset.split() for synset in TOPICS[topic].split(",")]


def language_of(language, rows):
    texts = [row[2 + LANGUAGES.index(language)] for row in rows]
    draft, units = Terms(language, texts).add_to(Draft.empty(language), 0.01)
    forms = FORMS[language].items()
    new = [NewWord(form.casefold(), form, lemma.casefold(), True, 0.01) for form, lemma in forms]
    draft = draft.with_words([*new, NewWord("the", "the", "the", False, 1)])
    draft = replace(draft, lexicon=replace(draft.lexicon, endings={"s": [""]}))
    weights = np.array([float(row[1]) for row in rows])
    return draft.with_uses(units, np.arange(1, len(rows) + 1), weights)


def student():
    """Its context is the sum of the sentence's other words."""
    zeros = np.zeros((WIDTH + 7, WIDTH), np.float32)
    output = 40 * np.eye(WIDTH + 1, WIDTH, -1, np.float32)
    parts = zeros[:WIDTH, :1], zeros[0, :1], zeros[:, :1], zeros[0, :1], output
    weights = StudentWeights(*parts, 0.0, 1.0, [], np.zeros((0, WIDTH), np.int8))
    return student_entries(SHARED, weights, {})


@pytest.fixture(scope="session")
def make_base(tmp_path_factory):
    def make_base(more_machines=()):
        """`more_machines` come first, as in a newer base, whose numbers differ."""
        rows = [(2, row.split()) for row in more_machines]
        rows += [(k, row) for k, topic in enumerate(TOPICS) for row in synsets_of(topic)]
        size, (topics, rows) = len(rows) + 1, zip(*rows, strict=True)
        vectors = 120 * np.eye(size, WIDTH, len(TOPICS), np.int8)
        vectors[range(1, size), topics], vectors[0] = 120, 0
        ids = ["", *(row[0] for row in rows)]
        keys = ["", *(f"i{sum(map(ord, name)) * len(name)}" for name in ids[1:])]
        pos, none = np.int8([-1, *[0] * len(rows)]), np.zeros(size, np.int16)
        glosses = ["", *(f"what {name} means" for name in ids[1:])]
        stock = Stock(
            ids,
            Dictionary(keys, none + 1, pos, vectors),
            Definitions(glosses, [""] * size, none, np.zeros(0, np.int32)),
        )
        stored = {k: stored_language(language_of(k, rows), stock.dictionary) for k in LANGUAGES}
        contents = DictionaryContents(ids, stock.dictionary, stock.definitions, stored, student())
        meta = {"languages": LANGUAGES, "wordnets": [], "license": "CC0", "space": "hand-made"}
        meta["sources"] = [{"name": "base", "rows": 0, "credit": "Made by hand"}]
        folder = tmp_path_factory.mktemp("base")
        write_table(folder, table_bytes(contents.pack(), meta))
        return folder

    return make_base


@pytest.fixture(scope="session")
def base(make_base):
    return make_base()


@pytest.fixture(scope="session")
def topical():
    """Makes rows on one topic. Every second one also holds one of the `special` groups."""

    def topical(topic, languages, count=60, special=()):
        rng, rows = random.Random(topic), []
        groups = [dict(zip([*LANGUAGES, "sv"], row[2:], strict=True)) for row in synsets_of(topic)]
        # A special word's usual translation would blur what the test shows.
        taken = {word for group in special for word in group.values()}
        groups = [group for group in groups if taken.isdisjoint(group.values())]
        for number in range(count):
            chosen = rng.sample(groups, 3)
            if special and number % 2:
                chosen.insert(rng.randrange(4), rng.choice(special))
            rows.append({k: " ".join(group[k] for group in chosen) + "." for k in languages})
        return rows

    return topical


@pytest.fixture(scope="session")
def extend(base):
    def extend(files, output, overrides=None, **options):
        settings = Settings.load(overrides={"corpus.seed_alignment": False} | (overrides or {}))
        return build(files, output, settings=settings, **{"base": base} | options)

    return extend


@pytest.fixture(scope="session")
def manual(topical, write, tmp_path_factory):
    """A corpus with a word that the base lacks, and one in a sense that it lacks."""
    special = [{"en": "crane", "de": "Kran"}, {"en": "spindle", "de": "Spindel"}]
    rows = topical("machines", ("en", "de"), 120, special) + topical("river", ("en", "de"), 40)
    return write(tmp_path_factory.mktemp("manual"), rows, "manual")


@pytest.fixture(scope="session")
def field(extend, manual, tmp_path_factory):
    extend(manual, folder := tmp_path_factory.mktemp("field") / "table")
    return folder


@pytest.fixture(scope="session")
def tagger():
    """Returns the language's one pipeline, set to a table."""
    blank = cache(spacy.blank)

    def tagger(table, lang="en"):
        nlp = blank(lang)
        if not nlp.pipe_names:
            nlp.add_pipe("polysynset", config={"table": False})
        nlp.get_pipe("polysynset").table = table
        return nlp

    return tagger


@pytest.fixture(scope="session")
def tags(tagger):
    """Returns the ID of each word and phrase of a text."""

    def tags(table, text, lang="en"):
        return {span.text: span.label_ for span in tagger(table, lang)(text)._.polysynsets}

    return tags


@pytest.fixture(scope="session")
def translation(tagger):
    """Returns the first translation of a text's first word."""

    def translation(table, text, lang, target):
        nlp = tagger(table, lang)
        return nlp.get_pipe("polysynset").translate(nlp(text)[0], target)[0][0]

    return translation
