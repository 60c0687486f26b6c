"""Build a table from each memory, and score 200 of the entries that they export by default.

    python benchmarks/export_terms.py MEMORY... [--labels FILE]

Entries are drawn by frequency, without replacement. One is right when all its terms are whole
units that translate each other. Those without a label are printed in the form of the labels file.
"""

import argparse
import hashlib
import math
import tempfile
from pathlib import Path

from spacy_polysynset import build
from spacy_polysynset.evaluate.figures import measure
from spacy_polysynset.export.termbase import Termbase

SAMPLE_SIZE = 200


def wait(entry: str, uses: int) -> float:
    """An entry's luck is a hash of its text, so that most labels outlast a change to the build."""
    luck = (int(hashlib.sha256(entry.encode()).hexdigest()[:12], 16) + 1) / 16**12
    return -math.log(luck) / uses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memories", nargs="+", type=Path)
    parser.add_argument("--labels", type=Path, default=Path(__file__).with_suffix(".tsv"))
    arguments = parser.parse_args()
    waits = {}
    for memory in arguments.memories:
        with tempfile.TemporaryDirectory() as scratch:
            table = build(memory, Path(scratch, "table"), concordance=False)
        termbase = Termbase(table)
        print(f"{memory}: {len(termbase)} of {len(table)} synsets are exported")
        for entry in termbase:
            text = "; ".join(
                f"{language} {' | '.join(term.text for term in terms)}"
                for language, terms in entry.terms.items()
            )
            waits[text] = wait(text, table[entry.id].count)
    sample = sorted(waits, key=waits.__getitem__)[:SAMPLE_SIZE]
    lines = arguments.labels.read_text("utf-8").splitlines()
    labels = dict(line.split("\t") for line in lines if not line.startswith("#"))
    for text in sample:
        if text not in labels:
            print(f"{text}\t")
    figure = measure("right", [labels[text] == "yes" for text in sample if text in labels])
    print(f"Right: {figure.value} % of {figure.size} labelled; interval {figure.interval}")


if __name__ == "__main__":
    main()
