"""`spacy assemble`, then `spacy package`, then the wheel in an environment of its own."""

import json
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from spacy_polysynset import Table

CONFIG = """
[paths]
table = null

[nlp]
lang = "en"
pipeline = ["polysynset"]

[components]

[components.polysynset]
factory = "polysynset"
table = ${paths.table}
"""
SCRIPT = """
import json, spacy, en_senses
print(json.dumps([en_senses.__file__, spacy.load("en_senses")("money")[0]._.polysynset]))
"""


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_packaged_pipeline_loads_without_the_original_table(root, example_table, tmp_path):
    table = shutil.copytree(example_table, tmp_path / "table")
    config, saved, packages = tmp_path / "config.cfg", tmp_path / "saved", tmp_path / "packages"
    config.write_text(CONFIG)
    packages.mkdir()
    run(sys.executable, "-m", "spacy", "assemble", config, saved, "--paths.table", table)
    shutil.rmtree(table)
    run(sys.executable, "-m", "spacy", "package", saved, packages, "-n", "senses", "-b", "none")
    [source] = packages.iterdir()
    # Without isolation, the build needs no network.
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    [wheel] = source.glob("dist/*.whl")

    environment = tmp_path / "environment"
    venv.create(environment, symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", vars={"base": environment})
    python = shutil.which("python", path=paths["scripts"])
    # The dependencies come from this checkout and environment. A pure wheel installs by unpacking.
    borrowed = [f"import site; site.addsitedir({path!r})\n" for path in site.getsitepackages()]
    Path(paths["purelib"], "borrowed.pth").write_text("".join([f"{root}\n", *borrowed]))
    shutil.unpack_archive(wheel, paths["purelib"], "zip")
    for folder in (saved, packages):
        shutil.rmtree(folder)

    location, synset = json.loads(run(python, "-I", "-c", SCRIPT))
    assert Path(location).is_relative_to(environment)
    assert synset == Table(example_table).lookup("money", "en")[0].id
    [metadata] = Path(paths["purelib"]).glob("*.dist-info/METADATA")
    assert "requires-dist: spacy-polysynset" in metadata.read_text().lower().replace("_", "-")
