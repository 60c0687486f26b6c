"""Other ways to type the same text, and pipelines on the bundled table."""

import unicodedata
from functools import partial

import pytest
import spacy

from spacy_polysynset import Table


@pytest.fixture(scope="session")
def decomposed():
    return partial(unicodedata.normalize, "NFD")


@pytest.fixture(scope="session")
def curly():
    return lambda text: text.replace("'", "’")


@pytest.fixture(scope="module")
def tagging():
    """Makes a blank pipeline on the bundled table, which is opened only once."""
    table = Table()

    def tagging(lang="en", **config):
        nlp = spacy.blank(lang)
        nlp.add_pipe("polysynset", config={"table": False, **config}).table = table
        return nlp

    return tagging


@pytest.fixture(scope="session")
def same_tags():
    """Compares docs' tags. A batch's size can change the last digits of a matrix product."""

    def parts(docs):
        tokens = [token._ for doc in docs for token in doc]
        names = [(t.polysynset, t.polysynset_ili, t.polysynset_continues) for t in tokens]
        scores = [{"": t.polysynset_ili_score, **dict(t.polysynset_candidates)} for t in tokens]
        return names, scores

    def same_tags(docs, others):
        (names, scores), (other_names, other_scores) = parts(docs), parts(others)
        return names == other_names and scores == [pytest.approx(s, abs=1e-4) for s in other_scores]

    return same_tags
