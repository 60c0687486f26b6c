"""`polysynset build`: from corpus files to a table."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_polysynset._shared.progress import stderr
from spacy_polysynset._shared.table_files import concordance_path
from spacy_polysynset.cli import options
from spacy_polysynset.errors import PolysynsetError, TableError


def build(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="TABLE", help="A folder.")],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE...]", help="Corpus files, folders or archives."),
    ] = None,
    base: Annotated[
        str | None, typer.Option(metavar="bundled|TABLE", help="A table to start from and add to.")
    ] = None,
    glossary: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Terms or corrections to add to the base. May repeat."),
    ] = None,
    pivot: Annotated[
        str | None, typer.Option(metavar="LANG", help="The language to align the others to.")
    ] = None,
    langs: options.Langs = None,
    wordnet: Annotated[
        list[str] | None,
        typer.Option(metavar="omw-en:1.4", help="A wordnet to draw on and map to. May repeat."),
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="Also train for an ONNX encoder: a hub name or folder."),
    ] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="A file of settings.")] = None,
    overrides: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="SECTION.KEY=VALUE", help="One setting. May repeat."),
    ] = None,
    concordance: Annotated[
        bool, typer.Option(help="Also store the sentences, beside the table, for `serve`.")
    ] = True,
    threads: Annotated[int | None, typer.Option(min=1, help="By default, one per core.")] = None,
    scheduler: options.Scheduler = None,
    work: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Keep intermediate files here, for reuse.")
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", help="Time each stage.")] = False,
    merge_varieties: options.MergeVarieties = None,
    source_lang: options.SourceLang = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    documents: options.Documents = None,
    links: options.Links = None,
    links_base: options.LinksBase = None,
) -> None:
    """Learn a table of synsets from parallel text, or add to a table."""
    from spacy_polysynset.building import builder
    from spacy_polysynset.building.senses.ids import gone_ids
    from spacy_polysynset.building.settings import Settings
    from spacy_polysynset.table import Table

    given = {"corpus.pivot": pivot, "wordnet.lexicons": wordnet or None, "encoder.model": encoder}
    given |= {f"read.{name}": value for name, value in options.reading(context).items()}
    changes = dict(map(_parse_override, overrides or ()))
    changes |= {name: value for name, value in given.items() if value is not None}
    sentences = concordance_path(output)
    had_concordance = sentences.exists()
    previous = None
    # The build says what is wrong with an output that holds no sound table.
    with suppress(TableError):
        previous = Table(output.expanduser())
    table = builder.build(
        paths,
        output,
        base=base,
        glossary=glossary,
        settings=Settings.load(config, changes),
        concordance=concordance,
        threads=threads,
        scheduler=scheduler,
        work=work,
        log=stderr.print if verbose else lambda message: None,
    )
    if previous is not None:
        # In full, since the old table is gone by now; and first, since the list may be long.
        gone = gone_ids(previous, table)
        if gone:
            stderr.print(f"IDs that are gone, the most used first: {' '.join(gone)}")
        stderr.print(f"IDs: {len(previous) - len(gone):,} kept, {len(gone):,} gone")
    for line in _summary(table.meta["report"]):
        stderr.print(line)
    # Not an error: one config file may serve builds from different corpora.
    names = [source["name"] for source in table.meta["sources"]]
    for setting in "weights", "max_rows":
        for name in sorted(table.meta["settings"]["corpus"][setting].keys() - names):
            stderr.print(
                f"corpus.{setting}: '{name}' is unused. The corpora are: {', '.join(names)}."
            )
    if concordance and paths:
        stderr.print(f"Wrote {sentences.name} beside the table. It holds the corpus's sentences.")
    elif had_concordance and not sentences.exists():
        stderr.print(f"Removed {sentences.name}, which belonged to the previous table.")
    stderr.print(f"Wrote {output}: {len(table):,} synsets in {', '.join(table.languages)}")


def _parse_override(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals or "." not in name:
        raise PolysynsetError(f"--set {text}: expected the form merge.max_senses=5.")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


def _summary(report: dict[str, Any]) -> Iterator[str]:
    if "rows" in report:
        yield from _corpus_summary(report)
    if glossary := report.get("glossary"):
        yield f"Glossary entries: {glossary['entries']:,}, new synsets: {glossary['new_synsets']:,}"
        yield from _counted(glossary["skipped"], "left out, ")
        yield from _counted(glossary["notes"])


def _counted(counts: dict[str, int], prefix: str = "") -> Iterator[str]:
    return (f"  {prefix}{reason}: {count:,}" for reason, count in counts.items())


def _corpus_summary(report: dict[str, Any]) -> Iterator[str]:
    yield f"Rows: {report['rows']:,}"
    yield from _counted(report["skipped"], "left out, ")
    share = report["with_phrases"] / max(report["proto_synsets"], 1)
    yield f"Proto-synsets: {report['proto_synsets']:,}, of which {share:.1%} hold a phrase"
    for language, sizes in report["lemmas"].items():
        yield (
            f"Words ({language}): {sizes['forms']:,} forms, {sizes['inflections']:,} after "
            f"inflections, {sizes['paradigms']:,} after paradigms"
        )
    if "new_synsets" in report:
        yield f"Translations: {report['translations']:,}"
        yield f"Synsets that the base lacks: {report['new_synsets']:,}"
        return
    yield (
        f"Translations: {report['translations']:,}, without {report['noise']:,} dropped as noise"
    )
    yield (
        f"Senses: {report['senses']:,} after synonyms, "
        f"{report['synsets']:,} after joining pivot words"
    )
