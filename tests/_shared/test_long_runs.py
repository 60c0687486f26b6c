"""spaCy never sees a run that would take it quadratic time, and sees all other text as it is."""

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.lang.en import English
from typer.testing import CliRunner

from spacy_polysynset import Table, build
from spacy_polysynset._shared.pipelines import blank_pipeline, shared_pipeline
from spacy_polysynset.cli import app
from spacy_polysynset.web.tagging import TextTagger

RUNS = ["!", "=", "😀", "(?", "'s", "a:", "US$", "\u0301\u0323"]


@pytest.fixture
def searched(monkeypatch):
    """The lengths of the strings in which new tokenisers look for a suffix."""
    lengths, compile_suffixes = [], spacy.util.compile_suffix_regex

    class Counting:
        def __init__(self, suffixes):
            self.pattern = compile_suffixes(suffixes)

        def search(self, text):
            lengths.append(len(text))
            return self.pattern.search(text)

    monkeypatch.setattr(spacy.util, "compile_suffix_regex", Counting)
    shared_pipeline.cache_clear()
    yield lengths
    shared_pipeline.cache_clear()


def test_work_grows_no_faster_than_the_run(searched):
    nlp = blank_pipeline("en")
    for run in RUNS:
        for length in 1500, 6000:
            searched.clear()
            text = f"They don't see the bank{run * (length // len(run))} of the river."
            doc = nlp(text)
            assert doc.text == text
            assert [t.text for t in (*doc[:3], *doc[-2:])] == ["They", "do", "n't", "river", "."]
            assert sum(searched) < 2 * length


def test_every_entry_is_guarded(searched, example_table, example_rows, tmp_path, pipeline):
    text = "The bank" + "!?" * 2400
    rows = [*example_rows("en", "de"), {"en": text, "de": "Die Bank"}]
    files = [str(tmp_path / f"c.{language}") for language in ("en", "de")]
    for language in "en", "de":
        (tmp_path / f"c.{language}").write_text("\n".join(r[language] for r in rows), "utf-8")
    german = pipeline(example_table, "de")

    def run(*arguments):
        return CliRunner().invoke(app, arguments, text, catch_exceptions=False).stdout

    searched.clear()
    assert "bank" in run("tag", "--table", str(example_table), "--threshold", "0").split("\n")[1]
    assert run("align", *files).splitlines()[-1].startswith("0-0 1-1")
    build(files, tmp_path / "table")
    assert TextTagger(Table(example_table)).tag(text, "en")["units"][-1]["text"] == "bank"
    german.get_pipe("polysynset").tag_parallel(german("Die Bank"), {"en": text})
    assert 0 < sum(length for length in searched if length > 100) < 10 * len(text)


def test_long_words_and_addresses_are_cut_as_spacy_cuts_them():
    address = "https://example.org:8080/" + "a%20b/" * 200 + "?q=1&r=2"
    text = f'("{address}"), {"Donau" * 30}, {"state-of-" * 20}art!!!  \t{"漢字，" * 90}'
    assert [t.text for t in shared_pipeline("en")(text)] == [t.text for t in English()(text)]


@given(st.lists(st.tuples(st.sampled_from([*RUNS, *" \t\n\xa0", "bank"]), st.integers(1, 60))))
def test_no_character_is_lost_or_moved(runs):
    text = "".join(run * count for run, count in runs)
    doc = shared_pipeline("en")(text)
    assert doc.text == text
    assert all(token.is_space or token.text.split() == [token.text] for token in doc)
