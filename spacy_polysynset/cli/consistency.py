"""`polysynset consistency`: source terms that have rival translations."""

from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_polysynset._shared.progress import stderr


class ReportFormat(StrEnum):
    text = "text"
    csv = "csv"
    jsonl = "jsonl"


def consistency(
    table: Annotated[Path, Argument(metavar="TABLE", help="A table built from your memory.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="[default: stdout]")
    ] = None,
    format: Annotated[ReportFormat | None, Option(help="[default: from -o, else text]")] = None,
    langs: Annotated[
        str | None,
        Option(metavar="en,de", help="The languages, source first. [default: the corpus's]"),
    ] = None,
    min_count: Annotated[int, Option(min=1, help="Leave out rivals with fewer uses.")] = 2,
    examples: Annotated[int, Option(min=0, help="Locations to give for each rival.")] = 2,
) -> None:
    """List source terms and whole strings that have rival translations.

    Rivals within one sense may need unifying. Rivals in several senses seldom do.
    """
    from spacy_polysynset._shared.output import write_chunks
    from spacy_polysynset.concordance import Concordancer
    from spacy_polysynset.export.consistency import find_rivals
    from spacy_polysynset.export.reports import WRITERS

    opened = Concordancer.open(table)
    findings = find_rivals(
        opened.table, opened.concordance, langs=langs or (), min_count=min_count, examples=examples
    )
    name = format or (output.suffix[1:].lower() if output else "")
    write_chunks(WRITERS.get(name, WRITERS["text"])(findings), output)
    stderr.print(f"Terms and strings with rival translations: {len(findings):,}")
    for verdict, count in Counter(finding.verdict for finding in findings).items():
        stderr.print(f"  {verdict}: {count:,}")
    if not opened.concordance:
        stderr.print(
            f"{table} has no concordance beside it, so there are no locations or whole strings, "
            "and counts are estimates. `polysynset build` writes one, unless --no-concordance."
        )
