"""Time and peak memory of `polysynset build` by rows and cores, beside fast_align's CPU time.

    python benchmarks/build_scale.py corpus.en corpus.fr [--rows 13000 130000] [--cores 1 2]
        [--peer-rows 130000] [--base-rows 130000] [--recombined-rows 130000 1300000]
        [--corpora examples/corpus]

Each build reads the first rows of the two files as plain text and writes a table and concordance.
CPU time and memory are summed over all its processes. fast_align gets the same rows already
tokenised, and only its training is timed. Recombined rows join two short rows from the start of
the files, so that the rows multiply while the vocabulary stays. Whole `--corpora` are built as they
are. A quick build is the median of three, and all are warm. Last come the figures that have a
target. Linux only. Wall times mean something only on an idle machine.
"""

import argparse
import json
import multiprocessing
import os
import platform
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import islice
from pathlib import Path

from spacy_polysynset.corpus.languages import language_of_file
from spacy_polysynset.corpus.lines import read_lines

ROOT = Path(__file__).parent.parent
PANELS = {"wall_seconds": "Wall seconds", "cpu_seconds": "CPU seconds", "peak_mib": "Peak MiB"}
# Rows are recombined from those of the first so many that have at most so many words.
POOL_ROWS, POOL_WORDS = 130_000, 22
QUICK_SECONDS = 15
# An installed package has its bytecode.
ENVIRONMENT = {k: value for k, value in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
PAGE_KIB = os.sysconf("SC_PAGE_SIZE") >> 10


def write_head(files, rows, folder):
    """Return the copies' paths, and how many rows there were."""
    paths = [folder / f"corpus.{language_of_file(file)}" for file in files]
    for file, path in zip(files, paths, strict=True):
        with path.open("w", encoding="utf-8") as copy:
            count = sum(bool(copy.write(f"{line}\n")) for line in islice(read_lines(file), rows))
    return paths, count


def write_recombined(files, rows, folder):
    head = zip(*(islice(read_lines(file), POOL_ROWS) for file in files), strict=True)
    pool = [row for row in head if all(0 < len(text.split()) <= POOL_WORDS for text in row)]
    paths = [folder / f"corpus.{language_of_file(file)}" for file in files]
    for side, path in enumerate(paths):
        choose = random.Random(0).choice
        with path.open("w", encoding="utf-8") as copy:
            copy.writelines(f"{choose(pool)[side]} {choose(pool)[side]}\n" for _ in range(rows))
    return paths


def resident_kib(pid):
    """The memory of a process and all its descendants. Pages that they share count for each."""
    total = 0
    with suppress(OSError):
        total = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * PAGE_KIB
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(map(resident_kib, listing.read_text().split()))
    return total


def wait_for(pid):
    """Return a process's exit status, and the CPU seconds and peak KiB of all that it ran."""
    peak = 0
    while not (ended := os.wait4(pid, os.WNOHANG))[0]:
        peak = max(peak, resident_kib(pid))
        time.sleep(0.05)
    _, status, usage = ended
    # The kernel knows the largest single process's peak, which samples may miss.
    return status, usage.ru_utime + usage.ru_stime, max(peak, usage.ru_maxrss)


def time_build(paths, cores, options):
    builds = [time_once(paths, cores, options)]
    if builds[0]["wall_seconds"] < QUICK_SECONDS:
        builds += [time_once(paths, cores, options) for _ in range(2)]
    return sorted(builds, key=lambda build: build["wall_seconds"])[len(builds) // 2]


def time_once(paths, cores, options):
    """The whole command, start-up included, held to that many cores."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    if len(allowed) < cores:
        sys.exit(f"This machine has fewer than {cores} cores.")
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as log:
        command = [sys.executable, "-m", "spacy_polysynset", "build", *paths, *options]
        start = time.perf_counter()
        process = subprocess.Popen(
            [*command, "-o", f"{folder}/table", "--verbose"],
            stderr=log,
            env=ENVIRONMENT,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        status, cpu, peak = wait_for(process.pid)
        wall = time.perf_counter() - start
        log.seek(0)
        messages = log.read()
    if status:
        sys.exit(messages)
    stages = messages.partition("CPU seconds: ")[2].splitlines()[0].split(", ")
    return {
        "cores": cores,
        "wall_seconds": round(wall, 2),
        "cpu_seconds": round(cpu, 1),
        "peak_mib": peak >> 10,
        "stage_cpu_seconds": {name: float(value) for name, value in map(str.split, stages)},
    }


def time_fast_align(paths):
    from alignment_peers import run_fast_align
    from alignment_sets import GoldSet

    from spacy_polysynset.corpus.tokens import Tokenizer

    def sentences(path):
        tokenizer, lines = Tokenizer(language_of_file(path)), read_lines(path)
        while batch := list(islice(lines, 20_000)):
            ids = tokenizer.encode(batch)
            # Shared strings keep a million rows within memory.
            words = [sys.intern(form.lower()) for form in tokenizer.forms]
            for row in range(len(batch)):
                yield [words[i] for i in ids[row].tolist()]

    pairs = zip(*map(sentences, paths), strict=True)
    usable = (pair for pair in pairs if all(0 < len(side) <= 150 for side in pair))
    text = GoldSet(*zip(*usable, strict=True), gold=[])
    return round(run_fast_align(text, paths[0].parent)[0], 1)


def measure(paths, rows, cores, with_peer, options):
    size = {"rows": rows, "builds": [time_build(paths, count, options) for count in cores]}
    first, last = size["builds"][0], size["builds"][-1]
    if len(cores) > 1:
        size["speed_up"] = round(first["wall_seconds"] / last["wall_seconds"], 2)
    if with_peer:
        # A child's peak memory starts from its parent's, so this process must stay small.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            size["fast_align_cpu_seconds"] = peer = pool.submit(time_fast_align, paths).result()
        for build in size["builds"]:
            build["cpu_over_fast_align"] = round(build["cpu_seconds"] / max(peer, 0.1), 3)
    return size


def targets(result):
    """Yield a name, a figure and its target, for each target that the run has measured."""
    for corpus in result["corpora"]:
        if corpus["name"] == "examples/corpus":
            yield "The example corpus, seconds", corpus["builds"][-1]["wall_seconds"], "under 3"
    for size in result["sizes"]:
        rows, build = size["rows"], size["builds"][-1]
        if rows == 13_000:
            yield "13,000 rows, seconds", build["wall_seconds"], "under 6"
        if rows == 130_000 and (peer := size.get("fast_align_cpu_seconds")):
            yield (
                "130,000 rows, CPU / fast_align's",
                build["cpu_over_fast_align"],
                "0.15 at most",
            )
            if based := size.get("on_the_base"):
                yield "The same on the base", round(based["cpu_seconds"] / peer, 3), "0.3 at most"
        if rows > 1_300_000:
            peak = max(each["peak_mib"] for each in size["builds"])
            yield f"{rows:,} rows, peak GiB", round(peak / 1024, 2), "1.25 at most"
        if rows >= 130_000 and "speed_up" in size:
            yield f"{rows:,} rows, speed-up on {build['cores']} cores", size["speed_up"], "1.7 on 2"


def plot(sizes, recombined, path):
    import matplotlib.figure

    from spacy_polysynset.evaluate.plots import STYLE

    rows = [size["rows"] for size in sizes]
    with matplotlib.rc_context(STYLE):
        canvas = matplotlib.figure.Figure((9, 3), layout="constrained")
        panels = dict(zip(PANELS, canvas.subplots(1, len(PANELS)), strict=True))
        for key, axes in panels.items():
            for builds in zip(*(size["builds"] for size in sizes), strict=True):
                label = f"{builds[0]['cores']} core" + "s" * (builds[0]["cores"] > 1)
                axes.plot(rows, [build[key] for build in builds], "o-", label=label)
            if recombined and key == "peak_mib":
                peaks = {size["rows"]: size["builds"][0][key] for size in recombined}
                axes.plot(list(peaks), list(peaks.values()), "s:k", label="Fixed vocabulary")
                axes.legend(handles=axes.lines[-1:], frameon=False)
            axes.set(xscale="log", xlabel="Rows", title=PANELS[key])
            top = 1.1 * axes.get_ylim()[1]
            axes.set(**({"ylim": (0, top)} if key == "peak_mib" else {"yscale": "log"}))
            axes.grid(alpha=0.3)
        key = "fast_align_cpu_seconds"
        if peer := {size["rows"]: size[key] for size in sizes if key in size}:
            label = "fast_align, aligning only"
            panels["cpu_seconds"].plot(list(peer), list(peer.values()), "x--k", label=label)
        panels["cpu_seconds"].legend(frameon=False)
        path.parent.mkdir(parents=True, exist_ok=True)
        canvas.savefig(path, metadata={"Date": None, "Creator": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs=2)
    parser.add_argument("--rows", type=int, nargs="+", default=[13_000, 130_000, 1_400_000])
    parser.add_argument(
        "--recombined-rows",
        type=int,
        nargs="*",
        default=[130_000, 400_000, 1_300_000],
        help="The sizes to build from a fixed vocabulary, on the last number of cores.",
    )
    parser.add_argument("--cores", type=int, nargs="+", default=[1, 2])
    for option, kind in [
        ("--peer-rows", "run fast_align on"),
        ("--base-rows", "build on the base"),
    ]:
        parser.add_argument(
            option, type=int, nargs="*", default=[130_000], help=f"The sizes to {kind} too."
        )
    parser.add_argument("--corpora", type=Path, nargs="*", default=[ROOT / "examples" / "corpus"])
    parser.add_argument("--config", help="Settings for the builds.")
    parser.add_argument("--json", type=Path, default=ROOT / "metrics" / "scale" / "rows.json")
    parser.add_argument("--plot", type=Path, default=ROOT / "docs" / "images" / "build-scale.svg")
    arguments = parser.parse_args()
    options = ["--config", arguments.config] if arguments.config else []
    result = {
        "files": [file.name for file in arguments.files],
        "machine": f"{platform.machine()}, {os.cpu_count()} cores",
        "load_at_start": round(os.getloadavg()[0], 1),
        "corpora": [],
        "sizes": [],
        "recombined": [],
    }
    arguments.json.parent.mkdir(parents=True, exist_ok=True)

    def record(kind, size):
        result[kind].append(size)
        print(json.dumps({kind: size}), flush=True)
        arguments.json.write_text(json.dumps(result, indent=2) + "\n")

    with tempfile.TemporaryDirectory() as folder:
        # Compiled code and dictionaries are cached by a first run, which is not counted.
        time_once(write_head(arguments.files, 300, Path(folder))[0], 1, options)
        for corpus in arguments.corpora:
            time_once([corpus], arguments.cores[-1], options)
            builds = [time_build([corpus], arguments.cores[-1], options)]
            record("corpora", {"name": "/".join(corpus.resolve().parts[-2:]), "builds": builds})
        for wanted in sorted(arguments.rows):
            paths, rows = write_head(arguments.files, wanted, Path(folder))
            size = measure(paths, rows, arguments.cores, wanted in arguments.peer_rows, options)
            if wanted in arguments.base_rows:
                based = [*options, "--base", "bundled"]
                size["on_the_base"] = time_build(paths, arguments.cores[-1], based)
            if result["sizes"]:
                before, now = (s["builds"][0]["cpu_seconds"] for s in (result["sizes"][-1], size))
                size["cpu_over_previous_size"] = round(now / before, 2)
            record("sizes", size)
        for rows in sorted(arguments.recombined_rows):
            paths = write_recombined(arguments.files, rows, Path(folder))
            record("recombined", measure(paths, rows, arguments.cores[-1:], False, options))
    plot(result["sizes"], result["recombined"], arguments.plot)
    for name, figure, target in targets(result):
        print(f"{name}: {figure} (target: {target})")


if __name__ == "__main__":
    main()
