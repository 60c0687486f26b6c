"""How well a table groups word forms into lemmas, against ELEXIS's lemmas."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np
import simplemma

from spacy_polysynset._shared.words import simplemma_language
from spacy_polysynset.evaluate.elexis_corpus import LANGUAGES, read_split
from spacy_polysynset.evaluate.figures import Result, f1, measure
from spacy_polysynset.evaluate.run import Run
from spacy_polysynset.evaluate.variants import Variants

PREFIX_LENGTHS = range(3, 11)


def evaluate(run: Run) -> Result:
    """Pairwise F1 of "same lemma"; on a table built without a lemmatiser, of learned paradigms."""
    figures, misses = [], []
    for lang in run.languages(LANGUAGES):
        paradigms = gold_paradigms(run, lang)
        key = partial(run.table.lemma, language=lang)
        truncated = {n: pair_counts(paradigms, partial(_prefix, length=n)) for n in PREFIX_LENGTHS}
        length = max(truncated, key=lambda n: float(f1(truncated[n].sum(axis=0))))
        lemmatise = partial(simplemma.lemmatize, lang=simplemma_language(lang))
        lemmatised = pair_counts(paradigms, lemmatise)
        figures.append(
            measure(
                f"{lang} pairwise F1",
                pair_counts(paradigms, key),
                truncated[length],
                f"first {length} letters",
                statistic=f1,
                size=sum(map(len, paradigms)),
                references={"simplemma": round(100 * float(f1(lemmatised.sum(axis=0))), 2)},
            )
        )
        misses += [
            f"{lang} split: " + ", ".join(f"{form} ({key(form)})" for form in forms)
            for forms in paradigms
            if len(set(map(key, forms))) > 1
        ]
    notes = ["The baseline truncates words at the length that scores best on these same forms."]
    if run.table.meta["settings"]["merge"]["inflections"]:
        notes.append(
            "This table was built with a lemmatiser, so its paradigms are not all learned."
        )
    return run.result("paradigms", figures, notes, misses, pipeline=None)


def evaluate_learned(run: Run, variants: Variants) -> Result:
    """Build a table with neither lemmatiser nor wordnet, and score that."""
    learned = variants.built(run, {"merge.inflections": False, "wordnet.lexicons": []})
    result = evaluate(learned)
    result.notes.append(f"Built from {variants.corpus_names}, with no lemmatiser or wordnet.")
    return result


def gold_paradigms(run: Run, lang: str) -> list[list[str]]:
    """The distinct lower-cased forms, grouped by the lemma that each most often has."""
    lemmas: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in read_split(run, lang).values():
        for form, lemma in sentence.forms:
            if form.isalpha():
                lemmas[form.lower()][lemma.lower()] += 1
    paradigms = defaultdict(list)
    for form, counts in lemmas.items():
        paradigms[counts.most_common(1)[0][0]].append(form)
    return list(paradigms.values())


def pair_counts(paradigms: list[list[str]], key: Callable[[str], str]) -> np.ndarray:
    """For each paradigm, the ordered pairs that start in it: right, proposed and gold."""
    groups = [Counter(map(key, forms)) for forms in paradigms]
    sizes = Counter(lemma for group in groups for lemma in group.elements())
    return np.array(
        [
            (
                sum(count * (count - 1) for count in group.values()),
                sum(count * (sizes[lemma] - 1) for lemma, count in group.items()),
                group.total() * (group.total() - 1),
            )
            for group in groups
        ]
    )


def _prefix(form: str, length: int) -> str:
    return form[:length]
