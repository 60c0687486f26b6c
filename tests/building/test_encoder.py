import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest
import spacy
from typer.testing import CliRunner

from spacy_polysynset import Settings, Table, build
from spacy_polysynset._shared.vectors import unit_rows
from spacy_polysynset.cli import app
from spacy_polysynset.errors import MissingExtraError, PolysynsetError, TableError
from spacy_polysynset.tagging.readers.network import WordEncoder, embed_texts
from spacy_polysynset.tagging.readers.passages import passage_ends

MODEL = "Xenova/all-MiniLM-L6-v2"
# Apart from "bank", the corpus has none of their content words.
WATER = "Otters swam towards the muddy bank."
MONEY = "Investors withdrew deposits from the bankrupt bank."


@pytest.fixture(scope="module")
def model_folder(tmp_path_factory):
    from huggingface_hub import hf_hub_download

    folder = tmp_path_factory.mktemp("model")
    (folder / "onnx").mkdir()
    for name in ("tokenizer.json", "onnx/model_quantized.onnx"):
        shutil.copy(hf_hub_download(MODEL, name), folder / name)
    return folder


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("work")


@pytest.fixture(scope="module")
def table(example_corpus, tmp_path_factory, work):
    folder = tmp_path_factory.mktemp("encoded") / "table"
    arguments = ["build", example_corpus, "-o", folder, "--encoder", MODEL, "--work", work]
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return folder


@pytest.fixture(scope="module")
def nlp(pipeline, table):
    return pipeline(table, encoder=True)


def candidates(doc):
    return [(synset, round(p, 4)) for token in doc for synset, p in token._.polysynset_candidates]


def test_words_that_the_corpus_lacks_decide_the_sense(nlp):
    pipe = nlp.get_pipe("polysynset")
    water, money = (nlp(text)[-2] for text in (WATER, MONEY))
    assert "rive" in pipe.table[water._.polysynset].members["fr"]
    assert "banque" in pipe.table[money._.polysynset].members["fr"]
    assert [pipe.translate(token, "fr")[0][0] for token in (water, money)] == ["rive", "banque"]


def test_the_table_records_its_encoder(table):
    about = Table(table).meta["encoder"]
    assert (about["model"], about["languages"]) == (MODEL, ["en"])


def test_the_default_ranker_is_unchanged(pipeline, table, example_table, nlp):
    expected = candidates(pipeline(example_table)(WATER))
    assert candidates(pipeline(table)(WATER)) == expected != candidates(nlp(WATER))


def test_the_default_imports_no_runtime(table):
    script = (
        "import spacy, sys; nlp = spacy.blank('en');"
        "nlp.add_pipe('polysynset', config={'table': sys.argv[1]}); nlp('the bank');"
        "sys.exit(bool({'onnxruntime', 'huggingface_hub'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", script, table], check=True)


def test_only_the_languages_served_use_the_encoder(pipeline, example_corpus, table, tmp_path):
    text = "Un avocat mûr est sur la rive."
    default = candidates(pipeline(table, "fr")(text))
    assert default
    assert candidates(pipeline(table, "fr", encoder=True)(text)) == default
    settings = Settings.load(None, {"encoder.languages": ["fr", "en"]})
    built = build(example_corpus, tmp_path / "both", encoder=MODEL, settings=settings)
    assert built.meta["encoder"]["languages"] == ["en", "fr"]
    assert candidates(pipeline(tmp_path / "both", "fr", encoder=True)(text))


def test_tags_do_not_depend_on_the_batch(nlp):
    texts = [WATER, "", MONEY, "bank", "\u200b \x01 bank 🙂", "THE  BANK\n\nOF ZÜRICH"]
    assert list(map(candidates, nlp.pipe(texts))) == [candidates(nlp(text)) for text in texts]


def test_a_sentence_longer_than_the_encoder_takes(nlp):
    doc = nlp(f"{'qzx' * 30} otters swam to the muddy bank " * 90)
    assert all(token._.polysynset_candidates for token in doc if token.text == "bank")


def test_saved_and_pickled_pipelines_keep_the_encoder(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert candidates(copy(WATER)) == candidates(nlp(WATER))


def test_a_folder_stands_for_the_hub_name(pipeline, table, nlp, model_folder):
    assert candidates(pipeline(table, encoder=str(model_folder))(MONEY)) == candidates(nlp(MONEY))


def test_a_rebuild_encodes_nothing_again(example_corpus, table, work, tmp_path, monkeypatch):
    monkeypatch.delattr(WordEncoder, "encode")
    assert build(example_corpus, tmp_path / "table", encoder=MODEL, work=work) == Table(table)


def test_a_table_without_an_encoder_is_refused(pipeline, example_table):
    with pytest.raises(TableError, match="built without an encoder"):
        pipeline(example_table, encoder=True)


def test_another_or_a_damaged_or_missing_encoder_is_refused(
    pipeline, example_corpus, table, model_folder, tmp_path
):
    other = shutil.copytree(model_folder, tmp_path / "other")
    tokenizer = other / "tokenizer.json"
    tokenizer.write_bytes(tokenizer.read_bytes().replace(b'"otter"', b'"otterx"'))
    with pytest.raises(PolysynsetError, match="differ from"):
        pipeline(table, encoder=str(other))
    tokenizer.write_text("{")
    with pytest.raises(PolysynsetError, match="cannot be loaded"):
        pipeline(table, encoder=str(other))
    tokenizer.unlink()
    with pytest.raises(PolysynsetError, match=r"has no tokenizer\.json"):
        pipeline(table, encoder=str(other))
    with pytest.raises(PolysynsetError, match="is no folder"):
        build(example_corpus, tmp_path / "table", encoder=tmp_path / "absent")
    assert not (tmp_path / "table").exists()


def test_texts_of_any_length_are_embedded_alike_alone_and_together(model_folder, tmp_path):
    folder = shutil.copytree(model_folder, tmp_path / "exact")
    (folder / "onnx/model_quantized.onnx").rename(folder / "onnx/model.onnx")
    texts = [MONEY, "otter", WATER]
    together = unit_rows(embed_texts(str(folder), texts))
    alone = unit_rows(np.concatenate([embed_texts(str(folder), [text]) for text in texts]))
    # This network is quantised, so the texts of a batch affect each other a little.
    assert (np.vecdot(together, alone) > 0.97).all()


def test_the_missing_extra_is_named(pipeline, table, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(MissingExtraError, match="encoder"):
        pipeline(table, encoder=True)


@pytest.mark.parametrize("seed", range(10))
def test_passages_cover_a_text_and_keep_to_sentences(seed):
    words = np.r_[0, np.random.default_rng(seed).integers(0, 3 + 4 * seed, 200), 0]
    ends = passage_ends(words, 12)
    assert (ends[0], ends[-1]) == (1, len(words))
    assert set(np.diff(ends)) <= set(range(1, 13))
    assert set(np.flatnonzero(words == 0) + 1) <= set(ends)
