"""A sample of a table's members, and the share of it that is labelled right."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from spacy_polysynset.evaluate.figures import Result, measure
from spacy_polysynset.evaluate.labels import Labels, draw, short_hash
from spacy_polysynset.evaluate.run import Run
from spacy_polysynset.table import Table

SAMPLE_SIZE = 100
BY_FREQUENCY, UNIFORMLY = "by frequency", "uniformly"


class Member(NamedTuple):
    id: str
    lang: str
    member: str
    pos: str
    gloss: str


def evaluate(run: Run, files: Sequence[Path] = (), unlabelled: Path | None = None) -> Result:
    """Score the sample from files of labels. Write what has no label yet to `unlabelled`."""
    labels = Labels(run, "members", files, unlabelled)
    samples = _draw(run.table, run.languages(run.table.languages))
    figures = [
        measure(f"{lang} right, {way}", [labels[each.id] for each in sample if each.id in labels])
        for (lang, way), sample in samples.items()
    ]
    drawn = dict.fromkeys(member for sample in samples.values() for member in sample)
    notes = [
        f"Each language has {SAMPLE_SIZE} members drawn by frequency and {SAMPLE_SIZE} uniformly. "
        "One is right when it is a dictionary form, in that language, that can mean the gloss.",
        *labels.ask_for_rest(Member._fields[1:], drawn),
    ]
    misses = [" | ".join(member[1:]) for member in drawn if labels.get(member.id) is False]
    return run.result("members", figures, notes, misses, split=None, pipeline=None)


def _draw(table: Table, langs: Sequence[str]) -> dict[tuple[str, str], list[Member]]:
    found: dict[str, dict[str, tuple[str, str, int]]] = {lang: {} for lang in langs}
    for synset in table.values():
        for lang, members in found.items():
            for text, count in synset.counts[lang].items():
                members["m" + short_hash(lang, text, synset.id)] = text, synset.id, count

    def described(lang: str, key: str) -> Member:
        text, synset_id, _ = found[lang][key]
        synset = table[synset_id]
        return Member(key, lang, text, synset.pos, synset.gloss or f"(no gloss) {synset.label}")

    samples = {}
    for lang, members in found.items():
        counts = {key: count for key, (*_, count) in members.items()}
        for way, weights in (BY_FREQUENCY, counts), (UNIFORMLY, dict.fromkeys(counts, 1)):
            samples[lang, way] = [
                described(lang, key) for key in draw(weights.items(), SAMPLE_SIZE)
            ]
    return samples
