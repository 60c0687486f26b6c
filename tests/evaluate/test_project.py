"""project.yml, through weasel."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from weasel.util import load_project_config

from spacy_polysynset import Table
from spacy_polysynset.cli import app
from spacy_polysynset.evaluate.report import TITLES

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def project():
    return load_project_config(ROOT, overrides={"vars.data": "my data"})


def test_every_script_line_is_a_valid_command(project):
    lines = [shlex.split(line) for step in project["commands"] for line in step["script"]]
    ours = [words[3:] for words in lines if words[:3] == ["python", "-m", "spacy_polysynset"]]
    assert len(ours) > 15
    for words in ours:
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context(command.name, words)


def test_the_workflows_run_every_benchmark_between_fetch_and_report(project):
    first, *steps, last = project["workflows"]["all"]
    assert (first, last) == ("fetch", "report")
    steps += project["workflows"]["small-tables"][:-1] + project["workflows"]["extending"][:-1]
    assert set(steps) == {"build", "encoder", *TITLES} - {"speed", "alignment"}
    outputs = {step["name"]: step.get("outputs") for step in project["commands"]}
    assert all(f"metrics/{name}.json" in outputs[name] for name in set(steps) & set(TITLES))


def test_all_needs_no_corpus_that_fetch_cannot_get(project):
    """The steps that build tables of their own do. Their commands all take --corpus."""
    benchmarks = typer.main.get_command(app).commands["evaluate"].commands
    building = {
        name
        for name, command in benchmarks.items()
        if any(parameter.name == "corpus" for parameter in command.params)
    }
    assert "ablation" in building
    assert building.isdisjoint(project["workflows"]["all"])


def test_build_is_skipped_until_its_config_changes(project, tmp_path):
    for name in ("configs", project["vars"]["corpus"]):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "project.yml", tmp_path)
    (tmp_path / "spacy_polysynset").mkdir()

    def run(*options):
        command = [sys.executable, "-m", "weasel", "run", "build", tmp_path, *options]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    run()
    assert len(Table(tmp_path / project["vars"]["built"])) > 0
    assert "Skipping" in run()
    with (tmp_path / project["vars"]["config"]).open("a") as config:
        config.write("\n# Changed.\n")
    assert "Skipping" not in run("--dry")
