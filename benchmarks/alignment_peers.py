"""fast_align and eflomal, each giving its CPU time and its links under every symmetrisation."""

import os
import struct
from itertools import islice, product

import numpy as np

from spacy_polysynset.evaluate.alignment import parse_links

NEIGHBOURS = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)]


def cpu_seconds():
    """The CPU time of this process and of its finished children."""
    return sum(os.times()[:4])


def grow_diagonal(forward, backward, final=False):
    """Koehn's grow-diag, or grow-diag-final-and."""
    links, spare = forward & backward, sorted(forward ^ backward)

    def free(link):
        return [all(link[side] != other[side] for other in links) for side in (0, 1)]

    size = -1
    while size < len(links):
        size = len(links)
        for i, j in spare:
            if any((i + a, j + b) in links for a, b in NEIGHBOURS) and any(free((i, j))):
                links.add((i, j))
    for link in spare if final else ():
        if all(free(link)):
            links.add(link)
    return links


def symmetrisations(forward, backward):
    methods = {
        "forward": lambda one, _: one,
        "backward": lambda _, other: other,
        "intersection": set.intersection,
        "union": set.union,
        "grow-diag": grow_diagonal,
        "grow-diag-final-and": lambda one, other: grow_diagonal(one, other, final=True),
    }
    return {name: list(map(method, forward, backward)) for name, method in methods.items()}


def run_eflomal(text, folder):
    import eflomal

    outputs = folder / "forward", folder / "backward"
    start = cpu_seconds()
    with (folder / "source").open("rb") as source, (folder / "target").open("rb") as target:
        eflomal.Aligner().align(
            map(bytes.decode, source), map(bytes.decode, target), *map(str, outputs)
        )
    seconds = cpu_seconds() - start
    directions = [
        [parse_links(line).sure for line in islice(path.read_text().splitlines(), len(text.gold))]
        for path in outputs
    ]
    return seconds, symmetrisations(*directions)


def run_fast_align(text, folder):
    """The time is that of training alone, which flatters it."""
    import systran_align

    pairs = list(zip(text.source, text.target, strict=True))
    joined = "".join(f"{' '.join(source)} ||| {' '.join(target)}\n" for source, target in pairs)
    (folder / "joined").write_text(joined, "utf-8")
    tables = folder / "forward.table", folder / "backward.table"
    start = cpu_seconds()
    systran_align.generate_alignment_probabilities(
        str(folder / "joined"),
        *map(str, tables),
        favor_diagonal=True,
        optimize_tension=True,
        variational_bayes=True,
    )
    seconds = cpu_seconds() - start

    test = pairs[: len(text.gold)]
    aligner = systran_align.Aligner(*map(str, tables))
    outputs = {"the package's own": [set(aligner.align(*pair)["alignments"]) for pair in test]}
    # The package offers one symmetrisation and forgets the tension that it learned, so the rest
    # are decoded here from its tables.
    forward, backward = map(read_table, tables)
    for tension in (4, 8, 14):
        one = [best_links(forward, source, target, tension) for source, target in test]
        other = [
            {(i, j) for j, i in best_links(backward, target, source, tension)}
            for source, target in test
        ]
        for name, links in symmetrisations(one, other).items():
            outputs[f"{name}, tension {tension}"] = links
    return seconds, outputs


def read_table(path):
    """systran-align's file of probabilities, as {given word: {word: probability}}."""
    data = path.read_bytes()
    _, size = struct.unpack_from("<II", data)
    *words, rows = data[8:].split(b"\0", size)
    words = [None, *(word.decode() for word in words)]
    table, at = {}, 4
    while at < len(rows):
        given, size = struct.unpack_from("<II", rows, at)
        entries = struct.iter_unpack("<If", rows[at + 8 : at + 8 + 8 * size])
        table[words[given]] = {words[word]: probability for word, probability in entries}
        at += 8 + 8 * size
    return table


def best_links(table, given, words, tension, null=0.08):
    """fast_align's decision rule (Dyer, Chahuneau and Smith 2013)."""
    scores = [table.get(a, {}).get(b, 1e-9) for a, b in product(["<eps>", *given], words)]
    scores = np.reshape(scores, (-1, len(words)))
    places = [np.arange(1, len(side) + 1) / len(side) for side in (given, words)]
    prior = np.exp(-tension * np.abs(np.subtract.outer(*places)))
    scores *= np.vstack([np.full(len(words), null), (1 - null) * prior / prior.sum(axis=0)])
    return {(i - 1, j) for j, i in enumerate(scores.argmax(axis=0).tolist()) if i}
