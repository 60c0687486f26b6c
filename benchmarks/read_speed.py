"""Time each reader beside a peer, or measure the memory that a large TMX takes.

    python benchmarks/read_speed.py corpus.en corpus.de [--rows 30000]
    python benchmarks/read_speed.py memory.tmx... [--rows 30000]
    python benchmarks/read_speed.py corpus.en corpus.de --tmx-megabytes 1000

The sentences of the bitext are written out in every format, and the units of a real TMX are
repeated up to --rows. The peer: pip install translate-toolkit
"""

import argparse
import csv
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from itertools import count, cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

from spacy_polysynset.corpus import read
from spacy_polysynset.corpus.lines import read_lines


def write_tmx(path, pairs, megabytes=None):
    with path.open("w", encoding="utf-8") as out:
        out.write('<tmx version="1.4"><header srclang="en"/><body>\n')
        for number, (en, de) in enumerate(pairs):
            out.write(
                f'<tu>\n <tuv xml:lang="en"><seg>{escape(en)}</seg></tuv>\n'
                f' <tuv xml:lang="de"><seg>{escape(de)}</seg></tuv>\n</tu>\n'
            )
            if megabytes and number % 1000 == 0 and out.tell() > megabytes * 1e6:
                break
        out.write("</body></tmx>\n")


def android_string(number, string):
    return f'<string name="k{number}">{escape(json.dumps(string, ensure_ascii=False))}</string>'


def write_formats(folder, pairs):
    """Write `pairs` in each format, and return each format's files."""
    import openpyxl

    def text(name, lines):
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return folder / name

    def quoted(string):
        return json.dumps(string, ensure_ascii=False)

    def treebank(side):
        for pair in pairs:
            for number, word in enumerate(pair[side].split(), 1):
                yield f"{number}\t{word}\t{word}" + "\t_" * 7
            yield ""

    def giza():
        for en, de in pairs:
            yield f"# Sentence pair\n{de}\nNULL ({{ }}) " + " ({ 1 }) ".join([*en.split(), ""])

    def keyed(suffix, entry, start="", end=""):
        return [
            text(f"{language}.{suffix}", [start, *map(entry, count(), side), end])
            for language, side in zip(("en", "de"), zip(*pairs, strict=True), strict=True)
        ]

    write_tmx(folder / "c.tmx", pairs)
    with (folder / "c.csv").open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([("en", "de"), *pairs])
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for pair in [("en", "de"), *pairs]:
        sheet.append(pair)
    book.save(folder / "c.xlsx")
    xliff = [
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">',
        '<file original="c" source-language="en" target-language="de"><body>',
        *(
            f'<trans-unit id="{n}"><source>{escape(en)}</source>'
            f"<target>{escape(de)}</target></trans-unit>"
            for n, (en, de) in enumerate(pairs)
        ),
        "</body></file></xliff>",
    ]
    po = (f"msgid {quoted(en)}\nmsgstr {quoted(de)}\n" for en, de in pairs)
    jsonl = (quoted({"en": en, "de": de}) for en, de in pairs)
    return {
        "lines": [text("c.en", (p[0] for p in pairs)), text("c.de", (p[1] for p in pairs))],
        "bitext": [text("c.txt", map(" ||| ".join, pairs))],
        "tsv": [text("c.tsv", map("\t".join, [("en", "de"), *pairs]))],
        "csv": [folder / "c.csv"],
        "jsonl": [text("c.jsonl", jsonl)],
        "po": [text("de.po", po)],
        "tmx": [folder / "c.tmx"],
        "xliff": [text("c.xlf", xliff)],
        "android": keyed("xml", android_string, "<resources>", "</resources>"),
        "properties": keyed("properties", lambda n, string: f"k{n}={quoted(string)[1:-1]}"),
        "strings": keyed("strings", lambda n, string: f'"k{n}" = {quoted(string)};'),
        "messages": keyed("json", lambda n, string: f'"k{n}": {quoted(string)},', "{", "}"),
        "xlsx": [folder / "c.xlsx"],
        "giza": [text("c.A3.final", giza())],
        "conllu": [text("c.en.conllu", treebank(0)), text("c.de.conllu", treebank(1))],
    }


def with_toolkit(path):
    from translate.storage import factory

    return ((unit.source, unit.target) for unit in factory.getobject(str(path)).units)


def seconds_a_row(reader, *arguments, **options):
    """Return the best CPU time of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        rows = sum(1 for _ in reader(*arguments, **options))
        times.append((time.process_time() - start) / rows)
    return min(times)


def timed_line(name, paths, with_peer, **options):
    ours = seconds_a_row(read, paths, **options)
    line = f"{name:28}{ours * 1e6:7.1f} µs of CPU a row"
    if with_peer:
        peer = seconds_a_row(with_toolkit, paths[0])
        line += f"   translate-toolkit {peer * 1e6:6.1f}   {peer / ours:.1f}x"
    return line


def compare(folder, pairs):
    for name, paths in write_formats(folder, pairs).items():
        print(timed_line(name, paths, name in ("tmx", "xliff", "po"), langs="en,de"), flush=True)


def compare_real_tmx(folder, path, rows):
    text = re.sub(r"<\?xml.*?>", "", "\n".join(read_lines(path)))
    start, stop = re.search(r"<tu[\s>]", text).start(), text.rindex("</tu>") + len("</tu>")
    units = text[start:stop] * (rows // text.count("</tu>"))
    (folder / "real.tmx").write_text(text[:start] + units + text[stop:], encoding="utf-8")
    files = [folder / "real.tmx"]
    print(timed_line(Path(path).name, files, with_peer=True), flush=True)
    if len(languages := list(next(read(files)).texts)) > 2:
        # translate-toolkit gives only the first two.
        print(timed_line("  its first two languages", files, with_peer=True, langs=languages[:2]))


def measure_memory(folder, pairs, megabytes):
    path = folder / "large.tmx"
    write_tmx(path, cycle(pairs), megabytes)
    command = [sys.executable, "-m", "spacy_polysynset", "read", path]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"{path.stat().st_size / 1e6:,.0f} MB of TMX: {usage.ru_maxrss / 1024:.0f} MB of memory "
        f"at most, {usage.ru_utime + usage.ru_stime:.0f} s of CPU"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+")
    parser.add_argument("--rows", type=int, default=30_000)
    parser.add_argument("--tmx-megabytes", type=int)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.files[0].endswith(".tmx"):
            for path in arguments.files:
                compare_real_tmx(Path(folder), path, arguments.rows)
            return
        rows = islice(read(arguments.files, langs="en,de"), arguments.rows)
        pairs = [tuple(" ".join(row.texts[k].split()) for k in ("en", "de")) for row in rows]
        if arguments.tmx_megabytes:
            measure_memory(Path(folder), pairs, arguments.tmx_megabytes)
        else:
            compare(Path(folder), pairs)


if __name__ == "__main__":
    main()
