"""Time `polysynset serve` on a table that has a concordance.

    python benchmarks/concordancer.py TABLE

Every request is for a whole HTML page, and the server caches no result. Times are the server's
CPU time, which other work on the machine disturbs little, and the wall time that a client waits.
It reads the CPU clock of another process, and so needs Linux.
"""

import random
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np

from spacy_polysynset.concordance import Concordancer

SAMPLE = 100
CLIENTS = 20
LONG_WORD = re.compile(r"\w{6,}")


def workloads(table: str) -> dict[str, list[dict]]:
    """Draw queries from the corpus's own sentences, so that common words come often."""
    source, chance = Concordancer.open(table), random.Random(0)
    rows = source.concordance.rows(chance.sample(range(len(source.concordance)), SAMPLE))
    texts = [chance.choice(list(row.sentences.values())).text.split() for row in rows]

    def runs(length: int) -> list[dict]:
        starts = [chance.randrange(max(len(words) - length, 1)) for words in texts]
        return [{"q": " ".join(w[at : at + length])} for w, at in zip(texts, starts, strict=True)]

    def deep(query: dict) -> dict:
        pages = source.search(query["q"]).hits.row_count // 20
        return query | {"page": chance.randint(pages // 2, pages) or 1}

    before_long = (
        [pair for pair in pairwise(own) if LONG_WORD.fullmatch(pair[1])] for own in texts
    )
    pairs = [chance.choice(own) for own in before_long if own]
    vocabulary = source.vocabulary(source.table.pivot)
    commonest = {"q": vocabulary.words[vocabulary.counts.argmax()]}
    senses = [(query, source.search(query["q"]).senses) for query in runs(1)]
    return {
        f'"{commonest["q"]}"': [commonest] * 40,
        f'"{commonest["q"]}", deep pages': [deep(commonest) for _ in range(40)],
        "words": runs(1),
        "words, deep pages": list(map(deep, runs(1))),
        "words, one sense": [query | {"sense": s[0]["id"]} for query, s in senses if s],
        "two words": runs(2),
        "four words": runs(4),
        "misspelled words": [{"q": f"{q['q'][:-1]}qx"} for q in runs(1)],
        "patterns such as delet*": [{"q": f"{word[:5]}*"} for _, word in pairs],
        "patterns in a phrase": [{"q": f"{before} {word[:5]}*"} for before, word in pairs],
        "pasted sentences": [
            {"q": f"%s {' '.join(words)}"[:200].rpartition(" ")[0]} for words in texts
        ],
        "phrases without hits": [{"q": " ".join(query["q"].split()[::-1])} for query in runs(3)],
        '"of the", "de la"': [{"q": "of the"}, {"q": "de la"}] * 20,
    }


def cpu_seconds(process: subprocess.Popen) -> float:
    # The clock ID that clock_getcpuclockid(3) gives for a process.
    return time.clock_gettime(~process.pid << 3 | 2)


def get(address: str, query: dict) -> int:
    connection = HTTPConnection(address)
    connection.request("GET", f"/?{urlencode(query)}")
    response = connection.getresponse()
    response.read()
    connection.close()
    return response.status


def main(table: str) -> None:
    queries = workloads(table)
    command = [sys.executable, "-m", "spacy_polysynset", "serve", table, "--port", "0"]
    start = time.perf_counter()
    server = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    try:
        address = urlsplit(server.stderr.readline().split()[2]).netloc
        get(address, queries["words"][0])
        waited = time.perf_counter() - start
        print(f"Start-up and first page: {cpu_seconds(server):.2f} s CPU, {waited:.2f} s wall")
        print(f"{'ms':24}{'CPU p50':>9}{'CPU p95':>9}{'wall p50':>9}{'wall p95':>9}")
        for name, group in queries.items():
            times = []
            for query in group:
                before = np.array([cpu_seconds(server), time.perf_counter()])
                assert get(address, query) == 200, query
                times.append([cpu_seconds(server), time.perf_counter()] - before)
            figures = 1000 * np.percentile(times, [50, 95], axis=0).T.ravel()
            print(f"{name:24}" + "".join(f"{figure:9.0f}" for figure in figures))
        mixed = [query for group in queries.values() for query in group]
        random.Random(0).shuffle(mixed)
        with ThreadPoolExecutor(CLIENTS) as clients:
            errors = sum(
                status != 200 for status in clients.map(get, [address] * len(mixed), mixed)
            )
        print(f"{CLIENTS} clients at once: {errors} errors in {len(mixed)} requests")
        status = Path(f"/proc/{server.pid}/status").read_text()
        print(f"Peak memory: {int(status.partition('VmHWM:')[2].split()[0]) // 1024} MB")
    finally:
        server.terminate()
        server.wait()


if __name__ == "__main__":
    main(sys.argv[1])
