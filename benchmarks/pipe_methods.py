"""The cost of all that follows tagging, as multiples of the warm tokeniser's time on the same text.

    python benchmarks/pipe_methods.py english.txt french.txt [--table TABLE]

The files translate each other, one sentence a line. Times are CPU time on one thread.
"""

import argparse
import pickle
import tempfile
from itertools import islice
from pathlib import Path

from tagging import seconds

import spacy  # isort: skip (tagging sets the number of threads first)
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.features import bag_of_synsets, token_arrays

SENTENCES = 2_000


def time_docs(nlp, pipe, texts, translations):
    docs, table = list(nlp.pipe(texts)), pipe.table
    tokens = [token for doc in docs for token in doc]
    spans = [span for doc in docs for span in doc._.polysynsets]
    words = [span[0] for span in spans[:: len(spans) // len(docs)]][: len(docs)]
    given = [{"fr": text} for text in translations]
    work = {
        "tokenise": (nlp.tokenizer, texts),
        "token._.polysynset": (lambda token: token._.polysynset, tokens),
        "doc._.polysynsets": (lambda doc: doc._.polysynsets, docs),
        "span._.polysynset": (lambda span: span._.polysynset, spans),
        "table[id]": (table.get, [span.label_ for span in spans[: len(docs)]]),
        "translate, one word a sentence": (lambda word: pipe.translate(word, "fr"), words),
        "bag_of_synsets": (lambda docs: bag_of_synsets(docs, table), [docs]),
        "token_arrays": (lambda doc: token_arrays(doc, table), docs),
        "tag_parallel": (
            lambda pair: pipe.tag_parallel(*pair),
            list(zip(docs, given, strict=True)),
        ),
    }
    times = {name: min(seconds(map(*job)) for _ in range(2)) for name, job in work.items()}
    for name, time in times.items():
        each = 1e6 * time / len(work[name][1])
        print(f"{name:32}{each:10.1f} µs a call{time / times['tokenise']:8.2f} x")


def time_storage(nlp):
    with tempfile.TemporaryDirectory() as scratch:
        pipelines = {Path(scratch, "ours"): nlp, Path(scratch, "blank"): spacy.blank("en")}
        for name, work in {
            "nlp.to_disk": lambda folder: pipelines[folder].to_disk(folder),
            "spacy.load": spacy.load,
            "pickle and unpickle": lambda folder: pickle.loads(pickle.dumps(pipelines[folder])),
        }.items():
            ours, blank = (seconds(map(work, [folder])) for folder in pipelines)
            print(f"{name:32}{ours:10.2f} s, and {blank:.2f} s for a blank pipeline")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("english", type=Path)
    parser.add_argument("french", type=Path)
    parser.add_argument("--table")
    options = parser.parse_args()

    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("polysynset", config={"table": options.table})
    time_storage(nlp)
    sides = (
        list(islice(read_lines(path), SENTENCES)) for path in (options.english, options.french)
    )
    time_docs(nlp, pipe, *sides)


if __name__ == "__main__":
    main()
