from pathlib import Path

import pytest

from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.reading import read_corpora


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """Writes a file in a scratch working folder, and returns its name."""
    monkeypatch.chdir(tmp_path)

    def saved(name, content, encoding="utf-8"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return name

    return saved


@pytest.fixture
def read_saved(saved):
    """Writes a file, and returns the texts of its rows and what was left out."""

    def read_saved(name, content, encoding="utf-8", **options):
        (corpus,) = read_corpora([saved(name, content, encoding)], ReadOptions(**options))
        return [row.texts for row in corpus.rows()], corpus.skipped

    return read_saved
