"""Times the sentence aligner on texts made from a line-aligned corpus, and scores its links.

    python benchmarks/sentences.py corpus.en corpus.de --lines 2000 8000 32000

One pair of lines in seven is joined on one side, one in thirty loses a side, and the second text
lacks a quarter of the lines in one stretch.
"""

import argparse
import random
import time
import tracemalloc
from itertools import islice

from spacy_polysynset.corpus.languages import language_of_file
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.evaluate.sentences import UNKNOWN, Pair, as_pairs, strict_f1, tally
from spacy_polysynset.sentences import align_sentences


def documents(rows: list[tuple[str, str]]) -> tuple[list[list[str]], set[Pair]]:
    chance, numbered = random.Random(0), enumerate(rows)
    texts: list[list[str]] = [[], []]
    gold = set()
    for number, row in numbered:
        sides, draw, changed = [[line] for line in row], chance.random(), chance.randrange(2)
        if len(rows) // 4 <= number < len(rows) // 2:
            sides[1] = []
        elif draw < 1 / 30:
            sides[changed] = []
        elif draw > 6 / 7 and (following := next(numbered, None)):
            sides = [list(lines) for lines in zip(row, following[1], strict=True)]
            sides[changed] = [" ".join(sides[changed])]
        link = []
        for text, side in zip(texts, sides, strict=True):
            link.append(tuple(range(len(text), len(text) + len(side))))
            text += side
        gold.add(tuple(link))
    return texts, gold


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs=2)
    parser.add_argument("--lines", nargs="+", type=int, default=[2000])
    parser.add_argument("--no-table", action="store_true", help="As if it lacked the languages.")
    arguments = parser.parse_args()
    languages = [UNKNOWN if arguments.no_table else language_of_file(f) for f in arguments.files]
    rows = list(islice(zip(*map(read_lines, arguments.files), strict=True), max(arguments.lines)))
    # Loads the table and the compiled code.
    align_sentences(*documents(rows[:10])[0], languages)
    for count in arguments.lines:
        texts, gold = documents(rows[:count])
        start = time.process_time()
        links = align_sentences(*texts, languages)
        speed = sum(map(len, texts)) / (time.process_time() - start)
        tracemalloc.start()
        align_sentences(*texts, languages)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        score = 100 * strict_f1(tally(as_pairs(links), gold).sum(axis=0))
        print(f"{count:,} lines: F1 {score:.1f}, {speed:,.0f} sentences a second, {peak >> 20} MB")


if __name__ == "__main__":
    main()
