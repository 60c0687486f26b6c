"""What each merging step, the context model, the wordnets and each language contribute."""

from dataclasses import replace
from typing import Any

from spacy_polysynset._shared.progress import stderr
from spacy_polysynset.evaluate import clwsd, contrasts, elexis
from spacy_polysynset.evaluate.figures import Figure, Result
from spacy_polysynset.evaluate.run import Run
from spacy_polysynset.evaluate.variants import Variants

FULL = "everything"
STEPS: dict[str, dict[str, Any]] = {
    "no lemmatiser": {"merge.inflections": False},
    "no learned paradigms": {"merge.paradigms": False},
    "neither of those": {"merge.inflections": False, "merge.paradigms": False},
    "no merging of synonyms": {"merge.synonyms": False},
    "no merging across pivot words": {"merge.across_pivots": False},
    "no wordnets": {"wordnet.lexicons": []},
}
LANGUAGE_ORDER = ("en", "fr", "de", "es", "it", "nl", "el")


def evaluate(run: Run, variants: Variants) -> Result:
    """Build a table for each variant. The baseline of every figure is the table with everything."""
    full = variants.built(run, {})
    plain = replace(full, config=run.config | {"context": False})
    scores = {FULL: quick_scores(full), "no context model": quick_scores(plain)}
    langs = [lang for lang in LANGUAGE_ORDER if lang in full.table.languages]
    fewer = {
        f"only {' '.join(langs[:count])}": {"read.langs": langs[:count]}
        for count in range(2, len(langs))
    }
    for variant, overrides in (STEPS | fewer).items():
        stderr.print(f"Building the variant: {variant}")
        scores[variant] = quick_scores(variants.built(run, overrides))
    figures = [
        Figure(f"{variant}: {name}", f.value, f.size, f.interval, scores[FULL][name].value, FULL)
        for variant, measured in scores.items()
        for name, f in measured.items()
    ]
    notes = [
        variants.note,
        "ELEXIS has those of es, it and nl that the table has as its translations.",
        "The contrasts are model-written.",
    ]
    return full.result("ablation", figures, notes, pipeline=None)


def quick_scores(run: Run) -> dict[str, Figure]:
    run.langs = ["fr"]
    pairs, french = contrasts.evaluate(run), clwsd.evaluate(run)
    run.langs = ["en"]
    senses = elexis.evaluate(run)
    translated = elexis.translations_of("en", run.table)
    setting = elexis.TRANSLATED if translated else elexis.ALONE
    return {
        "contrasts": pairs["pairs"],
        "French best": french["fr best"],
        "French out-of-five": french["fr out-of-five"],
        "ELEXIS": senses[f"accuracy, {setting}"],
        "same sense": senses[f"en same sense, {setting}"],
    }
