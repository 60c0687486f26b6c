"""From translations to senses and synsets, on evidence that is written out."""

import re
from dataclasses import fields, is_dataclass
from importlib import import_module
from itertools import combinations

import numpy as np
import pytest

from spacy_polysynset._shared.tally import Tally, pair_keys
from spacy_polysynset.building.senses import clustering
from spacy_polysynset.building.senses.evidence import BackTranslations, Evidence
from spacy_polysynset.building.senses.headwords import _shortest_common
from spacy_polysynset.building.senses.parameters import CLUSTERING, MEMBERS
from spacy_polysynset.building.senses.synonyms import join_synonyms
from spacy_polysynset.building.senses.translations import Translations
from spacy_polysynset.building.settings import MergeSettings

MONEY, RIVER, FURNITURE, ACTION = range(4)
NOUN, VERB = range(2)


def observe(uses):
    """Take (count, topic, part of speech, English, German, French); return what clustering does."""
    pivots = sorted({use[3] for use in uses})
    names = sorted({(use[3], number, use[3 + number]) for use in uses for number in (1, 2)})
    words = sorted({word for *_, word in names})
    counts, pairs = np.zeros(len(names)), []
    topics, pos = np.zeros((2, len(names), 4), np.float32)
    for count, topic, part, english, *others in uses:
        own = [names.index((english, number, word)) for number, word in enumerate(others, 1)]
        counts[own] += count
        topics[own, topic] += count
        pos[own, part] += count
        pairs += [own] * count
    columns = np.array([(pivots.index(p), number, words.index(w)) for p, number, w in names]).T
    translations = Translations(["en", "de", "fr"], len(pivots), *columns, counts, counts)
    together = Tally.of(pair_keys(*np.array(pairs).T))
    evidence = Evidence(counts, topics, 0 * topics, pos, together.keys, together.sums)
    vectors = np.zeros((len(pivots), 4), np.float32)
    for count, topic, _, english, *_ in uses:
        vectors[pivots.index(english), topic] += count
    return names, translations, evidence, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def groups(items, labels):
    """Return the items of each label but -1, as one string."""
    members = ({i for i, n in zip(items, labels, strict=True) if n == k} for k in {*labels} - {-1})
    return {" ".join(sorted(group)) for group in members}


def senses(uses, **settings):
    names, translations, evidence, vectors = observe(uses)
    back = BackTranslations.of(translations, vectors)
    affinities = clustering.measure_affinities(translations, evidence, back, None)
    labels = clustering.cluster_senses(affinities, MergeSettings(**settings))
    return groups([word for *_, word in names], labels)


BANK = [
    (60, MONEY, NOUN, "bank", "Bank", "banque"),
    (20, MONEY, NOUN, "bank", "Geldinstitut", "banque"),
    (20, RIVER, NOUN, "bank", "Ufer", "rive"),
    (10, RIVER, NOUN, "bank", "Ufer", "berge"),
]


def test_synonyms_join_and_homonyms_part():
    assert senses(BANK) == {"Bank Geldinstitut banque", "Ufer berge rive"}


def test_a_noun_and_a_verb_of_one_topic_part():
    uses = [(40, RIVER, NOUN, "fish", "Fisch", "poisson")]
    uses += [(30, RIVER, VERB, "fish", "angeln", "pêcher")]
    assert senses(uses) == {"Fisch poisson", "angeln pêcher"}


def test_a_stray_link_is_dropped_and_a_rare_sense_is_not():
    assert senses([*BANK, (1, ACTION, VERB, "bank", "gehen", "aller")]) == senses(BANK)
    assert "neigen virer" in senses([*BANK, (6, ACTION, VERB, "bank", "neigen", "virer")])


def test_the_commonest_senses_stay_within_the_limit():
    uses = [*BANK, (6, ACTION, VERB, "bank", "neigen", "virer")]
    assert senses(uses, max_senses=2) == senses(BANK)


def test_a_script_can_refit_a_parameter(monkeypatch):
    monkeypatch.setattr(CLUSTERING, "merge_above", -100)
    assert len(senses(BANK)) == 1


def test_words_that_translate_alike_join_unless_their_topics_differ():
    uses = [
        (50, MONEY, VERB, "buy", "kaufen", "acheter"),
        (20, MONEY, VERB, "purchase", "kaufen", "acheter"),
        (50, MONEY, NOUN, "bank", "Bank", "banque"),
        (20, FURNITURE, NOUN, "bench", "Bank", "banc"),
    ]
    _, translations, evidence, vectors = observe(uses)
    leaders = join_synonyms(translations, translations.pivot, evidence, vectors)
    assert groups(["bank", "bench", "buy", "purchase"], leaders) == {
        "bank",
        "bench",
        "buy purchase",
    }


@pytest.mark.parametrize("size", [2, 3, 9])
def test_many_units_at_once_merge_as_by_plain_average_linkage(size):
    random = np.random.default_rng(size)
    affinity = random.normal(size=(20, size, size))
    affinity += affinity.mT
    weights = random.integers(1, 50, (20, size)).astype(float)
    clusters = clustering._Clusters(affinity, weights, weights)
    clusters.merge_while_above(-0.25)

    for square, votes, labels in zip(affinity, np.sqrt(weights), clusters.labels, strict=True):
        expected = [[number] for number in range(size)]
        while len(expected) > 1:
            mean, a, b = max(
                (np.average(square[np.ix_(a, b)], weights=np.outer(votes[a], votes[b])), a, b)
                for a, b in combinations(expected, 2)
            )
            if mean <= -0.25:
                break
            expected = [a + b, *(cluster for cluster in expected if cluster not in (a, b))]
        found = (np.flatnonzero(labels == label).tolist() for label in set(labels))
        assert sorted(found) == sorted(map(sorted, expected))


def test_sparse_cosines_equal_dense_ones():
    dense = np.random.default_rng(0).normal(size=(12, 7)).clip(0)
    found = clustering._sparse_cosines(dense[dense > 0], *dense.nonzero(), (3, 4))
    units = dense.reshape(3, 4, 7)
    assert found == pytest.approx(units @ units.mT, abs=1e-5)


def test_the_shortest_common_form_is_preferred():
    common = MEMBERS.common_form
    shares = common * np.array([4, 1.5, 0.5, 1.5, 2, 0.2, 0.3])
    members, lengths = np.array([[0, 0, 0, 1, 1, 2, 2], [6, 5, 4, 5, 5, 3, 9]])
    assert np.flatnonzero(_shortest_common(members, shares, lengths)).tolist() == [1, 4, 6]


@pytest.mark.parametrize("part", ["lexicon", "context", "senses"])
def test_every_parameter_is_used(root, part):
    folder = root / "spacy_polysynset" / "building" / part
    code = "".join(p.read_text("utf-8") for p in folder.glob("*.py") if p.stem != "parameters")
    module = import_module(f"spacy_polysynset.building.{part}.parameters")
    names = {field.name for v in vars(module).values() if is_dataclass(v) for field in fields(v)}
    assert names <= set(re.findall(r"(?:[A-Z]|\bfit|\bleast)\.(\w+)", code))
