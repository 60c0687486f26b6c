"""One Markdown page, with plots, from a folder of results."""

from pathlib import Path

from spacy_polysynset._shared.output import write_chunks
from spacy_polysynset._shared.overwriting import check_output
from spacy_polysynset._shared.progress import stderr
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.evaluate.figures import RESAMPLES, Result
from spacy_polysynset.evaluate.plots import plot

TITLES = {
    "contrasts": "Contrasts: one word in two clearly different senses",
    "clwsd": "Cross-lingual WSD (SemEval-2010 Task 3)",
    "mucow": "Homonyms in real sentences (MuCoW)",
    "mcl-wic": "One ID, one meaning (MCL-WiC)",
    "elexis": "WordNet senses on ELEXIS",
    "all-words": "WordNet senses on the all-words sets",
    "paper-artificial": "The paper's experiment: its artificial corpus",
    "paper-real": "The paper's sentences, from the English alone",
    "flores": "Coverage and agreement",
    "retrieval": "Finding translations by bag of synsets",
    "running-text": "Tags in running text",
    "members": "Members",
    "phrases": "Phrases",
    "new-language": "Adding a language",
    "new-field": "Adapting to a field",
    "translations-alone": "The paper's method: a small table from translations alone",
    "calibration": "Calibration on held-out rows, of a table without a base",
    "paradigms": "Learned paradigms",
    "links": "WordNet links that a left-out wordnet confirms",
    "ablation": "Ablation",
    "sentences": "Sentence alignment (Text+Berg)",
    "speed": "Tagging speed",
    "alignment": "Word alignment",
}
COMMANDS = {
    "speed": "python benchmarks/tagging.py",
    "alignment": "python benchmarks/alignment.py DATA",
}
PLOTTED = {"clwsd", "elexis", "flores", "ablation"}
GRIDS = {"translations-alone", "ablation"}
INTRODUCTION = f"""# Results

Scores are percentages, speed aside. Intervals come from {RESAMPLES:,} bootstrap resamples;
*gain* is the 95 % interval of the lead over the baseline on the same resamples.
"""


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
    order = {benchmark: place for place, benchmark in enumerate(TITLES)}
    sections = [INTRODUCTION]
    for name in sorted(results, key=lambda name: (order.get(results[name].benchmark, 99), name)):
        result = results[name]
        title = TITLES.get(result.benchmark, result.benchmark)
        sections.append(f"## {title}\n" if name == result.benchmark else f"## {title}: {name}\n")
        if result.benchmark in PLOTTED:
            plot(result, output.parent / "plots" / f"{name}.svg")
            sections.append(f"![The scores in the table below](<plots/{name}.svg>)\n")
        sections += [_table(result), *([" ".join(result.notes) + "\n"] if result.notes else [])]
        command = COMMANDS.get(result.benchmark, f"polysynset evaluate {result.benchmark}")
        command += " --encoder" * bool(result.signature.get("encoder"))
        sections.append(f"`{command}`: `{result.signature_line}`\n")
    write_chunks(["\n".join(sections)], output)


def _table(result: Result) -> str:
    heading, *rows = _grid(result) if result.benchmark in GRIDS else result.rows()
    lines = [heading, ["---"] * len(heading), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def _grid(result: Result) -> list[tuple[str, ...]]:
    """A row per variant and a column per measure, for figures named "variant: measure"."""
    grid: dict[str, dict[str, str]] = {}
    for figure in result.figures:
        variant, name = figure.name.split(": ", 1)
        cell = "n/a"
        if figure.value is not None and figure.interval:
            cell = "{:.1f} ({:.1f} to {:.1f})".format(figure.value, *figure.interval)
        grid.setdefault(variant, {})[name] = cell
    names = list(dict.fromkeys(name for row in grid.values() for name in row))
    rows = [(variant, *(row.get(name, "") for name in names)) for variant, row in grid.items()]
    return [("Variant", *names), *rows]
