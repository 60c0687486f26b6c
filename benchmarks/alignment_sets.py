"""The gold word alignments, each with the text that an aligner trains on for it."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import spacy

from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.evaluate.alignment import GoldLinks, parse_links

MAX_TOKENS = 100
MAX_ROWS = 100_000
TOKENISED = {"comtrans", "europarl7"}
SMALL = ["europarl7", "ntrex", "flores"]
SETS = {
    "wpt03-en-fr": ["europarl-enfr"],
    "rwth-de-en": ["comtrans", "wmtnews", "ntrex", "flores", "pud"],
    "xl-wa-en-es": SMALL,
    "xl-wa-en-it": SMALL,
    "xl-wa-en-nl": SMALL,
}


@dataclass(frozen=True)
class GoldSet:
    """Lower-cased sentences, of which the first `len(gold)` are the test."""

    source: list[list[str]]
    target: list[list[str]]
    gold: list[GoldLinks]


def read_test(name: str, data: Path) -> tuple[list[list[str]], list[GoldLinks]]:
    """The test's sentence pairs and their links."""
    folder = data / "alignment"
    if name.startswith("xl-wa"):
        rows = [line.split("\t") for line in read_lines(folder / f"xl-wa/{name[-5:]}.dev.tsv")]
        return [row[:2] for row in rows], [parse_links(row[2]) for row in rows]
    pairs = [line.split(" ||| ") for line in read_lines(folder / name / "test.src-tgt")]
    return pairs, [parse_links(line, first=1) for line in read_lines(folder / name / "test.gold")]


def read_side(corpus: str, language: str, data: Path) -> list[list[str]]:
    lines = islice(read_lines(data / f"corpora/{corpus}/{corpus}.{language}.xz"), MAX_ROWS)
    if corpus not in TOKENISED:
        docs = spacy.blank(language).tokenizer.pipe(lines)
        lines = (" ".join(token.text for token in doc) for doc in docs)
    return [line.lower().split() for line in lines]


def load_set(name: str, data: Path) -> GoldSet:
    test, gold = read_test(name, data)
    pairs = [[side.lower().split() for side in pair] for pair in test]
    for corpus in SETS[name]:
        sides = [read_side(corpus, language, data) for language in name.split("-")[-2:]]
        pairs += [
            pair
            for pair in zip(*sides, strict=True)
            if all(0 < len(side) <= MAX_TOKENS for side in pair)
        ]
    return GoldSet([pair[0] for pair in pairs], [pair[1] for pair in pairs], gold)
