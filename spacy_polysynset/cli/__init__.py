"""The `polysynset` command. Each subcommand imports its heavy modules when it runs."""

import gc
import sys
from typing import Any

from spacy_polysynset._shared.collector import collecting_rarely
from spacy_polysynset._shared.signals import exit_cleanly_on_request
from spacy_polysynset.errors import PolysynsetError


def __getattr__(name: str) -> Any:
    """`app` is the Typer app with every subcommand."""
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from spacy_polysynset.cli.commands import application

    return application()


def main() -> None:
    """Run the command, turning a user's mistake into one line and a non-zero exit."""
    exit_cleanly_on_request()
    try:
        _run(*sys.argv[1:])
    except (PolysynsetError, OSError) as error:
        from spacy_polysynset._shared.progress import stderr

        stderr.print(f"Error: {error}")
        sys.exit(1)
    finally:
        # Or Python would search all that was loaded for cycles, only to exit.
        gc.freeze()


def _run(name: str = "", *arguments: str) -> None:
    if name == "lookup":
        with collecting_rarely():
            from spacy_polysynset.cli.lookup import run_lookup

            run_lookup(arguments)
    else:
        from spacy_polysynset.cli.commands import application

        application(only=name)()
