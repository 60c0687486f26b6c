"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

CorpusPaths = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="Corpus files, folders or archives.")
]
Langs = Annotated[
    str | None,
    typer.Option(
        "--langs",
        metavar="en,de",
        help="The languages to keep. For files that name none: those of the sides, in order.",
    ),
]
MergeVarieties = Annotated[
    str | None,
    typer.Option(
        "--merge-varieties",
        metavar="en",
        help="Read the varieties of these languages, such as en-GB and en-US, as one.",
    ),
]
SourceLang = Annotated[
    str | None,
    typer.Option(
        "--source-lang",
        metavar="LANG",
        help="The language of PO msgids, and of resource files that name none, if not English.",
    ),
]
InputFormat = Annotated[
    str | None,
    typer.Option(
        "--input-format",
        metavar="FORMAT",
        help="lines, tmx, xliff, po, mo, android, properties, strings, messages (JSON by key), "
        "wordfast, tbx, csv, tsv, xlsx, jsonl, bitext, conllu or giza. "
        "By default the file's name or content tells.",
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="Such as cp1252. By default it is detected."),
]
Documents = Annotated[
    bool | None,
    typer.Option(
        "--documents", help="Align the sentences of texts that do not match line by line."
    ),
]
Links = Annotated[
    Path | None,
    typer.Option("--links", metavar="FILE", help="Another aligner's links, in Pharaoh format."),
]
LinksBase = Annotated[
    int | None,
    typer.Option(
        "--links-base",
        metavar="0|1",
        help="The number of the first word, if the links leave doubt.",
    ),
]
LabelLangs = Annotated[
    str | None,
    typer.Option(
        "--label-langs", metavar="en,ja", help="The languages of labels. By default, the table's."
    ),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
]


def reading(context: typer.Context) -> dict[str, Any]:
    """Return the fields of `ReadOptions` that a command was given, as parameters of their names."""
    from spacy_polysynset.corpus.options import ReadOptions

    # A command's own `format` is that of its output.
    given = context.params | {"format": context.params["input_format"]}
    return {name: given[name] for name in ReadOptions.model_fields if given.get(name) is not None}
