"""Senses as features: the arrays, the Thinc layer with its config, and the retrieval benchmark."""

import lzma
import subprocess
import sys

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin
from spacy.util import registry

from spacy_polysynset import PolysynsetError, Table
from spacy_polysynset.evaluate import retrieval
from spacy_polysynset.evaluate.run import Run
from spacy_polysynset.features import bag_of_synsets, token_arrays

RIVER = "They walked along the bank of the river."


@pytest.fixture(scope="module")
def nlp(pipeline, example_table):
    return pipeline(example_table)


@pytest.fixture(scope="module")
def table(example_table):
    return Table(example_table)


def test_a_bag_sums_probabilities_and_counts_a_phrase_once(nlp, table):
    doc = nlp("Money, money and the central bank on the bank.")
    expected = dict(doc[9]._.polysynset_candidates) | {
        doc[0]._.polysynset: doc[0]._.polysynset_score + doc[2]._.polysynset_score,
        doc[5]._.polysynset: doc[5]._.polysynset_score,
    }
    bags, ids = bag_of_synsets([nlp(""), doc, nlp("xyzzy")], table), list(table)
    assert bags.shape == (3, len(table))
    assert bags.getnnz(axis=1).tolist() == [0, 4, 0]
    assert {ids[i]: bags[1, i] for i in bags.indices} == pytest.approx(expected)


def test_bags_take_streams_spans_and_nothing(example_lines, nlp, table):
    texts = example_lines("en") * 3
    bags = bag_of_synsets(nlp.pipe(texts), table)
    assert (bags[-1] != bag_of_synsets([nlp(texts[-1])], table)).nnz == 0
    doc = nlp(f"{texts[0]} {texts[1]}")
    sentences = bag_of_synsets(spacy.blank("en").add_pipe("sentencizer")(doc).sents, table)
    assert (sentences != bags[:2]).nnz == 0
    assert bag_of_synsets([], table).shape == (0, len(table))


def test_token_arrays_hold_the_best_candidates(nlp, table):
    doc, ids = nlp(RIVER), list(table)
    for top in (1, 3):
        synsets, probabilities = token_arrays(doc, table, top=top)
        assert synsets.shape == probabilities.shape == (len(doc), top)
        for token, row, weights in zip(doc, synsets, probabilities, strict=True):
            found = {ids[i]: weight for i, weight in zip(row, weights, strict=True) if i >= 0}
            assert found == pytest.approx(dict(token._.polysynset_candidates[:top]))
        assert not probabilities[synsets < 0].any()
    assert token_arrays(nlp(""), table)[0].shape == (0, 1)


def test_what_would_give_wrong_features_is_refused(nlp, table):
    foreign = nlp("money")
    foreign[0]._.polysynset_candidates = (("other.000000", 1.0),)
    for doc, message in [
        (nlp.make_doc(RIVER), "store_user_data"),
        (RIVER, "not from a str"),
        (foreign, "no synset 'other.000000'"),
    ]:
        with pytest.raises(PolysynsetError, match=message):
            bag_of_synsets([doc], table)
        with pytest.raises(PolysynsetError, match=message):
            token_arrays(doc, table)


@pytest.fixture
def layer():
    return registry.architectures.get("polysynset.SynsetEmbed.v1")(width=4, rows=500).initialize()


def test_the_layer_gives_a_row_per_token(nlp, layer):
    docs = [nlp("the money"), nlp(""), nlp(RIVER)]
    vectors = layer.predict(docs)
    assert [array.shape for array in vectors] == [(len(doc), 4) for doc in docs]
    assert vectors[0].any(axis=1).tolist() == [False, True]
    outputs, backprop = layer.begin_update([nlp("xyzzy")])
    assert backprop(outputs) == []


def test_the_layers_gradient_is_right(nlp, layer):
    docs, [embed] = [nlp(RIVER), nlp("The central bank")], layer.layers
    outputs, backprop = layer.begin_update(docs)
    random = np.random.default_rng(0)
    weights = [random.normal(size=output.shape).astype("f") for output in outputs]
    backprop(weights)
    # The layer is linear, so the weighted sum of its outputs is parameters times gradient.
    total = sum((output * weight).sum() for output, weight in zip(outputs, weights, strict=True))
    assert (embed.get_param("E") * embed.get_grad("E")).sum() == pytest.approx(total, rel=1e-4)


def test_training_on_untagged_docs_is_refused(nlp, layer):
    with pytest.raises(PolysynsetError, match="annotating_components"):
        layer.begin_update([nlp.make_doc(RIVER)])


def test_a_textcat_trained_on_english_classifies_french(
    pipeline, example_lines, root, example_table, tmp_path
):
    topics = {"MONEY": ("banque", "argent", "prêt"), "WATER": ("rive", "fleuve", "eau ")}
    rows = [
        (english, french, topic)
        for english, french in zip(example_lines("en"), example_lines("fr"), strict=True)
        for topic, words in topics.items()
        if any(word in french for word in words)
    ]
    blank, corpus = spacy.blank("en"), DocBin()
    for english, _, topic in rows:
        doc = blank(english)
        doc.cats = {name: name == topic for name in topics}
        corpus.add(doc)
    corpus.to_disk(train := tmp_path / "train.spacy")
    paths = ["--paths.train", train, "--paths.dev", train, "--paths.table", example_table]
    config = root / "configs" / "textcat.cfg"
    command = ["spacy", "train", config, "-o", tmp_path, *paths, "--training.max_steps", "100"]
    subprocess.run([sys.executable, "-m", *command], check=True)

    nlp = pipeline(tmp_path / "model-best" / "polysynset", "fr")
    nlp.add_pipe("textcat", source=spacy.load(tmp_path / "model-best"))
    right = [nlp(french).cats[topic] > 0.5 for _, french, topic in rows]
    assert np.mean(right) > 0.9


def test_retrieval_finds_translations_and_counts_ties_as_misses(example_table, tmp_path):
    folder = tmp_path / "corpora" / "flores"
    folder.mkdir(parents=True)
    sides = {
        "en": ["The river is cold.", "The car is red.", "Zorg 1984", "Xyzzy"],
        "fr": ["Le fleuve est froid.", "La voiture est rouge.", "Zorg 1984", "Plugh"],
    }
    for lang, sentences in sides.items():
        (folder / f"flores.{lang}.xz").write_bytes(lzma.compress("\n".join(sentences).encode()))
    [figure] = retrieval.evaluate(Run(example_table, tmp_path, langs=["fr"])).figures
    assert (figure.name, figure.value, figure.baseline) == ("en-fr at rank one", 50, 25)
