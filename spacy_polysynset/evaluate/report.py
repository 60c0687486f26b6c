"""One Markdown page, with plots, from a folder of results."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spacy_polysynset._shared.output import write_chunks
from spacy_polysynset._shared.overwriting import check_output
from spacy_polysynset._shared.progress import stderr
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.evaluate.figures import RESAMPLES, Result
from spacy_polysynset.evaluate.markdown import result_table, table
from spacy_polysynset.evaluate.plots import plot
from spacy_polysynset.evaluate.summary import HEADLINES

TITLES = {
    "all-words": "WordNet senses in English text (ALL)",
    "elexis": "WordNet senses, alone and with translations (ELEXIS)",
    "mucow": "Translating homonyms in real sentences (MuCoW)",
    "mcl-wic": "Whether two uses have the same sense (MCL-WiC)",
    "contrasts": "One word in two clearly different senses",
    "clwsd": "Translating nouns in context (SemEval-2010 Task 3)",
    "paper-artificial": "The experiment of Shahid and Kazakov (2013)",
    "paper-real": "The paper's sentences, from the English alone",
    "flores": "Coverage and agreement",
    "names": "Names taken for common words",
    "split-verbs": "Verbs whose particle stands apart",
    "retrieval": "Finding translations by bag of synsets",
    "running-text": "Tags in running text",
    "members": "Whether a synset's words fit its gloss",
    "phrases": "Whether phrases are whole units",
    "new-language": "Adding a language",
    "new-field": "Adapting to a field",
    "translations-alone": "A small table from translations alone",
    "calibration": "Whether that small table's probabilities hold",
    "paradigms": "Inflections learned without a lemmatiser",
    "links": "WordNet links that a left-out wordnet confirms",
    "ablation": "What each step of a build contributes",
    "sentences": "Sentence alignment (Text+Berg)",
    "speed": "Tagging speed",
    "alignment": "Word alignment",
}
COMMANDS = {
    "speed": "python benchmarks/tagging.py",
    "alignment": "python benchmarks/alignment.py DATA",
}
PLOTTED = {"clwsd", "elexis", "flores", "ablation"}
ENCODER_SUFFIX = "-encoder"
LEGEND = f"""Scores are percentages, times and speeds aside. Below, each has its 95 % interval in
brackets, from {RESAMPLES:,} bootstrap resamples. *Gain* is the interval of the lead over the
baseline. A cell with slashes has a value for each score in its row.
"""


class _Runs(NamedTuple):
    """A result, named after its file, and the same with the encoder."""

    name: str
    result: Result
    encoder: Result | None


def write_report(metrics: Path, output: Path) -> None:
    """Render every result in `metrics`. Plots go beside `output`, in `plots/`."""
    paths, results = sorted(metrics.glob("*.json")), {}
    check_output(output, paths)
    for path in paths:
        try:
            results[path.stem] = Result.load(path)
        except PolysynsetError as error:
            stderr.print(f"Skipped: {error}")
    if not results:
        raise PolysynsetError(f"{metrics} holds no results. Run: python -m spacy project run all")
    runs = _paired(results)
    parts = ["# Results\n", _summary(runs), LEGEND]
    for benchmark in dict.fromkeys(own.result.benchmark for own in runs):
        parts.append(f"## {_title(benchmark)}\n")
        for own in runs:
            if own.result.benchmark == benchmark:
                parts += _section(own, output.parent / "plots")
    parts += "## How each was run\n", "".join(line for own in runs for line in _commands(own))
    write_chunks(["\n".join(filter(None, parts))], output)


def _paired(results: dict[str, Result]) -> list[_Runs]:
    """Give NAME.json its NAME-encoder.json, unless that scored another table or split."""

    def subject(result: Result) -> tuple:
        return result.benchmark, result.signature.get("table"), result.signature.get("split")

    places, runs = {benchmark: place for place, benchmark in enumerate(TITLES)}, []
    left = dict(sorted(results.items()))
    while left:
        result = left.pop(name := next(iter(left)))
        other = left.get(name + ENCODER_SUFFIX)
        is_pair = other and other.signature.get("encoder") and subject(other) == subject(result)
        runs.append(_Runs(name, result, left.pop(name + ENCODER_SUFFIX) if is_pair else None))
    return sorted(
        runs,
        key=lambda own: (places.get(own.result.benchmark, len(places)), not _is_main(own)),
    )


def _is_main(runs: _Runs) -> bool:
    return runs.name == runs.result.benchmark and not runs.result.signature.get("encoder")


def _title(benchmark: str) -> str:
    return TITLES.get(benchmark, benchmark)


def _summary(runs: list[_Runs]) -> str:
    main, rows = {own.name: own for own in runs if _is_main(own)}, []
    for headline in HEADLINES:
        if not (own := main.get(headline.benchmark)):
            continue
        if cells := headline.cells(own.result, own.encoder):
            anchor = re.sub(r"[^\w -]", "", _title(own.name).lower()).replace(" ", "-")
            rows.append([f"[{cells[0]}](#{anchor})", *cells[1:]])
        else:
            stderr.print(f"Not in the summary: {own.name}.json has no {headline.pattern!r}.")
    return table(["Measure", "Default", "Encoder", "Baseline"], rows)


def _section(runs: _Runs, plots: Path) -> Iterator[str]:
    name, result, encoder = runs
    if not _is_main(runs):
        yield f"### {name}.json{', with the encoder' * bool(result.signature.get('encoder'))}\n"
    if result.benchmark in PLOTTED:
        plot(result, encoder, plots / f"{name}.svg")
        yield f"![The scores in the table below](<plots/{name}.svg>)\n"
    # The benchmark draws this one itself.
    elif name == "speed" and (plots / "speed.svg").is_file():
        yield "![Accuracy against speed](plots/speed.svg)\n"
    yield result_table(result, encoder)
    more = [note for note in encoder.notes if note not in result.notes] if encoder else []
    if notes := [*result.notes, *(["With the encoder:"] if more else []), *more]:
        yield " ".join(notes) + "\n"


def _commands(runs: _Runs) -> Iterator[str]:
    for result in filter(None, [runs.result, runs.encoder]):
        command = COMMANDS.get(result.benchmark, f"polysynset evaluate {result.benchmark}")
        command += " --encoder" * bool(result.signature.get("encoder"))
        yield f"- `{command}`: `{result.signature_line}`\n"
