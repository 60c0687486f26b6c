"""`polysynset lookup`: a word's senses, at the terminal."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.text import Text

from spacy_polysynset._shared.output import json_line, percent, printable
from spacy_polysynset._shared.progress import stderr
from spacy_polysynset.errors import PolysynsetError

if TYPE_CHECKING:
    from spacy_polysynset.concordance import Example
    from spacy_polysynset.concordance.search import Search

_MEMBERS_SHOWN = 8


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
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Show the senses of a word or phrase, with their translations."""
    from spacy_polysynset.concordance import Concordance, Concordancer

    if not examples:
        source = Concordancer.open(table, concordance=False)
    elif table:
        concordance = Concordance.for_table(table)
        source = Concordancer(concordance.table, concordance)
    else:
        raise PolysynsetError("The bundled table has no sentences. --examples needs a --table.")
    search = source.search(" ".join(words), lang)
    found = {
        sense["id"]: list(search.examples_of(sense["id"], examples)) for sense in search.senses
    }
    others = [] if search.senses else list(search.examples(0, examples))
    if as_json:
        result = search.to_json()
        for sense in result["senses"]:
            sense["examples"] = list(map(vars, found[sense["id"]]))
        result["examples"] = list(map(vars, others))
        typer.echo(json_line(result).encode(errors="backslashreplace"), nl=False)
    elif search.senses or others:
        console = Console(highlight=False, soft_wrap=True)
        for line in _lines(search, found, others):
            line.plain = printable(line.plain, "\ufffd")
            console.print(line)
    if not search.senses and not others:
        place = f" in {search.language}" if search.language else ""
        problem = f"The table has no sense for {search.query!r}{place}."
        stderr.print(printable(" ".join([problem, *_alternatives(search)]), "\ufffd"))
        raise typer.Exit(1)


def _lines(
    search: "Search", found: "dict[str, list[Example]]", others: "list[Example]"
) -> Iterator[Text]:
    assert search.reading
    count = len(search.senses)
    senses = "1 sense" if count == 1 else f"{count or 'no'} senses"
    yield Text.assemble((search.reading.text, "bold"), f" ({search.reading.language}): {senses}")
    for number, sense in enumerate(search.senses, 1):
        yield Text()
        yield from _sense_lines(number, sense)
        yield from _example_lines(found[sense["id"]])
    yield from _example_lines(others)
    if alternatives := list(_alternatives(search)):
        yield from map(Text, ["", *alternatives])


def _sense_lines(number: int, sense: dict[str, Any]) -> Iterator[Text]:
    share = percent(sense["share"])
    yield Text.assemble(f"{number}. ", (sense["label"], "bold"), f"  {share} ({sense['count']:,})")
    facts = [sense["id"], sense["pos"].lower(), *(f"ILI {i['ili']}" for i in sense["ilis"][:1])]
    yield Text("   " + "  ".join(filter(None, facts)), "dim")
    for language, members in sense["members"].items():
        members = sorted(members, key=lambda member: -member["count"])
        shown = [f"{member['text']} {member['count']:,}" for member in members[:_MEMBERS_SHOWN]]
        if len(members) > len(shown):
            shown.append(f"and {len(members) - len(shown)} more")
        if shown:
            yield Text.assemble((f"   {language}  ", "cyan"), ", ".join(shown))


def _example_lines(examples: "list[Example]") -> Iterator[Text]:
    for example in examples:
        yield Text()
        yield Text(f"     {example.file}:{example.line}", "dim")
        for language in example.texts:
            pieces = [
                (f"[{text}]", "bold yellow") if is_marked else text
                for text, is_marked in example.pieces(language)
            ]
            yield Text.assemble((f"     {language}  ", "cyan"), *pieces)


def _alternatives(search: "Search") -> Iterator[str]:
    readings = [found.to_json() for found in search.readings if found is not search.reading]
    if search.phrases:
        yield f"Phrases: {', '.join(phrase['text'] for phrase in search.phrases)}."
    for opening, items, end in ("Also:", readings, "."), ("Did you mean", search.suggestions, "?"):
        if items:
            listed = ", ".join(f"{item['text']} ({item['language']})" for item in items)
            yield f"{opening} {listed}{end}"
