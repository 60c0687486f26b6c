"""Runs the examples in README.md and docs/.

A page's blocks run in order, in one namespace, in a folder that holds a copy of examples/. In a
`python` block, `# Out: text` asserts what was printed since the last such comment. In a `console`
block, each `$ polysynset ...` is run, and the lines under it must be in its output.
"""

import io
import json
import multiprocessing
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from pathlib import Path

import pytest
from pydantic import BaseModel
from typer.testing import CliRunner

from spacy_polysynset import Settings
from spacy_polysynset.cli import app
from spacy_polysynset.file_tagging.tagging import load_tagger

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.M | re.S)
OUT = re.compile(r"^(\s*)# Out: ?(.*)$")
ENCODER = "Xenova/all-MiniLM-L6-v2"
OURS = re.compile(r"(^|\| *)polysynset ")


def run_python(code, page, first_line, namespace):
    printed = io.StringIO()

    def expect(lines):
        found = [line.rstrip() for line in printed.getvalue().strip("\n").splitlines()]
        assert found == lines
        printed.seek(0)
        printed.truncate()

    # Each run of comments becomes one call, on the line of its first.
    lines, expected = code.splitlines(), {}
    for number, line in enumerate(lines):
        if not (match := OUT.match(line)):
            continue
        if number - 1 in expected:
            expected[number] = expected[number - 1]
        else:
            expected[number] = []
            lines[number] = f"{match[1]}_expect({number})"
        expected[number].append(match[2].rstrip())
    namespace["_expect"] = lambda number: expect(expected[number])
    with redirect_stdout(printed):
        exec(compile("\n" * first_line + "\n".join(lines), page, "exec"), namespace)


def run_command(command):
    if command.startswith("polysynset ") and not re.search(r"[|<>*]", command):
        load_tagger.cache_clear()
        result = CliRunner().invoke(app, shlex.split(command, True)[1:], catch_exceptions=False)
        return result.exit_code, result.output
    command = OURS.sub(
        lambda m: f"{m[1]}{shlex.quote(sys.executable)} -m spacy_polysynset ", command
    )
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def run_console(session):
    for step in re.split(r"^\$ ", session.replace("\\\n", " "), flags=re.M)[1:]:
        command, *shown = step.splitlines()
        if OURS.search(command):
            status, output = run_command(command)
            assert status == 0, f"{command}\n{output}"
            for line in map(str.strip, shown):
                assert line == "..." or line in output, f"{command}\nlacks: {line}\n{output}"


def run_page(page, folder, wordnets=None):
    os.chdir(folder)
    if wordnets:
        import wn

        source, store = wordnets
        os.environ["WN_DATA_DIR"] = wn.config.data_directory = store
        if not wn.lexicons(lexicon="omw-en:1.4"):
            wn.add(source, progress_handler=None)
    text, namespace = page.read_text("utf-8"), {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        if block[1] == "python":
            run_python(block[2], str(page), text.count("\n", 0, block.start(2)), namespace)
        else:
            run_console(block[2])


def run_apart(*arguments):
    """A page may register things, so it gets a process; a forked one need load nothing again."""
    method = "fork" if sys.platform == "linux" else "spawn"
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        pool.submit(run_page, *arguments).result()


@pytest.mark.usefixtures("example_table")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, tmp_path, request, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    wordnets = None
    code = "".join(code for _, code in BLOCK.findall(page.read_text("utf-8")))
    if ENCODER in code:
        hub = pytest.importorskip("huggingface_hub")
        if not isinstance(hub.try_to_load_from_cache(ENCODER, "tokenizer.json"), str):
            pytest.skip(f"needs {ENCODER} in the Hugging Face cache")
        monkeypatch.setenv("HF_HUB_OFFLINE", "1")
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    if "omw-en" in code:
        source = request.getfixturevalue("data") / "wordnets" / "omw-en.xml.xz"
        wordnets = source, os.environ.get("WN_DATA_DIR") or str(request.config.cache.mkdir("wn"))
    run_apart(page, tmp_path, wordnets)


@pytest.mark.parametrize(
    "example",
    [
        "python\nprint(1)\nprint(2)\n# Out: 1\n# Out: 3",
        "console\n$ polysynset --help\nno such line",
    ],
)
def test_a_wrong_example_fails(example, tmp_path):
    (tmp_path / "page.md").write_text(f"```{example}\n```\n")
    with pytest.raises(AssertionError):
        run_apart(tmp_path / "page.md", tmp_path)


def test_every_setting_is_documented_with_its_default():
    page = (ROOT / "docs" / "building.md").read_text("utf-8")
    documented = dict(re.findall(r"^\| `([a-z]+\.\w+)` \| `(.*?)` \|", page, re.M))
    assert {name: json.loads(default) for name, default in documented.items()} == {
        f"{name}.{key}": default
        for name, section in Settings()
        if isinstance(section, BaseModel)
        for key, default in section.model_dump(mode="json").items()
    }
