"""Data flows one way through the package, and so do its imports."""

import ast
import re
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions

import pytest

PACKAGE = "spacy_polysynset"
SERVE_ALL = {"_shared", "errors"}
TAGGING_SIDE = {"table", "tagging", "component", "features", "display"}
TRAINING_LIBRARIES = {"onnx", "opencc", "safetensors", "torch", "transformers"}
# Each part, and the other parts that it may import. `table` defines what build and pipe share.
MAY_IMPORT = {
    "errors": set(),
    "_shared": set(),
    "table": set(),
    "tagging": {"table"},
    "component": {"table", "tagging"},
    "features": {"table", "component"},
    "display": {"table", "component"},
    "sentences": {"table"},
    "corpus": {"sentences"},
    "align": {"corpus"},
    "concordance": {"corpus", "table", "tagging"},
    "building": {"corpus", "align", "table", "tagging", "concordance"},
    "file_tagging": {"corpus", "table", "component"},
    "export": {"table", "concordance"},
    "web": {"table", "component", "concordance", "export"},
    "evaluate": {"sentences", "corpus", "align", "table", "building", "features", "export"},
    "training": {"corpus", "table", "tagging", "building"},
    "cli": {
        *("corpus", "align", "table", "concordance", "building"),
        *("file_tagging", "export", "web", "evaluate", "training"),
    },
}


def imported(*paths):
    """The dotted names that these files import, each as a list."""
    names = []
    for node in (node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8")))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names += [(prefix + alias.name).split(".") for alias in node.names]
    return names


def test_every_part_has_a_place_in_a_flow_without_circles(root):
    folders = {path.parent.name for path in (root / PACKAGE).glob("*/__init__.py")}
    modules = {path.stem for path in (root / PACKAGE).glob("[!_]*.py")}
    assert folders | modules == set(TopologicalSorter(MAY_IMPORT).static_order())


def test_tagging_needs_nothing_from_the_build():
    assert set().union(*(MAY_IMPORT[part] for part in TAGGING_SIDE)) <= TAGGING_SIDE


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_a_part_imports_only_from_earlier_ones(root, part):
    paths = [*(root / PACKAGE / part).rglob("*.py")] or [root / PACKAGE / f"{part}.py"]
    parts = {name[1] for name in imported(*paths) if name[0] == PACKAGE}
    assert parts <= {part, *SERVE_ALL, *MAY_IMPORT[part]}


def test_only_training_imports_its_libraries(root):
    paths = {*(root / PACKAGE).rglob("*.py")} - {*(root / PACKAGE / "training").rglob("*.py")}
    assert not {name[0] for name in imported(*paths)} & TRAINING_LIBRARIES


def test_the_documented_diagram_has_the_same_flow(root):
    def reached(part, arrows):
        return {far for near in arrows.get(part, ()) for far in (near, *reached(near, arrows))}

    page = (root / "docs" / "architecture.md").read_text("utf-8")
    drawn = {part: ends.split(" & ") for part, ends in re.findall(r"(\w+) --> (.*)", page)}
    assert all(reached(part, drawn) == reached(part, MAY_IMPORT) for part in {*MAY_IMPORT, *drawn})


@pytest.mark.parametrize(("folder", "unusable"), [(PACKAGE, {"test", "lint"}), ("tests", {"lint"})])
def test_whatever_is_imported_is_declared(root, folder, unusable):
    def canonical(requirement):
        return re.sub("[_.]", "-", re.match(r"[\w.-]+", requirement)[0]).lower()

    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [needs for k, needs in project["optional-dependencies"].items() if k not in unusable]
    declared = {canonical(need) for needs in [project["dependencies"], *extras] for need in needs}
    names = {name[0] for name in imported(*(root / folder).rglob("*.py"))}
    providers = packages_distributions()
    assert not {
        name
        for name in names - {PACKAGE, *sys.stdlib_module_names}
        if declared.isdisjoint(map(canonical, providers.get(name, [name])))
    }


def test_tests_share_helpers_only_through_fixtures(root):
    paths = [*(root / "tests").rglob("*.py")]
    assert not {name[0] for name in imported(*paths)} & {"tests", *(path.stem for path in paths)}
