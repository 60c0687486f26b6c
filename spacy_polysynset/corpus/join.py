"""Corpora of different language pairs, joined into multilingual rows on their shared source."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from statistics import mode

from spacy_polysynset.corpus.rows import Corpus, Row
from spacy_polysynset.errors import CorpusError

_COLUMNS = ["context", "key", "language", "analysis", "wording"] + [
    f"{side}_{part}"
    for side in ("source", "target")
    for part in ("text", "written", "file", "line")
]


def join_related(corpora: list[Corpus]) -> list[Corpus]:
    """Join the bitexts that declare the same source language, or else have the same name."""
    families = defaultdict(list)
    for number, corpus in enumerate(corpora):
        declared = corpus.source_language
        family = (declared, None) if declared else (None, corpus.name)
        families[family if len(corpus.languages) == 2 else number].append(corpus)
    return [corpus for parts in families.values() for corpus in _join_family(parts)]


def _join_family(parts: list[Corpus]) -> Iterator[Corpus]:
    while len({frozenset(part.languages) for part in parts}) > 1:
        counts = Counter(language for part in parts for language in part.languages)
        source = parts[0].source_language or max(counts, key=lambda k: (counts[k], k == "en"))
        sharing = [part for part in parts if source in part.languages]
        parts = [part for part in parts if source not in part.languages]
        yield _join(sharing, source) if len(sharing) > 1 else sharing[0]
    yield from parts


def _join(parts: list[Corpus], source: str) -> Corpus:
    def side(row: Row, language: str) -> tuple[str, str | None, int, int]:
        file, line = row.origin(language)
        number = files.setdefault(file, len(files))
        return row.texts[language], row.written.get(language), number, line

    def records(skipped: Counter[str]) -> Iterator[tuple]:
        for part in parts:
            (target,) = set(part.languages) - {source}
            for row in part.read(skipped):
                analysis = None
                if row.tokens:
                    analysis = json.dumps([row.tokens, row.lemmas, [*row.links.items()]])
                # What counts as markup is judged beside each translation, so `texts` may differ.
                wording = " ".join(row.written.get(source, "").split()) or None
                yield (
                    *(row.context, row.key, target, analysis, wording),
                    *side(row, source),
                    *side(row, target),
                )

    def read(skipped: Counter[str]) -> Iterator[Row]:
        # An unnamed database spills to a private temporary file, so memory stays bounded.
        with closing(sqlite3.connect("", check_same_thread=False)) as db:
            try:
                db.execute(f"CREATE TABLE pair ({','.join(_COLUMNS)})")
                insert = f"INSERT INTO pair VALUES ({','.join('?' * len(_COLUMNS))})"
                db.executemany(insert, records(skipped))
                ordered = db.execute(
                    "SELECT * FROM pair ORDER BY min(rowid) OVER"
                    " (PARTITION BY context, coalesce(wording, source_text)), rowid"
                )
                file_names = list(files)
                for _, group in groupby(ordered, lambda pair: (pair[0], pair[4] or pair[5])):
                    yield from _combine(list(group), source, file_names)
            except sqlite3.OperationalError as error:
                raise CorpusError(f"Cannot join {name} in the temporary folder: {error}.") from None

    files: dict[str, int] = {}
    names = list(dict.fromkeys(part.name for part in parts))
    name = "+".join(names[:3]) + "+…" * (len(names) > 3)
    return Corpus(
        name,
        [file for part in parts for file in part.files],
        list(dict.fromkeys([source, *(language for part in parts for language in part.languages)])),
        read,
        parts[0].source_language,
        sum((part.passed_over for part in parts), Counter()),
    )


def _combine(pairs: list[tuple], source: str, files: list[str]) -> Iterable[Row]:
    """Deal out one sentence's translations: the nth of each language goes to the nth row."""
    by_key = len(pairs) > 1 and len({pair[2] for pair in pairs}) < len(pairs)
    text, source_written = mode(pair[5:7] for pair in pairs)
    rows: dict[tuple[str, int], Row] = {}
    dealt: dict[tuple[str, str], int] = {}
    for pair in pairs:
        context, key, language, analysis, *_, file, line = pair[:9]
        key = key if by_key else ""
        turn = dealt[key, language] = dealt.get((key, language), -1) + 1
        row = rows.get((key, turn))
        if row is None:
            row = rows[key, turn] = Row({source: text}, files[file], line, context=context)
            if source_written:
                row.written[source] = source_written
        row.texts[language], written, file, row.lines[language] = pair[9:]
        row.files[language] = files[file]
        if written:
            row.written[language] = written
        if analysis:
            tokens, lemmas, links = json.loads(analysis)
            row.tokens.update(tokens)
            row.lemmas.update(lemmas)
            row.links.update({tuple(pair): list(map(tuple, found)) for pair, found in links})
    return rows.values()
