"""Other ways to type the same text."""

import unicodedata
from functools import partial

import pytest


@pytest.fixture(scope="session")
def decomposed():
    return partial(unicodedata.normalize, "NFD")


@pytest.fixture(scope="session")
def curly():
    return lambda text: text.replace("'", "’")
