"""Gettext PO catalogues."""

import gettext
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus.formats.keys import KEYED, are_keyed, is_key
from spacy_polysynset.corpus.formats.po_syntax import Entry, read_entries
from spacy_polysynset.corpus.formats.sides import target_language
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import (
    is_beyond_latin,
    language_of_file,
    language_of_folder,
    parse_language,
)
from spacy_polysynset.corpus.markup import Hints, plain_row
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import FUZZY, UNTRANSLATED, Corpus, Row, UnknownLayoutError
from spacy_polysynset.errors import CorpusError

_SAMPLE_ENTRIES = 200
# GNOME's and KDE's entries for the translators' names.
_CREDITS = re.compile(r"translator[-_ ]credits$|(?:_: )?(?:NAME|EMAIL) OF TRANSLATORS")
_PRINTF_FLAGS = {f"{name}-format" for name in ("c", "objc", "python", "php", "perl", "javascript")}
_BRACE_FLAGS = {f"{name}-format" for name in ("python-brace", "perl-brace", "csharp", "java")}
# About half of all English messages of several words have one of these.
_ENGLISH = re.compile(r"(?i)\b(?:the|and|you|your|not|with|this|that|for|are|be|from|to|cannot)\b")
_MIN_TELLING = 10


def read_po(file: InputFile, options: ReadOptions) -> Corpus:
    """Read the finished translations of a catalogue. A plural gives a row for each number."""
    sample = list(islice(read_entries(file, options.encoding), _SAMPLE_ENTRIES))
    if not sample:
        raise UnknownLayoutError(f"{file}: the catalogue is empty.")
    headers = (entry for entry in read_entries(file, options.encoding) if entry.is_header)
    header = _fields(next(headers, Entry()))
    source = _source_language(file, header, sample, options)
    target = parse_language(header.get("language", "")) or target_language(file, source, options)
    # Catalogues in pt_BR/ often say just "pt".
    in_path = language_of_file(file.path) or language_of_folder(file.path)
    if in_path and base_language(in_path) == target:
        target = in_path
    if target == source:
        raise UnknownLayoutError(
            f"{file}: msgid and msgstr are both {source}. Name the msgids' with --source-lang."
        )
    plural_forms = _plural_forms(header.get("plural-forms", ""))
    usual = Hints(access_marker=header.get("x-accelerator-marker", ""))

    def read(skipped: Counter[str]) -> Iterator[Row]:
        origin = str(file)
        for entry in read_entries(file, options.encoding):
            strings = entry.strings
            if entry.is_header:
                _check_same_language(entry, target, file)
                continue
            forms = plural_forms if "msgid_plural" in strings else {"msgid": "msgstr"}
            pairs = [(strings.get(k, ""), strings[v]) for k, v in forms.items() if strings.get(v)]
            if flaw := _flaw(entry, pairs):
                skipped[flaw] += 1
                continue
            hints = _hints(entry, usual) if entry.flags or "msgid_plural" in strings else usual
            context = strings.get("msgctxt", "")
            for text, translation in pairs:
                sides = {source: text, target: translation}
                if row := plain_row(sides, origin, entry.line, skipped, hints):
                    row.context = context
                    yield row

    return Corpus(file.stem, [file.path], [source, target], read, source)


def _fields(header: Entry) -> dict[str, str]:
    lines = (line.partition(":") for line in header.strings.get("msgstr", "").split("\n"))
    return {name.strip().lower(): value.strip() for name, _, value in lines}


def _source_language(
    file: InputFile, header: dict[str, str], sample: list[Entry], options: ReadOptions
) -> str:
    """Return the language of the msgids, unless they are keys or it is in doubt."""
    pairs = [
        (strings["msgid"], strings["msgstr"])
        for strings in (entry.strings for entry in sample)
        if strings.get("msgid") and strings.get("msgstr")
    ]
    if "x-crowdin-sourcekey" in header or (not options.source_lang and are_keyed(pairs)):
        raise UnknownLayoutError(
            f"{file}: the msgids are keys, not text, and such catalogues cannot be read. "
            "Export the translations as XLIFF or TMX."
        )
    if named := options.source_lang or parse_language(header.get("x-source-language", "")):
        return named
    telling = [text for text, _ in pairs if _shows_its_language(text)]
    english = sum(bool(_ENGLISH.search(text)) for text in telling)
    if len(telling) >= max(_MIN_TELLING, len(pairs) / 5) and english * 20 < len(telling):
        raise UnknownLayoutError(
            f"{file}: the msgids do not look English. Name their language with --source-lang."
        )
    return "en"


def _shows_its_language(text: str) -> bool:
    """Whether a text is a phrase rather than a name, or is in another script than English."""
    return sum(word.isalpha() and word.islower() for word in text.split()) > 2 or is_beyond_latin(
        text
    )


def _check_same_language(header: Entry, target: str, file: InputFile) -> None:
    language = parse_language(_fields(header).get("language", "")) or target
    if base_language(language) != base_language(target):
        raise CorpusError(
            f"{file}:{header.line}: a second header names {language}, not {target}. "
            "Give each catalogue a file of its own."
        )


def _flaw(entry: Entry, pairs: list[tuple[str, str]]) -> str | None:
    """Return why an entry is left out, if it is."""
    if entry.is_obsolete:
        return "obsolete entries"
    if "fuzzy" in entry.flags:
        return FUZZY
    if not pairs:
        return UNTRANSLATED
    if _CREDITS.match(pairs[0][0]) or _CREDITS.match(entry.strings.get("msgctxt", "")):
        return "translators' credits"
    return KEYED if is_key(*pairs[0]) else None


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
