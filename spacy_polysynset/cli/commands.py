"""The subcommands, put together."""

from importlib import import_module

import typer

from spacy_polysynset.cli.encodings import naming_encodings
from spacy_polysynset.cli.guard import sparing_inputs

# Each is defined under its name, in the module of that name.
_NAMES = "tag lookup build serve export consistency read align train evaluate".split()  # noqa: SIM905


def application(only: str = "") -> typer.Typer:
    """Return the app. If `only` names a subcommand, the others are not loaded."""
    app = typer.Typer(
        help="Word senses learned from translations.",
        # Without one, an app of one subcommand would take its name for an argument.
        callback=lambda: None,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in [only] if only in _NAMES else _NAMES:
        command = getattr(import_module(f"{__package__}.{name}"), name)
        if name == "evaluate":
            app.add_typer(command)
        elif name == "lookup":
            unparsed = {"allow_extra_args": True, "ignore_unknown_options": True}
            options = {"help": command.help, "context_settings": unparsed}
            app.command(name, add_help_option=False, **options)(_hand_to_lookup)
        elif name == "train":
            app.command()(command)
        else:
            # A build replaces nothing but a table and its concordance, and checks that itself.
            guarded = command if name == "build" else sparing_inputs(command)
            app.command()(naming_encodings()(guarded))
    return app


def _hand_to_lookup(context: typer.Context) -> None:
    from spacy_polysynset.cli.lookup import run_lookup

    run_lookup(context.args)
