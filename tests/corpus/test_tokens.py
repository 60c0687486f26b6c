"""The build's tokens are spaCy's, whatever shortcut or process makes them."""

import sys
from contextlib import closing

import pytest
import spacy
from spacy.lang.en import English

from spacy_polysynset.building.shards.tokenising import RowTokenizer
from spacy_polysynset.corpus.rows import Row
from spacy_polysynset.corpus.tokens import Tokenizer


@spacy.registry.languages("qaa")
class WithClitics(English):
    lang = "qaa"

    class Defaults(English.Defaults):
        suffixes = (*English.Defaults.suffixes, "(?<=[a-z])que")


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("id", "Rplima juta.", ["Rp", "lima", "juta", "."]),
        ("ms", "Rplima juta.", ["Rp", "lima", "juta", "."]),
        ("qaa", "Arma virumque cano.", ["Arma", "virum", "que", "cano", "."]),
    ],
)
def test_rules_that_cut_between_letters_are_followed(language, text, tokens):
    tokenizer = Tokenizer(language)
    assert [tokenizer.forms[i] for i in tokenizer.encode([text])[0]] == tokens


def test_a_second_process_starts_though_sys_path_holds_a_path_object(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, tmp_path])
    rows = [Row({"en": "The bank.", "de": "Das Ufer."}, "c", 1)]
    with closing(RowTokenizer(max_length=10, processes=2)) as texts:
        list(texts.tokenise([rows], ["en", "de"], is_large=True))
    assert texts.forms["de"] == ["Das", "Ufer", "."]
