"""Time and peak memory of the aligner on a corpus of any size, by number of threads.

    python benchmarks/alignment_scale.py corpus.en corpus.fr [--threads 1 2 4]

Wall times mean something only on an idle machine. "Serial" is the main thread's share of CPU time.
"""

import argparse
import resource
import tempfile
import time
from pathlib import Path

import numpy as np

from spacy_polysynset.align import Aligner
from spacy_polysynset.align.parallel_files import ParallelFiles
from spacy_polysynset.corpus.languages import language_of_file
from spacy_polysynset.corpus.tokens import Tokenizer


def clocks():
    return np.array([time.perf_counter(), time.process_time(), time.thread_time()])


def report(task, start):
    wall, cpu, serial = clocks() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"{task}: wall {wall:.1f} s, CPU {cpu:.1f} s, serial {serial / cpu:.0%}, peak {peak} MiB")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs=2)
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        start = clocks()
        tokenizers = [Tokenizer(language_of_file(path)) for path in arguments.files]
        text = ParallelFiles(arguments.files, tokenizers, Path(folder), max_length=250)
        report(f"read {text.lines:,} pairs", start)
        warm_up = tuple(side.take(np.arange(1)) for side in text[0])
        Aligner.train(*text.words, [warm_up])
        for threads in arguments.threads:
            start = clocks()
            aligner = Aligner.train(*text.words, text, threads=threads)
            report(f"train on {threads}", start)
            start = clocks()
            for bitext in text:
                aligner.align(*text.words, bitext, threads=threads)
            report(f"align on {threads}", start)


if __name__ == "__main__":
    main()
