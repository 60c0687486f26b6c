from pathlib import Path

import pytest
import spacy
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def root():
    """The repository's folder."""
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def data(root):
    """The folder of real corpora and benchmarks, which is not part of the repository."""
    folder = root.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real data")
    return folder


@pytest.fixture(scope="session")
def example_corpus(root):
    return root / "examples" / "corpus"


@pytest.fixture(scope="session")
def example_lines(example_corpus):
    def example_lines(language):
        return (example_corpus / f"example.{language}").read_text("utf-8").splitlines()

    return example_lines


@pytest.fixture(scope="session")
def example_rows(example_lines):
    def example_rows(*languages):
        sides = map(example_lines, languages)
        return [dict(zip(languages, lines, strict=True)) for lines in zip(*sides, strict=True)]

    return example_rows


@pytest.fixture(scope="session")
def example_table(example_corpus, tmp_path_factory):
    """The folder of a table built from the example corpus, with its concordance beside it."""
    from spacy_polysynset import build

    folder = tmp_path_factory.mktemp("example") / "table"
    build(example_corpus, folder)
    return folder


@pytest.fixture(scope="session")
def based_table(example_corpus, tmp_path_factory):
    """The same, built on the bundled table."""
    from spacy_polysynset import build

    folder = tmp_path_factory.mktemp("based") / "table"
    build(example_corpus, folder, base="bundled")
    return folder


@pytest.fixture(scope="session")
def pipeline():
    """Makes a blank pipeline that tags with the table in a folder."""

    def pipeline(table, lang="en", **config):
        nlp = spacy.blank(lang)
        nlp.add_pipe("polysynset", config={"table": str(table), **config})
        return nlp

    return pipeline
