"""Score the glossary and the consistency report of each memory, by the model-labelled file here.

    python benchmarks/export_terms.py MEMORY... [--labels FILE] [--base bundled]

A memory is a folder of one program's catalogues in one language. What has no label yet is printed
in the form of the labels file.
"""

import argparse
import hashlib
import tempfile
from collections import defaultdict
from pathlib import Path

from spacy_polysynset import build
from spacy_polysynset.concordance import Concordance
from spacy_polysynset.evaluate.figures import measure
from spacy_polysynset.export.consistency import find_rivals
from spacy_polysynset.export.glossary import Glossary

SAMPLE_SIZE, TOP_ENTRIES, TOP_FINDINGS = 150, 200, 30
SEED = "1"
# A label names a long string by its start.
LONGEST = 60


def luck(entry: str) -> bytes:
    """A hash of its text, so that most labels outlast a change to the code."""
    return hashlib.sha256(f"{SEED}{entry}".encode()).digest()


def shortened(text: str) -> str:
    return " ".join(text.split())[:LONGEST].strip()


def score(name: str, texts: list[str], labels: dict[str, str]) -> None:
    for text in texts:
        if text not in labels:
            print(f"{text}\t")
    if known := [labels[text] == "yes" for text in texts if text in labels]:
        figure = measure(name, known)
        print(f"# {name}: {figure.value} % of {figure.size}; interval {figure.interval}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memories", nargs="+", type=Path)
    parser.add_argument("--labels", type=Path, default=Path(__file__).with_suffix(".tsv"))
    parser.add_argument("--base")
    arguments = parser.parse_args()
    lines = arguments.labels.read_text("utf-8").splitlines()
    labels = dict(line.split("\t") for line in lines if not line.startswith("#"))
    entries, findings = defaultdict(set), defaultdict(list)
    for memory in arguments.memories:
        with tempfile.TemporaryDirectory() as scratch:
            table = build(memory, Path(scratch, "table"), base=arguments.base, threads=1)
            with Concordance.for_table(Path(scratch, "table")) as concordance:
                glossary = Glossary(table, concordance)
                top = find_rivals(table, concordance)[:TOP_FINDINGS]
        source, language = glossary.languages
        for entry in glossary:
            sides = (" | ".join(term.text for term in terms) for terms in entry.terms.values())
            entries[language].add(f"entry {language} {' = '.join(sides)}")
        own = [
            f"finding {language} {shortened(finding.term)} = "
            + " | ".join(shortened(rival.text) for rival in finding.rivals)
            for finding in top
        ]
        findings[language] += own
        long = sum(" " in entry.terms[source][0].text for entry in list(glossary)[:TOP_ENTRIES])
        worth = sum(labels.get(text) == "yes" for text in own)
        print(
            f"# {memory}: {len(glossary)} entries; {long} of the top {TOP_ENTRIES} have several "
            f"words; {worth} of the top {len(own)} findings are labelled worth a look"
        )
    for language, own in entries.items():
        score(f"{language}, entries right", sorted(own, key=luck)[:SAMPLE_SIZE], labels)
        score(f"{language}, findings worth a look", findings[language], labels)


if __name__ == "__main__":
    main()
