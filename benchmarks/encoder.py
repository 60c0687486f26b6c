"""Tagging speed with the encoder, beside the default reader's.

    python benchmarks/encoder.py english.txt [--table TABLE] [--sentences 1000]

The text has one sentence a line. Times are CPU time on one thread, and include the tokeniser.
"""

import argparse
import os
import time
from itertools import islice
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import spacy


def measure(config, sentences):
    """Return the seconds to load the pipe, and words a second in a batch and one by one."""
    nlp = spacy.blank("en")
    start = time.process_time()
    nlp.add_pipe("polysynset", config=config)
    loading = time.process_time() - start
    words = sum(map(len, nlp.tokenizer.pipe(sentences)))
    rates = []
    for docs in (nlp.pipe(sentences), map(nlp, sentences)):
        start = time.process_time()
        for _ in docs:
            pass
        rates.append(words / (time.process_time() - start))
    return loading, *rates


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("text", type=Path)
    parser.add_argument("--table")
    parser.add_argument("--sentences", type=int, default=1000)
    arguments = parser.parse_args()
    with arguments.text.open(encoding="utf-8") as lines:
        sentences = [line.strip() for line in islice(lines, arguments.sentences)]
    print("reader\tloading (s)\tnlp.pipe (tokens/s)\tnlp(text) (tokens/s)")
    for name, encoder in (("default", False), ("encoder", True)):
        loading, batch, single = measure({"table": arguments.table, "encoder": encoder}, sentences)
        print(f"{name}\t{loading:.2f}\t{batch:,.0f}\t{single:,.0f}")


if __name__ == "__main__":
    main()
