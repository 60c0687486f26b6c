"""Word senses for spaCy, learned from translations."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy_polysynset.building.builder import build
    from spacy_polysynset.building.settings import Settings
    from spacy_polysynset.errors import PolysynsetError
    from spacy_polysynset.table import Synset, Table

__all__ = ["PolysynsetError", "Settings", "Synset", "Table", "build"]

# Imported on first use: spaCy loads this package for every pipeline, and the build is heavy.
_MODULES = {
    "PolysynsetError": "errors",
    "Settings": "building.settings",
    "Synset": "table",
    "Table": "table",
    "build": "building.builder",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
