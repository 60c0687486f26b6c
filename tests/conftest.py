from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora and benchmarks, which is not part of the repository."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real data")
    return folder


@pytest.fixture(scope="session")
def example_table(tmp_path_factory):
    """The folder of a table built from the example corpus, with its concordance beside it."""
    from spacy_polysynset import build

    folder = tmp_path_factory.mktemp("example") / "table"
    build(ROOT / "examples" / "corpus", folder)
    return folder
