"""From the paths that a user gives to batches of passages."""

import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import zip_longest
from pathlib import Path

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus import formats
from spacy_polysynset.corpus.formats import conllu
from spacy_polysynset.corpus.inputs import InputFile, find_files
from spacy_polysynset.corpus.languages import language_of_file, language_of_folder
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.reading import read_corpora
from spacy_polysynset.corpus.rows import Corpus
from spacy_polysynset.errors import CorpusError, TableError
from spacy_polysynset.file_tagging.passages import Passage, Side
from spacy_polysynset.file_tagging.streams import Stream
from spacy_polysynset.table import Table

BATCH_PASSAGES = 1000
BATCH_CHARACTERS = 200_000


class Inputs:
    """Reads text or a parallel corpus, whichever the files hold, and counts what it leaves out."""

    def __init__(
        self, table: Table, options: ReadOptions, language: str | None, fallback: str
    ) -> None:
        """Text is in `language`; without one, in that of its file's name, else in `fallback`."""
        self.table = table
        self.options = options
        self.language = language
        self.fallback = fallback
        self.passages = 0
        self.languages: dict[str, None] = {}
        self.skipped: Counter[str] = Counter()

    def batches(self, paths: Sequence[Path]) -> Iterator[list[Passage]]:
        """Yield the passages of the files, or of stdin if there are none."""
        if self.options.format:
            formats.check_format(self.options.format)
        with ExitStack() as stack:
            files = [file for path in paths or [Path("-")] for file in _open(path, stack)]
            kinds = [self._kind(file) for file in files]
            named = set(map(_named_language, files)) - {None}
            if self.options.langs or len(named) > 1 or set(kinds) - set(formats.SIDE_READERS):
                streams = [file for file in files if isinstance(file, Stream)]
                saved = [_save(stream, stack) for stream in streams]
                given = [saved.pop(0) if is_stream(path) else path for path in paths] or saved
                for corpus in read_corpora(given, self.options):
                    yield from self._batched(self._parallel(corpus))
            else:
                for file, kind in zip(files, kinds, strict=True):
                    yield from self._monolingual(file, kind)

    def _kind(self, file: InputFile) -> str:
        if kind := self.options.format or formats.format_of_suffix(file.suffix):
            return kind
        kind = formats.format_of_content(file, self.options) or "lines"
        # Prose may hold tabs.
        return "lines" if kind == "tsv" and (self.language or isinstance(file, Stream)) else kind

    def _monolingual(self, file: InputFile, kind: str) -> Iterator[list[Passage]]:
        named = _named_language(file)
        # Extensions such as .srt are also codes of rare languages.
        if named and len(base_language(named)) > 2 and not self._in_table(named):
            named = None
        language = self.table.part(self.language or named or self.fallback).language
        self.languages[language] = None
        lines_read, name = 0, str(file)

        def lines() -> Iterator[str]:
            nonlocal lines_read
            for line in read_lines(file, self.options.encoding):
                lines_read += 1
                yield line

        def must_wait() -> bool:
            return isinstance(file, Stream) and lines_read == file.lines_arrived

        sides = _sides(lines(), name, kind)
        return self._batched((Passage({language: s}, name, n) for n, s in sides), must_wait)

    def _parallel(self, corpus: Corpus) -> Iterator[Passage]:
        known = {name: found for name in corpus.languages if (found := self._in_table(name))}
        if len(set(known.values())) < len(known):
            raise CorpusError(
                f"{corpus.files[0]}: the table does not tell {', '.join(known)} apart. "
                "Choose among the varieties with --langs."
            )
        wanted = self.language and self.table.part(self.language).language
        if not known or (wanted and wanted not in known.values()):
            raise CorpusError(
                f"{corpus.files[0]}: the corpus has {', '.join(corpus.languages)}, "
                f"and none of: {wanted or ', '.join(self.table.languages)}."
            )
        self.languages |= dict.fromkeys([wanted] if wanted else known.values())
        for file, line, sides in self._rows(corpus):
            for name in sides.keys() - known.keys():
                self.skipped[f"sides in {name}, which the table lacks"] += 1
            kept = {known[name]: side for name, side in sides.items() if name in known}
            yield Passage(kept, file, line, is_parallel=True)

    def _rows(self, corpus: Corpus) -> Iterator[tuple[str, int, dict[str, Side]]]:
        rows = corpus.rows()
        files = [InputFile(path, path) for path in corpus.files if path.is_file()]
        kinds = set(map(self._kind, files))
        if len(files) != len(corpus.languages) or kinds not in ({"lines"}, {"conllu"}):
            for row in rows:
                yield row.file, row.line, dict(row.texts)
            self.skipped += corpus.skipped
            return
        # With a file per language, the reader only checks that they match: it would leave out
        # untranslated lines, and most of CoNLL-U's columns.
        kind = kinds.pop()
        streams = [
            _sides(read_lines(file, self.options.encoding), str(file), kind) for file in files
        ]
        for numbered in zip_longest(*streams, fillvalue=(0, "")):
            next(rows, None)
            lines, sides = zip(*numbered, strict=True)
            by_language = dict(zip(corpus.languages, sides, strict=True))
            yield str(files[0]), lines[0] or max(lines), by_language
        self.skipped += corpus.passed_over

    def _in_table(self, language: str) -> str | None:
        with suppress(TableError):
            return self.table.part(language).language
        return None

    def _batched(
        self, passages: Iterable[Passage], must_wait: Callable[[], bool] = bool
    ) -> Iterator[list[Passage]]:
        batch, size = [], 0
        for passage in passages:
            batch.append(passage)
            self.passages += 1
            size += sum(map(len, passage.sides.values()))
            if len(batch) == BATCH_PASSAGES or size > BATCH_CHARACTERS or must_wait():
                yield batch
                batch, size = [], 0
        if batch:
            yield batch


def _sides(lines: Iterable[str], file: str, kind: str) -> Iterator[tuple[int, Side]]:
    return conllu.sentences(lines, file) if kind == "conllu" else enumerate(lines, 1)


def _named_language(file: InputFile) -> str | None:
    if isinstance(file, Stream):
        return None
    return language_of_file(file.path) or language_of_folder(file.path)


def is_stream(path: Path) -> bool:
    return str(path) == "-" or path.is_fifo() or path.is_char_device()


def _open(path: Path, stack: ExitStack) -> list[InputFile]:
    if str(path) == "-":
        return [Stream("stdin", sys.stdin.buffer)]  # type: ignore[arg-type]
    if is_stream(path):
        return [Stream(str(path), stack.enter_context(path.open("rb")))]
    if path.is_file() and not path.stat().st_size:
        return [InputFile(path, path)]
    if not (files := list(find_files(path))):
        raise CorpusError(f"{path}: holds no files.")
    return files


def _save(stream: Stream, stack: ExitStack) -> Path:
    """Copy a stream to a file, as the corpus readers make several passes."""
    folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="polysynset-"))
    path = Path(folder, stream.path.name)
    with path.open("wb") as file:
        file.writelines(stream.blocks())
    return path
