"""An encoder's vectors, kept in the build's work folder so that no passage is encoded twice."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from spacy_polysynset._shared.progress import track
from spacy_polysynset.tagging.readers.network import WordEncoder

_PASSAGES_PER_COMMIT = 500


def encode_passages(
    encoder: WordEncoder, passages: Sequence[Sequence[str]], folder: Path, description: str
) -> Iterator[np.ndarray]:
    """Yield each passage's word vectors, the same whether or not they were kept."""
    with closing(sqlite3.connect(folder / f"encodings-{encoder.fingerprint}.sqlite", 60)) as kept:
        kept.execute("PRAGMA journal_mode = WAL")
        kept.execute("CREATE TABLE IF NOT EXISTS passages (text TEXT PRIMARY KEY, step, levels)")
        for start in track(range(0, len(passages), _PASSAGES_PER_COMMIT), description):
            new = []
            for words in passages[start : start + _PASSAGES_PER_COMMIT]:
                text = "\t".join(words)
                row = kept.execute("SELECT * FROM passages WHERE text = ?", [text]).fetchone()
                if row is None:
                    vectors = encoder.encode(words)
                    step = float(abs(vectors).max()) / 127 + 1e-12
                    row = text, step, np.rint(vectors / step).astype(np.int8).tobytes()
                    new.append(row)
                yield np.frombuffer(row[2], np.int8).reshape(len(words), -1) * np.float32(row[1])
            with kept:
                kept.executemany("INSERT OR IGNORE INTO passages VALUES (?, ?, ?)", new)
