"""Results as Markdown tables."""

from collections.abc import Iterable, Sequence

from spacy_polysynset.evaluate.figures import COLUMNS, Figure, Result

# Benchmarks whose figures are named by a row and a column, with this between them. They have no
# baselines, or give them in their first row or their notes.
_GRIDS = {
    **dict.fromkeys(["translations-alone", "ablation"], ("Variant", ": ")),
    **dict.fromkeys(["running-text", "members", "names"], ("Language", " ")),
}
_MEASURE, _SCORE, _, *_DETAILS = COLUMNS


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Leave out the columns that are empty."""
    columns = [column for column in zip(heading, *rows, strict=True) if any(column[1:])]
    if not columns:
        return ""
    first, *rest = zip(*columns, strict=True)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [first, ["---"] * len(first), *rest])


def result_table(result: Result, encoder: Result | None) -> str:
    """`encoder` is the same benchmark, run with the encoder."""
    if result.benchmark in _GRIDS and not encoder:
        return _grid(result, *_GRIDS[result.benchmark])
    runs = [{f.name: f for f in run.figures} for run in (result, encoder) if run]
    rows = []
    for name in dict.fromkeys(name for run in runs for name in run):
        scores = [_score(run[name]) if name in run else "" for run in runs]
        details = [run[name].cells()[-len(_DETAILS) :] for run in runs if name in run]
        rows.append([name, *scores, *map(_once_or_each, zip(*details, strict=True))])
    readers = ["Default reader", "Encoder"] if encoder else [_SCORE]
    return table([_MEASURE, *readers, *_DETAILS], rows)


def _grid(result: Result, kind: str, separator: str) -> str:
    grid: dict[str, dict[str, Figure]] = {}
    for figure in result.figures:
        row, _, column = figure.name.partition(separator)
        grid.setdefault(row, {})[column] = figure
    names = list(dict.fromkeys(name for row in grid.values() for name in row))
    rows = [
        [
            label,
            *(_score(row[name]) if name in row else "" for name in names),
            _once_or_each([f"{row[name].size:,}" for name in names if name in row]),
        ]
        for label, row in grid.items()
    ]
    return table([kind, *names, "Size"], rows)


def _score(figure: Figure) -> str:
    _, value, interval, *_ = figure.cells()
    return f"{value} ({interval})" if interval else value


def _once_or_each(cells: Sequence[str]) -> str:
    return cells[0] if len(set(cells)) == 1 else " / ".join(cells)
