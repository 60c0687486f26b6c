"""Data flows one way through the package, and so do its imports."""

import ast

import pytest
from conftest import ROOT

PACKAGE = ROOT / "spacy_polysynset"
# Each folder, and the other folders that it may import. `table` defines what build and pipe share.
MAY_IMPORT = {
    "corpus": set(),
    "align": {"corpus"},
    "table": set(),
    "wordnet": {"table"},
    "induce": {"corpus", "align", "wordnet", "table"},
    "rank": {"corpus", "induce", "wordnet", "table"},
    "component": {"table"},
    "features": {"component", "table"},
}


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_folder_imports_only_from_earlier_ones(folder):
    imported = {
        node.module.split(".")[1]
        for path in (PACKAGE / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("spacy_polysynset.")
    }
    folders = {name for name in imported if (PACKAGE / name).is_dir() or name == "builder"}
    assert folders <= {folder, *MAY_IMPORT[folder]}
