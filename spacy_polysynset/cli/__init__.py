"""The `polysynset` command. Each subcommand imports its heavy modules when it runs."""

import gc
import sys

import typer

from spacy_polysynset._shared.progress import stderr
from spacy_polysynset._shared.signals import exit_cleanly_on_request
from spacy_polysynset.cli.align import align
from spacy_polysynset.cli.build import build
from spacy_polysynset.cli.consistency import consistency
from spacy_polysynset.cli.encodings import naming_encodings
from spacy_polysynset.cli.evaluate import evaluate
from spacy_polysynset.cli.export import export
from spacy_polysynset.cli.guard import sparing_inputs
from spacy_polysynset.cli.lookup import lookup
from spacy_polysynset.cli.read import read
from spacy_polysynset.cli.serve import serve
from spacy_polysynset.cli.tag import tag
from spacy_polysynset.cli.train import train
from spacy_polysynset.errors import PolysynsetError

app = typer.Typer(
    help="Word senses learned from translations.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for _command in tag, lookup, build, serve, export, consistency, read, align:
    # A build replaces nothing but a table and its concordance, and checks that itself.
    _guarded = _command if _command is build else sparing_inputs(_command)
    app.command()(naming_encodings()(_guarded))
app.command()(train)
app.add_typer(evaluate)


def main() -> None:
    """Run the command, turning a user's mistake into one line and a non-zero exit."""
    exit_cleanly_on_request()
    try:
        app()
    except (PolysynsetError, OSError) as error:
        stderr.print(f"Error: {error}")
        sys.exit(1)
    finally:
        # Or Python would search all that was loaded for cycles, only to exit.
        gc.freeze()
