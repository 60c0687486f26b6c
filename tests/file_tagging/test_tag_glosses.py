import json

import conllu
import pytest
import spacy
from typer.testing import CliRunner

from spacy_polysynset.cli import app
from spacy_polysynset.display import render

TEXT = "The central bank lends money."


def tag(*arguments):
    return CliRunner().invoke(app, ["tag", *arguments], input=TEXT, catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("polysynset")
    return nlp


def test_every_text_format_and_displacy_have_the_gloss(nlp):
    doc = nlp(TEXT)
    first = doc._.polysynsets[0]
    table = nlp.get_pipe("polysynset").table
    synset = table[first.label_]
    span = json.loads(tag("--format", "jsonl"))["spans"][0]
    assert span["gloss"] == synset.gloss != ""
    assert span["ili_score"] == round(first._.polysynset_ili_score, 3) > 0
    assert f"{synset.label}: {synset.gloss}\n" in tag()
    (sentence,) = conllu.parse(tag("--format", "conllu"))
    assert sentence[first.start]["misc"]["PolysynsetGloss"] == synset.gloss
    markup = render(doc, nlp, label_languages="ru")
    assert synset.gloss.partition("'")[0] in markup
    assert f">{table.label(doc[4]._.polysynset, 'ru')}</bdi>" in markup


def test_the_encoder_and_other_labels():
    pytest.importorskip("onnxruntime")
    nlp = spacy.blank("en")
    table = nlp.add_pipe("polysynset", config={"encoder": True}).table
    spans = json.loads(tag("--format", "jsonl", "--encoder", "--label-langs", "ja"))["spans"]
    assert [(span["label"], span["score"]) for span in spans] == [
        (table.label(span.label_, "ja"), round(span._.polysynset_score, 3))
        for span in nlp(TEXT)._.polysynsets
    ]
