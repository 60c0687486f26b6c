"""`polysynset evaluate`: the benchmarks, their data and their report."""

from collections.abc import Iterator
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from spacy_polysynset._shared.progress import stderr
from spacy_polysynset.cli.guard import Command, sparing_inputs

if TYPE_CHECKING:
    from spacy_polysynset.evaluate.figures import Result
    from spacy_polysynset.evaluate.run import Run

evaluate = typer.Typer(
    name="evaluate",
    help="Score a table on a benchmark.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


class Part(StrEnum):
    dev = "dev"
    test = "test"


ASSETS = Path("assets")
Table = Annotated[Path | None, Option(help="The table to score. [default: the bundled one]")]
Base = Annotated[Path | None, Option(help="The table to build on. [default: the bundled one]")]
Data = Annotated[Path, Option(help="The folder of benchmark files.")]
Split = Annotated[Part, Option(help="Tune on dev; report on test.")]
Langs = Annotated[str, Option(help="Score only these languages, such as en,fr.")]
Output = Annotated[Path | None, Option("--output", "-o", help="Also write the result as JSON.")]
Errors = Annotated[bool, Option("--errors", help="List the misses.")]
Trained = Annotated[bool, Option("--trained", help="Show the pipe a trained pipeline's analysis.")]
Encoder = Annotated[bool, Option("--encoder", help="Use the pipe's neural encoder.")]
SenseFolder = Annotated[Path | None, Option(help="A folder with your own senses and labels.")]
SpecialTable = Annotated[Path | None, Option(help="Score this table, instead of building one.")]
Corpus = Annotated[
    list[Path] | None,
    Option(help="Build from this; may be repeated. [default: the small corpora in --data]"),
]
Config = Annotated[Path | None, Option(help="The settings of the builds.")]
Labels = Annotated[list[Path] | None, Option(help="Your own labels; may be repeated.")]
Unlabelled = Annotated[Path | None, Option(help="Write what needs a label here.")]
Mirror = Annotated[str | None, Option(help="A base URL to use instead of the public one.")]

TAGGING_BENCHMARKS = {
    "contrasts": "Pairs of plain sentences that use one word in two senses.",
    "clwsd": "Translating nouns in context (SemEval-2010 Task 3).",
    "mucow": "Translating homonyms in real sentences (MuCoW).",
    "mcl-wic": "Whether a word means the same in two sentences (MCL-WiC). Always its dev pairs.",
    "flores": "Coverage of content words, and agreement between languages.",
    "retrieval": "Finding a sentence's translation by its bag of synsets.",
    "names": "Proper nouns that get a common word's tag, on ELEXIS.",
    "split-verbs": "Verbs whose particle stands apart, in plain sentences.",
    "elexis": "WordNet senses and same-sense accuracy, alone and with translations.",
    "all-words": "WordNet senses on the English all-words sets.",
}
TABLE_SAMPLES = {
    "phrases": "The share of 200 sampled phrases that are labelled right.",
    "members": "The share of each language's sampled members that are labelled right.",
}
HOW_TO_LABEL = (
    "\n\nTo label a sample, write it with --unlabelled, put yes or no in its last column, and pass "
    "it back with --labels."
)


def _guarded(command: Command) -> Command:
    return sparing_inputs(command, _wordnet_database)


def _wordnet_database() -> Iterator[Path]:
    import wn

    yield wn.config.database_path


def _add_tagging_benchmark(name: str, description: str) -> None:
    @evaluate.command(name, help=description)
    @_guarded
    def benchmark(
        table: Table = None,
        data: Data = ASSETS,
        split: Split = Part.test,
        langs: Langs = "",
        threshold: Annotated[float | None, Option(min=0, max=1, help="The pipe's.")] = None,
        context: Annotated[bool, Option(help="Use the context model.")] = True,
        encoder: Encoder = False,
        trained: Trained = False,
        output: Output = None,
        errors: Errors = False,
    ) -> None:
        run = _run(table, data, split, langs, encoder, trained)
        if threshold is not None:
            run.config["threshold"] = threshold
        if not context:
            run.config["context"] = False
        _show(_module(name).evaluate(run), output, errors)


for _name, _description in TAGGING_BENCHMARKS.items():
    _add_tagging_benchmark(_name, _description)


@evaluate.command()
@_guarded
def paper_artificial(
    data: Data = ASSETS,
    inventory: SenseFolder = None,
    write_corpus: Annotated[Path | None, Option(help="Write the corpus here, as TSV.")] = None,
    output: Output = None,
) -> None:
    """The paper's experiment, on a perfectly aligned corpus. It needs no table."""
    _show(_module("paper").evaluate_artificial(_run(None, data), inventory, write_corpus), output)


@evaluate.command()
@_guarded
def paper_real(
    table: Table = None,
    data: Data = ASSETS,
    inventory: SenseFolder = None,
    encoder: Encoder = False,
    trained: Trained = False,
    output: Output = None,
    errors: Errors = False,
) -> None:
    """The paper's 100 sentences, tagged from the English alone."""
    run = _run(table, data, encoder=encoder, trained=trained)
    _show(_module("paper").evaluate_real(run, inventory), output, errors)


def _add_table_sample(name: str, description: str) -> None:
    @evaluate.command(name, help=description + HOW_TO_LABEL)
    @_guarded
    def sample(
        table: Table = None,
        labels: Labels = None,
        unlabelled: Unlabelled = None,
        langs: Langs = "",
        output: Output = None,
        errors: Errors = False,
    ) -> None:
        run = _run(table, ASSETS, langs=langs)
        _show(_module(name).evaluate(run, labels or (), unlabelled), output, errors)


for _name, _description in TABLE_SAMPLES.items():
    _add_table_sample(_name, _description)


@evaluate.command(
    help="The share of words in sampled sentences that are tagged right." + HOW_TO_LABEL
)
@_guarded
def running_text(
    table: Table = None,
    data: Data = ASSETS,
    encoder: Encoder = False,
    labels: Labels = None,
    unlabelled: Unlabelled = None,
    langs: Langs = "",
    output: Output = None,
    errors: Errors = False,
) -> None:
    run = _run(table, data, langs=langs, encoder=encoder)
    _show(_module("running-text").evaluate(run, labels or (), unlabelled), output, errors)


@evaluate.command()
@_guarded
def translations_alone(
    corpus: Corpus = None,
    config: Config = None,
    data: Data = ASSETS,
    split: Split = Part.test,
    save: Annotated[Path | None, Option(help="Keep the table in this folder.")] = None,
    output: Output = None,
) -> None:
    """The paper's method: a small table with no base or wordnet, on quick benchmarks."""
    with _module("variants").Variants(data, corpus or (), config) as variants:
        run = _run(None, data, split)
        _show(_module("translations-alone").evaluate(run, variants, save), output)


@evaluate.command()
@_guarded
def new_language(
    lang: Annotated[str, Option(help="A language that the base lacks.")] = "sv",
    table: Base = None,
    corpus: Corpus = None,
    data: Data = ASSETS,
    output: Output = None,
    errors: Errors = False,
) -> None:
    """Add a language to a base, and score its coverage and retrieval."""
    _show(_module("new-language").evaluate(_run(table, data), lang, corpus or ()), output, errors)


@evaluate.command()
@_guarded
def new_field(
    table: Base = None,
    corpus: Annotated[Path | None, Option(help="[default: lohelp in --data]")] = None,
    held_out: Annotated[int, Option(min=1, help="How many rows to score on.")] = 2000,
    data: Data = ASSETS,
    split: Split = Part.test,
    langs: Langs = "",
    output: Output = None,
) -> None:
    """Adapt a base to a field, and score its first translations on held-out rows."""
    _show(_module("new-field").evaluate(_run(table, data, split, langs), corpus, held_out), output)


@evaluate.command()
@_guarded
def sentences(
    table: Table = None,
    data: Data = ASSETS,
    split: Split = Part.test,
    output: Output = None,
    errors: Errors = False,
) -> None:
    """Sentence alignment on Text+Berg, with the table's senses and without."""
    _show(_module("sentences").evaluate(_run(table, data, split)), output, errors)


@evaluate.command()
@_guarded
def calibration(table: Table = None, output: Output = None) -> None:
    """Calibration error on the rows that a build without a base held out."""
    _show(_module("calibration").evaluate(_run(table, ASSETS)), output)


@evaluate.command()
@_guarded
def paradigms(
    table: SpecialTable = None,
    corpus: Corpus = None,
    config: Config = None,
    data: Data = ASSETS,
    split: Split = Part.test,
    langs: Langs = "",
    output: Output = None,
    errors: Errors = False,
) -> None:
    """Paradigms learned by a build without a lemmatiser, against ELEXIS's lemmas."""
    run = _run(table, data, split, langs)
    if table:
        return _show(_module("paradigms").evaluate(run), output, errors)
    with _module("variants").Variants(data, corpus or (), config) as variants:
        _show(_module("paradigms").evaluate_learned(run, variants), output, errors)


@evaluate.command()
@_guarded
def links(
    table: SpecialTable = None,
    corpus: Corpus = None,
    config: Config = None,
    data: Data = ASSETS,
    langs: Langs = "",
    output: Output = None,
) -> None:
    """WordNet links, judged by a French or Spanish wordnet that the build left out."""
    run = _run(table, data, langs=langs)
    if table:
        return _show(_module("wordnet_links").evaluate(run), output)
    with _module("variants").Variants(data, corpus or (), config) as variants:
        _show(_module("wordnet_links").evaluate_left_out(run, variants), output)


@evaluate.command()
@_guarded
def ablation(
    corpus: Corpus = None,
    config: Config = None,
    data: Data = ASSETS,
    split: Split = Part.test,
    output: Output = None,
) -> None:
    """What each merging step, the context model and each language contribute."""
    with _module("variants").Variants(data, corpus or (), config) as variants:
        _show(_module("ablation").evaluate(_run(None, data, split), variants), output)


@evaluate.command()
def fetch(
    data: Data = ASSETS,
    mirror: Mirror = None,
    europarl: Annotated[
        bool, Option("--europarl", help="Get Europarl instead: over 1 GB.")
    ] = False,
    training: Annotated[
        bool, Option("--training", help="Get the sense-annotated training text instead.")
    ] = False,
) -> None:
    """Download the benchmark files that are missing, and verify them all."""
    if europarl:
        stderr.print(f"Europarl is in {_module('fetch').fetch_europarl(data, mirror)}.")
    if training:
        folder = _module("fetch_training").fetch_training(data, mirror)
        stderr.print(f"The annotated text is in {folder}.")
    if not europarl and not training:
        count = _module("fetch").fetch(data, _module("sources").pinned_sources(), mirror)
        stderr.print(f"All {count} benchmark files in {data} match their checksums.")


@evaluate.command()
def report(
    metrics: Annotated[Path, typer.Argument(help="A folder of JSON results.")] = Path("metrics"),
    output: Annotated[
        Path | None, Option("--output", "-o", help="[default: report.md there]")
    ] = None,
) -> None:
    """Render results as one Markdown page with plots."""
    output = output or metrics / "report.md"
    _module("report").write_report(metrics, output)
    stderr.print(f"Wrote {output}.")


def _module(name: str) -> Any:
    """Import a benchmark only when it runs, so that --help stays quick."""
    return import_module(f"spacy_polysynset.evaluate.{name.replace('-', '_')}")


def _run(
    table: Path | None,
    data: Path,
    split: Part = Part.test,
    langs: str = "",
    encoder: bool = False,
    trained: bool = False,
) -> "Run":
    from spacy_polysynset.evaluate.run import Run

    chosen = langs.lower().replace(",", " ").split()
    return Run(table, data, split.value, chosen, {"encoder": True} if encoder else {}, trained)


def _show(result: "Result", output: Path | None, errors: bool = False) -> None:
    if output:
        result.save(output)
    print(*([*result.misses, ""] if errors else []), result, sep="\n")
