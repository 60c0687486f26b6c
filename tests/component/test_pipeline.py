"""What a spaCy user expects of any pipe: saving, copying, processes, scoring."""

import gc
import multiprocessing
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example

from spacy_polysynset import PolysynsetError, Table, build

RIVER = "They walked along the bank of the river."
MONEY = "The bank lends money."
TEXT = "The central bank lends money. We walk along the bank of the river."


def tags(doc):
    """Lists throughout, as msgpack gives them back."""
    return [
        (t._.polysynset, t._.polysynset_score, list(map(list, t._.polysynset_candidates)))
        for t in doc
    ]


def units(doc):
    return [span.text for span in doc._.polysynsets]


@pytest.fixture(scope="module")
def nlp(pipeline, example_table):
    return pipeline(example_table)


@pytest.fixture(scope="module")
def other_table(example_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("other") / "table"
    build([example_corpus / "example.en", example_corpus / "example.fr"], folder)
    return folder


@pytest.fixture
def own_table(example_table, tmp_path):
    """A copy that a test may delete."""
    return shutil.copytree(example_table, tmp_path / "private-folder")


def table_of(nlp):
    return nlp.get_pipe("polysynset").table


def test_a_saved_pipeline_needs_no_configured_table(pipeline, nlp, own_table, tmp_path):
    pipeline(own_table).to_disk(tmp_path / "saved")
    shutil.rmtree(own_table)
    loaded = spacy.load(tmp_path / "saved")
    assert tags(loaded(TEXT)) == tags(nlp(TEXT))
    loaded.initialize()
    loaded.to_disk(tmp_path / "saved")
    assert table_of(spacy.load(tmp_path / "saved")) == table_of(nlp)


def test_the_saved_table_wins_unless_the_setting_is_overridden(
    pipeline, own_table, other_table, tmp_path
):
    original = pipeline(own_table)
    original.to_disk(tmp_path / "saved")
    Table(other_table).to_disk(own_table)
    assert table_of(spacy.load(tmp_path / "saved")) == table_of(original) != Table(own_table)
    override = {"components.polysynset.table": str(other_table)}
    assert table_of(spacy.load(tmp_path / "saved", config=override)) == Table(other_table)


def test_only_the_config_names_the_tables_folder(pipeline, example_corpus, example_table, tmp_path):
    nlp = pipeline(example_table)
    nlp.to_disk(tmp_path)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    folder = example_table.parent.name
    assert [path.name for path in files if folder.encode() in path.read_bytes()] == ["config.cfg"]
    assert {path.name for path in (tmp_path / "polysynset").iterdir()} == {"setting", "table.zip"}
    assert str(example_corpus) not in str(Table(tmp_path / "polysynset").meta)
    assert nlp.meta["labels"] == {"polysynset": []}


def test_an_assigned_table_leaves_no_path_at_all(example_table):
    nlp = spacy.blank("en")
    nlp.add_pipe("polysynset", config={"table": False}).table = example_table
    assert example_table.parent.name.encode() not in nlp.to_bytes() + pickle.dumps(nlp)


def test_loading_checks_the_table_and_the_language(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    with pytest.raises(PolysynsetError, match="no 'pt'"):
        spacy.load(tmp_path, config={"components.polysynset.language": "pt"})
    (tmp_path / "polysynset" / "table.zip").write_bytes(b"PK")
    with pytest.raises(PolysynsetError, match="damaged"):
        spacy.load(tmp_path)


def test_bytes_and_pickles_carry_the_table(pipeline, nlp, own_table):
    original = pipeline(own_table)
    content, pickled = original.to_bytes(), pickle.dumps(original)
    shutil.rmtree(own_table)
    restored = type(original).from_config(original.config).from_bytes(content)
    assert tags(restored(TEXT)) == tags(pickle.loads(pickled)(TEXT)) == tags(nlp(TEXT))


def test_a_pickle_registers_the_attributes_in_a_new_process(nlp):
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer)('money')[0]._.polysynset)"
    output = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(nlp))
    assert output.decode().strip() == nlp("money")[0]._.polysynset != ""


def test_a_failed_load_keeps_the_table(pipeline, example_table):
    nlp = pipeline(example_table)
    with pytest.raises(PolysynsetError, match="not a saved"):
        nlp.get_pipe("polysynset").from_bytes(b"nonsense")
    assert table_of(nlp) == Table(example_table)


def test_a_sourced_pipe_is_saved_with_its_table(pipeline, nlp, own_table, tmp_path):
    target = spacy.blank("en")
    target.add_pipe("polysynset", name="senses", source=pipeline(own_table))
    shutil.rmtree(own_table)
    target.to_disk(tmp_path / "saved")
    assert tags(target(TEXT)) == tags(spacy.load(tmp_path / "saved")(TEXT)) == tags(nlp(TEXT))


@pytest.mark.parametrize("way", ["initialize", "config", "from_disk", "from_bytes"])
def test_a_pipe_may_wait_for_its_table(nlp, example_table, way):
    waiting = spacy.blank("en")
    pipe = waiting.add_pipe("polysynset", config={"table": False})
    with pytest.raises(PolysynsetError, match="no table yet"):
        waiting(TEXT)
    if way == "initialize":
        pipe.initialize(table=Table(example_table))
    elif way == "config":
        waiting.config["initialize"]["components"] = {"polysynset": {"table": str(example_table)}}
    elif way == "from_disk":
        assert pipe.from_disk(example_table) is pipe
    else:
        assert pipe.from_bytes(nlp.get_pipe("polysynset").to_bytes()) is pipe
    waiting.initialize()
    assert tags(waiting(TEXT)) == tags(nlp(TEXT))


def test_a_new_table_replaces_all_of_the_old(pipeline, example_table, other_table):
    nlp = pipeline(example_table)
    nlp(TEXT)
    nlp.get_pipe("polysynset").table = Table(other_table)
    assert tags(nlp(TEXT)) == tags(pipeline(other_table)(TEXT))


def test_tags_survive_serialising_and_copying_a_doc(nlp):
    doc = nlp(TEXT)
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    names = [f"polysynset{part}" for part in ("", "_score", "_candidates", "_ili", "_continues")]
    for copy in [
        *DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab),
        Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        Doc(nlp.vocab).from_json(doc.to_json(underscore=names)),
        pickle.loads(pickle.dumps(doc)),
        doc.copy(),
    ]:
        assert (tags(copy), units(copy)) == (tags(doc), units(doc))
    assert nlp("xyzzy").to_json(underscore=names)["underscore_token"]["polysynset"]


def test_tags_survive_joining_and_cutting_docs(nlp):
    first, second = nlp(MONEY), nlp(TEXT)
    joined = Doc.from_docs([first, second])
    assert tags(joined) == tags(first) + tags(second)
    assert units(joined) == units(first) + units(second)
    assert tags(joined[5:].as_doc(copy_user_data=True)) == tags(second)


def test_half_a_phrase_joins_no_stranger(nlp):
    half = nlp("central bank")[1:].as_doc(copy_user_data=True)
    joined = Doc.from_docs([nlp("money"), half])
    assert units(joined) == ["money", "bank"]
    assert joined[1:]._.polysynset == half[0]._.polysynset


def test_tags_stay_on_their_tokens_through_retokenising(nlp):
    doc, before = nlp(TEXT), tags(nlp(TEXT))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    assert tags(doc) == before[:2] + before[3:]
    assert units(doc) == units(nlp(TEXT))
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[3], ["mon", "ey"], heads=[(doc[3], 0)] * 2)
    assert tags(doc) == [*before[:2], *before[3:5], ("", 0.0, []), *before[5:]]
    assert tags(Doc(nlp.vocab).from_bytes(doc.to_bytes())) == tags(doc)


@pytest.mark.parametrize(
    "method", [m for m in multiprocessing.get_all_start_methods() if m != "forkserver"]
)
@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_several_processes(pipeline, nlp, own_table, monkeypatch, method):
    worker, texts = pipeline(own_table), [TEXT, "", MONEY, RIVER]
    shutil.rmtree(own_table)
    monkeypatch.setattr("spacy.language.mp", multiprocessing.get_context(method))
    docs = list(worker.pipe(texts, n_process=2, batch_size=1))
    assert [(tags(doc), units(doc)) for doc in docs] == [
        (tags(d), units(d)) for d in map(nlp, texts)
    ]


def test_threads_share_one_pipe(pipeline, example_lines, nlp, example_table):
    fresh, lines = pipeline(example_table), example_lines("en")

    def work(nlp, line):
        doc = nlp(line)
        return tags(doc), nlp.get_pipe("polysynset").translate(doc[1], "fr")

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(work, [fresh] * len(lines), lines))
    assert results == [work(nlp, line) for line in lines]


def test_memory_zones_leave_nothing_stale(pipeline, nlp, example_table):
    zoned = pipeline(example_table, spans_key="senses")
    expected, strings = tags(nlp(TEXT)), len(zoned.vocab.strings)
    for _ in range(2):
        with zoned.memory_zone():
            doc = zoned(TEXT)
            assert tags(doc) == expected
            assert doc.spans["senses"][0].label_ == doc[1]._.polysynset
            del doc
        gc.collect()
    assert len(zoned.vocab.strings) <= strings + 1
    assert tags(zoned(TEXT)) == expected


def test_two_pipes_with_two_tables(pipeline, nlp, example_table, other_table, tmp_path):
    both, config = pipeline(example_table), {"table": str(other_table)}
    with pytest.raises(PolysynsetError, match="already writes"):
        both.add_pipe("polysynset", name="terms", config=config)
    both.add_pipe("polysynset", name="terms", config=config | {"attribute": "term"})
    both.to_disk(tmp_path)
    doc, alone = spacy.load(tmp_path)(TEXT), pipeline(other_table)(TEXT)
    assert tags(doc) == tags(nlp(TEXT)) != tags(alone)
    assert [t._.term_candidates for t in doc] == [t._.polysynset_candidates for t in alone]
    assert [span.text for span in doc._.terms] == units(alone)
    assert {"term_f", "polysynset_f"} <= set(both.evaluate([Example(both.make_doc(TEXT), doc)]))


def test_a_span_group_is_optional_and_survives_a_plain_docbin(pipeline, nlp, example_table):
    assert not nlp(TEXT).spans
    doc = pipeline(example_table, spans_key="senses")(TEXT)
    [copy] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    expected = [(span.text, span._.polysynset) for span in doc._.polysynsets]
    assert [(span.text, span.label_) for span in copy.spans["senses"]] == expected


@pytest.mark.parametrize("as_spans", [False, True])
def test_evaluate_scores_the_tokens_that_have_gold(nlp, as_spans):
    gold = Doc(nlp.vocab, ["The", "ba", "nk", "lends", "money", "today"], [1, 0, 1, 1, 1, 0])
    right = nlp("money")[0]._.polysynset
    for i, synset in {3: "wrong.000000", 4: right, 5: "missed.000000"}.items():
        if as_spans:
            gold.spans.setdefault("polysynset").append(Span(gold, i, i + 1, synset))
        else:
            gold[i]._.polysynset = synset
    scores = nlp.evaluate([Example(nlp.make_doc(gold.text), gold)])
    assert [scores[f"polysynset_{m}"] for m in "prf"] == pytest.approx([1 / 2, 1 / 3, 0.4])


def test_evaluate_gives_no_score_without_gold(nlp):
    assert nlp.evaluate([Example.from_dict(nlp.make_doc(TEXT), {})])["polysynset_f"] is None


def test_analyze_pipes_lists_attributes_that_exist(nlp):
    analysis, doc = nlp.analyze_pipes(), nlp(TEXT)
    summary = analysis["summary"]["polysynset"]
    assert analysis["problems"] == {"polysynset": []}
    assert summary["scores"] == ["polysynset_p", "polysynset_r", "polysynset_f"]
    assert {"token._.polysynset", "span._.polysynset_ili", "doc._.polysynsets"} < {
        *summary["assigns"]
    }
    for kind, name in (attribute.split("._.") for attribute in summary["assigns"]):
        assert {"token": doc[0], "span": doc[:1], "doc": doc}[kind]._.has(name)


@pytest.mark.parametrize(
    ("names", "text"),
    [
        ("en_core_web", "The children swam to the bank of the river."),
        ("de_core_news", "Die Kinder schwimmen zum Ufer des Flusses."),
    ],
)
def test_after_a_trained_pipeline(example_table, names, text):
    installed = [name for size in ("sm", "md") if spacy.util.is_package(name := f"{names}_{size}")]
    if not installed:
        pytest.skip(f"needs {names}_sm")
    trained = spacy.load(installed[0], exclude=["ner"])
    pipe = trained.add_pipe("polysynset", config={"table": str(example_table)})
    doc = trained(text)
    found = [pipe.table[span._.polysynset].members["fr"][0] for span in doc._.polysynsets]
    assert set(found) == {"enfant", "nager", "rive", "fleuve"}
    assert doc[:2]._.polysynset == doc[1]._.polysynset != ""
