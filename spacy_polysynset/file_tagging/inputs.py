"""From the paths that a user gives to batches of passages."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import zip_longest
from pathlib import Path

from spacy_polysynset._shared.output import printable
from spacy_polysynset._shared.overwriting import STANDARD
from spacy_polysynset.corpus import formats
from spacy_polysynset.corpus.formats import conllu
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import parse_language
from spacy_polysynset.corpus.lines import read_lines, read_text
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.reading import read_corpora
from spacy_polysynset.corpus.rows import Corpus, UnknownLayoutError
from spacy_polysynset.errors import CorpusError
from spacy_polysynset.file_tagging.file_languages import FileLanguages
from spacy_polysynset.file_tagging.passages import Passage, Side
from spacy_polysynset.file_tagging.sentence_ids import SentenceIds
from spacy_polysynset.file_tagging.streams import Stream, is_stream, open_input
from spacy_polysynset.file_tagging.text_columns import COLUMN_FORMATS, TextColumn, is_header
from spacy_polysynset.table import Table

BATCH_PASSAGES = 1000
BATCH_CHARACTERS = 200_000
_SAMPLE_CHARACTERS = 10_000
_CONLLU_FORM = re.compile(r"^\d+\t([^\t]+)", re.MULTILINE)


class Inputs:
    """Reads text or a parallel corpus, whichever the files hold, and counts what it leaves out."""

    def __init__(
        self,
        table: Table,
        options: ReadOptions,
        language: str | None,
        fallback: str,
        column: str | None = None,
    ) -> None:
        """Text is in `language`; without one, in that of its file's name, else in `fallback`."""
        self.table = table
        self.options = options
        self.language = language
        self.column = column
        self.passages = 0
        self.blank_sides = 0
        self.languages: dict[str, None] = {}
        self.skipped: Counter[str] = Counter()
        self._file_languages = FileLanguages(table, language or fallback)
        self._ids: SentenceIds | None = None
        # The temporary copy of a stream -> the stream's name.
        self._streams: dict[str, str] = {}

    def batches(self, paths: Sequence[Path]) -> Iterator[list[Passage]]:
        """Yield the passages of the files, or of stdin if there are none."""
        if self.options.format:
            formats.check_format(self.options.format)
        with ExitStack() as stack:
            paths = paths or [STANDARD]
            files = [file for path in paths for file in open_input(path, stack)]
            kinds = list(map(self._kind, files))
            if "conllu" in kinds and len(files) > 1:
                self._ids = SentenceIds()
            if self.options.langs or not self._are_plain_text(files, kinds):
                copies = [self._saved(*pair, stack) for pair in zip(files, kinds, strict=True)]
                saved = (copy.disk for copy, f in zip(copies, files, strict=True) if copy is not f)
                given = [next(saved) if is_stream(path) else path for path in paths]
                if corpora := self._corpora(given, kinds):
                    for corpus in corpora:
                        yield from self._batched(self._parallel(corpus))
                    return
                files = copies
            for file, kind in zip(files, kinds, strict=True):
                yield from (self._column if kind in COLUMN_FORMATS else self._text)(file, kind)

    def _kind(self, file: InputFile) -> str:
        if kind := self.options.format or formats.format_of_suffix(file.suffix):
            return kind
        kind, is_piped = formats.format_of_content(file, self.options), isinstance(file, Stream)
        if kind not in (None, "tsv"):
            return kind
        if self.column or (is_piped and is_header(self._start(file).partition("\n")[0])):
            return "csv"
        # Prose may hold tabs.
        return "tsv" if kind and not self.language and not is_piped else "lines"

    def _start(self, file: InputFile) -> str:
        return next(read_text(file, self.options.encoding), "")[:_SAMPLE_CHARACTERS]

    def _sample(self, file: InputFile) -> str:
        start = self._start(file)
        return " ".join(_CONLLU_FORM.findall(start)) if self._kind(file) == "conllu" else start

    def _are_plain_text(self, files: list[InputFile], kinds: list[str]) -> bool:
        are_sides = set(kinds) <= formats.SIDE_READERS.keys()
        return are_sides and not self._file_languages.are_several(files, self._sample)

    def _saved(self, file: InputFile, kind: str, stack: ExitStack) -> InputFile:
        if not isinstance(file, Stream):
            return file
        copy = file.saved(".csv" if kind == "csv" else "", stack)
        self._streams[str(copy.disk)] = str(file)
        return copy

    def _corpora(self, paths: list[Path], kinds: list[str]) -> list[Corpus]:
        """Return no corpus for tables that may have one language."""
        others = set(kinds) - formats.SIDE_READERS.keys()
        may_be_columns = others and others <= COLUMN_FORMATS and not self.options.langs
        if self.column:
            if not may_be_columns:
                raise CorpusError("--column is for CSV, TSV or JSON Lines, without --langs.")
            return []
        try:
            return read_corpora(paths, self.options)
        except UnknownLayoutError:
            if not may_be_columns:
                raise
            return []

    def _language(self, file: InputFile, sample: Callable[[], str]) -> str:
        return self.table.part(self.language or self._file_languages.of(file, sample)).language

    def _text(self, file: InputFile, kind: str) -> Iterator[list[Passage]]:
        language = self._language(file, partial(self._sample, file))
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

    def _column(self, file: InputFile, kind: str) -> Iterator[list[Passage]]:
        column = TextColumn(file, kind, self.options, self.column, self.language)
        if column.language and not self.language:
            default = self.table.part(column.language).language
        else:
            default = self._language(file, lambda: column.sample)

        def passages() -> Iterator[Passage]:
            for line, text, stated in column:
                language = self._in_table(parse_language(stated) or stated) if stated else default
                if language and (language == default or not self.language):
                    self.languages[language] = None
                    yield Passage({language: text}, str(file), line)
                else:
                    self.skipped[f"rows in {printable(stated)}"] += 1

        self.skipped += column.passed_over
        return self._batched(passages())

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
            yield Passage(kept, self._streams.get(file, file), line, is_parallel=True)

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
        return self._file_languages.in_table(language)

    def _batched(
        self, passages: Iterable[Passage], must_wait: Callable[[], bool] = bool
    ) -> Iterator[list[Passage]]:
        batch, size = [], 0
        for passage in passages:
            batch.append(passage)
            self.passages += 1
            passage.name = str(self.passages)
            if self._ids:
                self._ids.make_unique(passage)
            for side in passage.sides.values():
                size += len(side)
                self.blank_sides += isinstance(side, str) and not side.strip()
            if len(batch) == BATCH_PASSAGES or size > BATCH_CHARACTERS or must_wait():
                yield batch
                batch, size = [], 0
        if batch:
            yield batch


def _sides(lines: Iterable[str], file: str, kind: str) -> Iterator[tuple[int, Side]]:
    return conllu.sentences(lines, file) if kind == "conllu" else enumerate(lines, 1)
