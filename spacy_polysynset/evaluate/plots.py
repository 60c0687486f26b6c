"""Scores as dots, with their intervals and baselines."""

from pathlib import Path
from typing import Any

from spacy_polysynset._shared.files import replacing
from spacy_polysynset.errors import MissingExtraError
from spacy_polysynset.evaluate.figures import Figure, Result

try:
    import matplotlib.figure
except ImportError:
    raise MissingExtraError("report") from None

# Text stays text, and the same result gives the same bytes.
STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "polysynset", "font.size": 9}


def plot(result: Result, encoder: Result | None, path: Path) -> None:
    """Draw the figures that have a baseline; those named "row: panel" get a panel each."""
    panels: dict[str, dict[str, Figure]] = {}
    for figure in result.figures:
        if figure.baseline is not None:
            row, _, panel = figure.name.partition(": ")
            panels.setdefault(panel, {})[row] = figure
    rows = list(dict.fromkeys(row for panel in panels.values() for row in panel))
    encoded = {figure.name: figure.value for figure in encoder.figures} if encoder else {}
    with matplotlib.rc_context(STYLE), replacing(path) as scratch:
        size = 5 + 1.6 * len(panels), 1.1 + 0.24 * len(rows)
        canvas = matplotlib.figure.Figure(size, layout="constrained")
        [all_axes] = canvas.subplots(1, len(panels) or 1, sharey=True, squeeze=False)
        for axes, (title, figures) in zip(all_axes, panels.items(), strict=False):
            _draw(axes, {rows.index(row): figure for row, figure in figures.items()}, encoded)
            axes.set_title(title, fontsize=9)
        all_axes[0].set_yticks(range(len(rows)), rows)
        all_axes[0].invert_yaxis()
        handles = all_axes[0].get_legend_handles_labels()
        canvas.legend(*handles, loc="outside lower center", ncols=3, frameon=False)
        canvas.savefig(scratch, format="svg", metadata={"Date": None, "Creator": None})


def _draw(axes: Any, figures: dict[int, Figure], encoded: dict[str, float | None]) -> None:
    for place, figure in figures.items():
        axes.hlines(place, *figure.interval or (figure.value,) * 2, color="#1b6ca8")
    scores, baselines = zip(*((f.value, f.baseline) for f in figures.values()), strict=True)
    axes.plot(scores, list(figures), "o", color="#1b6ca8", label="score (%), with its interval")
    if both := {place: encoded[f.name] for place, f in figures.items() if f.name in encoded}:
        axes.plot(list(both.values()), list(both), "D", color="#2e7d32", ms=4, label="encoder")
    axes.plot(baselines, list(figures), "x", color="#c8553d", label="baseline")
    axes.grid(axis="x", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
