"""Time every command and public call, each beside a floor that is measured in the same run.

    python benchmarks/interfaces.py news.en news.fr [--table TABLE] [--only calls,readers]

The files are plain text and translate each other, one sentence a line. `consistency` needs a
--table that has a concordance. Times are CPU time, with that of child processes; "cores" is CPU
time over wall time. `build` and `align` have scripts of their own.
"""

import argparse
import json
import pickle
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from urllib.request import urlopen

from tagging import SHORT_SENTENCE, seconds

# isort: split
# `tagging` has set the number of threads by now.
import spacy
from read_speed import write_formats
from spacy.tokens import DocBin

from spacy_polysynset import Table
from spacy_polysynset.corpus import read
from spacy_polysynset.display import render
from spacy_polysynset.export import export_table
from spacy_polysynset.export.exporters import exporters
from spacy_polysynset.features import bag_of_synsets, token_arrays
from spacy_polysynset.file_tagging.records import WRITERS

SENTENCES = 2_000
COMMAND = [sys.executable, "-m", "spacy_polysynset"]
TOKENISE = """
import spacy, sys
for path in sys.argv[1:]:
    sum(map(len, spacy.blank(path[-2:]).pipe(open(path, encoding="utf-8").read().splitlines())))
"""


def show(name, cpu, floor, note=""):
    print(f"  {name:38}{1000 * cpu:9.1f} ms{cpu / floor:8.2f}x  {note}".rstrip(), flush=True)


def compare(jobs, rounds=2):
    """Time functions over their items. The first job is the floor."""
    floor = None
    for name, (function, items) in jobs.items():
        cpu = min(seconds(map(function, items)) for _ in range(rounds))
        floor = floor or cpu
        each = f"{1e6 * cpu / len(items):,.1f} µs a call" if len(items) > 1 else ""
        show(name, cpu, floor, each)
    print()


def run(command):
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def serve_one_page(command):
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            urlopen(f"{server.stderr.readline().split()[2]}?q=bank").close()
        finally:
            server.terminate()


def compare_commands(commands, rounds=1):
    """Time whole processes. The first is the floor."""

    def once(command):
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        (serve_one_page if "serve" in command else run)(command)
        after, wall = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - start
        return sum(after[:2]) - sum(before[:2]), wall

    floor = None
    for name, command in commands.items():
        cpu, wall = min(once(command) for _ in range(rounds))
        floor = floor or cpu
        show(name, cpu, floor, f"{cpu / wall:.1f} cores")
    print()


class Suite:
    def __init__(self, english, french, table, scratch):
        self.table, self.scratch = table, scratch
        self.sides = {
            language: path.read_text("utf-8").splitlines()
            for language, path in (("en", english), ("fr", french))
        }
        self.with_table = ["--table", table] if table else []

    def files(self, languages, lines=None):
        paths = [self.scratch / f"text-{lines}.{language}" for language in languages]
        for path, language in zip(paths, languages, strict=True):
            path.write_text("\n".join([*self.sides[language][:lines], ""]), "utf-8")
        return paths

    def pipeline(self):
        nlp = spacy.blank("en")
        return nlp, nlp.add_pipe("polysynset", config={"table": self.table})

    def start_up(self):
        python, table = [sys.executable, "-c"], [self.table] if self.table else []
        commands = {
            "import typer, numpy": [*python, "import typer, numpy"],
            "--help": [*COMMAND, "--help"],
            "read, ten rows": [*COMMAND, "read", *self.files(self.sides, 10)],
            "lookup": [*COMMAND, "lookup", "bank", *self.with_table],
            "lookup --lang": [*COMMAND, "lookup", "bank", "--lang", "en", *self.with_table],
            "lookup, a pattern": [*COMMAND, "lookup", "bank*", *self.with_table],
            "serve, to the first page": [*COMMAND, "serve", *table, "--port", "0"],
        }
        if self.table:
            commands["consistency"] = [*COMMAND, "consistency", *table]
        compare_commands(commands, rounds=2)
        for language in self.sides:
            file = self.files([language], 1)
            commands = {
                f"tokenise one line, {language}": [*python, TOKENISE, *file],
                f"tag one line, {language}": [*COMMAND, "tag", *file, *self.with_table],
            }
            compare_commands(commands)

    def tag(self, languages=("en",)):
        files, name = self.files(languages), " and ".join(languages)
        commands = {f"tokenise, {name}": [sys.executable, "-c", TOKENISE, *files]}
        for format in WRITERS:
            output = ["--format", format, "-o", self.scratch / "tagged"]
            commands[f"tag --format {format}"] = [*COMMAND, "tag", *files, *output]
            commands[f"tag --format {format}"] += self.with_table
        compare_commands(commands)

    def tag_corpus(self):
        self.tag(("en", "fr"))

    def calls(self):
        (nlp, pipe), french = self.pipeline(), spacy.blank("fr")
        texts, translations = (side[:SENTENCES] for side in self.sides.values())
        docs, table = list(nlp.pipe(texts)), pipe.table
        tokens = [token for doc in docs for token in doc]
        spans = [span for doc in docs for span in doc._.polysynsets]
        words = [span[0] for span in spans[:: len(spans) // len(docs)]][: len(docs)]
        pairs = [(doc, {"fr": french(text)}) for doc, text in zip(docs, translations, strict=True)]
        translate = partial(pipe.translate, language="fr")
        jobs = {
            "tokenise": (nlp.tokenizer, texts),
            "nlp(text)": (nlp, texts),
            "nlp.pipe": (lambda texts: list(nlp.pipe(texts)), [texts]),
            "doc._.polysynsets": (lambda doc: doc._.polysynsets, docs),
            "translate, one word a sentence": (translate, words),
            "translate, words in order": (translate, [span[0] for span in spans[: len(docs)]]),
            "translate_words, a sentence": (partial(pipe.translate_words, language="fr"), docs),
            "table[id]": (table.get, [span.label_ for span in spans[: len(docs)]]),
            "table.lookup": (lambda word: table.lookup(word.text, "en"), words),
            "bag_of_synsets": (partial(bag_of_synsets, table=table), [docs]),
            "token_arrays": (partial(token_arrays, table=table), docs),
            "display.render": (partial(render, table=table, jupyter=False), docs),
            "tag_parallel": (lambda pair: pipe.tag_parallel(*pair), pairs),
            "pipe_parallel": (lambda pairs: list(pipe.pipe_parallel(pairs)), [pairs]),
        }
        compare(jobs)
        spacy.tokens.Token.set_extension("plain", default="", force=True)
        jobs = {
            "a plain extension of a token": (lambda token: token._.plain, tokens[: len(spans)]),
            "token._.polysynset": (lambda token: token._.polysynset, tokens[: len(spans)]),
            "span._.polysynset": (lambda span: span._.polysynset, spans),
        }
        compare(jobs)
        long = nlp(" ".join(texts))
        jobs = {
            "tokenise one long doc": (nlp.tokenizer, [long.text]),
            "nlp(text)": (nlp, [long.text]),
            "doc._.polysynsets": (lambda doc: doc._.polysynsets, [long]),
            "translate, one word in a hundred": (translate, list(long)[::100]),
            "token_arrays, by sentence": (
                partial(token_arrays, table=table),
                [long[at : at + 25] for at in range(0, len(long), 25)],
            ),
            "display.render, 20 spans": (
                partial(render, table=table, jupyter=False),
                [long[at : at + 25] for at in range(0, 500, 25)],
            ),
        }
        compare(jobs)

    def storage(self):
        nlp, pipe = self.pipeline()
        blank, folder = spacy.blank("en"), self.scratch / "saved"
        folder.mkdir()
        blank.to_disk(folder / "blank")
        nlp.to_disk(folder / "ours")
        jobs = {
            "spacy.load, a blank pipeline": (spacy.load, [folder / "blank"]),
            "spacy.load and one sentence": (
                lambda path: spacy.load(path)(SHORT_SENTENCE),
                [folder / "ours"],
            ),
            "nlp.to_disk": (nlp.to_disk, [folder / "ours"]),
            "pickle and unpickle, blank": (lambda nlp: pickle.loads(pickle.dumps(nlp)), [blank]),
            "pickle and unpickle": (lambda nlp: pickle.loads(pickle.dumps(nlp)), [nlp]),
            "Table()": (Table, [self.table]),
            "table.to_disk": (pipe.table.to_disk, [folder / "table"]),
        }
        compare(jobs)

        def round_trip(docs):
            content = DocBin(docs=docs, store_user_data=True).to_bytes()
            return list(DocBin(store_user_data=True).from_bytes(content).get_docs(blank.vocab))

        texts = self.sides["en"][:SENTENCES]
        jobs = {
            "DocBin and back, untagged": (round_trip, [list(blank.pipe(texts))]),
            "DocBin and back": (round_trip, [list(nlp.pipe(texts))]),
        }
        compare(jobs)

    def exports(self):
        def export(format):
            return export_table(self.table, self.scratch / "terms", format=format)

        jobs = {
            "json.dumps of the exported entries": (json.dumps, [list(export("jsonl"))]),
            "every synset": (lambda path: list(Table(path).values()), [self.table]),
        }
        compare(jobs | {f"export {name}": (export, [name]) for name in exporters.get_all()}, 1)

    def readers(self):
        def count(paths):
            return sum(1 for _ in read(paths, langs="en,de"))

        def split_words(paths):
            return [line.split() for path in paths for line in path.read_text("utf-8").split("\n")]

        sides = ([" ".join(line.split()) for line in side] for side in self.sides.values())
        pairs = [pair for pair in zip(*sides, strict=True) if all(pair)][: 4 * SENTENCES]
        formats = write_formats(self.scratch, pairs)
        jobs = {"split the lines into words": (split_words, [formats["lines"]])}
        compare(jobs | {f"read {name}": (count, [paths]) for name, paths in formats.items()})


def main():
    sections = ["start_up", "tag", "tag_corpus", "calls", "storage", "exports", "readers"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("english", type=Path)
    parser.add_argument("french", type=Path)
    parser.add_argument("--table")
    parser.add_argument("--only", default=",".join(sections), help="default: %(default)s")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        suite = Suite(options.english, options.french, options.table, Path(scratch))
        for section in options.only.split(","):
            print(section)
            getattr(suite, section)()


if __name__ == "__main__":
    main()
