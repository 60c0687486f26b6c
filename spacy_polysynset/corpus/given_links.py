"""Another aligner's links, in the Pharaoh format, checked against their sentences."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.corpus.rows import Corpus, Row
from spacy_polysynset.errors import CorpusError

Links = list[tuple[int, int]]

# "-" is a sure link; gold files mark a possible one with "p" or "?". A score may follow.
_LINK = re.compile(r"(\d{1,9})([-p?])(\d{1,9})(?:[-:/][\d.e-]+)?")
# Aligners written in C split at these alone; those in Python also at a no-break space.
split_at_ascii_spaces = re.compile(r"[^ \t\r\n\f\v]+").findall


def with_links(corpus: Corpus, path: Path, first: int | None) -> Corpus:
    """Return the bitext with the links in `path`, whose first word is number `first`."""
    if first not in (None, 0, 1):
        raise CorpusError("--links-base must be 0 or 1.")
    first, split = _conventions(corpus, path, first)
    source, target = corpus.languages

    def read(skipped: Counter[str]) -> Iterator[Row]:
        for row, sure, possible in _beside_rows(corpus, path, skipped):
            row.tokens = {language: split(text) for language, text in row.texts.items()}
            row.links = {(source, target): sorted({(i - first, j - first) for i, j in sure})}
            if possible:
                skipped["links marked as only possible"] += len(possible)
            yield row

    return replace(corpus, read=read)


def _conventions(
    corpus: Corpus, path: Path, first: int | None
) -> tuple[int, Callable[[str], list[str]]]:
    """Find how the file counts and splits words: the ways under which every link fits."""
    splitters: list[Callable[[str], list[str]]] = [split_at_ascii_spaces, str.split]
    fitting = [(n, split) for split in splitters for n in (0, 1) if first in (None, n)]
    for row, sure, possible in _beside_rows(corpus, path, Counter()):
        if not sure and not possible:
            continue
        sides = list(zip(corpus.languages, zip(*sure, *possible, strict=True), strict=True))
        fitting = [
            (n, split)
            for n, split in fitting
            if all(n <= min(at) and max(at) - n < len(split(row.texts[k])) for k, at in sides)
        ]
        if not fitting:
            sizes = " and ".join(f"{len(row.texts[k].split())} {k}" for k in corpus.languages)
            raise CorpusError(
                f"{path}:{row.line}: a link points outside the sentences, which have {sizes} "
                "words. Give the text that was aligned, source first."
            )
    if len({n for n, _ in fitting}) > 1:
        raise CorpusError(f"{path}: words may count from 0 or from 1. Say which with --links-base.")
    return fitting[0]


def _beside_rows(
    corpus: Corpus, path: Path, skipped: Counter[str]
) -> Iterator[tuple[Row, Links, Links]]:
    lines = enumerate(read_lines(path), 1)
    for row in corpus.read(skipped):
        line = next((line for number, line in lines if number == row.line), None)
        if line is None:
            raise CorpusError(f"{path}: has no line for {row.file}:{row.line}.")
        sure: Links = []
        possible: Links = []
        for word in line.split():
            link = _LINK.fullmatch(word)
            if not link:
                raise CorpusError(f"{path}:{row.line}: {word[:40]!r} is not a link such as 0-1.")
            (sure if link[2] == "-" else possible).append((int(link[1]), int(link[3])))
        yield row, sure, possible
    for number, line in lines:
        if line.strip():
            raise CorpusError(f"{path}:{number}: there are links here but no sentence pair.")
