"""`polysynset lookup`: a word's senses, at the terminal."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from spacy_polysynset._shared.collector import collecting_rarely
from spacy_polysynset._shared.output import json_line, printable
from spacy_polysynset._shared.progress import stderr
from spacy_polysynset._shared.table_files import concordance_path
from spacy_polysynset.cli import options
from spacy_polysynset.errors import PolysynsetError

if TYPE_CHECKING:
    from spacy_polysynset.concordance import Concordancer


@collecting_rarely()
def lookup(
    words: Annotated[
        list[str], typer.Argument(metavar="WORD...", help="A word or phrase, in any inflection.")
    ],
    table: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="By default, the bundled table.")
    ] = None,
    lang: Annotated[
        str | None, typer.Option("--lang", metavar="LANG", help="By default, the likeliest.")
    ] = None,
    examples: Annotated[
        int, typer.Option(min=0, metavar="N", help="Show N sentences for each sense.")
    ] = 0,
    label_langs: options.LabelLangs = None,
    show_all: Annotated[
        bool, typer.Option("--all", help="Show every sense in full, in every language.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Show the senses of a word or phrase, with their translations."""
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
        typer.echo(json_line(result).encode(errors="backslashreplace"), nl=False)
    elif is_found:
        console = Console(highlight=False, soft_wrap=True)
        for line in lines(search, source.table, found, others, show_all):
            line.plain = printable(line.plain, "\ufffd")
            console.print(line)
    if not is_found:
        place = f" in {search.language}" if search.language else ""
        problem = f"The table has no sense for {search.query!r}{place}."
        if search.hits:
            problem += f" --examples shows its {search.hits.summary}."
        stderr.print(printable(" ".join([problem, *alternatives(search)]), "\ufffd"))
        raise typer.Exit(1)


def _open(table: Path | None, needs_sentences: bool) -> "Concordancer":
    """Counts come from the concordance if there is one, as the server's do."""
    from spacy_polysynset.concordance import Concordance, Concordancer

    if not needs_sentences:
        source = Concordancer.open(table, concordance=False)
        if table and (path := concordance_path(table)).exists():
            try:
                return Concordancer(source.table, Concordance(path, source.table))
            except (PolysynsetError, OSError) as error:
                stderr.print(f"Going on without the table's sentences: {error}")
        return source
    if not table:
        raise PolysynsetError("The bundled table has no sentences. --examples needs a --table.")
    concordance = Concordance.for_table(table)
    return Concordancer(concordance.table, concordance)
