"""`polysynset lookup`: a word's senses, at the terminal."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.text import Text

from spacy_polysynset._shared.output import json_line, percent, printable
from spacy_polysynset._shared.progress import stderr
from spacy_polysynset.cli import options
from spacy_polysynset.errors import PolysynsetError

if TYPE_CHECKING:
    from spacy_polysynset.concordance import Example
    from spacy_polysynset.concordance.search import Search
    from spacy_polysynset.table import Table

_MEMBERS_SHOWN = 8
# Of a dictionary's senses, these many are shown in full, and these many more get a line each.
_IN_FULL, _IN_FULL_OF_OTHER_LEMMAS, _IN_BRIEF = 5, 2, 10
_BRIEF_WIDTH = 100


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
    from spacy_polysynset.concordance import Concordance, Concordancer

    if not examples:
        source = Concordancer.open(table, concordance=False)
    elif table:
        concordance = Concordance.for_table(table)
        source = Concordancer(concordance.table, concordance)
    else:
        raise PolysynsetError("The bundled table has no sentences. --examples needs a --table.")
    search = source.search(" ".join(words), lang, label_languages=label_langs or ())
    ids = [sense.id for lemma in search.lemmas for sense in lemma.senses]
    found = {synset_id: list(search.examples_of(synset_id, examples)) for synset_id in ids}
    others = [] if found else list(search.examples(0, examples))
    if as_json:
        result = search.to_json()
        for sense in result["senses"]:
            sense["examples"] = list(map(vars, found[sense["id"]]))
        result["examples"] = list(map(vars, others))
        typer.echo(json_line(result).encode(errors="backslashreplace"), nl=False)
    elif found or others:
        console = Console(highlight=False, soft_wrap=True)
        for line in _lines(search, source.table, found, others, show_all):
            line.plain = printable(line.plain, "\ufffd")
            console.print(line)
    if not found and not others:
        place = f" in {search.language}" if search.language else ""
        problem = f"The table has no sense for {search.query!r}{place}."
        stderr.print(printable(" ".join([problem, *_alternatives(search)]), "\ufffd"))
        raise typer.Exit(1)


def _lines(
    search: "Search",
    table: "Table",
    found: "dict[str, list[Example]]",
    others: "list[Example]",
    show_all: bool,
) -> Iterator[Text]:
    assert search.reading
    count = _senses(len(search.lemmas[0].senses) if found else 0)
    yield Text.assemble((search.reading.text, "bold"), f" ({search.reading.language}): {count}")
    languages = table.languages if show_all else search.shown_languages
    is_cut = False
    for place, lemma in enumerate(search.lemmas):
        if place:
            yield Text()
            yield Text.assemble(
                "As a form of ", (lemma.text, "bold"), f": {_senses(len(lemma.senses))}"
            )
        in_full = len(lemma.senses)
        if table.dictionary and not show_all:
            limit = _IN_FULL_OF_OTHER_LEMMAS if place else _IN_FULL
            in_full = lemma.leading(in_full if lemma.is_counted else limit)
            is_cut |= in_full < len(lemma.senses)
        brief = 0
        for number, sense in enumerate(lemma.senses, 1):
            if number <= in_full or found[sense.id]:
                yield Text()
                yield from _sense_lines(number, search.describe(lemma, sense, languages), table)
                yield from _example_lines(found[sense.id])
            elif (brief := brief + 1) <= _IN_BRIEF:
                yield from [Text()] * (brief == 1)
                yield _brief_line(number, search.describe(lemma, sense, ()))
        if brief > _IN_BRIEF:
            yield Text(f"and {brief - _IN_BRIEF} more", "dim")
    yield from _example_lines(others)
    notes = list(_alternatives(search))
    if is_cut or (found and len(languages) < len(table.languages)):
        notes.append("--all shows every sense in full, in every language.")
    if notes:
        yield from map(Text, ["", *notes])


def _senses(count: int) -> str:
    return "1 sense" if count == 1 else f"{count or 'no'} senses"


def _heading(number: int, sense: dict[str, Any]) -> Text:
    share = f"  {percent(sense['share'])}" if sense["share"] or sense["count"] else ""
    uses = f" ({sense['count']:,})" if sense["share_of"] == "corpus" and sense["count"] else ""
    return Text.assemble(f"{number}. ", (sense["label"], "bold"), share, uses)


def _brief_line(number: int, sense: dict[str, Any]) -> Text:
    line = _heading(number, sense).append(sense["gloss"] and f"  {sense['gloss']}")
    line.truncate(_BRIEF_WIDTH, overflow="ellipsis")
    return line


def _sense_lines(number: int, sense: dict[str, Any], table: "Table") -> Iterator[Text]:
    yield _heading(number, sense)
    if sense["gloss"]:
        yield Text(f"   {sense['gloss']}")
    facts = [sense["id"], sense["pos"].lower(), *(f"ILI {i['ili']}" for i in sense["ilis"][:1])]
    yield Text("   " + "  ".join(filter(None, facts)), "dim")
    for language, members in sense["members"].items():
        members = sorted(members, key=lambda member: -member["count"])
        shown = [
            member["text"]
            + f" {member['count']:,}" * (member["count"] > 0 and not table.is_general)
            for member in members[:_MEMBERS_SHOWN]
        ]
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
    every = search.likely_readings if search.lemmas else search.readings
    readings = [found.to_json() for found in every if found is not search.reading]
    if search.phrases:
        yield f"Phrases: {', '.join(phrase['text'] for phrase in search.phrases)}."
    for opening, items, end in ("Also:", readings, "."), ("Did you mean", search.suggestions, "?"):
        if items:
            listed = ", ".join(f"{item['text']} ({item['language']})" for item in items)
            yield f"{opening} {listed}{end}"
