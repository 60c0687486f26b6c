"""A sample of a table's phrases, and the share of it that is labelled right."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from spacy_polysynset.evaluate.figures import Result, measure
from spacy_polysynset.evaluate.labels import Labels, draw, short_hash
from spacy_polysynset.evaluate.run import Run
from spacy_polysynset.table import Table

SAMPLE_SIZE = 200
LANGUAGES = ("en", "fr")


class Phrase(NamedTuple):
    lang: str
    text: str
    translation: str

    @property
    def id(self) -> str:
        return "p" + short_hash(*self)


def evaluate(run: Run, files: Sequence[Path] = (), unlabelled: Path | None = None) -> Result:
    """Score the sample from files of labels. Write what has no label yet to `unlabelled`."""
    langs = run.languages(run.table.languages if run.langs else LANGUAGES)
    known = Labels(run, "phrases", files, unlabelled)
    sample = _draw(run.table, langs)
    labelled = [phrase for phrase in sample if phrase.id in known]
    figures = [measure("phrases right", [known[phrase.id] for phrase in labelled])]
    figures += [
        measure(f"{lang} phrases right", [known[p.id] for p in labelled if p.lang == lang])
        for lang in langs
    ]
    notes = [
        f"{len(sample)} phrases are drawn by frequency. One is right when it and its commonest "
        "translation are whole units that translate each other.",
        *known.ask_for_rest(["lang", "phrase", "translation"], [(p.id, *p) for p in sample]),
    ]
    misses = [" | ".join(phrase) for phrase in labelled if not known[phrase.id]]
    return run.result("phrases", figures, notes, misses, split=None, pipeline=None)


def _draw(table: Table, langs: Sequence[str]) -> list[Phrase]:
    """Draw an equal number per language, weighted by frequency."""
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
        by_id = {phrase.id: phrase for phrase in found}
        drawn = draw(zip(by_id, found.values(), strict=True), SAMPLE_SIZE // len(langs))
        sample += [by_id[key] for key in drawn]
    return sample
