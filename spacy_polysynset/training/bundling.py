"""The table that is built on the base, from the IDs that it inherits to the package."""

import shutil
from contextlib import ExitStack
from pathlib import Path

from spacy_polysynset._shared.archive import Archive
from spacy_polysynset._shared.files import replacing
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.table import Table
from spacy_polysynset.table.storage import TABLE_FILE, check_replaceable
from spacy_polysynset.tagging.readers.teacher import ENCODER_FILE

# The build's output, and its own folder, in the work folder.
BUILT, BUILD_WORK = "table", ".table.work"


def keep_ids(work: Path, bundled: Path) -> None:
    """Copy the present table to the build's output, since a build inherits the IDs found there."""
    _copy([bundled / TABLE_FILE], work / BUILT)


def built_table(work: Path) -> Table:
    if (work / BUILD_WORK).is_dir():
        table = Table(work / BUILT)
        if Archive.open(work / ENCODER_FILE)["space"] == table.meta.get("space"):
            return table
    raise PolysynsetError(
        f"{work / BUILT} has not been built on {work / 'base'} as it is now, with --work {work}. "
        "See docs/training.md."
    )


def bundle(work: Path, bundled: Path) -> None:
    """Put the built table and its encoder into a folder."""
    table = built_table(work)
    if any(table.stored.student(language)[1] is None for language in table.languages):
        raise PolysynsetError(
            f"{work / BUILT} has an untrained student. Run the step 'english-student' before the "
            "build, and 'shared-student' after it."
        )
    _copy([work / BUILT / TABLE_FILE, work / ENCODER_FILE], bundled)


def _copy(files: list[Path], folder: Path) -> None:
    """Nothing is replaced until all are copied, as a table and its encoder must fit each other."""
    check_replaceable(folder)
    with ExitStack() as stack:
        for file in files:
            shutil.copyfile(file, stack.enter_context(replacing(folder / file.name)))
