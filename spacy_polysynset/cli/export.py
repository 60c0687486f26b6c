"""`polysynset export`: a table as a termbase or a wordnet."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_polysynset._shared.progress import stderr
from spacy_polysynset.export import export_table
from spacy_polysynset.export.defaults import MIN_CONFIDENCE, MIN_COUNT


def export(
    table: Annotated[
        Path | None, Argument(metavar="[TABLE]", help="[default: the bundled one]")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="[default: stdout]")
    ] = None,
    format: Annotated[
        str | None,
        Option(metavar="NAME", help="tbx, csv, tsv, jsonl, tmx or lmf. [default: from -o]"),
    ] = None,
    langs: Annotated[
        str | None,
        Option(metavar="en,de", help="The languages, source first. [default: the corpus's]"),
    ] = None,
    min_count: Annotated[
        int, Option(min=0, help="Leave out terms with fewer uses in their sense.")
    ] = MIN_COUNT,
    min_confidence: Annotated[
        float, Option(min=0, max=1, help="Leave out terms that are less sure.")
    ] = MIN_CONFIDENCE,
    examples: Annotated[
        bool, Option("--examples", help="Give each entry a sentence from the corpus.")
    ] = False,
    untranslated: Annotated[
        bool, Option("--untranslated", help="Keep code, and text that is the same on both sides.")
    ] = False,
    synsets: Annotated[
        bool, Option("--synsets", help="Write the table's synsets, in place of a glossary.")
    ] = False,
) -> None:
    """Write a table as a glossary or a wordnet."""
    termbase = export_table(
        table,
        output,
        format=format,
        langs=langs or (),
        min_count=min_count,
        min_confidence=min_confidence,
        examples=examples,
        untranslated=untranslated,
        synsets=synsets,
    )
    stderr.print(
        f"Wrote {output or 'to stdout'}: {len(termbase):,} entries, "
        f"in {', '.join(termbase.languages)}."
    )
    stderr.print(
        f"  left out: terms below --min-count {min_count} or --min-confidence {min_confidence}"
    )
    for reason, count in termbase.left_out.items():
        stderr.print(f"  left out: {count:,} that are {reason} (--untranslated keeps them)")
    if termbase.caveat:
        stderr.print(termbase.caveat)
