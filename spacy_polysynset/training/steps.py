"""The steps of training. Each leaves its result in the work folder, and resumes if cut short."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from spacy_polysynset.table import Table
from spacy_polysynset.table.dictionary_schema import SHARED, dictionary_entries, student_entries
from spacy_polysynset.table.storage import table_bytes, write_table
from spacy_polysynset.tagging.readers.choosing import concept_scorer
from spacy_polysynset.tagging.readers.runner import PieceCutter
from spacy_polysynset.tagging.readers.teacher import ENCODER_FILE, TeacherNetwork
from spacy_polysynset.training.annotated import DICTIONARY, MASC, SEMCOR
from spacy_polysynset.training.base import base_contents, base_meta
from spacy_polysynset.training.carried import carried_text, foreign_lessons
from spacy_polysynset.training.encoder_file import space_name, stored_vectors, write_encoder
from spacy_polysynset.training.exercises import Exercises, Pupil
from spacy_polysynset.training.fitting import load_weights
from spacy_polysynset.training.labelling import choose_passages, label
from spacy_polysynset.training.lessons import Lesson, english_lessons, most_instructive
from spacy_polysynset.training.sources import Sources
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


def teach(sources: Sources) -> None:
    """Fine-tune the teacher on the annotated English."""
    teacher, settings = _teacher(sources), sources.settings.teacher
    lessons = _english_lessons(sources, teacher)
    epochs = np.arange(len(lessons)), np.arange(int(len(lessons) * settings.repeated_share))
    _train(sources, teacher, lessons, epochs, "teacher")


def make_base(sources: Sources) -> None:
    """Write the table `base` with the teacher's concept vectors, and the teacher as its encoder."""
    words = sources.work / "words"
    if not words.exists():
        write_table(words, table_bytes(base_contents(sources).pack(), base_meta(sources)))
    table, teacher = Table(words), _teacher(sources, "teacher")
    assert table.dictionary
    own = sources.sense_glosses[sources.dictionaries.added]
    added = added_features(teacher.features.numpy(), sources.concept_glosses, own)
    meanings = Pupil(table.part("en")).meanings
    is_common = np.bincount(meanings.concept, meanings.weight, len(table.ids)) > 2
    dictionary = replace(table.dictionary, vectors=stored_vectors(teacher, added, is_common))
    student = student_entries(SHARED, untrained_student(sources.settings.student, dictionary), {})
    space = space_name(dictionary.vectors)
    _write_with(table, dictionary_entries(dictionary) | student, sources.work / "base", space=space)
    _write_encoder(sources, teacher, space, sources.work / ENCODER_FILE)


def label_texts(sources: Sources, languages: Sequence[str]) -> None:
    """Have the teacher read some text of each language, a part at a time."""
    table, settings = Table(sources.work / "base"), sources.settings.student
    assert table.dictionary
    teacher = TeacherNetwork(sources.work / ENCODER_FILE, table.dictionary.vectors, sources.threads)
    for language in languages:
        part = table.part(language)
        size = settings.english_words if language == "en" else settings.other_words
        file = sources.work / f"chosen.{language}.zip"
        if not file.exists():
            text = TokenisedText.from_lines(language, sources.lines(language))
            choose_passages(text, part.lexicon, concept_scorer(part), size).save(file)
        for number, text in enumerate(TokenisedText.load(file).parts(_LABELLED_AT_ONCE)):
            if not (done := sources.work / f"labelled.{language}.{number:03}.zip").exists():
                label(text, part.lexicon, teacher).save(done)


def train_english_student(sources: Sources) -> None:
    """Give the table `base` its English student."""
    folder, settings = sources.work / "base", sources.settings.student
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
    folder, shards = _built(sources)
    table, settings, exercises = Table(folder), sources.settings.student, []
    for language in sources.settings.data.languages[1:]:
        pupil = Pupil(table.part(language))
        exercises += _labelled(sources, pupil)
        text = carried_text(shards, language, settings.carried_words, settings.seed)
        exercises.append(Exercises(pupil, text, _CARRIED_POWER, _CARRIED_WEIGHT))
    _train_student(sources, table, SHARED, exercises, settings.other_vectors, folder)


def teach_translations(sources: Sources) -> None:
    """Train the teacher further on the tags that the build carried, as its table's encoder."""
    folder, shards = _built(sources)
    table, teacher, settings = Table(folder), _teacher(sources, "teacher"), sources.settings.teacher
    english = _english_lessons(sources, teacher)
    cutter, lessons = PieceCutter(teacher.transformer.tokenizer_json), []
    for language in sources.settings.data.languages[1:]:
        text = carried_text(shards, language, settings.carried_words, settings.seed)
        lessons += foreign_lessons(
            text, Pupil(table.part(language)), sources.english.wordnet, cutter
        )
    # Some English, so that it is not forgotten.
    lessons += english[:: max(4 * len(english) // (len(lessons) + 1), 1)]
    _train(
        sources, teacher, lessons, [np.arange(len(lessons))], "multilingual-teacher", is_later=True
    )
    _write_encoder(sources, teacher, table.meta["space"], folder / ENCODER_FILE)


def _built(sources: Sources) -> tuple[Path, Path]:
    """Return the table that was built on the base with `--work`, and that build's own folder."""
    return sources.work / "table", sources.work / ".table.work"


def _teacher(sources: Sources, checkpoint: str | None = None) -> Teacher:
    torch.manual_seed(sources.settings.teacher.seed)
    features = concept_features(sources.english.wordnet, sources.concept_glosses)
    teacher = Teacher(sources.settings.teacher, features)
    if checkpoint:
        load_weights(teacher, sources.work / f"{checkpoint}.safetensors")
    return teacher


def _english_lessons(sources: Sources, teacher: Teacher) -> list[Lesson]:
    cutter, settings = PieceCutter(teacher.transformer.tokenizer_json), teacher.settings
    lessons = english_lessons(sources.annotated, sources.english, cutter, settings.seed)
    return [
        lessons[i] for i in most_instructive(lessons)[: int(len(lessons) * settings.kept_share)]
    ]


def _train(
    sources: Sources,
    teacher: Teacher,
    lessons: list[Lesson],
    epochs: Sequence[np.ndarray],
    name: str,
    is_later: bool = False,
) -> None:
    file, layers = sources.work / f"{name}.frozen.npy", teacher.settings.frozen_layers
    frozen = frozen_states(teacher.transformer, lessons, layers, file, sources.threads)
    train_teacher(teacher, lessons, frozen, epochs, sources.work / f"{name}.safetensors", is_later)


def _write_encoder(sources: Sources, teacher: Teacher, space: str, file: Path) -> None:
    texts = {language: sources.lines(language) for language in sources.settings.data.languages}
    write_encoder(teacher, texts, space, file)


def _labelled(sources: Sources, pupil: Pupil) -> list[Exercises]:
    files = sorted(sources.work.glob(f"labelled.{pupil.language}.*.zip"))
    text = TokenisedText.joined([TokenisedText.load(file) for file in files])
    return [Exercises(pupil, text, _LABELLED_POWER)]


def _train_student(
    sources: Sources, table: Table, name: str, exercises: list[Exercises], words: int, folder: Path
) -> None:
    assert table.dictionary
    trainer = StudentTrainer(sources.settings.student, table.dictionary, exercises, words)
    trainer.train(sources.work / f"{name}-student.safetensors")
    _write_with(table, student_entries(name, *trainer.weights()), folder)


def _write_with(table: Table, entries: dict[str, Any], folder: Path, **meta: Any) -> None:
    old = table.archive.section()
    kept = {key: value for key, value in old.pop("meta").items() if key != "fingerprint"}
    write_table(folder, table_bytes(old | entries, kept | meta))
