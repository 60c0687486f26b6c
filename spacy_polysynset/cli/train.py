"""`polysynset train`: the base of the bundled table, and its readers."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from spacy_polysynset.errors import MissingExtraError


class Step(StrEnum):
    teacher = "teacher"
    base = "base"
    label = "label"
    english_student = "english-student"
    keep_ids = "keep-ids"
    shared_student = "shared-student"
    bundle = "bundle"


def train(
    step: Step,
    config: Annotated[Path, Option(help="The settings.")] = Path("configs/training.cfg"),
    data: Annotated[Path, Option(help="The folder of corpora and dictionaries.")] = Path("assets"),
    work: Annotated[Path, Option(help="The folder for checkpoints and results.")] = Path(
        "training"
    ),
    bundled: Annotated[
        Path, Option(help="The table's folder, which keep-ids reads and bundle writes.")
    ] = Path("spacy_polysynset/bundled"),
    langs: Annotated[str, Option(help="Label only these languages, such as en,fr.")] = "",
    threads: Annotated[int | None, Option(min=1, help="By default, one per core.")] = None,
) -> None:
    """Run one step of training the bundled readers. See docs/training.md for their order."""
    if step in (Step.keep_ids, Step.bundle):
        from spacy_polysynset.training.bundling import bundle, keep_ids

        (bundle if step is Step.bundle else keep_ids)(work, bundled)
        return
    try:
        from spacy_polysynset.training import steps
    except ImportError as error:
        raise MissingExtraError("train") from error
    from spacy_polysynset._shared.workers import available_cores
    from spacy_polysynset.training.settings import TrainingSettings
    from spacy_polysynset.training.sources import Sources

    sources = Sources(TrainingSettings.load(config), data, work, threads or available_cores())
    steps.use_threads(sources.threads)
    languages: Sequence[str] = langs.split(",") if langs else sources.settings.data.languages
    {
        Step.teacher: steps.teach,
        Step.base: steps.make_base,
        Step.label: lambda sources: steps.label_texts(sources, languages),
        Step.english_student: steps.train_english_student,
        Step.shared_student: steps.train_shared_student,
    }[step](sources)
