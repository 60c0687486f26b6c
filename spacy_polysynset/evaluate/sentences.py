"""Sentence alignment on Text+Berg, whose German and French were linked by people."""

import json
from collections.abc import Iterable

import numpy as np

from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.evaluate.figures import Result, measure, ratio
from spacy_polysynset.evaluate.run import Run
from spacy_polysynset.sentences import Link, align_documents

FOLDER = "alignment/textberg"
DOCUMENTS = {"dev": ["dev"], "test": [f"test{number}" for number in range(7)]}
LANGUAGES = "de", "fr"
PUBLISHED = {"Vecalign": 90.2, "Bertalign": 93.6}
# The code of an undetermined language, which no table has.
UNKNOWN = "und"

Pair = tuple[tuple[int, ...], ...]


def evaluate(run: Run) -> Result:
    """Align the split's documents together, as those of one folder would be."""
    names = DOCUMENTS[run.split]
    files = {
        suffix: [list(read_lines(run.file(f"{FOLDER}/{name}.{suffix}"))) for name in names]
        for suffix in (*LANGUAGES, "defr")
    }
    texts = list(zip(*(files[language] for language in LANGUAGES), strict=True))
    gold = [set(map(_parse, filter(None, lines))) for lines in files["defr"]]
    found, unaided = (
        list(map(as_pairs, align_documents(texts, languages, run.table)))
        for languages in (LANGUAGES, (UNKNOWN, UNKNOWN))
    )
    ours, baseline = (np.vstack(list(map(tally, links, gold))) for links in (found, unaided))
    size, published = sum(map(len, gold)), PUBLISHED if run.split == "test" else None
    figures = [
        measure(
            name, ours, baseline, "without a table", statistic=way, size=size, references=others
        )
        for name, way, others in [
            ("Strict F1", strict_f1, published),
            ("Strict precision", ratio, None),
            ("Strict recall", recall, None),
        ]
    ]
    misses = [
        f"{name}: {'missed' if link in right else 'wrong'} {list(link[0])}:{list(link[1])}"
        for name, links, right in zip(names, found, gold, strict=True)
        for link in sorted(links ^ right)
    ]
    return run.result("sentences", figures, misses=misses, pipeline=None)


def _parse(line: str) -> Pair:
    return tuple(tuple(json.loads(side)) for side in line.split(":")[:2])


def as_pairs(links: Iterable[Link]) -> set[Pair]:
    return {(tuple(link.source), tuple(link.target)) for link in links}


def tally(found: set[Pair], gold: set[Pair]) -> np.ndarray:
    """Per gold link: our right links, all our links, and two-sided gold links found and in all.

    Each of ours is counted beside the gold link that has its first sentence, or else the first.
    """
    counts, ordered = np.zeros((len(gold), 4)), sorted(gold)
    places = {
        (side, sentence): place
        for place, link in enumerate(ordered)
        for side in (0, 1)
        for sentence in link[side]
    }
    counts[:, 2:] = [(all(link) and link in found, all(link)) for link in ordered]
    for link in found:
        side = 0 if link[0] else 1
        counts[places.get((side, link[side][0]), 0), :2] += link in gold, 1
    return counts


def recall(sums: np.ndarray) -> np.ndarray:
    return ratio(sums[2:])


def strict_f1(sums: np.ndarray) -> np.ndarray:
    return 2 / (1 / ratio(sums) + 1 / recall(sums))
