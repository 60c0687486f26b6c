"""Alignment error and CPU time of our aligner, fast_align and eflomal, on one thread.

    python benchmarks/alignment.py DATA [--sets wpt03-en-fr ...] [--no-peers] [-o FILE]

DATA holds alignment/ and corpora/ (docs/alignment.md). Peers: pip install eflomal systran-align
"""

import argparse
import hashlib
import os
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from alignment_peers import cpu_seconds, run_eflomal, run_fast_align
from alignment_sets import SETS, load_set

from spacy_polysynset.align import Aligner, AlignSettings
from spacy_polysynset.align.parallel_files import SpaceTokenizer
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.evaluate.alignment import count_matches, error_rate, parse_links
from spacy_polysynset.evaluate.figures import SEED, Figure, Result, measure

PEERS = {"eflomal": run_eflomal, "fast_align": run_fast_align}


def run_library(folder):
    """Read, train and align every pair. Return the CPU time and the links."""
    start = cpu_seconds()
    encoders = SpaceTokenizer(), SpaceTokenizer()
    sides = zip(encoders, ("source", "target"), strict=True)
    bitext = tuple(encoder.encode(read_lines(folder / name)) for encoder, name in sides)
    words = [encoder.forms for encoder in encoders]
    links = Aligner.train(*words, [bitext]).align(*words, bitext).best()
    return cpu_seconds() - start, links


def run_command(folder, **environment):
    """The same through `polysynset align`, start-up and printing included."""
    command = [sys.executable, "-m", "spacy_polysynset", "align", "--pretokenized", "--threads=1"]
    # Python keeps its bytecode, as in any pip install, even where the shell has turned that off.
    environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    start = cpu_seconds()
    done = subprocess.run(
        [*command, folder / "source", folder / "target"],
        env=os.environ | environment,
        capture_output=True,
        check=True,
    )
    return cpu_seconds() - start, done.stdout.decode().splitlines()


def start_up_figures(folder):
    """Time the command on one line with an empty cache of compiled code, and then a full one."""
    for name in ("source", "target"):
        (folder / name).write_text("a b\n")
    run_library(folder)
    run_command(folder)
    cold, warm = (run_command(folder, NUMBA_CACHE_DIR=str(folder / "cache"))[0] for _ in range(2))
    return [
        Figure("one-off compilation: CPU seconds", round(cold - warm, 2), 1),
        Figure("command on one line: CPU seconds", round(warm, 2), 1),
    ]


def set_figures(name, text, folder, peers, notes):
    seconds, links = run_library(folder)
    command_seconds, lines = run_command(folder)
    predicted = [parse_links(line).sure for line in lines[: len(text.gold)]]
    assert predicted == [set(links[pair]) for pair in range(len(text.gold))]
    ours = count_matches(predicted, text.gold)

    times, errors = {}, []
    for peer, run in peers.items():
        times[peer], outputs = run(text, folder)
        matches = {method: count_matches(found, text.gold) for method, found in outputs.items()}
        best = min(matches, key=lambda method: error_rate(matches[method].sum(axis=0)))
        notes.append(f"{peer} on {name}: {best}.")
        errors.append((f"{name}: AER against {peer}", ours, matches[best], peer))
    figures = [measure(*row, statistic=error_rate) for row in errors or [(f"{name}: AER", ours)]]
    times = {peer: round(time, 2) for peer, time in times.items()}
    for interface, time in ("library", seconds), ("command", command_seconds):
        label, size = f"{name}, {interface}", len(text.source)
        figures.append(Figure(f"{label}: CPU seconds", round(time, 2), size, references=times))
        if peers:
            ratio = round(times["fast_align"] / time, 1)
            figures.append(Figure(f"{label}: times as fast as fast_align", ratio, size))
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("-o", "--output", type=Path, default=Path("metrics/alignment.json"))
    arguments = parser.parse_args()
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    peers = {} if arguments.no_peers else PEERS
    packages = ["spacy-polysynset", "numba", *(["eflomal", "systran-align"] if peers else [])]
    settings = AlignSettings().model_dump() | {"seed": SEED}
    settings |= {package: version(package) for package in packages}

    digest = hashlib.sha256()
    notes = ["AER is alignment error rate: lower is better. XL-WA is the tuning set."]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        figures = start_up_figures(folder)
        for name in arguments.sets:
            text = load_set(name, arguments.data)
            for side, sentences in ("source", text.source), ("target", text.target):
                content = "".join(" ".join(words) + "\n" for words in sentences).encode()
                (folder / side).write_bytes(content)
                digest.update(content)
            digest.update(repr([list(map(sorted, links)) for links in text.gold]).encode())
            figures += set_figures(name, text, folder, peers, notes)
            # Saved after every set, since the peers take many minutes.
            signature = {"data": digest.hexdigest()[:12], **settings}
            result = Result("alignment", figures, signature, notes)
            result.save(arguments.output)
            print(f"Finished {name}", file=sys.stderr)
    print(result)


if __name__ == "__main__":
    main()
