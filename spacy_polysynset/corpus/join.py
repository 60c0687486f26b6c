"""Corpora of different language pairs, joined into multilingual rows on their shared source."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from operator import itemgetter

from spacy_polysynset.corpus.rows import Corpus, Row


def join(name: str, parts: list[Corpus], source: str) -> Corpus:
    """Return one corpus whose rows each hold a source sentence and its translations."""

    def records(skipped: Counter[str]) -> Iterator[tuple]:
        for part in parts:
            for row in part.read(skipped):
                text = row.texts.pop(source)
                for language, translation in row.texts.items():
                    yield text, language, translation, row.file, row.line

    def read(skipped: Counter[str]) -> Iterator[Row]:
        with closing(sqlite3.connect("")) as db:
            db.execute("CREATE TABLE pair (source, language, text, file, line)")
            db.executemany("INSERT INTO pair VALUES (?, ?, ?, ?, ?)", records(skipped))
            ordered = db.execute(
                "SELECT * FROM pair ORDER BY min(rowid) OVER (PARTITION BY source), rowid"
            )
            for text, group in groupby(ordered, itemgetter(0)):
                rows: list[Row] = []
                seen: dict[str, int] = {}
                for _, language, translation, file, line in group:
                    place = seen[language] = seen.get(language, -1) + 1
                    if place == len(rows):
                        rows.append(Row({source: text}, file, line))
                    rows[place].texts[language] = translation
                yield from rows

    languages = [source, *(language for part in parts for language in part.languages)]
    files = [file for part in parts for file in part.files]
    return Corpus(name, files, list(dict.fromkeys(languages)), read)
