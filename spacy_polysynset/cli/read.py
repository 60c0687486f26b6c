"""`polysynset read`: shows how corpus files are understood."""

import sys
from typing import Annotated

import typer

from spacy_polysynset._shared.output import counted, json_line
from spacy_polysynset._shared.progress import stderr, track
from spacy_polysynset.cli import options


def read(
    context: typer.Context,
    paths: options.CorpusPaths,
    langs: options.Langs = None,
    merge_varieties: options.MergeVarieties = None,
    source_lang: options.SourceLang = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    documents: options.Documents = None,
    links: options.Links = None,
    links_base: options.LinksBase = None,
    details: Annotated[
        bool,
        typer.Option("--details", help="Add each row's files, lines, markup, tokens and links."),
    ] = False,
) -> None:
    """Print the rows of corpus files as JSON Lines, and report what was left out."""
    from spacy_polysynset.corpus.options import ReadOptions
    from spacy_polysynset.corpus.reading import read_corpora

    for corpus in read_corpora(paths, ReadOptions(**options.reading(context))):
        count = 0
        # A bar would be drawn over the rows.
        for row in corpus.rows() if sys.stdout.isatty() else track(corpus.rows(), corpus.name):
            record: dict = row.texts
            if details:
                pairs = {" ".join(pair): found for pair, found in row.links.items()}
                extras = {"tokens": row.tokens, "lemmas": row.lemmas, "links": pairs}
                extras |= {"files": row.files, "lines": row.lines, "written": row.written}
                record = record | {"file": row.file, "line": row.line}
                record |= {key: value for key, value in extras.items() if value}
            sys.stdout.buffer.write(json_line(record).encode(errors="backslashreplace"))
            count += 1
        sys.stdout.flush()
        rows = counted(count, "row")
        stderr.print(f"{corpus.name}: {rows} in {', '.join(corpus.languages)}")
        for reason, number in corpus.skipped.items():
            stderr.print(f"  left out, {reason}: {number:,}")
