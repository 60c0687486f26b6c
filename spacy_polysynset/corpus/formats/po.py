"""Gettext catalogues, as PO or compiled to MO."""

import gettext
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus.formats.english import is_not_english
from spacy_polysynset.corpus.formats.keys import KEYED, are_keyed, is_key
from spacy_polysynset.corpus.formats.mo import compiled_entries, is_compiled
from spacy_polysynset.corpus.formats.po_syntax import Entry, read_entries
from spacy_polysynset.corpus.formats.sides import target_language
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import (
    language_of_file,
    language_of_folder,
    parse_language,
)
from spacy_polysynset.corpus.lines import read_text
from spacy_polysynset.corpus.markup import Hints, plain_row
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import FUZZY, UNTRANSLATED, Corpus, Row, UnknownLayoutError
from spacy_polysynset.errors import CorpusError

_SAMPLE_ENTRIES = 200
_HEADER = re.compile(r'msgid\s*""\s*(?:#|msgstr)')
# GNOME's and KDE's entries for the translators' names.
_CREDITS = re.compile(r"translator[-_ ]credits$|(?:_: )?(?:NAME|EMAIL) OF TRANSLATORS")
_PRINTF_FLAGS = {f"{name}-format" for name in ("c", "objc", "python", "php", "perl", "javascript")}
_BRACE_FLAGS = {f"{name}-format" for name in ("python-brace", "perl-brace", "csharp", "java")}


class Catalogue:
    """A PO or MO file's header and entries."""

    def __init__(self, file: InputFile, encoding: str | None) -> None:
        self.file = file
        self._entries = partial(
            compiled_entries if is_compiled(file) else read_entries, file, encoding
        )
        entries = self._entries()
        first = list(islice(entries, _SAMPLE_ENTRIES))
        self.is_empty = not first
        header = next((entry for entry in first if entry.is_header), None)
        if not header and any(map(_HEADER.search, read_text(file, encoding))):
            header = next((entry for entry in entries if entry.is_header), None)
        self.header = _fields(header or Entry())
        # The first msgids that have a msgstr, with it.
        self.sample = [
            (strings["msgid"], strings["msgstr"])
            for strings in (entry.strings for entry in first)
            if strings.get("msgid") and strings.get("msgstr")
        ]

    def has_keys(self, options: ReadOptions) -> bool:
        """Whether the msgids are keys. Naming their language says that they are not."""
        is_marked = "x-crowdin-sourcekey" in self.header
        return is_marked or (not options.source_lang and are_keyed(self.sample))

    def translations(
        self, language: str | None = None
    ) -> Iterator[tuple[Entry, list[tuple[str, str]], str | None]]:
        """Yield each entry, its msgids with their msgstrs, and why it is left out, if it is."""
        forms = _plural_forms(self.header.get("plural-forms", "")).items()
        for entry in self._entries():
            strings = entry.strings
            msgid = strings.get("msgid", "")
            if not msgid and entry.is_header:
                if language:
                    _check_same_language(entry, language, self.file)
                continue
            if "msgid_plural" in strings:
                pairs = [(strings.get(k, ""), strings[v]) for k, v in forms if strings.get(v)]
            else:
                pairs = [(msgid, strings["msgstr"])] if strings.get("msgstr") else []
            yield entry, pairs, _flaw(entry, pairs)


def read_po(file: InputFile, options: ReadOptions) -> Corpus:
    """Read the finished translations of a catalogue. A plural gives a row for each number."""
    catalogue = Catalogue(file, options.encoding)
    if catalogue.is_empty:
        raise UnknownLayoutError(f"{file}: the catalogue is empty.")
    header, source = catalogue.header, _source_language(catalogue, options)
    target = parse_language(header.get("language", "")) or target_language(file, source, options)
    # Catalogues in pt_BR/ often say just "pt".
    in_path = language_of_file(file.path) or language_of_folder(file.path)
    if in_path and base_language(in_path) == target:
        target = in_path
    if target == source:
        raise UnknownLayoutError(
            f"{file}: msgid and msgstr are both {source}. Name the msgids' with --source-lang."
        )
    usual = Hints(access_marker=header.get("x-accelerator-marker", ""))

    def read(skipped: Counter[str]) -> Iterator[Row]:
        origin = str(file)
        for entry, pairs, flaw in catalogue.translations(target):
            if flaw or is_key(*pairs[0]):
                skipped[flaw or KEYED] += 1
                continue
            strings = entry.strings
            hints = _hints(entry, usual) if entry.flags or "msgid_plural" in strings else usual
            for text, translation in pairs:
                sides = {source: text, target: translation}
                if row := plain_row(sides, origin, entry.line, skipped, hints):
                    row.context = strings.get("msgctxt", "")
                    yield row

    return Corpus(file.stem, [file.path], [source, target], read, source)


def compiled_twins(files: list[InputFile], encoding: str | None) -> set[InputFile]:
    """Return the MO files that were compiled from one of the PO files, and would count twice."""
    sources = {file.path.parent / file.stem: file for file in files if file.suffix == "po"}
    compiled = [file for file in files if sources and file.suffix in ("mo", "gmo")]
    twins = {file for file in compiled if file.path.parent / file.stem in sources}
    if elsewhere := [file for file in compiled if file not in twins]:
        known = set().union(*(_pair_hashes(file, encoding) for file in sources.values()))
        twins |= {file for file in elsewhere if _pair_hashes(file, encoding) <= known}
    return twins


def _pair_hashes(file: InputFile, encoding: str | None) -> set[int]:
    return {
        hash(pair) for _, pairs, _ in Catalogue(file, encoding).translations() for pair in pairs
    }


def _fields(header: Entry) -> dict[str, str]:
    lines = (line.partition(":") for line in header.strings.get("msgstr", "").split("\n"))
    return {name.strip().lower(): value.strip() for name, _, value in lines}


def _source_language(catalogue: Catalogue, options: ReadOptions) -> str:
    """Return the language of the msgids, unless they are keys or it is in doubt."""
    if catalogue.has_keys(options):
        raise UnknownLayoutError(
            f"{catalogue.file}: the msgids are keys, not text. Give this catalogue together with "
            "that of another language, or name the msgids' language with --source-lang."
        )
    declared = parse_language(catalogue.header.get("x-source-language", ""))
    if named := options.source_lang or declared:
        return named
    if is_not_english([text for text, _ in catalogue.sample]):
        raise UnknownLayoutError(
            f"{catalogue.file}: the msgids do not look English. "
            "Name their language with --source-lang."
        )
    return "en"


def _check_same_language(header: Entry, target: str, file: InputFile) -> None:
    language = parse_language(_fields(header).get("language", "")) or target
    if base_language(language) != base_language(target):
        raise CorpusError(
            f"{file}:{header.line}: a second header names {language}, not {target}. "
            "Give each catalogue a file of its own."
        )


def _flaw(entry: Entry, pairs: list[tuple[str, str]]) -> str | None:
    """Return why an entry is left out, if it is."""
    if entry.flaw:
        return entry.flaw
    if "fuzzy" in entry.flags:
        return FUZZY
    if not pairs:
        return UNTRANSLATED
    if _CREDITS.match(pairs[0][0]) or _CREDITS.match(entry.strings.get("msgctxt", "")):
        return "translators' credits"
    return None


def _hints(entry: Entry, usual: Hints) -> Hints:
    printf, sigils = None, ""
    for flag in entry.flags:
        if flag.removeprefix("no-") in _PRINTF_FLAGS:
            printf = printf or flag in _PRINTF_FLAGS
        sigils += "{" * (flag in _BRACE_FLAGS) + "$" * (flag == "sh-format")
    return Hints(printf, sigils, usual.access_marker, entry.strings.get("msgid_plural", ""))


def _plural_forms(rule: str) -> dict[str, str]:
    """Return which msgstr translates the singular and the plural. In Arabic, the first is zero."""
    try:
        form = gettext.c2py(rule.partition("plural=")[2].split(";")[0])
        one, many = form(1), form(5)
    except (ValueError, ArithmeticError):
        one, many = 0, 1
    return {"msgid": f"msgstr[{one}]", "msgid_plural": f"msgstr[{many}]"}
