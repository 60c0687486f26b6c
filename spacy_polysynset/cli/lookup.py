"""`polysynset lookup`: a word's senses, at the terminal.

It alone is written for Click: Typer, with the pydantic that it loads, would take longer to start
than the answer does.
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.console import Console
from rich.text import Text

from spacy_polysynset._shared.output import json_line, printable
from spacy_polysynset._shared.progress import stderr
from spacy_polysynset._shared.table_files import concordance_path
from spacy_polysynset.cli.guard import sparing_inputs
from spacy_polysynset.errors import PolysynsetError

if TYPE_CHECKING:
    from spacy_polysynset.concordance import Concordancer


def run_lookup(arguments: Sequence[str]) -> None:
    lookup.main(arguments, "polysynset lookup")


@click.command()
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@click.option("--table", type=Path, metavar="TABLE", help="By default, the bundled table.")
@click.option("--lang", metavar="LANG", help="By default, the likeliest.")
@click.option(
    "--examples",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Show N sentences for each sense.",
)
@click.option("--label-langs", metavar="en,ja", help="The labels' languages, if not the table's.")
@click.option(
    "--all", "show_all", is_flag=True, help="Show every sense in full, in every language."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@sparing_inputs
def lookup(
    words: Sequence[str],
    table: Path | None,
    lang: str | None,
    examples: int,
    label_langs: str | None,
    show_all: bool,
    as_json: bool,
) -> None:
    """Show the senses of a word or phrase, with their translations.

    It may be in any inflection.
    """
    from spacy_polysynset.cli.lookup_text import alternatives, lines

    source = _open(table, needs_sentences=examples > 0)
    search = source.search(" ".join(words), lang, label_languages=label_langs or ())
    ids = [sense.id for lemma in search.lemmas for sense in lemma.senses]
    found = {synset_id: list(search.examples_of(synset_id, examples)) for synset_id in ids}
    others = [] if found else list(search.examples(0, examples))
    is_found = bool(found or others or search.fitting_words)
    if as_json:
        result = search.to_json()
        for sense in result["senses"]:
            sense["examples"] = list(map(vars, found[sense["id"]]))
        result["examples"] = list(map(vars, others))
        click.echo(json_line(result).encode(errors="backslashreplace"), nl=False)
    elif is_found:
        console = Console(highlight=False, soft_wrap=True)
        every = list(lines(search, source.table, found, others, show_all))
        for line in every:
            line.plain = printable(line.plain, "\ufffd")
        console.print(Text("\n").join(every))
    if not is_found:
        place = f" in {search.language}" if search.language else ""
        problem = f"The table has no sense for {search.query!r}{place}."
        if search.hits:
            problem += f" --examples shows its {search.hits.summary}."
        stderr.print(printable(" ".join([problem, *alternatives(search)]), "\ufffd"))
        sys.exit(1)


def _open(folder: Path | None, needs_sentences: bool) -> "Concordancer":
    """Counts come from the concordance if there is one, as the server's do."""
    from spacy_polysynset.concordance import Concordance, Concordancer
    from spacy_polysynset.table.skimmed import SkimmedTable

    if needs_sentences and not folder:
        raise PolysynsetError("The bundled table has no sentences. --examples needs a --table.")
    table = SkimmedTable(folder)
    if folder and (needs_sentences or concordance_path(folder).exists()):
        try:
            return Concordancer(table, Concordance(concordance_path(folder), table))
        except (PolysynsetError, OSError) as error:
            if needs_sentences:
                raise
            stderr.print(f"Going on without the table's sentences: {error}")
    return Concordancer(table)
