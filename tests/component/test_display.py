import html
import re

import pytest
import spacy

from spacy_polysynset import PolysynsetError, Table
from spacy_polysynset.display import render


@pytest.fixture(scope="module")
def nlp(example_table):
    nlp = spacy.blank("en")
    nlp.add_pipe("polysynset", config={"table": str(example_table)})
    return nlp


def shown(markup):
    pairs = re.findall("<mark[^>]*>([^<]*)<bdi[^>]*>([^<]*)</bdi>", markup)
    return {text: html.unescape(label) for text, label in pairs}


def test_words_and_phrases_are_shown_with_their_senses(nlp):
    docs = nlp.pipe(["The ducks sleep on the bank of the river.", "The central bank."])
    labels = shown(render(docs, nlp))
    assert labels["bank"] == "bank | Ufer | rive"
    assert labels["central bank"].startswith("central bank | Zentralbank")


def test_a_span_shows_only_its_own_words(nlp, example_table):
    doc = nlp("The boat reaches the river.")
    assert list(shown(render(doc[3:], Table(example_table)))) == ["river"]


def test_text_and_labels_stay_text(nlp, monkeypatch):
    doc = nlp("<script> money")
    monkeypatch.setattr(Table, "label", lambda *_: "<img> {x}")
    markup = render(doc, nlp)
    assert shown(markup) == {"money": "<img> {x}"}
    assert "<script" not in markup


def test_tags_from_another_table_are_refused(nlp):
    with pytest.raises(PolysynsetError, match=r"render\(doc, nlp\)"):
        render(nlp("money"), spacy.blank("en"))


def test_a_span_shows_only_what_lies_wholly_in_it():
    nlp = spacy.blank("en")
    nlp.add_pipe("polysynset")
    doc = nlp("The central bank lends money.")
    assert list(shown(render(doc[1:4], nlp))) == ["central bank", "lends"]
    assert list(shown(render(doc[2:], nlp))) == ["lends", "money"]
    assert not shown(render(doc[:2], nlp))
