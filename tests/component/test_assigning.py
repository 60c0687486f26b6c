"""Assigning `token._.polysynset` in code."""

import pickle

import pytest
from spacy.matcher import Matcher
from spacy.tokens import Doc, DocBin

from spacy_polysynset import PolysynsetError

TEXT = "The central bank lends money to my bank."
SHORE = "bank.9bbb5f"
NAMES = [f"polysynset{end}" for end in ("", "_score", "_candidates", "_ili", "_ili_score")]


@pytest.fixture(scope="module")
def nlp(pipeline, root):
    return pipeline(root / "tests" / "data" / "format-2")


@pytest.fixture
def tagged(nlp):
    return nlp(TEXT)


def values(item):
    return [item._.get(name) for name in NAMES]


def units(doc):
    return [(span.text, span.label_) for span in doc._.polysynsets]


def test_the_other_attributes_follow(tagged):
    before = values(tagged[4])
    tagged[7]._.polysynset = SHORE
    assert values(tagged[7])[:4] == [SHORE, 1.0, ((SHORE, 1.0),), "i85041"]
    assert 0.5 < tagged[7]._.polysynset_ili_score <= 1
    assert values(tagged[7:8]) == values(tagged[7])
    assert values(tagged[4]) == before


def test_an_id_of_no_table_has_no_concept(tagged):
    tagged[7]._.polysynset = "mine"
    assert values(tagged[7]) == ["mine", 1.0, (("mine", 1.0),), "", 0.0]
    with pytest.raises(PolysynsetError, match="takes a synset's ID, not int"):
        tagged[7]._.polysynset = 7


def test_a_phrase_changes_as_a_whole(tagged):
    tagged[2]._.polysynset = SHORE
    assert units(tagged)[0] == ("central bank", SHORE)
    tagged[1]._.polysynset = ""
    assert values(tagged[2]) == ["", 0.0, (), "", 0.0]
    assert not tagged[2]._.polysynset_continues


def test_a_span_becomes_a_phrase(tagged):
    tagged[3:5]._.polysynset = "lending"
    assert units(tagged)[1] == ("lends money", "lending")


def test_an_assigned_tag_is_matched_and_saved(tagged):
    tagged[7]._.polysynset = SHORE
    matcher = Matcher(tagged.vocab)
    matcher.add("shore", [[{"_": {"polysynset": SHORE}}]])
    assert [span.start for span in matcher(tagged, as_spans=True)] == [7]
    [stored] = DocBin(store_user_data=True, docs=[tagged]).get_docs(tagged.vocab)
    for copy in (stored, pickle.loads(pickle.dumps(tagged)), Doc.from_docs([tagged])):
        assert values(copy[7]) == values(tagged[7])


@pytest.mark.parametrize("order", [list, reversed])
def test_json_brings_back_the_scores_as_they_were(tagged, order):
    saved = tagged.to_json(underscore=[*NAMES, "polysynset_continues"])
    saved["underscore_token"] = dict(order(saved["underscore_token"].items()))
    copy = Doc(tagged.vocab).from_json(saved)
    assert list(map(values, copy)) == list(map(values, tagged))
    assert units(copy) == units(tagged)
