import csv
import json
import re
import shutil

import pytest

from spacy_polysynset import Settings, build
from spacy_polysynset.concordance import Concordancer
from spacy_polysynset.export.consistency import find_rivals


def rivals_of_bank(command, table):
    result = command("consistency", table, "--langs", "en,fr", "--format", "jsonl")
    findings = map(json.loads, result.stdout.splitlines())
    return next(finding for finding in findings if finding["term"] == "bank"), result.stderr


def test_consistency_tells_senses_from_rivals_and_locates_them(
    command, example_corpus, example_table
):
    finding, _ = rivals_of_bank(command, example_table)
    rivals = {rival["text"]: rival for rival in finding["rivals"]}
    assert rivals["rive"]["synset"] != rivals["banque"]["synset"]
    assert finding["verdict"] == "several senses"
    lines = (example_corpus / "example.fr").read_text("utf-8").splitlines()
    for text, rival in rivals.items():
        assert len(rival["locations"]) == 2
        assert rival["uses"] <= sum(line.count(text) for line in lines)
        for location in rival["locations"]:
            assert text in lines[int(location.rpartition(":")[2]) - 1]


def test_consistency_puts_a_term_with_two_translations_first(command, example_corpus, tmp_path):
    shutil.copytree(example_corpus, tmp_path / "memory")
    french = tmp_path / "memory" / "example.fr"
    french.write_text(french.read_text("utf-8").replace("clé", "sésame", 3), "utf-8")
    build(tmp_path / "memory", tmp_path / "table")
    report = command("consistency", tmp_path / "table").stdout
    expected = r"key -> fr: mixed\n  sense 1  clé +5 .*\n  sense 1  sésame +3 .*\n  sense 2  touche"
    assert re.match(expected, report)


def test_consistency_without_a_concordance_says_so(command, example_table, tmp_path):
    finding, messages = rivals_of_bank(command, shutil.copytree(example_table, tmp_path / "alone"))
    assert {"rive", "banque"} <= {rival["text"] for rival in finding["rivals"]}
    assert not any(rival["locations"] for rival in finding["rivals"])
    assert "no concordance" in messages


def test_consistency_as_a_spreadsheet(command, example_table, tmp_path):
    command("consistency", example_table, "-o", tmp_path / "report.csv")
    with (tmp_path / "report.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["term"], row["translation"], row["verdict"]) for row in csv.DictReader(file)]
    assert ("bank", "Ufer", "several senses") in rows


def test_forms_of_one_word_are_no_rivals(command, tmp_path):
    others = (
        ["red", "blue", "old", "new", "big", "small"],
        ["rot", "blau", "alt", "neu", "groß", "klein"],
    )
    words = [("widget", "Zorbel"), ("widget", "Zorbeln"), ("gadget", "Flurb"), ("gadget", "Gerät")]
    lines = [f"{a} {en}\t{b} {de}" for en, de in words for a, b in zip(*others, strict=True)]
    (tmp_path / "memory.tsv").write_text("\n".join(["en\tde", *lines]), "utf-8")
    settings = Settings().updated({"merge.paradigms": False})
    table = build(tmp_path / "memory.tsv", tmp_path / "table", settings=settings)
    assert table.lookup("widget", "en")[0].counts["de"].keys() == {"Zorbel", "Zorbeln"}
    lines = command("consistency", tmp_path / "table", "--format", "jsonl").stdout.splitlines()
    found = [(finding["term"], finding["verdict"]) for finding in map(json.loads, lines)]
    assert [term for term, verdict in found if verdict != "whole string"] == ["gadget"]
    assert {term for term, _ in found} == {"gadget", *(f"{word} gadget" for word in others[0])}


@pytest.fixture(scope="module")
def findings(catalogue_table):
    opened = Concordancer.open(catalogue_table)
    return find_rivals(opened.table, opened.concordance)


def test_a_phrase_with_two_translations_comes_before_whole_strings(findings):
    found = {(f.term, f.language, *sorted(r.text for r in f.rivals)) for f in findings[:3]}
    assert found == {
        ("command line", "de", "Befehlszeile", "Kommandozeile"),
        ("command line", "ru", "командная строка", "консольная строка"),
        ("command line", "zh", "命令行", "指令行"),
    }
    assert {finding.verdict for finding in findings[:3]} == {"one sense"}


def test_aspects_cases_and_untranslated_words_are_no_rivals(findings):
    assert {f.term for f in findings if not f.is_string} == {"command line"}


def test_a_string_with_two_translations_is_shown_as_written(findings, catalogue):
    strings = {(f.term, f.language): f.rivals for f in findings if f.is_string}
    # Its German translations differ only in grammar, and one Chinese is untranslated.
    assert list(strings) == [("Quit %s now", "ru")]
    rivals = strings["Quit %s now", "ru"]
    assert {rival.text for rival in rivals} == {"Закрыть %s сейчас", "Покинуть %s сейчас"}
    lines = (catalogue / "ru.po").read_text("utf-8").splitlines()
    for rival in rivals:
        file, _, line = rival.locations[0].rpartition(":")
        assert file.endswith("ru.po")
        assert rival.text in "".join(lines[int(line) - 1 : int(line) + 2])
