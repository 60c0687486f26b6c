"""What `polysynset lookup` prints."""

from collections.abc import Generator, Iterator
from typing import Any

from rich.text import Text

from spacy_polysynset._shared.output import counted, percent
from spacy_polysynset.concordance import Example
from spacy_polysynset.concordance.search import Search
from spacy_polysynset.table import Table

_MEMBERS_SHOWN = 8
# Of a dictionary's senses, these many are shown in full, and these many more get a line each.
_IN_FULL, _IN_FULL_OF_OTHER_LEMMAS, _IN_BRIEF = 5, 2, 10
_BRIEF_WIDTH = 100
_ONE_LINE = str.maketrans("\t\n\r", "   ")


def lines(
    search: Search,
    table: Table,
    found: dict[str, list[Example]],
    others: list[Example],
    show_all: bool,
) -> Iterator[Text]:
    """`found` has the examples of each sense, and `others` those of a query without senses."""
    reading = search.reading
    assert reading
    count = _senses(len(search.lemmas[0].senses) if found else 0)
    if reading.fitting:
        count = counted(len(reading.fitting), "word")
    yield Text.assemble((reading.text, "bold"), f" ({reading.language}): {count}")
    for word in search.fitting_words:
        uses = f"  {counted(word['count'], 'use')}" if word["count"] else ""
        yield Text.assemble(f"   {word['text']}", (uses, "dim"))
    if search.fitting_words and (unlisted := len(reading.fitting) - len(search.fitting_words)):
        yield Text(f"and {unlisted:,} more", "dim")
    languages = table.languages if show_all else search.shown_languages
    is_cut = yield from _lemma_lines(search, table, found, languages, show_all)
    yield from _example_lines(others)
    notes = [f"{search.hits.summary}."] if search.hits else []
    if found and search.lemmas[0].is_counted:
        notes = [" ".join([*notes, "The numbers above count uses in each sense."])]
    notes += alternatives(search)
    if is_cut or (found and len(languages) < len(table.languages)):
        notes.append("--all shows every sense in full, in every language.")
    if notes:
        yield from map(Text, ["", *notes])


def _lemma_lines(
    search: Search,
    table: Table,
    found: dict[str, list[Example]],
    languages: list[str],
    show_all: bool,
) -> Generator[Text, None, bool]:
    """Return whether some senses were cut short."""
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
    return is_cut


def _senses(count: int) -> str:
    return counted(count, "sense") if count else "no senses"


def _heading(number: int, sense: dict[str, Any]) -> Text:
    share = f"  {percent(sense['share'])}" if sense["share"] or sense["count"] else ""
    uses = f" ({sense['count']:,})" if sense["share_of"] == "corpus" and sense["count"] else ""
    return Text.assemble(f"{number}. ", (sense["label"], "bold"), share, uses)


def _brief_line(number: int, sense: dict[str, Any]) -> Text:
    line = _heading(number, sense).append(sense["gloss"] and f"  {sense['gloss']}")
    line.truncate(_BRIEF_WIDTH, overflow="ellipsis")
    return line


def _sense_lines(number: int, sense: dict[str, Any], table: Table) -> Iterator[Text]:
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


def _example_lines(examples: list[Example]) -> Iterator[Text]:
    for example in examples:
        yield Text()
        origins = [f"{name} {file}:{line}" for name, (file, line) in example.origins.items()]
        yield Text("     " + (", ".join(origins) or f"{example.file}:{example.line}"), "dim")
        for language in example.texts:
            pieces = [
                (f"[{text}]", "bold yellow") if is_marked else text
                for text, is_marked in example.pieces(language)
            ]
            line = Text.assemble((f"     {language}  ", "cyan"), *pieces)
            line.plain = line.plain.translate(_ONE_LINE)
            yield line


def alternatives(search: Search) -> Iterator[str]:
    every = search.likely_readings if search.lemmas else search.readings
    readings = [found.to_json() for found in every if found is not search.reading]
    if search.phrases:
        yield f"Phrases: {', '.join(phrase['text'] for phrase in search.phrases)}."
    for opening, items, end in [
        ("Also:", readings, "."),
        ("Did you mean", search.suggestions, "?"),
        ("Its words alone:", search.single_words, "."),
    ]:
        if items:
            listed = ", ".join(f"{item['text']} ({item['language']})" for item in items)
            yield f"{opening} {listed}{end}"
