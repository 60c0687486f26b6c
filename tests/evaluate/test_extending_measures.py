from pathlib import Path

import pytest
import spacy

from spacy_polysynset import PolysynsetError
from spacy_polysynset.evaluate import new_field, new_language
from spacy_polysynset.evaluate.run import Run

BASE = Path(__file__).parents[1] / "data" / "format-3-dictionary"


def test_a_field_gains_on_a_base_that_lacks_its_words(example_corpus, tmp_path, monkeypatch):
    if not all(map(spacy.util.is_package, ["en_core_web_md", "de_core_news_md"])):
        pytest.skip("needs trained pipelines")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    result = new_field.evaluate(Run(BASE, langs=["de"]), example_corpus, 20)
    figure = result["en-de on the base, beside the base"]
    assert figure.size > 30
    assert figure.value > figure.baseline + 30


def test_a_measure_that_would_show_nothing_is_refused(example_corpus):
    with pytest.raises(PolysynsetError, match="too few to hold out 2,000"):
        new_field.evaluate(Run(BASE, langs=["de"]), example_corpus, 2_000)
    with pytest.raises(PolysynsetError, match="The table has de already"):
        new_language.evaluate(Run(BASE), "de")
