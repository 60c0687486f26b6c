"""`polysynset evaluate report`."""

import re

import pytest
from typer.testing import CliRunner

from spacy_polysynset.cli import app
from spacy_polysynset.evaluate.figures import Figure, Result


@pytest.fixture
def report(tmp_path):
    def report(metrics=tmp_path):
        arguments = ["evaluate", "report", str(metrics), "-o", str(tmp_path / "page.md")]
        done = CliRunner().invoke(app, arguments, catch_exceptions=False)
        return (tmp_path / "page.md").read_text("utf-8"), done.stderr

    return report


def save_pairs(path, scores, **signature):
    figures = [
        Figure(f"{lang} by ID", score, 10, [score - 1, score + 1], 50, "chance", [1, score - 49])
        for lang, score in scores.items()
    ]
    Result("mcl-wic", figures, {"table": "one"} | signature, ["A note."]).save(path)


def test_the_encoder_stands_beside_the_default_reader(report, tmp_path):
    save_pairs(tmp_path / "mcl-wic.json", {"en": 60, "fr": 70})
    save_pairs(tmp_path / "mcl-wic-encoder.json", {"en": 64, "fr": 72}, encoder=True)
    page, _ = report()
    summary, section, commands = page.split("\n## ")
    assert "mean of 2 languages](#" in summary
    assert "| 65.0 | 68.0 | 50.0 chance |" in summary
    assert (
        "| en by ID | 60.00 (59.00 to 61.00) | 64.00 (63.00 to 65.00) | 10 | 50.00 chance "
        "| +1.0 to +11.0 / +1.0 to +15.0 |"
    ) in section
    assert section.count("A note.") == 1
    assert "mcl-wic --encoder`: `table:one|encoder:True`" in commands


@pytest.mark.parametrize(
    ("scores", "table"), [({"en": 64}, "one"), ({"en": 64, "fr": 72}, "another")]
)
def test_the_summary_compares_only_like_with_like(report, tmp_path, scores, table):
    save_pairs(tmp_path / "mcl-wic.json", {"en": 60, "fr": 70})
    save_pairs(tmp_path / "mcl-wic-encoder.json", scores, encoder=True, table=table)
    summary, section, _ = report()[0].split("\n## ")
    assert "| 65.0 | 50.0 chance |" in summary
    assert "64.00 (63.00 to 65.00)" in section


def test_the_plot_of_speed_is_shown_if_it_is_there(report, tmp_path):
    Result("speed", [Figure("start, s", 0.5, 2)], {}).save(tmp_path / "speed.json")
    page, messages = report()
    assert "speed.svg" not in page
    assert "Not in the summary: speed.json" in messages
    (tmp_path / "plots").mkdir()
    (tmp_path / "plots" / "speed.svg").touch()
    assert "(plots/speed.svg)" in report()[0]


def test_one_run_gives_the_speed_of_both_readers_and_the_peer(report, tmp_path):
    speeds = {"pipe, first pass": 300, "encoder, first pass": 3, "spacy-wordnet, repeated": 30}
    figures = [Figure(f"{name}, 1,000 words/s", speed, 5) for name, speed in speeds.items()]
    Result("speed", figures, {}).save(tmp_path / "speed.json")
    assert "(#tagging-speed) | 300.0 | 3.0 | 30.0 spacy-wordnet |" in report()[0]


def test_the_project_s_page_has_every_score_and_headline(report, root):
    page, messages = report(root / "metrics")
    assert "Not in the summary" not in messages
    for path in (root / "metrics").glob("*.json"):
        assert all(figure.cells()[1] in page for figure in Result.load(path).figures)
    titles = re.findall("(?m)^## (.+)", page.lower())
    anchors = {re.sub(r"[(),:']", "", title).replace("+", "").replace(" ", "-") for title in titles}
    assert {"tagging-speed", "word-alignment"} <= set(re.findall(r"]\(#(.+?)\)", page)) <= anchors
