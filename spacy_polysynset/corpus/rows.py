"""What every reader yields."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(slots=True)
class Row:
    """One sentence in two or more languages, and where it came from."""

    texts: dict[str, str]
    file: str
    line: int
    # The rest is filled in only by formats that bring their own analysis.
    tokens: dict[str, list[str]] = field(default_factory=dict)
    lemmas: dict[str, list[str]] = field(default_factory=dict)
    # (language, language) -> pairs of 0-based positions in `tokens`
    links: dict[tuple[str, str], list[tuple[int, int]]] = field(default_factory=dict)
    # What tells apart units with the same source text: a msgctxt, an XLIFF id.
    context: str = ""


@dataclass
class Corpus:
    """Rows that belong together. `read` yields them, and counts what it leaves out."""

    name: str
    files: list[Path]
    languages: list[str]
    read: Callable[[Counter[str]], Iterator[Row]]
    source_language: str | None = None
    # Reason -> count. Complete once `rows()` has been run through.
    skipped: Counter[str] = field(default_factory=Counter)

    def rows(self) -> Iterator[Row]:
        """Stream the rows from the start."""
        self.skipped.clear()
        return self.read(self.skipped)
