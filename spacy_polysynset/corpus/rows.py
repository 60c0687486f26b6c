"""What every reader yields."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from spacy_polysynset.errors import CorpusError

# Reasons for leaving something out that several readers share.
EMPTY_SIDE = "empty sides"
NO_TRANSLATION = "rows without text in two languages"
NOT_CHOSEN = "rows without two of the chosen languages"
NOT_TO_TRANSLATE = "entries marked as not to be translated"
OTHER_LANGUAGES = "files in other languages"
UNTRANSLATED = "untranslated entries"
FUZZY = "fuzzy or draft entries"


class UnknownLayoutError(CorpusError):
    """A file whose format or languages are not evident. Inside a folder it is passed over."""


@dataclass(slots=True)
class Row:
    """One sentence in two or more languages, and where it came from."""

    # The words of each language, without markup or placeholders.
    texts: dict[str, str]
    file: str
    line: int
    # The rest is filled in only by formats that bring their own analysis.
    tokens: dict[str, list[str]] = field(default_factory=dict)
    lemmas: dict[str, list[str]] = field(default_factory=dict)
    # (language, language) -> pairs of 0-based positions in `tokens`
    links: dict[tuple[str, str], list[tuple[int, int]]] = field(default_factory=dict)
    # A gettext msgctxt. Rows of different contexts are never joined.
    context: str = ""
    # A unit's ID, which settles what joins what when a source sentence repeats.
    key: str = ""
    # By language, for those whose own differ from `file`, `line` and `texts`. Rows may share one.
    files: dict[str, str] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)

    def origin(self, language: str) -> tuple[str, int]:
        """Return the file and line of one language's text."""
        return self.files.get(language, self.file), self.lines.get(language, self.line)

    def as_written(self, language: str) -> str:
        """Return one language's text with its markup and placeholders."""
        return self.written.get(language, self.texts[language])


@dataclass
class Corpus:
    """Rows that belong together. `read` yields them, and counts what it leaves out."""

    name: str
    files: list[Path]
    languages: list[str]
    read: Callable[[Counter[str]], Iterator[Row]]
    source_language: str | None = None
    # Files, sheets and columns that are not read, known before the first row.
    passed_over: Counter[str] = field(default_factory=Counter)
    # Reason -> count, with `passed_over`. Complete once `rows()` has been run through.
    skipped: Counter[str] = field(default_factory=Counter)
    # A quicker `read`, if the format has one, that may leave out all but the given languages.
    read_chosen: Callable[[Counter[str], Collection[str]], Iterator[Row]] | None = None

    def rows(self) -> Iterator[Row]:
        """Stream the rows from the start."""
        self.skipped.clear()
        self.skipped.update(self.passed_over)
        return self.read(self.skipped)
