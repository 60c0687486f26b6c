"""Searching tables with a dictionary: the bundled one, and one built on it."""

import json
import re

import pytest
from typer.testing import CliRunner

from spacy_polysynset._shared.archive import Archive
from spacy_polysynset.cli import app
from spacy_polysynset.concordance import Concordancer


def lookup(*arguments):
    return CliRunner().invoke(app, ["lookup", *map(str, arguments)], catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def bundled():
    return Concordancer.open()


@pytest.fixture(scope="module")
def based(based_table):
    return Concordancer.open(based_table)


def test_the_typed_word_comes_before_what_it_is_a_form_of(bundled):
    search = bundled.search("Schloss", "de")
    assert [lemma.text for lemma in search.lemmas] == ["Schloss", "schließen"]
    own = [sense for sense in search.senses if sense["lemma"] == "Schloss"]
    assert own == search.senses[: len(own)]
    assert {"castle", "lock"} <= {m["text"] for sense in own for m in sense["members"]["en"]}
    assert sum(sense["share"] for sense in own) == pytest.approx(1, abs=0.01)
    assert all(sense["gloss"] and sense["share_of"] == "general" for sense in own[:2])
    assert not any("geschlossen" in phrase["text"] for phrase in search.phrases)


@pytest.mark.parametrize(
    ("query", "reading"),
    [
        ("banks", ("bank", "en")),
        ("bank", ("bank", "en")),
        ("state", ("state", "en")),
        ("gift", ("gift", "en")),
        ("Gift", ("Gift", "de")),
        ("chat", ("chat", "fr")),
        ("krankenhaus", ("Krankenhaus", "de")),
        ("central banks", ("central bank", "en")),
        ("собаки", ("собака", "ru")),
        ("银行", ("银行", "zh")),
        ("食べた", ("食べる", "ja")),
    ],
)
def test_the_language_is_guessed(bundled, query, reading):
    search = bundled.search(query)
    assert (search.reading.text, search.reading.language) == reading
    assert search.senses


def test_a_member_leads_back_to_its_synset(bundled):
    for synset in bundled.table.lookup("dog", "en")[:1] + bundled.table.lookup("eat", "en")[:1]:
        for language, members in synset.members.items():
            assert bundled.search(members[0], language, sense=synset.id).reading


def test_a_slip_gets_suggestions(bundled):
    assert {"language": "en", "text": "elephant"} in bundled.search("elepahnt", "en").suggestions


def test_a_pattern_lists_the_words_that_have_senses():
    assert lookup("delet*", "--lang", "en").split()[4:6] == ["delete", "deleted"]


def test_many_senses_stay_readable():
    output = lookup("run", "--lang", "en")
    assert int(re.match(r"run \(en\): (\d+) senses", output)[1]) > 15
    assert len(output.splitlines()) < 70
    assert not re.search(r"\(0\)| 0(,|$)", output, re.M)
    assert "--all" in output


def test_only_the_languages_that_are_shown_are_unpacked(monkeypatch):
    read, unpack = set(), Archive.__getitem__
    monkeypatch.setattr(Archive, "__getitem__", lambda a, name: read.add(name) or unpack(a, name))
    output = lookup("собака", "--label-langs", "en,ja")
    assert re.search(r"1\. dog \| \S+  \d+%", output)
    assert {name.split("/")[0] for name in read if "/lexicon/" in name} == {"en", "ru", "ja"}


def test_a_corpus_on_a_base_comes_first(based_table, based):
    assert set(based.concordance.languages) == {"en", "de", "fr"} < set(based.table.languages)
    result = json.loads(lookup("rives", "--table", based_table, "--examples", "1", "--json"))
    first, *_, last = result["senses"]
    assert first["count"] > 0 == last["count"]
    assert first["share_of"] == "corpus"
    (example,) = first["examples"]
    start, end = example["highlights"]["de"][0]
    assert example["texts"]["de"][start:end] == "Ufer"
    assert based.search("rives").shown_languages == ["en", "de", "fr"]


def test_what_the_corpus_lacks_is_still_found(based):
    search = based.search("elephant")
    assert search.senses[0]["share_of"] == "general"
    assert not list(search.examples())
    example = next(based.search("деньги").examples())
    assert "money" in example.texts["en"]
    assert not list(based.search("money", translation=("ru", "деньги")).examples())
