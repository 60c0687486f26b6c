"""What the default reader and the encoder both promise. The sentences are model-written."""

import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import onnxruntime
import pytest

from spacy_polysynset import PolysynsetError

RIVER = "They walked along the bank of the river."
MOUSE = "He looked at the mouse."
COMPUTER = "The computer had a new keyboard and screen."
BARN = "The cat hunted rats in the barn."
TEXTS = [RIVER, COMPUTER, MOUSE, "", "The central bank lends money.", f"{BARN} {MOUSE}", "bank"]


@pytest.fixture(scope="module", params=[False, True], ids=["default", "encoder"])
def encoder(request):
    return request.param


@pytest.fixture(scope="module")
def nlp(tagging, encoder):
    return tagging(encoder=encoder)


@pytest.fixture(scope="module")
def table(nlp):
    return nlp.get_pipe("polysynset").table


def test_a_concept_belongs_to_the_best_synset_and_has_a_score(nlp, table, example_lines):
    docs = list(nlp.pipe([*TEXTS, *example_lines("en")]))
    linked = [token._ for doc in docs for token in doc if token._.polysynset_ili]
    assert len(linked) > 100
    for token in linked:
        synset, score = token.polysynset_candidates[0]
        assert token.polysynset_ili in dict(table[synset].ilis)
        assert 0 < token.polysynset_ili_score <= score + 1e-6
    for span in (span for doc in docs for span in doc._.polysynsets):
        own = span._.polysynset_ili, span._.polysynset_ili_score
        assert {(t._.polysynset_ili, t._.polysynset_ili_score) for t in span} == {own}
    assert docs[0][0]._.polysynset_ili_score == docs[0][:2]._.polysynset_ili_score == 0


def test_the_threshold_hides_an_id_but_not_its_concept(tagging, nlp):
    pipe = tagging().get_pipe("polysynset")
    assert pipe.threshold == nlp.get_pipe("polysynset").threshold == 0.25
    pipe.threshold = 1
    bank = pipe(nlp.make_doc(RIVER))[4]._
    assert bank.polysynset == "" != bank.polysynset_ili
    assert min(score for _, score in bank.polysynset_candidates) >= 0.02


def test_modals_have_no_sense(nlp):
    doc = nlp("She can swim, and they must leave, but he would not, and we should stay.")
    assert [token.text for token in doc if token._.polysynset_candidates] == [
        "swim",
        "leave",
        "stay",
    ]


def test_have_has_a_sense_only_as_a_main_verb(nlp):
    assert nlp("They have a car.")[1]._.polysynset
    assert not nlp("They have eaten.")[1]._.polysynset_candidates


@pytest.mark.parametrize(
    ("text", "form", "lemma", "pos"),
    [
        ("She saw the bird.", "saw", "see", "VERB"),
        ("He cut the plank with a saw.", "saw", "saw", "NOUN"),
        ("The leaves fell from the tree.", "leaves", "leaf", "NOUN"),
        ("The train leaves at noon.", "leaves", "leave", "VERB"),
    ],
)
def test_context_chooses_among_the_lemmas_of_a_form(nlp, table, text, form, lemma, pos):
    [synset] = (table[token._.polysynset] for token in nlp(text) if token.text == form)
    assert lemma in synset.members["en"]
    assert synset.pos == pos


def test_a_neighbouring_sentence_counts(nlp, table):
    device, animal = (table[nlp(f"{text} {MOUSE}")[-2]._.polysynset] for text in (COMPUTER, BARN))
    assert (device.category, animal.category) == ("noun.artifact", "noun.animal")


@pytest.mark.parametrize("batch_size", [2, 100])
def test_other_docs_of_a_batch_do_not_count(nlp, same_tags, batch_size):
    texts = [*TEXTS, " ".join(TEXTS * 3), *reversed(TEXTS)]
    assert same_tags(nlp.pipe(texts, batch_size=batch_size), map(nlp, texts))


def test_a_pickle_reads_alike(nlp, same_tags):
    assert same_tags(map(pickle.loads(pickle.dumps(nlp)), TEXTS), map(nlp, TEXTS))


@pytest.mark.parametrize(
    "method", [m for m in multiprocessing.get_all_start_methods() if m != "forkserver"]
)
@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_processes_read_alike(nlp, same_tags, monkeypatch, method):
    monkeypatch.setattr("spacy.language.mp", multiprocessing.get_context(method))
    assert same_tags(nlp.pipe(TEXTS, n_process=2, batch_size=2), map(nlp, TEXTS))


def test_threads_share_a_new_pipe(tagging, encoder, nlp, same_tags, example_lines):
    lines = example_lines("en")[:40]
    with ThreadPoolExecutor(8) as pool:
        docs = list(pool.map(tagging(encoder=encoder), lines))
    assert same_tags(docs, nlp.pipe(lines))


def test_tagging_imports_nothing_heavy():
    script = """
import sys
# Thinc imports torch wherever it can. With this, any import of ours fails.
sys.modules["torch"] = None
import spacy
heavy = {"transformers", "numba", "wn", "simplemma", "scipy", "onnxruntime"}
for encoder in False, True:
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("polysynset", config={"encoder": encoder})
    bank = nlp("The bank lends money.")[1]
    assert pipe.translate(bank, "fr") and pipe.table[bank._.polysynset].gloss
    print(sorted(heavy & set(sys.modules)))
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.splitlines() == ["[]", "['onnxruntime']"]


@pytest.fixture
def runs(monkeypatch):
    """The number of threads of each run of a network."""
    runs, run = [], onnxruntime.InferenceSession.run

    def counted(session, *arguments):
        runs.append(session.get_session_options().intra_op_num_threads)
        return run(session, *arguments)

    monkeypatch.setattr(onnxruntime.InferenceSession, "run", counted)
    return runs


def test_the_encoder_uses_the_threads_that_it_is_given(tagging, same_tags, runs):
    one, two = tagging(encoder=True), tagging(encoder=True, encoder_threads=2)
    assert same_tags([one(RIVER)], [two(RIVER)])
    assert not same_tags([one(RIVER)], [tagging()(RIVER)])
    assert runs == [1, 2, 1]
    with pytest.raises(PolysynsetError, match="at least 1"):
        tagging(encoder=True, encoder_threads=0)


def test_translate_does_not_run_the_encoder_again(tagging, runs):
    nlp = tagging(encoder=True)
    assert nlp.get_pipe("polysynset").translate(nlp(RIVER)[4], "fr")[0][0] == "rive"
    assert len(runs) == 1
