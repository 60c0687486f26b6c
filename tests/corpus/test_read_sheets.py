"""Sheets with error cells, second headers, stray quotes and columns that are no language."""

import json

import openpyxl
import pytest

from spacy_polysynset.corpus import read
from spacy_polysynset.errors import CorpusError

DOG, CAT = {"en": "dog", "de": "Hund"}, {"en": "cat", "de": "Katze"}


@pytest.mark.parametrize("error", ["#N/A", "#NV", "#DIV/0!", "#¿NOMBRE?", "#ЗНАЧ!", "Err:502"])
def test_error_cells_are_empty(read_saved, error):
    rows, skipped = read_saved("m.csv", f"en,de\ncat,{error}\ndog,Hund\n#love,#Liebe")
    assert rows == [DOG, {"en": "#love", "de": "#Liebe"}]
    assert skipped["cells with a spreadsheet's error"] == 1


def test_workbook_with_errors_truth_values_and_a_second_header(tmp_path):
    book = openpyxl.Workbook()
    for cells in (["EN", "DE", "MT"], ["dog", "Hund", True], ["cow", "#REF!", False]):
        book.active.append(cells)
    for cells in ([], ["German", "English"], ["Katze", "cat"]):
        book.active.append(cells)
    book.save(tmp_path / "m.xlsx")
    assert [row.texts for row in read(tmp_path / "m.xlsx")] == [DOG, CAT]


@pytest.mark.parametrize(
    "second",
    [
        "en,de\ncat,Katze",
        "DE,EN\nKatze,cat",
        "\nPets\nDeutsch,English\nKatze,cat",
        ",\nde-DE,en-US\nKatze,cat",
    ],
)
def test_second_header(read_saved, second):
    rows, skipped = read_saved("m.csv", f"en,de\ndog,Hund\n{second}")
    assert (rows, skipped["headers after the first"]) == ([DOG, CAT], 1)


@pytest.mark.parametrize("second", ["en,fr", "\nfr,it", "English,French"])
def test_second_header_with_another_language(read_saved, second):
    with pytest.raises(CorpusError, match=r"m\.csv:\d: a second header brings .* fr"):
        read_saved("m.csv", f"en,de\ndog,Hund\n{second}\ncat,chat")


def test_words_that_are_also_languages_make_no_header(read_saved):
    text = "en,de\ndog,Hund\n\nIt,Es\n\nTo,Zu\nEnglish,Englisch\n\nFrench,Französisch"
    assert len(read_saved("m.csv", text)[0]) == 5


@pytest.mark.parametrize(
    "body",
    [
        '"We came,Wir kamen\nWe saw,Wir sahen\nIt is 9",Es ist 9',
        'We came,"Wir kamen\nIt is 9,Es ist 9"',
        '"' + "red, green\n" * 300 + '",Farben',
        '"' + "red " * 40_000 + '",Farben',
        '"red, green\nblue, pink',
    ],
    ids=["stray pair", "in the last column", "many lines", "many characters", "cut short"],
)
def test_doubtful_quotes_are_refused_at_their_line(read_saved, body):
    with pytest.raises(CorpusError, match=r"m\.csv:3: a quotation mark"):
        read_saved("m.csv", f"en,de\ndog,Hund\n{body}\n")


@pytest.mark.parametrize(
    ("name", "body", "english"),
    [
        ("m.csv", '"Dear all, hi\nand bye",Hallo', ["Dear all, hi and bye"]),
        ("m.csv", '"We came,Wir kamen\nWe saw,Wir sahen', ['"We came', "We saw"]),
        ("m.csv", '"We came,Wir kamen\nWe saw,Wir sahen"', ['"We came', "We saw"]),
        ("m.tsv", '"We came\tWir kamen"', ['"We came']),
        ("m.tsv", '"We came\tWir kamen\n\nWe saw"\tWir sahen', ['"We came', 'We saw"']),
        ("m.tsv", '"Go\tGeh\n' + "Go\tGeh\n" * 300, ['"Go'] + ["Go"] * 300),
    ],
    ids=lambda value: str(value)[:12],
)
def test_quotes_that_leave_no_doubt(read_saved, name, body, english):
    header = "en,de" if name == "m.csv" else "en\tde"
    assert [row["en"] for row in read_saved(name, f"{header}\n{body}")[0]] == english


SENTENCES = [("The dog is asleep", "Der Hund schläft"), ("We like the cat", "Wir mögen die Katze")]
TERMS = [("dog", "Hund"), ("cat", "Katze")]


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
@pytest.mark.parametrize(
    ("pairs", "name", "cells", "language"),
    [
        (SENTENCES, "MT", ["yes", "no"], None),
        (SENTENCES, "mt", ["DeepL", "Google"], None),
        (SENTENCES, "MT", ["Der Hund pennt", "Wir lieben die Katze"], None),
        (SENTENCES, "ts", ["2024-03-01T10:00", "2024-03-02T11:00"], None),
        (SENTENCES, "pt", ["12", "14"], None),
        (SENTENCES, "text_id", ["first", "second"], None),
        (SENTENCES, "mt", ["Il-kelb rieqed", "Aħna nħobbu l-qattus"], "mt"),
        (SENTENCES, "HR", ["Pas spava", "Volimo mačku"], "hr"),
        (SENTENCES, "th", ["สุนัขหลับ", "เราชอบแมว"], "th"),
        (TERMS, "Cat", ["pets", "animals"], None),
        (TERMS, "os", ["linux", "mac"], None),
        (TERMS, "IT", ["x", "x"], None),
        (TERMS, "no", ["hund", "katt"], "no"),
        (TERMS, "ca", ["gos", "gat"], "ca"),
    ],
)
def test_a_column_is_a_language_if_it_reads_like_text(
    read_saved, suffix, pairs, name, cells, language
):
    names = ["en", "de", name]
    table = [[*pair, cell] for pair, cell in zip(pairs, cells, strict=True)]
    lines = [json.dumps(dict(zip(names, row, strict=True))) for row in table]
    text = "\n".join(map(",".join, [names, *table]) if suffix == "csv" else lines)
    rows, _ = read_saved(f"m.{suffix}", text)
    assert list(rows[0]) == ["en", "de", *filter(None, [language])]


def test_a_column_of_few_values_is_a_language_only_on_request(read_saved):
    text = "en,de,IT\n" + "".join(f"door {n},Tür {n},in progress\n" for n in range(9))
    assert list(read_saved("m.csv", text)[0][0]) == ["en", "de"]
    assert list(read_saved("m.csv", text, langs="en,it")[0][0]) == ["en", "it"]


def test_json_values_that_are_no_text(read_saved):
    text = '{"en": "cat", "de": NaN}\n{"en": "cow", "de": false}\n{"en": "dog", "de": "Hund"}'
    assert read_saved("m.jsonl", text)[0] == [DOG]
