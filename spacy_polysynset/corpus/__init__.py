"""From files to rows."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from spacy_polysynset.corpus.rows import Row

__all__ = ["Row", "read"]


def read(paths: str | Path | Sequence[str | Path], **options: Any) -> Iterator[Row]:
    """Yield the rows of the given files and folders. The options are those of `ReadOptions`."""
    from spacy_polysynset.corpus.options import ReadOptions
    from spacy_polysynset.corpus.reading import read_corpora

    paths = [paths] if isinstance(paths, str | Path) else paths
    corpora = read_corpora(paths, ReadOptions(**options))
    return chain.from_iterable(corpus.rows() for corpus in corpora)
