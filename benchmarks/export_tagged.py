"""Time `polysynset tag` in each format, beside spaCy's tokeniser and the bare pipe.

python benchmarks/export_tagged.py news.en [news.de ...] [--table TABLE]
"""

import argparse
import time
from pathlib import Path

import spacy

from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.export.tagged.inputs import Inputs
from spacy_polysynset.export.tagged.records import WRITERS
from spacy_polysynset.export.tagged.tagging import Job, load_tagger, tag_batch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--table")
    arguments = parser.parse_args()
    table = load_tagger(Job(arguments.table)).table
    batches = list(Inputs(table, ReadOptions(), None, table.pivot).batches(arguments.files))
    texts = {
        language: [passage.sides[language] for batch in batches for passage in batch]
        for language in batches[0][0].sides
    }
    tokens, peer = 0, 0.0
    for language, lines in texts.items():
        nlp = spacy.blank(language)
        nlp.add_pipe("polysynset", config={"table": arguments.table})
        start = time.process_time()
        tokens += sum(map(len, nlp.pipe(lines)))
        peer += time.process_time() - start
    print(f"{tokens:,} tokens; nlp.pipe, writing nothing: {tokens / peer:,.0f} a CPU second")
    for name in WRITERS:
        job = Job(arguments.table, name)
        tag_batch(batches[0][:1], job)
        start = time.process_time()
        for batch in batches:
            tag_batch(batch, job)
        seconds = time.process_time() - start
        print(f"{name:7}{tokens / seconds:10,.0f} tokens a second, {seconds / peer:.1f}x the time")


if __name__ == "__main__":
    main()
