"""Every step of `polysynset train`, on a tiny input."""

import lzma
import shutil
from importlib.util import find_spec

import numpy as np
import pytest
from typer.testing import CliRunner

from spacy_polysynset import Table
from spacy_polysynset.cli import app
from spacy_polysynset.errors import PolysynsetError

if not find_spec("torch"):
    pytest.skip("needs the train extra", allow_module_level=True)

import torch

from spacy_polysynset.table.dictionary import VECTOR_STEP
from spacy_polysynset.table.schema import IDS
from spacy_polysynset.table.storage import table_bytes, write_table
from spacy_polysynset.table.student import WORD_STEP
from spacy_polysynset.tagging.readers.runner import PieceCutter
from spacy_polysynset.tagging.readers.student import Student
from spacy_polysynset.tagging.readers.teacher import TeacherNetwork, written_units
from spacy_polysynset.training import fitting
from spacy_polysynset.training.carried import carried_text
from spacy_polysynset.training.exercises import Exercises, Pupil
from spacy_polysynset.training.settings import TrainingSettings
from spacy_polysynset.training.sources import Sources
from spacy_polysynset.training.student import StudentTrainer
from spacy_polysynset.training.teacher import Teacher, concept_features
from spacy_polysynset.training.texts import TokenisedText
from spacy_polysynset.training.transformer import Transformer, padded

STEPS = "teacher", "base", "label", "english-student", "build", "shared-student", "bundle"
LEARNING = "teacher", "english-student", "shared-student"


@pytest.fixture(scope="module")
def run(tiny_data, root):
    def run(step, work, data=tiny_data):
        words = ["train", step, "--config", data / "training.cfg", "--data", data]
        words += ["--bundled", work / "bundled"]
        if step == "build":
            words = ["build", data / "corpus", "--base", work / "base", "-o", work / "table"]
            words += ["--config", root / "configs" / "bundled.cfg", "--no-concordance"]
            words += ["--langs", "en,fr,zh"]
        words += ["--work", work, "--threads", 1]
        result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == 0, result.output

    return run


@pytest.fixture(scope="module")
def work(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    for step in STEPS:
        run(step, folder)
    return folder


@pytest.fixture
def own_work(work, tmp_path):
    return shutil.copytree(work, tmp_path / "work")


@pytest.fixture
def own_data(tiny_data, tmp_path):
    return shutil.copytree(tiny_data, tmp_path / "data")


@pytest.fixture(scope="module")
def sources(tiny_data, work):
    return Sources(TrainingSettings.load(tiny_data / "training.cfg"), tiny_data, work, 1)


class PowerCutError(Exception):
    pass


def interrupt(run, step, work):
    def three_steps(steps, _):
        assert len(steps) > 4
        yield from steps[:3]
        raise PowerCutError

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fitting, "track", three_steps)
        patch.setattr(fitting, "_CHECKPOINT_SECONDS", -1)
        with pytest.raises(PowerCutError):
            run(step, work)


def change_setting(data, section, line):
    config = data / "training.cfg"
    config.write_text(config.read_text().replace(f"[{section}]", f"[{section}]\n{line}"))


def encoded(work, language, lines):
    """Return the encoder's vector for each unit of some lines, and those units' text."""
    table, text = Table(work / "table"), TokenisedText.from_lines(language, lines)
    sequence, units = text.units(table.part(language).lexicon)
    written = written_units([text.forms[token] for token in text.tokens], units)
    places = np.flatnonzero(text.tokens[units.start])
    network = TeacherNetwork(work / "encoder.zip", table.dictionary.vectors)
    return network.read(sequence._replace(written=written), places), [written[i] for i in places]


@pytest.mark.parametrize("encoder", [False, True])
def test_the_bundle_tags_in_every_language(work, pipeline, encoder):
    folder = work / "bundled"

    def tags(language, text):
        doc = pipeline(folder, language, encoder=encoder and str(folder))(text)
        return {token._.polysynset_ili for token in doc}

    assert "i9" in tags("en", "we saw the river") & tags("fr", "le fleuve") & tags("zh", "河流")
    assert tags("fr", "nous voyons le avocat") & {"i3", "i8"}


def test_the_english_student_has_learned_to_read_context(work, pipeline):
    texts = "we saw the loan with bank and lawyer .", "we saw the river with bank and avocado ."
    docs = pipeline(work / "bundled").pipe(texts)
    assert [doc[5]._.polysynset_ili for doc in docs] == ["i1", "i6"]


def test_the_carried_tags_tell_a_french_words_senses_apart(work):
    table = Table(work / "table")
    text = carried_text(work / ".table.work", Pupil(table.part("fr")), 10_000, 0)
    keys = table.dictionary.keys
    passages = (text.tokens == 0).cumsum()

    def passages_with(form):
        return passages[text.tokens == text.forms.index(form)]

    def tags_beside(form):
        is_wanted = np.isin(passages, passages_with(form)) & (
            text.tokens == text.forms.index("avocat")
        )
        return {keys[concept] for concept in text.concepts[is_wanted, 0] if concept > 0}

    assert (tags_beside("prêt"), tags_beside("fleuve")) == ({"i3"}, {"i8"})


def test_the_layers_agree_with_transformers(tiny_data):
    from transformers import AutoModel

    ids, mask = padded([np.arange(110, 125), np.arange(120, 126)])
    theirs = AutoModel.from_pretrained(tiny_data / "bert")(ids, mask).last_hidden_state
    ours = Transformer(str(tiny_data / "bert"))(ids, mask)
    torch.testing.assert_close(ours[mask], theirs[mask], atol=1e-4, rtol=0)


def test_the_numpy_student_agrees_with_torch(sources, work, tmp_path):
    table = Table(work / "table")
    exercises = [
        Exercises(Pupil(table.part(k)), TokenisedText.load(work / f"labelled.{k}.000.zip"), 0.5)
        for k in ("en", "fr")
    ]
    trainer = StudentTrainer(sources.settings.student, table.dictionary, exercises, 10)
    trainer.train(tmp_path / "student.safetensors")
    weights, words = trainer.weights()
    model, settings = trainer.model.requires_grad_(False), trainer.settings
    # The stored student makes more of the topic than training did.
    dimensions = model.output.shape[1]
    model.output[-dimensions:] += settings.english_topic * torch.eye(dimensions)
    # Rounded as they are stored, so that any difference that is left is a fault.
    model.words.weight[:] = (model.words.weight / WORD_STEP).round() * WORD_STEP
    concepts = (
        table.dictionary.vectors + model.offsets.weight[trainer.offset_rows].numpy() / VECTOR_STEP
    )
    for own in exercises:
        pupil = own.pupil
        student = Student(
            weights, words[pupil.language], pupil.lexicon, pupil.options, table.dictionary
        )
        chosen, rows = np.arange(len(own.places)), trainer.word_rows[pupil.language]
        wanted = model.contexts(own, chosen, rows).numpy()
        found = student.read(own.sequence, own.places)
        np.testing.assert_allclose(found, wanted, atol=0.002 * np.abs(wanted).max())
        np.testing.assert_allclose(student.vectors, concepts.clip(-127, 127), atol=2.01)
        assert student.temperature == settings.temperature


def test_the_onnx_encoder_agrees_with_torch(sources, work):
    features = concept_features(sources.english.wordnet, sources.concept_glosses)
    teacher = Teacher(sources.settings.teacher, features)
    fitting.load_weights(teacher, work / "teacher.safetensors")
    cutter = PieceCutter(teacher.transformer.tokenizer_json)
    for language in sources.settings.data.languages:
        found, written = encoded(work, language, sources.lines(language)[3:4])
        pieces = cutter.passage(list(map(cutter.word, written)))
        states = teacher.transformer(*padded([pieces.values]))[0]
        means = [
            states[slice(*pieces.offsets[i : i + 2])].mean(0) for i in range(len(pieces.lengths))
        ]
        wanted = teacher.contexts(torch.stack(means)).detach()
        cosines = torch.cosine_similarity(wanted, torch.from_numpy(found))
        # Embeddings have five bits, and weights seven.
        assert cosines.min() > 0.95
        assert cosines.mean() > 0.98


def test_batching_does_not_change_the_encoders_vectors(sources, work):
    lines = ["the bank", *sources.lines("en")[::9], "we saw the river " * 6]
    together = encoded(work, "en", lines)[0]
    alone = [encoded(work, "en", [line])[0] for line in lines]
    np.testing.assert_allclose(together, np.concatenate(alone), atol=1e-3)


def test_a_run_is_seeded_and_resumes_to_the_same_weights(run, work, tmp_path):
    for step in STEPS:
        if step in LEARNING:
            interrupt(run, step, tmp_path)
        run(step, tmp_path)
    checkpoints = list(work.glob("*.safetensors"))
    assert len(checkpoints) == len(LEARNING)
    for name in [*(file.name for file in checkpoints), "bundled/encoder.zip"]:
        assert (tmp_path / name).read_bytes() == (work / name).read_bytes(), name
    assert Table(tmp_path / "bundled").fingerprint == Table(work / "bundled").fingerprint


def test_an_unfinished_teacher_is_refused(run, own_work):
    (own_work / "teacher.safetensors").unlink()
    interrupt(run, "teacher", own_work)
    with pytest.raises(PolysynsetError, match="unfinished"):
        run("base", own_work)


@pytest.mark.parametrize("step", ["base", "label", "english-student", *STEPS[-2:]])
def test_a_step_that_comes_too_early_is_refused(run, tmp_path, step):
    with pytest.raises(PolysynsetError, match=r"Run the step '\w+' first|has not been built"):
        run(step, tmp_path)


@pytest.mark.parametrize(
    ("section", "line", "step", "stale"),
    [
        ("teacher", "repeated_share = 0.1", "teacher", "teacher.safetensors"),
        ("teacher", "repeated_share = 0.1", "base", "teacher.safetensors"),
        ("teacher", "seed = 1", "label", "encoder.zip"),
        ("student", "other_words = 200", "label", "labelled.fr"),
        ("student", "english_words = 200", "english-student", "labelled.en"),
        ("student", "caution = 2", "english-student", "en-student"),
        ("student", "carried_words = 200", "shared-student", "shared-student"),
    ],
)
def test_a_changed_setting_is_noticed(run, own_work, own_data, section, line, step, stale):
    change_setting(own_data, section, line)
    with pytest.raises(PolysynsetError, match=f"{stale}.* comes from other settings or data"):
        run(step, own_work, own_data)


def test_a_setting_for_tagging_needs_no_new_training(run, own_work, own_data):
    before = Table(own_work / "base").stored.student("en")[0]
    change_setting(own_data, "student", "temperature = 7\nenglish_power = 0.1")
    run("english-student", own_work, own_data)
    after = Table(own_work / "base").stored.student("en")[0]
    np.testing.assert_array_equal(after.output, before.output)
    assert (after.temperature, after.prior_power) == (7, 0.1)


def test_a_changed_dictionary_is_read_again(run, own_work, own_data):
    file = own_data / "wiktionary" / "translations.jsonl.xz"
    file.write_bytes(lzma.compress(lzma.decompress(file.read_bytes()).replace(b"blog", b"weblog")))
    with pytest.raises(PolysynsetError, match="Run the step 'base' again"):
        run("label", own_work, own_data)
    run("base", own_work, own_data)
    assert "weblog" in Table(own_work / "base").part("en").lexicon.ids
    with pytest.raises(PolysynsetError, match="has not been built"):
        run("bundle", own_work, own_data)


def test_a_folder_without_records_is_taken_as_it_is(run, work, own_work, own_data):
    shutil.rmtree(own_work / "records")
    change_setting(own_data, "teacher", "repeated_share = 0.1")
    run("teacher", own_work, own_data)
    name = "teacher.safetensors"
    assert (own_work / name).read_bytes() == (work / name).read_bytes()


def test_a_new_table_keeps_the_bundled_ids_and_needs_its_student(run, own_work):
    entries = Table(own_work / "bundled").archive.section()
    meta, entries[IDS] = entries.pop("meta"), [name and f"{name}0" for name in entries[IDS]]
    write_table(own_work / "bundled", table_bytes(entries, meta))
    run("keep-ids", own_work)
    run("build", own_work)
    assert Table(own_work / "table").ids.tolist() == entries[IDS]
    with pytest.raises(PolysynsetError, match="untrained student"):
        run("bundle", own_work)
