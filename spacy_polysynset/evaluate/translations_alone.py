"""The paper's method: a small table made from translations, with no base and no wordnet."""

from dataclasses import replace
from pathlib import Path

from spacy_polysynset.evaluate import ablation, mcl_wic, mucow
from spacy_polysynset.evaluate.figures import Result
from spacy_polysynset.evaluate.run import Run
from spacy_polysynset.evaluate.variants import Variants

ROW = "translations alone"


def evaluate(run: Run, variants: Variants, save: Path | None = None) -> Result:
    """Build the table and score it on quick benchmarks. Keep it in the folder `save`."""
    run = variants.built(run, {"wordnet.lexicons": []})
    if save:
        run.table.to_disk(save)
    scores = ablation.quick_scores(run)
    # Without a wordnet, that is the first sense's score.
    del scores["ELEXIS"]
    run.langs = ["en"]
    scores["MCL-WiC"] = mcl_wic.evaluate(run)["en by ID"]
    if "de" in run.table.languages:
        scores["MuCoW"] = mucow.evaluate(run)["en-de"]
    figures = [replace(figure, name=f"{ROW}: {name}") for name, figure in scores.items()]
    baselines = "; ".join(
        f"{name} {figure.baseline or 0:.1f} ({figure.baseline_name})"
        for name, figure in scores.items()
    )
    notes = [
        f"Built from {variants.corpus_names}, with no base and no wordnet.",
        f"Baselines: {baselines}.",
        "Same sense is ELEXIS's English, with translations. MCL-WiC is English by ID, on its dev "
        "pairs, and MuCoW is en-de. The contrasts are model-written.",
    ]
    return run.result("translations-alone", figures, notes, pipeline=None)
