"""Whether a table's probabilities mean what they say, as its build measured on held-out rows."""

import numpy as np

from spacy_polysynset.errors import TableError
from spacy_polysynset.evaluate.figures import Figure, Result, measure
from spacy_polysynset.evaluate.run import Run


def evaluate(run: Run) -> Result:
    if not (reports := run.table.meta.get("report", {}).get("calibration")):
        raise TableError(
            "This table has no held-out figures: only a build without a base measures them. "
            "Name such a table with --table, or see the calibration error of `evaluate elexis`."
        )
    figures, too_small = [], []
    for lang in run.languages(run.table.languages):
        if not (report := reports.get(lang)):
            too_small.append(lang)
            continue
        size = report["size"]
        accuracy = measure(f"{lang} accuracy", np.arange(size) < round(report["accuracy"] * size))
        accuracy.baseline = round(100 * report["most_frequent"], 2)
        accuracy.baseline_name = "most frequent"
        interval = [round(100 * end, 2) for end in report.get("interval", ())] or None
        error = Figure(f"{lang} calibration error", round(100 * report["error"], 2), size, interval)
        figures += [error, accuracy]
    notes = [
        "Expected calibration error in points, and accuracy, against the corpus's own tags on "
        "held-out rows. Only words that have a choice of senses count. The build measures the "
        "error, and its interval from 200 resamples."
    ]
    if too_small:
        notes.append(f"Too few held-out rows in: {', '.join(too_small)}.")
    return run.result("calibration", figures, notes, split=None, pipeline=None, data=None)
