import json

import pytest
from typer.testing import CliRunner

from spacy_polysynset import build
from spacy_polysynset.cli import app
from spacy_polysynset.corpus import read
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.reading import read_corpora
from spacy_polysynset.errors import CorpusError

ENGLISH = "The dog sleeps in the garden. My sister buys bread. Then she drinks coffee.\n"
ENGLISH += "The train leaves the station at night.\n"
GERMAN = "\n\nDer Hund schläft im Garten.\nMeine Schwester kauft Brot und trinkt dann Kaffee.\n"
GERMAN += "Der Zug verlässt nachts den Bahnhof.\n"
CHINESE = "狗在花园里睡觉。我姐姐买面包。然后她喝咖啡。\n"


def test_three_languages_share_rows_and_keep_their_own_places(saved):
    files = saved("a.de", GERMAN), saved("a.en", ENGLISH), saved("a.zh", CHINESE, "utf-16")
    (corpus,) = read_corpora(files, ReadOptions(documents=True))
    _, joined, last = corpus.rows()
    assert joined.texts == {
        "en": "My sister buys bread. Then she drinks coffee.",
        "de": "Meine Schwester kauft Brot und trinkt dann Kaffee.",
        "zh": "我姐姐买面包。然后她喝咖啡。",
    }
    assert [*map(joined.origin, ["en", "de", "zh"])] == [("a.en", 1), ("a.de", 4), ("a.zh", 1)]
    assert {k: last.origin(k)[1] for k in last.texts} == {"en": 2, "de": 5}


def test_a_folder_is_one_corpus_and_all_that_is_left_out_is_counted(saved):
    for name, text in {
        "en/a.txt": ENGLISH + "\nThe government raised the tax on petrol last winter.",
        "de/a.txt": GERMAN,
        "en/b.txt": "The doctor reads a book.",
        "fr/b.txt": "Le médecin lit un livre.",
        "en/blank.txt": "Nobody has translated this.",
        "de/blank.txt": "\n",
        "en/alone.txt": "Nor this.",
    }.items():
        saved(f"manual/{name}", text)
    (corpus,) = read_corpora(["manual"], ReadOptions(documents=True))
    assert corpus.name == "manual"
    assert [sorted(row.texts) for row in corpus.rows()] == [["de", "en"]] * 3 + [["en", "fr"]]
    assert corpus.skipped == {
        "sentences without a translation (en)": 2,
        "files that are no corpus or name no languages (alone.txt)": 1,
    }


def test_unrelated_texts_give_no_rows(saved, root):
    walk = (root / "examples/documents/river.en.txt").read_text("utf-8")
    files = saved("a.en", walk * 4), saved("a.de", GERMAN * 10)
    with pytest.raises(CorpusError, match=r"do not seem to translate a.en \(a.de\)"):
        list(read(files, documents=True))


def test_other_formats_are_read_as_ever(saved):
    files = saved("a.en", ENGLISH), saved("a.de", GERMAN), saved("b.csv", "en,de\nA. B.,C. D.\n")
    assert {"en": "A. B.", "de": "C. D."} in [row.texts for row in read(files, documents=True)]


def test_word_links_cannot_go_with_documents(saved):
    files = saved("a.en", ENGLISH), saved("a.de", GERMAN)
    with pytest.raises(CorpusError, match="--links needs"):
        read(files, documents=True, links=saved("a.links", "0-0\n"))


def test_the_command_reads_files_that_name_no_language(saved):
    files = saved("original.txt", ENGLISH), saved("translation.txt", GERMAN)
    result = CliRunner().invoke(app, ["read", *files, "--documents", "--langs", "en,de"])
    assert json.loads(result.stdout.splitlines()[0])["de"] == "Der Hund schläft im Garten."


def test_a_table_is_built_from_documents(saved, example_lines):
    saved("texts/a.en", " ".join(example_lines("en")))
    saved("texts/a.de", "\n".join(example_lines("de")))
    table = build("texts", "table", documents=True, concordance=False)
    assert table.meta["report"]["rows"] == 96
    assert table.lookup("Ufer", "de")[0].members["en"][0] == "bank"
