import pytest
from typer.testing import CliRunner

from spacy_polysynset.cli import app
from spacy_polysynset.evaluate.figures import Result


@pytest.fixture
def evaluate(toy, tmp_path):
    """Runs a benchmark on the module's `toy` folder, which holds its data and a table."""

    def run(name, *options, table=True, data=True):
        options += ("--table", toy / "table") * table + ("--data", toy) * data
        output = tmp_path / "metrics" / f"{name}.json"
        command = map(str, ["evaluate", name, *options, "--output", output])
        printed = CliRunner().invoke(app, list(command), catch_exceptions=False).stdout
        result = Result.load(output)
        assert printed.endswith(f"{result}\n")
        result.misses = printed.removesuffix(f"{result}\n").splitlines()
        return result

    return run
