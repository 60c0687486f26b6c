import pickle

import pytest

from spacy_polysynset import PolysynsetError, Table


@pytest.fixture(scope="module")
def table():
    return Table()


def broader_words(table, synset):
    return [table[other].members["en"] for other in table.hypernyms(synset.id)]


def test_hypernyms_come_nearest_first_in_any_language(table):
    poodle = table.lookup("Pudel", "de")[0]
    broader = broader_words(table, poodle)
    assert poodle.category == "noun.animal"
    assert "dog" in broader[0]
    assert any("animal" in words for words in broader[1:])


def test_a_phrase_leads_to_its_head_only_if_it_is_one(table):
    money = next(s for s in table.lookup("Bank", "de") if "financial institution" in s.gloss)
    assert money.id in table.hypernyms(table.lookup("central bank", "en")[0].id)
    for phrase in "hot dog", "sea horse", "Charlotte Bronte":
        for synset in table.lookup(phrase, "en"):
            assert not any(phrase.split()[1] in words for words in broader_words(table, synset))


def test_no_synset_is_its_own_relation(table):
    for synset_id in list(table)[::9000]:
        broader, similar = table.hypernyms(synset_id), dict(table.similar(synset_id, 5))
        assert len(set(broader)) == len(broader)
        assert all(other in table and other != synset_id for other in [*broader, *similar])
        assert list(similar.values()) == sorted(similar.values(), reverse=True)


def test_similar_synsets(table):
    poodle = table.lookup("poodle", "en")[0].id
    similar = table.similar(poodle)
    assert len(similar) == 10
    assert table[similar[0][0]].category == "noun.animal"
    assert table.similar(poodle, 0) == []
    with pytest.raises(PolysynsetError, match="at least 0"):
        table.similar(poodle, -1)
    with pytest.raises(KeyError):
        table.hypernyms("no.such")


def test_a_table_without_a_dictionary_has_only_similar_synsets(example_table):
    table = Table(example_table)
    assert not any(map(table.hypernyms, table))
    for word in "rive", "fleuve":
        similar = table.similar(table.lookup(word, "fr")[0].id, 1000)
        assert similar
        assert all(0 <= similarity <= 1 for _, similarity in similar)


def test_a_pickled_synset_is_whole_and_small(table):
    synset = table.lookup("poodle", "en")[0]
    content = pickle.dumps(table[synset.id])
    copy = pickle.loads(content)
    assert len(content) < 10_000
    for name in "id", "label", "members", "count", "ilis", "pos", "gloss", "category":
        assert getattr(copy, name) == getattr(synset, name)
