"""Keeps every command from writing over what it reads."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any

from spacy_polysynset._shared.overwriting import STANDARD, check_output
from spacy_polysynset._shared.table_files import table_files

Command = Callable[..., None]

# The parameters that name a file to write results to. Any other path counts as an input.
_OUTPUTS = {"output", "unlabelled", "write_corpus"}


def sparing_inputs(command: Command, also_reads: Callable[[], Iterable[Path]] = list) -> Command:
    """Return a command that checks its outputs, stdout among them, before it does any work."""

    @wraps(command)
    def checked(**parameters: Any) -> None:
        for output in filter(None, [*map(parameters.get, sorted(_OUTPUTS)), STANDARD]):
            check_output(output, chain(_inputs(parameters), also_reads()))
        command(**parameters)

    return checked


def _inputs(parameters: Mapping[str, Any]) -> Iterator[Path]:
    if "paths" in parameters and not parameters["paths"]:
        yield STANDARD
    for name, given in parameters.items():
        for value in filter(None, given if isinstance(given, list | tuple) else [given]):
            if name == "table":
                yield from table_files(value)
            elif name == "model" and isinstance(value, str):
                yield from _pipeline_folders(value)
            elif isinstance(value, Path) and name not in _OUTPUTS:
                yield value


def _pipeline_folders(name: str) -> Iterator[Path]:
    yield Path(name)
    if name.isidentifier() and (package := find_spec(name)):
        yield from map(Path, package.submodule_search_locations or ())
