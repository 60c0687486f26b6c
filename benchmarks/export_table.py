"""Time the export of a whole table in each format, beside reading every `Synset`.

python benchmarks/export_table.py [TABLE]
"""

import sys
import tempfile
import time
from pathlib import Path

from spacy_polysynset import Table
from spacy_polysynset.export import export_table
from spacy_polysynset.export.exporters import exporters


def main() -> None:
    folder = sys.argv[1] if len(sys.argv) > 1 else None
    start = time.process_time()
    synsets = sum(1 for _ in Table(folder).values())
    print(f"Reading {synsets:,} synsets one by one: {time.process_time() - start:.1f} s of CPU")
    with tempfile.TemporaryDirectory() as scratch:
        for name in exporters.get_all():
            for filters in ({}, {"min_count": 0, "min_confidence": 0}):
                start = time.process_time()
                entries = len(export_table(folder, Path(scratch, f"terms.{name}"), **filters))
                print(f"{name:6}{entries:9,} entries {time.process_time() - start:5.1f} s")


if __name__ == "__main__":
    main()
