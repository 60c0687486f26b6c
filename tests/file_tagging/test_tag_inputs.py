"""Which text `polysynset tag` finds in a file, and which language it takes it for."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_polysynset import PolysynsetError
from spacy_polysynset.cli import app

ENGLISH = "The printer on the second floor is out of paper, again."
GERMAN = "Der Drucker im zweiten Stock hat schon wieder kein Papier."
ITALIAN = "La stampante del secondo piano ha finito la carta."
FINNISH = "Toisen kerroksen tulostimesta loppui taas paperi."


@pytest.fixture
def tagged(tmp_path, monkeypatch):
    """Tags files with the bundled table, and returns the records and the report."""
    monkeypatch.chdir(tmp_path)

    def tagged(files, *options, stdin=None):
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text, "utf-8")
        arguments = ["tag", "--format", "jsonl", *files, *options]
        result = CliRunner().invoke(app, arguments, stdin, catch_exceptions=False)
        return list(map(json.loads, result.stdout.splitlines())), result.stderr

    return tagged


@pytest.mark.parametrize(
    ("files", "languages"),
    [
        ({"tickets_it.txt": ENGLISH}, ["en"]),
        ({"it/tickets.txt": ENGLISH}, ["en"]),
        ({"learning German.txt": ENGLISH}, ["en"]),
        ({"staff.hr": ENGLISH}, ["en"]),
        ({"memo_it.txt": ENGLISH, "memo_hr.txt": ENGLISH}, ["en", "en"]),
        ({"memo_it.txt": ENGLISH, "memo.de": GERMAN}, ["en", "de"]),
        ({"tickets_it.txt": ITALIAN}, ["it"]),
        ({"de/tickets.txt": GERMAN}, ["de"]),
        ({"tickets.de.txt": "Computer"}, ["de"]),
        ({"tickets_it.csv": f'id,text\n1,"{ENGLISH}"'}, ["en"]),
    ],
)
def test_a_doubtful_name_gives_way_to_the_text(tagged, files, languages):
    assert [record["lang"] for record in tagged(files)[0]] == languages


@pytest.mark.parametrize(("name", "text"), [("a_fi.txt", FINNISH), ("a_it.txt", GERMAN)])
def test_where_neither_settles_it_the_user_is_asked(tagged, name, text):
    with pytest.raises(PolysynsetError, match=f"^{name}: .* --lang"):
        tagged({name: text})
    assert tagged({name: text}, "--lang", "de")[0][0]["lang"] == "de"


@pytest.mark.parametrize("german", [GERMAN, ENGLISH])
def test_translations_are_still_paired_by_name(tagged, german):
    ((record,), _) = tagged({"memo_en.txt": ENGLISH, "memo_de.txt": german})
    assert (record["en"]["text"], record["de"]["text"]) == (ENGLISH, german)


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.csv", f'id,text\r\n7,"{ENGLISH}"\r\n', 2),
        ("a.csv", f"\ufeffNo.;Complaint;Rating\n7;{ENGLISH};bad\n", 2),
        ("a.csv", f'Tickets,,\n\n,title,Body\n0,No paper,"{ENGLISH}"\n', 4),
        ("a.csv", f"text\n{ENGLISH}\n", 2),
        ("a.csv", f'"{ENGLISH}"\n', 1),
        ("a.tsv", f"7\t{ENGLISH}\n", 1),
        ("a.jsonl", json.dumps({"id": 7, "tags": ["a b"], "message": ENGLISH}), 1),
        ("a.json", json.dumps([{"title": "No paper", "text": ENGLISH}]), 1),
    ],
)
def test_the_text_column_of_a_table_in_one_language(tagged, name, content, line):
    ((plain,), _), ((record,), _) = tagged({}, stdin=ENGLISH), tagged({name: content})
    assert record == plain | {"file": name, "line": line}


def test_a_table_may_state_its_languages(tagged):
    assert tagged({"a.csv": f"key,text_de\nk1,{GERMAN}"})[0][0]["lang"] == "de"
    mixed = {"a.tsv": f"lang\ttext\nit\t{ITALIAN}\nfi\t{FINNISH}\nGerman\t{GERMAN}\n"}
    records, report = tagged(mixed)
    assert [(record["line"], record["lang"]) for record in records] == [(2, "it"), (4, "de")]
    assert "rows in fi: 1" in report
    assert [record["text"] for record in tagged(mixed, "--lang", "de")[0]] == [GERMAN]


def test_between_two_columns_of_text_the_user_chooses(tagged):
    files = {"a.tsv": f"question\tanswer\nWhat is wrong?\t{ENGLISH}\n"}
    with pytest.raises(PolysynsetError, match="--column with one of: question, answer"):
        tagged(files)
    for column in "Answer", "2":
        (record,), report = tagged(files, "--column", column)
        assert record["text"] == ENGLISH
        assert "other columns (question): 1" in report


def test_a_comma_without_quotes_does_not_cut_a_text_short(tagged):
    with pytest.raises(PolysynsetError, match=r"a\.csv:2: found 3 cells"):
        tagged({"a.csv": f"id,text\n7,{ENGLISH}\n"})


def test_a_table_in_a_pipe_is_told_by_its_header(tagged):
    (record,), _ = tagged({}, stdin=f"en;de\n{ENGLISH};{GERMAN}\n")
    assert (record["file"], record["de"]["text"]) == ("stdin", GERMAN)
    (record,), _ = tagged({}, stdin=f"id\ttext\n7\t{ENGLISH}\n")
    assert (record["file"], record["text"]) == ("stdin", ENGLISH)
    assert len(tagged({}, stdin="English, German\nText, too\n")[0]) == 2
