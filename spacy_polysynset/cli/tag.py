"""`polysynset tag`: senses for a text or a parallel corpus."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from spacy_polysynset._shared.collector import collect_rarely
from spacy_polysynset._shared.progress import stderr, track
from spacy_polysynset.cli import options
from spacy_polysynset.errors import PolysynsetError


class RecordFormat(StrEnum):
    text = "text"
    jsonl = "jsonl"
    conllu = "conllu"
    docbin = "docbin"


_SUFFIXES = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], RecordFormat.jsonl),
    **dict.fromkeys([".conllu", ".conll"], RecordFormat.conllu),
    **dict.fromkeys([".spacy", ".docbin"], RecordFormat.docbin),
}
# Each holds its own pipelines in memory.
_MAX_PROCESSES = 8


def tag(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE...]", help="Text or a parallel corpus. [default: stdin]"),
    ] = None,
    table: Annotated[
        str | None, Option("--table", metavar="TABLE", help="[default: the bundled one]")
    ] = None,
    lang: Annotated[
        str | None,
        Option(
            metavar="en",
            help="The text's language, or the one side of a corpus to tag. "
            "[default: from the file's name, else the table's first]",
        ),
    ] = None,
    column: Annotated[
        str | None,
        Option(metavar="NAME", help="The text's column or key in a CSV, TSV or JSON Lines file."),
    ] = None,
    format: Annotated[RecordFormat | None, Option(help="[default: from -o, else text]")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="[default: stdout]")
    ] = None,
    model: Annotated[
        list[str] | None,
        Option(metavar="PIPELINE", help="A trained spaCy pipeline. May repeat, one per language."),
    ] = None,
    threshold: Annotated[
        float | None, Option(min=0, max=1, help="Leave less likely senses out.")
    ] = None,
    encoder: Annotated[
        bool, Option("--encoder", help="Read context with the encoder: better, but slower.")
    ] = False,
    label_langs: options.LabelLangs = None,
    processes: Annotated[
        int | None,
        Option(min=1, help=f"For files. [default: one per core, up to {_MAX_PROCESSES}]"),
    ] = None,
    scheduler: options.Scheduler = None,
    langs: options.Langs = None,
    merge_varieties: options.MergeVarieties = None,
    source_lang: options.SourceLang = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
) -> None:
    """Tag each word and phrase with its sense.

    Writes one record for each line. In a parallel corpus, every language is tagged with the help
    of the others.
    """
    collect_rarely()
    from spacy_polysynset._shared.output import counted, write_chunks
    from spacy_polysynset._shared.workers import available_cores
    from spacy_polysynset.corpus.languages import require_language
    from spacy_polysynset.corpus.options import ReadOptions
    from spacy_polysynset.file_tagging.inputs import Inputs
    from spacy_polysynset.file_tagging.records import merged_docbin
    from spacy_polysynset.file_tagging.running import tag_here, tag_on_cluster
    from spacy_polysynset.file_tagging.streams import is_stream
    from spacy_polysynset.file_tagging.tagging import Job, load_tagger

    format = format or _SUFFIXES.get(output.suffix.lower() if output else "", RecordFormat.text)
    at_terminal = not output and sys.stdout.isatty()
    if format == RecordFormat.docbin and at_terminal:
        raise PolysynsetError("DocBin is binary. Name a file for it: -o tagged.spacy.")
    lang = lang and require_language(lang, "--lang")
    job = Job(table, format.value, tuple(model or ()), threshold, lang, encoder, label_langs or "")
    tagger = load_tagger(job)
    reading = ReadOptions(**options.reading(context))
    inputs = Inputs(tagger.table, reading, lang, tagger.default_language, column)
    if not paths and sys.stdin.isatty():
        stderr.print("Type a sentence and press Enter. Ctrl-D ends.")
    batches = inputs.batches(paths or [])
    if not paths or any(map(is_stream, paths)):
        # Other processes would hold a line's answer back until more lines had come.
        processes = 1
    # A trained pipeline or an encoder may be large, or on a GPU.
    processes = processes or (1 if model or encoder else min(available_cores(), _MAX_PROCESSES))
    records = (
        tag_on_cluster(batches, job, scheduler) if scheduler else tag_here(batches, job, processes)
    )
    # A bar would be drawn over the records, or over what is typed.
    records = track(records, "Tagging") if output and paths else records
    write_chunks(
        merged_docbin(records) if format == RecordFormat.docbin else records, output, flush=True
    )
    stderr.print(f"Tagged {counted(inputs.passages, 'record')} in {', '.join(inputs.languages)}.")
    if format == RecordFormat.conllu and inputs.blank_sides:
        inputs.skipped["blank lines, which CoNLL-U cannot hold"] = inputs.blank_sides
    for reason, count in inputs.skipped.items():
        stderr.print(f"  left out, {reason}: {count:,}")
