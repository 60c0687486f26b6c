import csv
import json
import shutil

import pytest

from spacy_polysynset import PolysynsetError, Table, build
from spacy_polysynset.export import export_table

CITED = [
    ("symbolic link", "symbolischer Link", "символьная ссылка", "符号链接"),
    ("remote branch", "entfernter Zweig", "внешняя ветка", "远程分支"),
    ("temporary file", "temporäre Datei", "временный файл", "临时文件"),
    ("temporary image", "temporäres Bild", "временное изображение", "临时图像"),
    ("image size", "Bildgröße", "размер изображения", "图像大小"),
    ("delete", "löschen", "удалить", "删除"),
]


def firsts(entries):
    return [tuple(terms[0].text for terms in entry.terms.values()) for entry in entries]


@pytest.fixture
def export(catalogue_table, tmp_path):
    def export(table=catalogue_table, name="terms.csv", **options):
        return export_table(table, tmp_path / name, **options)

    return export


@pytest.fixture(scope="module")
def glossary(catalogue_table):
    path = catalogue_table.with_name("terms.jsonl")
    return export_table(catalogue_table, path, examples=True)


@pytest.mark.parametrize("terms", CITED)
def test_terms_are_whole_and_agree_in_their_citation_form(glossary, terms):
    assert terms in firsts(glossary)


def test_a_table_on_a_base_gives_them_too_and_takes_them_back(catalogue, export, tmp_path):
    table = build(catalogue / "ru.po", tmp_path / "based", base="bundled")
    glossary = export(table, langs="en,ru,fr", examples=True)
    assert {(en, ru) for en, _, ru, _ in CITED} <= {terms[:2] for terms in firsts(glossary)}
    assert ("file", "файл", "fichier") in firsts(glossary)
    again = build(
        [], tmp_path / "again", base=tmp_path / "based", glossary=[tmp_path / "terms.csv"]
    )
    assert all("(example_" in what for what in again.meta["report"]["glossary"]["skipped"])
    assert again.lookup("remote branch", "en")[0].members["ru"] == ["внешняя ветка"]


def test_any_language_of_the_corpus_can_be_the_source(export):
    assert ("Bildgröße", "размер изображения") in firsts(export(langs="de,ru"))
    assert ("временный файл", "temporary file") in firsts(export(langs="ru,en"))


def test_terms_come_before_words_of_general_language(glossary):
    order = [terms[0] for terms in firsts(glossary)]
    assert order.index("remote branch") < order.index("branch") < order.index("time")


def test_code_and_untranslated_text_come_only_on_request(glossary, export, tmp_path):
    assert {"JSON", "--force"}.isdisjoint(terms[0] for terms in firsts(glossary))
    assert glossary.left_out["the same on both sides"] == 1
    assert {("JSON", "JSON"), ("--force", "--force")} <= set(
        firsts(export(langs="en,de", untranslated=True))
    )
    export(untranslated=True, min_count=0, min_confidence=0)
    assert "example.org" not in (tmp_path / "terms.csv").read_text("utf-8")


def test_examples_are_sentences_of_the_corpus_that_have_the_term(
    glossary, catalogue_table, catalogue
):
    lines = catalogue_table.with_name("terms.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line)["example"] for line in lines] == [e.example for e in glossary]
    [entry] = [entry for entry in glossary if entry.terms["en"][0].text == "remote branch"]
    assert "remote branch" in entry.example["en"]
    for language, part in ("de", "entfernten Zweig"), ("ru", "внешн"), ("zh", "远程分支"):
        assert part in entry.example[language]
        assert f'"{entry.example[language]}"' in (catalogue / f"{language}.po").read_text("utf-8")


@pytest.mark.parametrize("suffix", ["csv", "tbx", "tmx", "jsonl"])
def test_sentences_leave_the_concordance_only_on_request(example_table, export, tmp_path, suffix):
    path = tmp_path / f"terms.{suffix}"
    sentence = next(iter(export(example_table, path.name, examples=True))).example["de"]
    assert sentence in path.read_text("utf-8")
    export(example_table, path.name)
    assert sentence not in path.read_text("utf-8")


def test_without_a_concordance_the_synsets_are_ranked_and_sifted(
    catalogue_table, command, export, tmp_path
):
    alone = shutil.copytree(catalogue_table, tmp_path / "alone")
    result = command("export", alone, "--format", "csv", "--langs", "en,de")
    order = [row[0] for row in csv.reader(result.stdout.splitlines())]
    assert order.index("branch") < order.index("time")
    assert {"JSON", "--force"}.isdisjoint(order)
    assert "no concordance" in result.stderr
    with pytest.raises(PolysynsetError, match="from the concordance"):
        export(alone, examples=True)


def test_synsets_are_the_tables_own(catalogue_table, export):
    table = Table(catalogue_table)
    assert {e.id for e in export(synsets=True, min_count=0, min_confidence=0)} == set(table)


def test_a_language_without_a_dictionary_keeps_forms_that_the_corpus_has(export, tmp_path):
    things = {
        "file name": "dosya adı",
        "file size": "dosya boyutu",
        "branch name": "dal adı",
        "image size": "resim boyutu",
        "file": "dosya",
        "branch": "dal",
        "image": "resim",
    }
    frames = {"the {} is wrong": "{} yanlış", "the {} is empty": "{} boş", "a new {}": "yeni {}"}
    lines = [f"{a.format(c)}\t{b.format(d)}" for a, b in frames.items() for c, d in things.items()]
    (tmp_path / "memory.tsv").write_text("\n".join(["en\ttr", *lines]), "utf-8")
    assert set(things.items()) <= set(
        firsts(export(build(tmp_path / "memory.tsv", tmp_path / "t")))
    )


def test_a_corpus_with_no_term_that_recurs_is_refused(export):
    with pytest.raises(PolysynsetError, match="Lower --min-count"):
        export(min_count=1000)
