import json

import pytest
from typer.testing import CliRunner

from spacy_polysynset import PolysynsetError, Table
from spacy_polysynset.cli import app


@pytest.fixture
def lookup(example_table):
    def run(*arguments, table=example_table):
        arguments = ["lookup", *arguments, "--table", str(table)]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    return run


def test_senses_come_with_shares_and_members(lookup):
    lines = lookup("banks").stdout.splitlines()
    assert lines[0] == "bank (en): 2 senses"
    assert "2. bank | Ufer | rive  42% (11)" in lines
    assert "   fr  rive 11" in lines
    assert "32 uses in 31 sentences. The numbers above count uses in each sense." in lines


def test_a_phrase_needs_no_quotes(lookup):
    assert lookup("central", "banks").stdout.startswith("central bank (en): 1 sense\n")


def test_other_languages_are_named_and_can_be_chosen(lookup):
    assert "Also: Bank (de)." in lookup("bank").stdout
    assert lookup("bank", "--lang", "de").stdout.startswith("Bank (de): 1 sense\n")
    with pytest.raises(PolysynsetError, match="has no 'ja'"):
        lookup("bank", "--lang", "ja")


def test_examples_are_shown_under_each_sense(lookup):
    money, river = lookup("bank", "--examples", "1").stdout.split("\n2. ")
    assert "La [banque] ouvre le matin." in money
    assert ":14\n     en  We walk along the [bank] of the river." in river


def test_json(lookup, example_table):
    result = json.loads(lookup("rives", "--json", "--examples", "2").stdout)
    (sense,) = result["senses"]
    assert sense["id"] == Table(example_table).lookup("rive", "fr")[0].id
    assert [example["line"] for example in sense["examples"]] == [14, 15]


def test_an_unknown_word_gets_suggestions(lookup):
    result = lookup("bnak")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr == "The table has no sense for 'bnak'. Did you mean bank (en)?\n"


def test_a_concordance_that_cannot_be_read_does_not_stop_it(lookup, example_table, tmp_path):
    Table(example_table).to_disk(tmp_path / "copy")
    (tmp_path / "copy.concordance.sqlite").write_text("notes")
    result = lookup("bank", table=tmp_path / "copy")
    assert result.stdout.startswith("bank (en): 2 senses")
    assert "is not a concordance" in result.stderr


def test_examples_need_the_concordance(lookup, example_table, tmp_path):
    Table(example_table).to_disk(tmp_path / "copy")
    assert lookup("pret", table=tmp_path / "copy").stdout.startswith("prêt (fr)")
    with pytest.raises(PolysynsetError, match=r"copy\.concordance\.sqlite does not exist"):
        lookup("bank", "--examples", "1", table=tmp_path / "copy")
