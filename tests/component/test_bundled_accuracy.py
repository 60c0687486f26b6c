"""Floors for the default reader on the tuning sets, two points under its scores."""

import pytest
import wn

from spacy_polysynset.evaluate import all_words, mucow
from spacy_polysynset.evaluate.first_sense import PRINCETON
from spacy_polysynset.evaluate.run import Run


def test_wordnet_senses_on_semeval2007(data):
    if PRINCETON not in [lexicon.specifier() for lexicon in wn.lexicons()]:
        pytest.skip(f"needs {PRINCETON}")
    assert all_words.evaluate(Run(data=data, split="dev"))["F1"].value >= 62


def test_english_homonyms_in_german_on_mucow(data, monkeypatch):
    monkeypatch.setattr(mucow, "DIRECTIONS", [("en", "de")])
    assert mucow.evaluate(Run(data=data, split="dev"))["en-de"].value >= 55
