"""The names of a table's files."""

from pathlib import Path

from spacy_polysynset._shared.files import real_path

TABLE_FILE = "table.zip"
CONCORDANCE_SUFFIX = ".concordance.sqlite"


def concordance_path(table_folder: str | Path) -> Path:
    """Return the place of a table's concordance, which is outside anything that spaCy saves."""
    folder = real_path(Path(table_folder).expanduser())
    return folder.parent / (folder.name + CONCORDANCE_SUFFIX)


def table_files(table_folder: str | Path) -> list[Path]:
    return [Path(table_folder, TABLE_FILE), concordance_path(table_folder)]


def is_table_file(path: Path) -> bool:
    name = real_path(path).name.lower()
    return name == TABLE_FILE or name.endswith(CONCORDANCE_SUFFIX)
