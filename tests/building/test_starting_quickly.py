"""What spares a build its start-up changes none of its results."""

import logging

import numba
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_polysynset._shared import compiled, french

PIECES = """anti Saint États états unis vis à À en l' l’ entr' aujourd'hui qu' il M. a t œuvre Œ
    ŋ жук Σ 中 ǅ ß İ x 3 - - - – ‑ , . ( ) « ? n° week end hip hop de""".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def tokenisers(tmp_path_factory):
    """spaCy's own; then the quick one, from rules that are new, kept, and damaged."""
    folder, made = tmp_path_factory.mktemp("cache"), [spacy.blank("fr")]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(french, "user_cache_path", lambda name: folder)
        made += [french.quick_french.__wrapped__().from_config() for _ in range(2)]
        (folder / "french.zip").write_bytes(b"cut short")
        return [*made, french.quick_french.__wrapped__().from_config()]


@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=3), min_size=20))
def test_the_quick_french_tokeniser_is_spacys(tokenisers, chunks):
    text = " ".join(joiner.join(chunk) for chunk in chunks for joiner in ("", "-"))
    usual, *quick = ([token.text for token in nlp(text)] for nlp in tokenisers)
    assert quick == [usual] * 3


def test_it_has_spacys_stop_words(tokenisers):
    assert tokenisers[-1].Defaults.stop_words == tokenisers[0].Defaults.stop_words


def test_compiling_is_announced_once_and_only_for_our_own_loops(caplog, monkeypatch):
    monkeypatch.setattr(compiled._ANNOUNCER, "has_spoken", False)
    caplog.set_level(logging.WARNING)
    spoken = []
    for module in ["other", "spacy_polysynset.some", "spacy_polysynset.more"]:
        numba.njit(eval("lambda: 1", {"__name__": module}))()
        spoken.append(caplog.text.count("Compiling"))
    assert spoken == [0, 1, 1]
