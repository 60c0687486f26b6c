"""Data flows one way through the package, and so do its imports."""

import ast
from graphlib import TopologicalSorter

import pytest
from conftest import ROOT

PACKAGE = ROOT / "spacy_polysynset"
# Each part, and the other parts that it may import. `table` defines what build and pipe share.
MAY_IMPORT = {
    "corpus": set(),
    "align": {"corpus"},
    "settings": {"corpus", "align"},
    "table": set(),
    "wordnet": {"table"},
    "induce": {"corpus", "align", "settings", "wordnet", "table"},
    "rank": {"corpus", "settings", "induce", "wordnet", "table"},
    "concordance": {"corpus", "induce", "table"},
    "builder": {"corpus", "settings", "induce", "rank", "wordnet", "table", "concordance"},
    "component": {"table"},
    "features": {"component", "table"},
    "display": {"component", "table"},
    "file_tagging": {"corpus", "component", "table"},
    "export": {"concordance", "table"},
    "web": {"concordance", "component", "export", "table"},
    "evaluate": {
        *("corpus", "align", "settings", "wordnet", "table", "builder", "features", "export")
    },
    "cli": {
        *("corpus", "align", "settings", "concordance", "builder"),
        *("file_tagging", "export", "web", "evaluate"),
    },
}
# The other modules at the top serve every part, and may import none.
SHARED = sorted({path.stem for path in PACKAGE.glob("[!_]*.py")} - MAY_IMPORT.keys())


def imported_parts(*paths):
    names = []
    for node in (node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8")))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names += [(prefix + alias.name).split(".") for alias in node.names]
    return {name[1] for name in names if name[0] == PACKAGE.name} - set(SHARED)


def test_every_folder_has_a_place_in_a_flow_without_circles():
    folders = {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    assert folders <= set(TopologicalSorter(MAY_IMPORT).static_order())


@pytest.mark.parametrize("part", [*MAY_IMPORT, *SHARED])
def test_a_part_imports_only_from_earlier_ones(part):
    paths = [*(PACKAGE / part).rglob("*.py")] or [PACKAGE / f"{part}.py"]
    assert imported_parts(*paths) <= {part, *MAY_IMPORT.get(part, ())}


def test_only_writing_a_concordance_needs_the_build():
    reading = [path for path in (PACKAGE / "concordance").glob("*.py") if path.stem != "writing"]
    assert imported_parts(*reading) == {"concordance", "table"}
