"""No command loses an input, or leaves an output less private or half written."""

import os
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_polysynset import PolysynsetError, Table, build
from spacy_polysynset.cli import app
from spacy_polysynset.export import export_table

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses links, modes and signals")

COMMAND = [sys.executable, "-m", "spacy_polysynset"]
CONCORDANCE = "t.concordance.sqlite"


@pytest.fixture(autouse=True)
def workplace(example_table, example_corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(example_table, "t")
    shutil.copy(f"{example_table}.concordance.sqlite", CONCORDANCE)
    shutil.copytree(example_corpus, "corpus")
    for name in "a.txt", "docs/deep/b.txt", "elsewhere/c.txt", "results/old.json":
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("The bank lends money.\n")
    Path("soft").symlink_to("a.txt")
    Path("hard").hardlink_to("a.txt")
    Path("docs/linked").symlink_to("../elsewhere")
    Path("docs/deep/back").symlink_to("..")
    Path("to-table").symlink_to("t/table.zip")
    Path("also-table").hardlink_to("t/table.zip")


def run(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


@pytest.mark.parametrize(
    "line",
    [
        "tag a.txt -o soft",
        "tag soft -o hard",
        "tag a.txt -o missing/../a.txt",
        "tag docs -o docs/deep/b.txt",
        "tag docs -o elsewhere/c.txt",
        "tag a.txt --model docs -o docs/deep/b.txt",
        "tag a.txt --table t -o t/table.zip",
        f"tag a.txt -o {CONCORDANCE}",
        "export t --format csv -o to-table",
        "export t --format csv -o also-table",
        f"consistency t -o {CONCORDANCE}",
        "align a.txt corpus/example.de --save soft",
        "evaluate calibration --table t -o also-table",
        "evaluate phrases --labels a.txt -o a.txt",
        "evaluate contrasts --data docs -o docs/deep/b.txt",
        "evaluate ablation --corpus corpus -o corpus/example.de",
        "evaluate paper-artificial --inventory docs --write-corpus docs/deep/b.txt",
        "evaluate report results -o results/old.json",
        "build corpus -o corpus",
        "build corpus -o corpus/example.de",
    ],
)
def test_an_input_is_never_an_output(line):
    before = contents()
    with pytest.raises(PolysynsetError, match="Choose another"):
        run(line)
    assert contents() == before


@pytest.mark.parametrize(
    ("line", "appended_to"),
    [
        ("tag -o soft", "log"),
        ("tag", "a.txt"),
        ("read corpus", "corpus/example.de"),
        ("align corpus/example.en corpus/example.de", "corpus/example.en"),
        ("lookup bank --table t", CONCORDANCE),
    ],
)
def test_nor_through_the_shell(line, appended_to):
    with Path("a.txt").open() as stdin, Path(appended_to).open("ab") as stdout:
        before = contents()
        done = subprocess.run(
            [*COMMAND, *line.split()], stdin=stdin, stdout=stdout, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
    assert b"is the input" in done.stderr
    assert contents() == before


def test_nor_in_python():
    before, table = contents(), Table("t")
    for source, path in ("t", "also-table"), (Table.from_bytes(table.to_bytes()), "to-table"):
        with pytest.raises(PolysynsetError, match="Choose another output"):
            export_table(source, path, format="csv")
    assert contents() == before


def test_an_export_may_live_in_the_folder_of_its_table():
    for langs in "en,de", "en,fr":
        run(f"export t --langs {langs} -o t/terms.csv")
        assert Path("t/terms.csv").read_text("utf-8-sig").startswith(langs)


@pytest.mark.parametrize("wanted", [0o600, 0o640, 0o666])
def test_a_replaced_file_keeps_its_mode_and_its_links(wanted):
    Path("a.txt").chmod(wanted)
    os.utime("a.txt", (0, 0))
    run("consistency t -o soft")
    assert "several senses" in Path("a.txt").read_text()
    assert (mode("a.txt"), Path("soft").is_symlink()) == (wanted, True)
    assert Path("a.txt").stat().st_mtime > 0


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="gives a file away")
def test_a_replaced_file_keeps_its_owner():
    os.chown("a.txt", 1234, 5678)
    run("consistency t -o a.txt")
    assert (Path("a.txt").stat().st_uid, Path("a.txt").stat().st_gid) == (1234, 5678)


def test_a_rebuild_keeps_the_modes():
    modes = {"t": 0o700, "t/table.zip": 0o600, CONCORDANCE: 0o640}
    for path, wanted in modes.items():
        Path(path).chmod(wanted)
    build("corpus", "t", langs="en,de")
    assert Table("t").languages == ["en", "de"]
    assert {path: mode(path) for path in modes} == modes


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("a.txt", "export t --format csv -o a.txt"),
        ("a.txt", "tag docs -o soft"),
        ("t", "build corpus -o t"),
        ("t/table.zip", "build corpus -o t"),
        (CONCORDANCE, "build corpus -o t --no-concordance"),
    ],
)
def test_a_read_only_output_is_refused(path, line):
    before = contents()
    Path(path).chmod(0o555)
    with pytest.raises(PolysynsetError, match="is read-only"):
        run(line)
    assert contents() == before


@pytest.mark.parametrize("output", ["a.txt/report", "r" * 250])
def test_an_error_names_the_output(output):
    with pytest.raises(OSError, match=f"'{output}'$"):
        run(f"consistency t -o {output}")


def test_a_named_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        run("evaluate calibration --table t -o pipe")
        assert '"benchmark": "calibration"' in pipe.read()


def test_a_request_to_stop_leaves_only_the_old_output():
    Path("a.txt").chmod(0o600)
    before = contents()
    os.mkfifo("pipe")
    command = [*COMMAND, "tag", "pipe", "--table", "t", "-o", "a.txt"]
    # The input is opened after the output.
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process, Path("pipe").open("w"):
        (scratch,) = Path().glob(".a.txt*")
        assert mode(scratch) == 0o600
        process.terminate()
        assert (process.wait(), process.stderr.read()) == (128 + signal.SIGTERM, b"")
    assert contents() == before
