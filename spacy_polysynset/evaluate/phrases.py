"""A sample of a table's phrases, and the share of it that is labelled right."""

import hashlib
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.evaluate.figures import Result, measure
from spacy_polysynset.evaluate.run import Run
from spacy_polysynset.evaluate.tsv import PACKAGE_DATA, numbered_rows, write_tsv
from spacy_polysynset.table import Table

SAMPLE_SIZE = 200
LANGUAGES = ("en", "fr")
BUNDLED_LABELS = PACKAGE_DATA / "phrases.tsv"
LABELS = dict.fromkeys(["yes", "y", "true", "1"], True) | dict.fromkeys(
    ["no", "n", "false", "0"], False
)


class Phrase(NamedTuple):
    lang: str
    text: str
    translation: str

    @property
    def id(self) -> str:
        return "p" + hashlib.sha256("\t".join(self).encode()).hexdigest()[:12]


def evaluate(run: Run, labels: Sequence[Path] = (), unlabelled: Path | None = None) -> Result:
    """Score the sample from files of labels. Write what has no label yet to `unlabelled`."""
    langs = run.languages(run.table.languages if run.langs else LANGUAGES)
    sample = draw(run.table, langs)
    known = _read_labels([run.file(path.resolve()) for path in labels or [BUNDLED_LABELS]])
    labelled = [phrase for phrase in sample if phrase.id in known]
    figures = [measure("phrases right", [known[phrase.id] for phrase in labelled])]
    figures += [
        measure(f"{lang} phrases right", [known[p.id] for p in labelled if p.lang == lang])
        for lang in langs
    ]
    notes = [
        f"{len(sample)} phrases are drawn by frequency. One is right when it and its commonest "
        "translation are whole units that translate each other.",
        *([] if labels else ["The phrases are model-labelled."]),
    ]
    if rest := [phrase for phrase in sample if phrase.id not in known]:
        notes.append(f"{len(rest)} have no label and are left out; --unlabelled FILE lists them.")
    if unlabelled:
        if unlabelled.exists():
            raise PolysynsetError(f"{unlabelled} exists, and may hold labels. Name a new file.")
        rows = ((phrase.id, *phrase, "") for phrase in rest)
        write_tsv(unlabelled, ["id", "lang", "phrase", "translation", "right"], rows)
    misses = [" | ".join(phrase) for phrase in labelled if not known[phrase.id]]
    return run.result("phrases", figures, notes, misses, split=None, pipeline=None)


def draw(table: Table, langs: Sequence[str]) -> list[Phrase]:
    """Draw an equal number per language, weighted by frequency and without replacement.

    A phrase's luck is a hash of its text. So a rebuilt table draws much the same sample, and
    most labels carry over.
    """
    counts: dict[str, Counter[Phrase]] = {lang: Counter() for lang in langs}
    partners = list(dict.fromkeys([*langs, *LANGUAGES, *table.languages]))
    for synset in table.values():
        members = synset.members
        for lang in langs:
            tops = [members[other][0] for other in partners if other != lang and members.get(other)]
            for text, count in synset.counts[lang].items():
                if " " in text and tops and count:
                    counts[lang][Phrase(lang, text, tops[0])] += count
    sample = []
    for found in counts.values():
        waits = {phrase: -math.log(_luck(phrase)) / count for phrase, count in found.items()}
        sample += sorted(waits, key=waits.__getitem__)[: SAMPLE_SIZE // len(langs)]
    return sample


def _luck(phrase: Phrase) -> float:
    return (int(phrase.id[1:], 16) + 1) / 16 ** len(phrase.id[1:])


def _read_labels(paths: Sequence[Path]) -> dict[str, bool]:
    known = {}
    for path in paths:
        for line, (key, label) in numbered_rows(path, "id", "right").items():
            if label.lower() in LABELS:
                known[key.lower()] = LABELS[label.lower()]
            elif label:
                raise PolysynsetError(f"{path}:{line}: the label is {label!r}; write yes or no.")
    return known
