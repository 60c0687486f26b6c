"""From the paths that a user gives to corpora."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus import formats
from spacy_polysynset.corpus.formats.po import compiled_twins
from spacy_polysynset.corpus.given_links import with_links
from spacy_polysynset.corpus.inputs import InputFile, find_files, left_out
from spacy_polysynset.corpus.join import join_related
from spacy_polysynset.corpus.languages import (
    guess_language,
    language_of_folder,
    require_language,
    split_name,
    split_pair,
    uncompressed,
)
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.resources.corpora import Resources
from spacy_polysynset.corpus.rows import OTHER_LANGUAGES, Corpus, Row, UnknownLayoutError
from spacy_polysynset.corpus.varieties import name_languages, relabel, select_languages
from spacy_polysynset.errors import CorpusError

__all__ = ["Corpus", "read_corpora"]

_DOCUMENTATION = re.compile(
    r"_?(readme|licen[cs]e|copying|notice|about)(\.|$)|(?-i:SOURCE\b)", re.I
)


def read_corpora(paths: Sequence[str | Path], options: ReadOptions | None = None) -> list[Corpus]:
    """Find the corpora in the given files, folders and archives."""
    options = _checked(options or ReadOptions())
    files: dict[Path, InputFile] = {}
    for path in paths:
        for file in find_files(Path(path).expanduser()):
            files.setdefault(file.path.absolute(), file)
    finder = _Finder(options)
    corpora = finder.find(list(files.values()))
    if not corpora:
        given = ", ".join(map(str, paths)) or "Nothing"
        raise next(iter(finder.doubts), CorpusError(f"{given}: no corpus files found."))
    if options.links:
        if len(corpora) > 1 or len(corpora[0].languages) != 2 or not finder.one_row_a_line:
            raise CorpusError("--links needs one bitext: two line-aligned files, or one with |||.")
        corpora = [with_links(corpora[0], options.links, options.links_base)]
    corpora = _choose_and_join(corpora, options, finder.passed_over)
    corpora[0].passed_over += finder.passed_over
    return _refusing_emptiness(_named_apart(corpora))


def _checked(options: ReadOptions) -> ReadOptions:
    if options.format:
        formats.check_format(options.format)
    langs = [k if k == "-" else require_language(k, "--langs") for k in options.langs]
    named = [language for language in langs if language != "-"]
    if langs and not 1 < len(named) == len(set(named)):
        raise CorpusError("--langs needs two or more different languages, such as en,de.")
    merged = [require_language(k, "--merge-varieties") for k in options.merge_varieties]
    source = options.source_lang and require_language(options.source_lang, "--source-lang")
    return options.model_copy(
        update={"langs": tuple(langs), "merge_varieties": tuple(merged), "source_lang": source}
    )


class _Finder:
    """Sorts files into corpora, and keeps track of those that belong to none."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.passed_over: Counter[str] = Counter()
        self.doubts: list[CorpusError] = []
        self.one_row_a_line = True
        self._kind = cache(partial(formats.format_of_file, options=options))
        self._strays: list[InputFile] = []
        self._documents: list[tuple[str, dict[str, InputFile]]] = []

    def find(self, files: list[InputFile]) -> list[Corpus]:
        resources = Resources(
            {file: self._kind(file) for file in self._readable(files)}, self.options
        )
        self.passed_over += resources.passed_over
        self.doubts[:0] = resources.doubts
        self.one_row_a_line = not resources.corpora
        corpora, loose = resources.corpora, []
        for (kind, _, name), group in self._grouped(resources.other_files).items():
            sides = {_language_and_stem(file)[0] or "": file for file in group}
            if kind in formats.SIDE_READERS and len(sides) > 1 and not self._stand_alone(group):
                if len(sides) < len(group):
                    twin = next(file for file in group if file not in sides.values())
                    other = sides[_language_and_stem(twin)[0] or ""]
                    raise CorpusError(f"{twin} and {other} are the same side. Give only one.")
                corpora += self._read_sides(kind, name, sides)
            else:
                loose += group
        unread = []
        for file in loose:
            # In a folder, --langs must not turn any stray table into a corpus.
            found = self._read_file(file, by_position=file.named)
            corpora += [found] if found else []
            unread += [] if found else [file]
        named = [file for file in unread if file.named]
        corpora += self._pair_up(named) if named else []
        corpora += [self._read_documents()] if self._documents else []
        retry = not corpora and self.options.langs
        for file in unread:
            if retry and (found := self._read_file(file, by_position=True)):
                corpora.append(found)
            elif not file.named:
                self._strays.append(file)
        self.passed_over += left_out("files that are no corpus or name no languages", self._strays)
        return corpora

    def _readable(self, files: list[InputFile]) -> Iterator[InputFile]:
        """Yield the files that may hold translations."""
        twins = compiled_twins(files, self.options.encoding)
        for file in files:
            name, language = file.path.name, _language_and_stem(file)[0]
            # A shell's * brings in the README with the rest.
            is_note = _DOCUMENTATION.match(name) and not language and len(files) > 2
            is_other = not file.named and formats.NOT_CORPORA.fullmatch(file.suffix)
            is_setting = not file.named and formats.SETTINGS.fullmatch(name)
            if file in twins:
                self.passed_over["MO files that repeat a PO file"] += 1
            elif is_setting or (
                (is_note or is_other) and not formats.format_of_suffix(file.suffix)
            ):
                self._strays.append(file)
            elif refusal := formats.refusal(file, self.options):
                if file.named:
                    raise refusal
                self.doubts.append(refusal)
                self._strays.append(file)
            else:
                yield file

    def _grouped(self, files: list[InputFile]) -> dict[tuple, list[InputFile]]:
        groups: dict[tuple, list[InputFile]] = defaultdict(list)
        for file in files:
            language, stem = _language_and_stem(file)
            kind = self._kind(file) or "lines"
            if language and kind in formats.SIDE_READERS:
                groups[kind, stem, _corpus_name(stem)].append(file)
            else:
                groups[None, file.path, ""].append(file)
        return groups

    def _stand_alone(self, files: list[InputFile]) -> bool:
        """Whether files named like sides (deu.txt, fra.txt) each hold a bitext of their own."""
        if self._kind(files[0]) or (files[0].suffix.isalpha() and guess_language(files[0].suffix)):
            return False
        return all(
            formats.format_of_content(file, self.options) not in (None, "conllu") for file in files
        )

    def _read_file(self, file: InputFile, by_position: bool) -> Corpus | None:
        options = self.options
        kind = self._kind(file) or formats.format_of_content(file, options)
        if not by_position:
            options = options.model_copy(update={"langs": ()})
        if not kind or kind in formats.SIDE_READERS:
            language = _language_and_stem(file)[0]
            if language:
                self.doubts.append(CorpusError(f"{file}: found no translation of this file."))
            return None
        try:
            corpus = formats.readers.get(kind)(file, options)
        except UnknownLayoutError as error:
            if file.named:
                raise
            self.doubts.insert(0, error)
            return None
        if read_chosen := corpus.read_chosen:
            corpus.read = lambda skipped: read_chosen(skipped, self.options.langs)
        self.one_row_a_line &= kind == "bitext"
        name = split_pair(corpus.name)[1]
        language, stem = split_name(name + ".txt")
        if language and base_language(language) in map(base_language, corpus.languages):
            name = stem.removesuffix("txt").rstrip(".")
        return replace(corpus, name=name or file.path.absolute().parent.name)

    def _pair_up(self, files: list[InputFile]) -> list[Corpus]:
        """Make one corpus of the files that the user gave and that found no partner by name."""
        languages = [_language_and_stem(file)[0] for file in files]
        if len(files) == 1:
            raise CorpusError(
                f"{files[0]}: found no translation in this file or beside it. Give one file per "
                "language (corpus.en corpus.de), or name the file's format with --input-format."
            )
        unclear = None in languages or len(set(languages)) < len(files)
        if unclear and len(self.options.langs) == len(files):
            languages = list(self.options.langs)
        if None in languages:
            raise CorpusError(
                f"{files[languages.index(None)]}: the name holds no known language. Rename the "
                "files (corpus.en corpus.de), or give their languages in order: --langs en,de."
            )
        if len(set(languages)) < len(files):
            raise CorpusError(
                f"Cannot tell which of {', '.join(map(str, files))} belong together. "
                "Give the files of one corpus one name: corpus.en corpus.de."
            )
        sides = {k: file for k, file in zip(languages, files, strict=True) if k and k != "-"}
        name = _corpus_name(_language_and_stem(files[0])[1])
        return self._read_sides(self._kind(files[0]) or "lines", name, sides)

    def _read_sides(self, kind: str, name: str, sides: dict[str, InputFile]) -> list[Corpus]:
        """Return the files' corpus; or none, if they are a document, to be read with the rest."""
        wanted = set(map(base_language, self.options.langs))
        kept = {
            language: file for language, file in sides.items() if base_language(language) in wanted
        }
        # A bitext stays whole, as its other side may be what it is joined on.
        sides = kept if len(kept) > 1 else sides
        self.one_row_a_line &= kind == "lines" and not self.options.documents
        if kind == "lines" and self.options.documents:
            self._documents.append((name, sides))
            return []
        return [formats.SIDE_READERS[kind](name, sides, self.options)]

    def _read_documents(self) -> Corpus:
        """Several documents are named after the folder that holds them all."""
        # Only now, as the sentence aligner needs numba.
        from spacy_polysynset.corpus.formats.documents import read_documents

        names, documents = zip(*self._documents, strict=True)
        folder = os.path.commonpath([f.path.absolute() for own in documents for f in own.values()])
        name = names[0] if len(names) == 1 else _corpus_name(Path(folder, "txt"))
        return read_documents(name, documents, self.options)


def _language_and_stem(file: InputFile) -> tuple[str | None, Path]:
    """Return a file's language, and its path without that: what its translations share."""
    language, stem = split_name(file.path.name)
    if language:
        return language, file.path.parent / (stem or "txt")
    if language := language_of_folder(file.path):
        return language, file.path.parent.parent / uncompressed(file.path.name)
    return None, file.path


def _corpus_name(stem: Path) -> str:
    name = re.sub(r"(^|\.)(txt|conllu)$", "", split_pair(stem.name)[1])
    return name or split_pair(stem.absolute().parent.name)[1] or "corpus"


def _choose_and_join(
    corpora: list[Corpus], options: ReadOptions, passed_over: Counter[str]
) -> list[Corpus]:
    names = name_languages(corpora, options.merge_varieties)
    wanted = [language for language in options.langs if language != "-"]
    kept = select_languages(wanted, names) if wanted else set(names.values())
    named = [relabel(corpus, names) for corpus in corpora]
    # A bitext with one wanted language is of use only when joined on its other language.
    useful = [
        corpus
        for corpus in named
        if kept & (set(corpus.languages) - {corpus.source_language})
        and (len(corpus.languages) > 1)
        and (len(kept & set(corpus.languages)) > 1 or not _is_stray(corpus, named, kept))
    ]
    joined = [relabel(corpus, {name: name for name in kept}) for corpus in join_related(useful)]
    chosen = [corpus for corpus in joined if len(corpus.languages) > 1]
    if not chosen:
        raise CorpusError(f"No corpus has two of these languages: {', '.join(sorted(kept))}.")
    if unused := sum(len(c.files) for c in corpora) - sum(len(c.files) for c in chosen):
        passed_over[OTHER_LANGUAGES] += unused
    return chosen


def _is_stray(corpus: Corpus, corpora: list[Corpus], kept: set[str]) -> bool:
    """Whether no bitext brings a second wanted language to this one's unwanted side."""
    unwanted = set(corpus.languages) - kept
    return not any(
        unwanted & set(other.languages) and kept & set(other.languages) - set(corpus.languages)
        for other in corpora
    )


def _named_apart(corpora: list[Corpus]) -> list[Corpus]:
    seen: Counter[str] = Counter()
    for corpus in corpora:
        seen[corpus.name] += 1
        if seen[corpus.name] > 1:
            corpus.name += f"-{seen[corpus.name]}"
    return corpora


def _refusing_emptiness(corpora: list[Corpus]) -> list[Corpus]:
    """Make reading fail once every corpus has turned out to hold no row."""
    empty: set[str] = set()

    def guarded(corpus: Corpus) -> Corpus:
        def read(skipped: Counter[str]) -> Iterator[Row]:
            rows = corpus.read(skipped)
            if first := next(rows, None):
                yield first
                yield from rows
                return
            empty.add(corpus.name)
            if len(empty) == len(corpora):
                why = "".join(f"; {reason}: {count}" for reason, count in skipped.items())
                raise CorpusError(f"{corpus.files[0]}: the corpus is empty{why}.")

        return replace(corpus, read=read, skipped=Counter())

    return [guarded(corpus) for corpus in corpora]
