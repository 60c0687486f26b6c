"""The steps of training. Each leaves its result in the work folder, and resumes if cut short."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from spacy_polysynset.table import Table
from spacy_polysynset.table.dictionary_part import DictionaryPart
from spacy_polysynset.table.dictionary_schema import SHARED, dictionary_entries, student_entries
from spacy_polysynset.table.storage import TABLE_FILE, table_bytes, write_table
from spacy_polysynset.tagging.readers.choosing import concept_scorer
from spacy_polysynset.tagging.readers.runner import PieceCutter
from spacy_polysynset.tagging.readers.teacher import ENCODER_FILE, TeacherNetwork
from spacy_polysynset.training.annotated import DICTIONARY, MASC, SEMCOR
from spacy_polysynset.training.base import base_contents, base_meta
from spacy_polysynset.training.bundling import BUILD_WORK, BUILT, built_table
from spacy_polysynset.training.carried import carried_text
from spacy_polysynset.training.encoder_file import concept_vectors, space_name, write_encoder
from spacy_polysynset.training.exercises import Exercises, Pupil
from spacy_polysynset.training.fitting import load_weights
from spacy_polysynset.training.labelling import choose_passages, label
from spacy_polysynset.training.lessons import english_lessons, most_instructive
from spacy_polysynset.training.sources import Sources, model_inputs
from spacy_polysynset.training.student import StudentTrainer, untrained_student
from spacy_polysynset.training.teacher import (
    Teacher,
    added_features,
    concept_features,
    frozen_states,
    train_teacher,
)
from spacy_polysynset.training.texts import TokenisedText

# How far each kind of text has its senses in their usual shares. The teacher's labels are learned
# as if the shares were more even than they are, which gives the rare senses their due.
_PRIOR_POWERS = {SEMCOR: 0.6, MASC: 0.35, DICTIONARY: 0.05}
_LABELLED_POWER, _CARRIED_POWER = 0.45, 0.7
_CARRIED_WEIGHT = 0.5
_LABELLED_AT_ONCE = 150_000
_BASE_FILE = f"base/{TABLE_FILE}"
# These settings of a student apply when it tags, or else show in what it is given to learn from.
_NOT_LEARNING = {
    *("english_power", "other_power", "english_topic", "other_topic", "temperature"),
    *("english_vectors", "other_vectors"),
    *("english_words", "other_words", "carried_words", "annotated_weight"),
}


def use_threads(threads: int) -> None:
    torch.set_num_threads(threads)


def teach(sources: Sources) -> None:
    """Fine-tune the teacher on the annotated English."""
    teacher, settings = _teacher(sources), sources.settings.teacher
    cutter, layers = PieceCutter(teacher.transformer.tokenizer_json), settings.frozen_layers
    lessons = english_lessons(sources.annotated, sources.english, cutter, settings.seed)
    kept = most_instructive(lessons)[: int(len(lessons) * settings.kept_share)]
    lessons = [lessons[i] for i in kept]
    checkpoint = sources.records.resume("teacher.safetensors", sources.teacher_inputs)
    inputs = model_inputs(settings.model), layers, tuple(lesson.ids for lesson in lessons)
    file = sources.records.renew("teacher.frozen.npy", inputs)
    frozen = frozen_states(teacher.transformer, lessons, layers, file, sources.threads)
    epochs = np.arange(len(lessons)), np.arange(int(len(lessons) * settings.repeated_share))
    train_teacher(teacher, lessons, frozen, epochs, checkpoint)


def make_base(sources: Sources) -> None:
    """Write the table `base` with the teacher's concept vectors, and the teacher as its encoder."""
    teacher = _trained_teacher(sources)
    words = sources.records.renew(f"words/{TABLE_FILE}", sources.words_inputs)
    if not words.exists():
        write_table(words.parent, table_bytes(base_contents(sources).pack(), base_meta(sources)))
    table = Table(words.parent)
    assert table.dictionary
    own = sources.sense_glosses[sources.dictionaries.added]
    added = added_features(teacher.features.numpy(), sources.concept_glosses, own)
    meanings = Pupil(table.part("en")).meanings
    is_common = np.bincount(meanings.concept, meanings.weight, len(table.ids)) > 2
    dictionary = replace(table.dictionary, vectors=concept_vectors(teacher, added, is_common))
    student = student_entries(SHARED, untrained_student(sources.settings.student, dictionary), {})
    space = space_name(dictionary.vectors)
    encoder = sources.records.renew(ENCODER_FILE, sources.teacher_inputs)
    base = sources.records.renew(_BASE_FILE, sources.words_inputs)
    _write_with(table, dictionary_entries(dictionary) | student, base.parent, space=space)
    texts = {language: sources.lines(language) for language in sources.settings.data.languages}
    write_encoder(teacher, texts, space, encoder)


def label_texts(sources: Sources, languages: Sequence[str]) -> None:
    """Have the teacher read some text of each language, a part at a time."""
    table = Table(_base(sources))
    assert table.dictionary
    teacher = TeacherNetwork(sources.work / ENCODER_FILE, table.dictionary.vectors, sources.threads)
    for language in languages:
        part, size = table.part(language), _labelled_size(sources, language)
        assert isinstance(part, DictionaryPart)
        sources.records.resume(*_labelled_record(sources, language))
        inputs = sources.text_inputs(language), size
        file = sources.records.renew(f"chosen.{language}.zip", inputs)
        if not file.exists():
            text = TokenisedText.from_lines(language, sources.lines(language))
            choose_passages(text, part.lexicon, concept_scorer(part), size).save(file)
        for number, text in enumerate(TokenisedText.load(file).parts(_LABELLED_AT_ONCE)):
            if not (done := sources.work / f"labelled.{language}.{number:03}.zip").exists():
                label(text, part.lexicon, teacher).save(done)


def train_english_student(sources: Sources) -> None:
    """Give the table `base` its English student."""
    folder, settings = _base(sources), sources.settings.student
    table, wordnet = Table(folder), sources.english.wordnet
    pupil = Pupil(table.part("en"))
    numbers = np.array([pupil.dictionary.numbers[ili] for ili in wordnet.ilis])
    exercises = _labelled(sources, pupil)
    for source, power in _PRIOR_POWERS.items():
        passages = [each for each in sources.annotated.passages if each.source == source]
        text = TokenisedText.from_annotated(passages, numbers)
        exercises.append(Exercises(pupil, text, power, settings.annotated_weight))
    _train_student(sources, table, "en", exercises, settings.english_vectors, folder)


def train_shared_student(sources: Sources) -> None:
    """Give the built table one student for all its other languages."""
    table, settings, exercises = _built(sources), sources.settings.student, []
    for language in sources.settings.data.languages[1:]:
        pupil = Pupil(table.part(language))
        exercises += _labelled(sources, pupil)
        text = carried_text(sources.work / BUILD_WORK, pupil, settings.carried_words, settings.seed)
        exercises.append(Exercises(pupil, text, _CARRIED_POWER, _CARRIED_WEIGHT))
    _train_student(sources, table, SHARED, exercises, settings.other_vectors, sources.work / BUILT)


def _base(sources: Sources) -> Path:
    """Return the base's folder, if it and its encoder are up to date."""
    sources.records.require(ENCODER_FILE, sources.teacher_inputs, "base")
    return sources.records.require(_BASE_FILE, sources.words_inputs, "base")[0].parent


def _built(sources: Sources) -> Table:
    _base(sources)
    return built_table(sources.work)


def _teacher(sources: Sources) -> Teacher:
    torch.manual_seed(sources.settings.teacher.seed)
    features = concept_features(sources.english.wordnet, sources.concept_glosses)
    return Teacher(sources.settings.teacher, features)


def _trained_teacher(sources: Sources) -> Teacher:
    [checkpoint] = sources.records.require("teacher.safetensors", sources.teacher_inputs, "teacher")
    load_weights(teacher := _teacher(sources), checkpoint)
    return teacher


def _labelled_size(sources: Sources, language: str) -> int:
    settings = sources.settings.student
    return settings.english_words if language == "en" else settings.other_words


def _labelled_record(sources: Sources, language: str) -> tuple[str, object]:
    text = sources.text_inputs(language), _labelled_size(sources, language)
    return f"labelled.{language}.*.zip", (sources.teacher_inputs, text)


def _labelled(sources: Sources, pupil: Pupil) -> list[Exercises]:
    files = sources.records.require(*_labelled_record(sources, pupil.language), "label")
    text = TokenisedText.joined([TokenisedText.load(file) for file in files])
    return [Exercises(pupil, text, _LABELLED_POWER)]


def _train_student(
    sources: Sources, table: Table, name: str, exercises: list[Exercises], words: int, folder: Path
) -> None:
    assert table.dictionary
    settings = sources.settings.student
    learning = settings.model_dump(exclude=_NOT_LEARNING), words, table.dictionary.vectors
    inputs = learning, *map(_exercise_inputs, exercises)
    checkpoint = sources.records.resume(f"{name}-student.safetensors", inputs)
    trainer = StudentTrainer(settings, table.dictionary, exercises, words)
    if name == SHARED:
        trainer.start_from(table.stored.student("en")[0])
    trainer.train(checkpoint)
    _write_with(table, student_entries(name, *trainer.weights()), folder)


def _exercise_inputs(exercises: Exercises) -> object:
    labels = exercises.places, exercises.concepts, exercises.contexts
    options = tuple(vars(exercises.pupil.options).values())
    return exercises.sequence, labels, options, exercises.prior_power, exercises.weight


def _write_with(table: Table, entries: dict[str, Any], folder: Path, **meta: Any) -> None:
    old = table.archive.section()
    kept = {key: value for key, value in old.pop("meta").items() if key != "fingerprint"}
    write_table(folder, table_bytes(old | entries, kept | meta))
