"""Tagging speed and accuracy, beside spaCy's tokeniser, spacy-wordnet, NLTK's Lesk and pywsd.

    python benchmarks/tagging.py english.txt [--output metrics/speed.json] [--plot speed.svg]

The text has one sentence a line. Times are CPU time on one thread. Each round is a fresh process,
so that a first pass really is one. Accuracy is F1 on ALL, which `--data` must hold. Unless you pass
--no-peers, first run:

    pip install ".[encoder,report]" nltk pywsd && pip install --no-deps spacy-wordnet
    python -m nltk.downloader wordnet omw-1.4 punkt_tab averaged_perceptron_tagger_eng
    python -m spacy download en_core_web_md
    python -m wn download omw-en:1.4
"""

import argparse
import gc
import multiprocessing
import os
import resource
import sys
import time
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import spacy
import tagging_peers
from spacy.tokens import Doc, DocBin

SHORT_SENTENCE = "They walked along the bank of the river."
DOC_LENGTHS = (1_000, 10_000, 100_000)
# pywsd and the encoder are too slow for more.
PEER_SENTENCES, FEW_SENTENCES = 2_000, 100
HEAVY_MODULES = ("numba", "wn", "simplemma")
FIRST_PASS, ENCODER = "pipe, first pass, 1,000 words/s", "encoder, first pass, 1,000 words/s"


def seconds(work):
    """CPU time to exhaust a lazy iterable."""
    gc.collect()
    start = time.process_time()
    deque(work, maxlen=0)
    return time.process_time() - start


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def time_loading(config):
    nlp = spacy.blank("en")
    memory, start = resident_megabytes(), time.process_time()
    pipe = nlp.add_pipe("polysynset", config=config)
    added = time.process_time()
    nlp(SHORT_SENTENCE)
    return pipe, {
        "add_pipe, s": added - start,
        "add_pipe and first sentence, s": time.process_time() - start,
        "add_pipe and first sentence, MB": resident_megabytes() - memory,
        "of numba, wn and simplemma, imported": sum(name in sys.modules for name in HEAVY_MODULES),
    }


def time_stream(pipe, texts):
    tokenizer = spacy.blank("en").tokenizer
    first, second = ([tokenizer(text) for text in texts] for _ in range(2))
    thousands = sum(map(len, first)) / 1000
    warm = seconds(map(tokenizer, texts))
    first_pass, repeated = seconds(pipe.pipe(first)), seconds(pipe.pipe(second))
    return {
        "warm tokeniser, 1,000 words/s": thousands / warm,
        FIRST_PASS: thousands / first_pass,
        "pipe, repeated, 1,000 words/s": thousands / repeated,
        "first pass, times the warm tokeniser's time": first_pass / warm,
    }


def time_latency(config, calls=2_000):
    bare, tagging = spacy.blank("en"), spacy.blank("en")
    tagging.add_pipe("polysynset", config=config)
    tagging(SHORT_SENTENCE)
    without, with_pipe = (seconds(map(nlp, [SHORT_SENTENCE] * calls)) for nlp in (bare, tagging))
    return {"added to nlp(short sentence), ms": 1000 * (with_pipe - without) / calls}


def time_long_docs(pipe, texts):
    nlp = spacy.blank("en")
    tokens = (token.text for text in cycle(texts) for token in nlp(text))
    words = list(islice(tokens, max(DOC_LENGTHS)))
    times = {}
    for length in DOC_LENGTHS:
        docs = [Doc(nlp.vocab, words[at : at + length]) for at in range(0, len(words), length)]
        times[f"{length:,}-token Docs, µs a token"] = 1e6 * seconds(map(pipe, docs)) / len(words)
    return times


def time_peers(analysed, ours):
    """The peers get their lemmas and POS for free, and are compared at their best."""
    from nltk.corpus import wordnet

    nlp, times = spacy.blank("en"), {}
    all_docs = list(DocBin().from_bytes(analysed).get_docs(nlp.vocab))
    wordnet.ensure_loaded()
    for name, tag in tagging_peers.doc_taggers(nlp).items():
        docs = all_docs[:FEW_SENTENCES] if name == tagging_peers.PYWSD else all_docs
        # Two read through one cache of synsets, which would warm the second's first pass.
        wordnet._synset_offset_cache.clear()
        for attempt in ("first pass", "repeated"):
            speed = sum(map(len, docs)) / 1000 / seconds(map(tag, docs))
            times[f"{name}, {attempt}, 1,000 words/s"] = speed
        times[f"our first pass, times the speed of {name} repeated"] = ours / speed
    return times


def time_encoder(config, texts):
    nlp = spacy.blank("en")
    docs = list(nlp.pipe(texts[:FEW_SENTENCES]))
    pipe = nlp.add_pipe("polysynset", config=config | {"encoder": True})
    nlp(SHORT_SENTENCE)
    return {ENCODER: sum(map(len, docs)) / 1000 / seconds(pipe.pipe(docs))}


def one_round(config, texts, analysed):
    pipe, times = time_loading(config)
    times |= time_stream(pipe, texts) | time_latency(config) | time_long_docs(pipe, texts)
    if analysed:
        times |= time_peers(analysed, times[FIRST_PASS])
        times |= time_encoder(config, texts)
    return times


def accuracy_figures(run):
    from spacy_polysynset.evaluate import all_words
    from spacy_polysynset.evaluate.figures import measure

    runs = {"pipe": run, "encoder": replace(run, config={"encoder": True})}
    ours = {name: all_words.evaluate(own).figures[0] for name, own in runs.items()}
    theirs = {name: measure(name, right) for name, right in tagging_peers.accuracies(run).items()}
    return [
        replace(figure, name=f"{name}, F1 on ALL", references={})
        for name, figure in (ours | theirs).items()
    ]


def plot(figures, path):
    """Our speeds are of a first pass, and the peers' of a repeated one."""
    values = {figure.name: figure.value for figure in figures}

    def speed(name, attempt):
        return 1000 * values[f"{name}, {attempt}, 1,000 words/s"]

    points = {
        label: (speed(name, attempt), values[f"{name}, F1 on ALL"])
        for label, name, attempt in [
            ("polysynset", "pipe", "first pass"),
            ("polysynset, encoder", "encoder", "first pass"),
            *((name, name, "repeated") for name in (tagging_peers.LESK, tagging_peers.PYWSD)),
        ]
    }
    tagging_peers.plot(points, {"spacy-wordnet": speed("spacy-wordnet", "repeated")}, path)


def main():
    # Imported here, to keep them out of the processes that measure add_pipe.
    from spacy_polysynset.corpus.lines import read_lines
    from spacy_polysynset.evaluate.figures import RESAMPLES, SEED, Figure
    from spacy_polysynset.evaluate.run import Run, load_trained

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("text", type=Path)
    parser.add_argument("--table", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--peers", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--data", type=Path, default=Path("assets"))
    parser.add_argument("--output", type=Path)
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()

    run = Run(options.table, options.data)
    texts = list(read_lines(run.file(options.text.resolve())))
    config = {"table": str(options.table)} if options.table else {}
    analysed = None
    if options.peers:
        analysed = DocBin(docs=load_trained("en").pipe(texts[:PEER_SENTENCES])).to_bytes()
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        jobs = [pool.submit(one_round, config, texts, analysed) for _ in range(options.rounds)]
        rounds = [job.result() for job in jobs]

    figures = []
    for name in rounds[0]:
        values = [times[name] for times in rounds]
        resamples = np.random.default_rng(SEED).choice(values, (RESAMPLES, len(values)))
        interval = np.percentile(np.median(resamples, axis=1), [2.5, 97.5]).round(3).tolist()
        figures.append(Figure(name, round(float(np.median(values)), 3), len(values), interval))
    notes = [
        f"Medians of rounds in fresh processes: CPU time, one thread, {len(texts):,} sentences."
    ]
    if options.peers:
        figures += accuracy_figures(run)
        notes.append(
            f"The peers tag the first {PEER_SENTENCES:,}, and pywsd and the encoder the first "
            f"{FEW_SENTENCES}. Peers are given lemmas and parts of speech, and so are all taggers "
            "on ALL. pywsd runs its simple Lesk on WordNet 3.0; spacy-wordnet picks no sense."
        )
        if options.plot:
            plot(figures, options.plot)
    result = run.result("speed", figures, notes, split=None)
    if options.output:
        result.save(options.output)
    print(result)


if __name__ == "__main__":
    main()
