"""`polysynset align`."""

import gzip
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_polysynset.cli import app
from spacy_polysynset.errors import PolysynsetError

PAIRS = [
    ("The cat sleeps.", "Le chat dort."),
    ("The dog sleeps.", "Le chien dort."),
    ("The cat eats.", "Le chat mange."),
    ("The bird sings.", "L'oiseau chante."),
]


@pytest.fixture(autouse=True)
def _corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(PAIRS)


def write(pairs, names=("text.en", "text.fr")):
    for side, name in enumerate(names):
        Path(name).write_text("".join(pair[side] + "\n" for pair in pairs), "utf-8")


def align(arguments):
    return CliRunner().invoke(app, ["align", *arguments.split()], catch_exceptions=False)


def test_raw_text_is_numbered_by_spacy_tokens():
    assert align("text.en text.fr").stdout.startswith("0-0 1-1 2-2 3-3\n" * 3)
    last = align("text.en text.fr --tokens").stdout.splitlines()[-1]
    assert last.startswith("The bird sings .\tL' oiseau chante .\t")
    assert last.endswith("1-1 2-2 3-3")


def test_pretokenized_text_is_split_at_any_whitespace_and_nowhere_else():
    write([(" The  cat\tsleeps. ", "Le\u00a0chat\u2028dort."), *PAIRS], ["a", "b"])
    first = align("a b --pretokenized --tokens --scores").stdout.splitlines()[0]
    assert re.fullmatch(r"The cat sleeps\.\tLe chat dort\.\t(([012])-\2:[01]\.\d\d ?){3}", first)


def test_skipped_lines_keep_their_place_and_are_counted():
    write([("", "Rien."), PAIRS[0], ("word " * 2000, "mot"), *PAIRS[1:], (" ", "")])
    result = align("text.en text.fr --max-length 20")
    assert [bool(line) for line in result.stdout.splitlines()] == [0, 1, 0, 1, 1, 1, 0]
    assert "4 of 7 lines" in result.stderr
    assert "an empty side: 2" in result.stderr
    assert "over 20 tokens: 1" in result.stderr


def test_every_line_of_a_long_file_is_answered_in_order():
    pairs = [("a b", "a b"), ("a", "a"), ("a", "")] * 15_000
    write(pairs)
    assert align("text.en text.fr --pretokenized").stdout == "0-0 1-1\n0-0\n\n" * 15_000


def test_files_as_people_save_them():
    expected = align("text.en text.fr --scores --tokens").stdout
    english, french = ("\r\n".join(side) for side in zip(*PAIRS, strict=True))
    Path("a.gz").write_bytes(gzip.compress(english.encode("utf-8-sig")))
    Path("b").write_bytes(f"{french}\r\n \r\n\r\n".encode("utf-16"))
    assert align("a.gz b --langs EN,French --scores --tokens").stdout == expected


def test_a_saved_model_repeats_its_links_and_knows_its_languages():
    trained = align("text.en text.fr --scores --save model").stdout
    write(PAIRS[::-1], ["a", "b"])
    assert align("a b --scores --model model").stdout.splitlines() == trained.splitlines()[::-1]
    with pytest.raises(PolysynsetError, match="trained for en to fr"):
        align("text.fr text.en --model model")
    assert align("text.en text.fr --scores --save model").stdout == trained


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("text.en short.fr", "text.en:2: this line has no partner, as short.fr has only 1"),
        ("empty.en empty.fr", "no lines to learn from"),
        ("text.en text.fr --max-length 2", "4 with over 2 tokens"),
        ("text.en text.fr --max-length 5000", "at most 1000"),
        ("a b", "Give --langs"),
        ("a b --langs en", "--langs takes"),
        ("a b --langs en,qq", "'qq' is not a language"),
        ("text.en text.fr --model a", "not an aligner"),
        ("text.en text.fr --save text.en", "exists and is not an aligner"),
        ("text.en text.fr --save a --model b", "only one"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(arguments, message):
    write(PAIRS, ["a", "b"])
    write(PAIRS[:1], ["short.en", "short.fr"])
    write([], ["empty.en", "empty.fr"])
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(PolysynsetError, match=message):
        align(arguments)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_files_that_are_out_of_step_are_refused_unless_unchecked(example_lines):
    english, french = example_lines("en"), example_lines("fr")
    write(list(zip(english, [*french[:40], *french[41:], "Fin."], strict=True)))
    with pytest.raises(PolysynsetError, match=r"out of step from about line [34].*--unchecked"):
        align("text.en text.fr --pretokenized --save model")
    assert not Path("model").exists()
    links = align("text.en text.fr --pretokenized --unchecked").stdout
    assert len(links.splitlines()) == len(english)


def test_a_second_process_compiles_nothing():
    align("text.en text.fr --pretokenized")
    command = "-m spacy_polysynset align text.en text.fr --pretokenized"
    environment = os.environ | {"NUMBA_DEBUG_CACHE": "1"}
    log = subprocess.check_output([sys.executable, *command.split()], env=environment, text=True)
    assert "data loaded" in log
    assert "data saved" not in log
