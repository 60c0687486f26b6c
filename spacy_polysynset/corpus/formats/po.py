"""Gettext PO catalogues."""

import gettext
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus.formats.sides import target_language
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import language_of_file, language_of_folder, parse_language
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.corpus.markup import plain_texts
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import FUZZY, UNTRANSLATED, Corpus, Row, UnknownLayoutError
from spacy_polysynset.errors import CorpusError

MAX_STRING_CHARS = 200_000

_STRING = re.compile(r'(msgctxt|msgid|msgid_plural|msgstr(?:\[\d{1,2}\])?|)\s*"(.*)"')
_ESCAPE = re.compile(r"\\([0-7]{1,3}|x[\da-fA-F]{1,2}|.)")
_ESCAPED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


@dataclass
class _Entry:
    line: int = 0
    # Why the entry is left out, if it is.
    flaw: str = ""
    strings: dict[str, str] = field(default_factory=dict)


def read_po(file: InputFile, options: ReadOptions) -> Corpus:
    """Read the finished translations of a catalogue. A plural gives a row for each number."""
    first = next(_entries(file, options), None)
    if not first:
        raise UnknownLayoutError(f"{file}: the catalogue is empty.")
    fields = "" if first.strings.get("msgid") else first.strings.get("msgstr", "")
    header = dict(re.findall(r"^([\w-]+): *(.*)", fields, re.MULTILINE))
    source = options.source_lang or parse_language(header.get("X-Source-Language", "")) or "en"
    target = parse_language(header.get("Language", "")) or target_language(file, source, options)
    # Catalogues in pt_BR/ often say just "pt".
    in_path = language_of_file(file.path) or language_of_folder(file.path)
    if in_path and base_language(in_path) == target:
        target = in_path
    if target == source:
        raise UnknownLayoutError(
            f"{file}: msgid and msgstr are both {source}. Name the msgids' with --source-lang."
        )
    plural_forms = _plural_forms(header.get("Plural-Forms", ""))

    def read(skipped: Counter[str]) -> Iterator[Row]:
        origin = str(file)
        for entry in _entries(file, options):
            strings = entry.strings
            if strings.get("msgid") == "" and "msgctxt" not in strings:
                continue
            forms = plural_forms if "msgid_plural" in strings else {"msgid": "msgstr"}
            pairs = [(strings.get(k), strings[v]) for k, v in forms.items() if strings.get(v)]
            if entry.flaw or not pairs:
                skipped[entry.flaw or UNTRANSLATED] += 1
                continue
            for text, translation in pairs:
                if texts := plain_texts({source: text or "", target: translation}, skipped):
                    yield Row(texts, origin, entry.line, context=strings.get("msgctxt", ""))

    return Corpus(file.stem, [file.path], [source, target], read, source)


def _plural_forms(rule: str) -> dict[str, str]:
    """Return which msgstr translates the singular and the plural. In Arabic, the first is zero."""
    try:
        form = gettext.c2py(rule.partition("plural=")[2].split(";")[0])
        one, many = form(1), form(5)
    except (ValueError, ArithmeticError):
        one, many = 0, 1
    return {"msgid": f"msgstr[{one}]", "msgid_plural": f"msgstr[{many}]"}


def _entries(file: InputFile, options: ReadOptions) -> Iterator[_Entry]:
    entry, keyword = _Entry(), ""
    for number, line in enumerate(map(str.strip, read_lines(file, options.encoding)), 1):
        if not line:
            continue
        if keyword.startswith("msgstr") and line.startswith(("#", "msgid", "msgctxt")):
            yield entry
            entry, keyword = _Entry(), ""
        if line[0] == "#":
            if line.startswith("#,") and "fuzzy" in line:
                entry.flaw = FUZZY
            elif re.match(r"#~\s*msgid\s", line):
                yield _Entry(number, "obsolete entries")
                entry = _Entry()
            continue
        match = _STRING.fullmatch(line)
        if not match or not (match[1] or keyword) or match[1] in entry.strings:
            raise CorpusError(f'{file}:{number}: expected a PO line such as msgstr "text".')
        keyword, entry.line = match[1] or keyword, entry.line or number
        text = entry.strings.get(keyword, "") + _ESCAPE.sub(_unescape, match[2])
        if len(text) > MAX_STRING_CHARS:
            raise CorpusError(f"{file}:{number}: a string is over {MAX_STRING_CHARS:,} characters.")
        entry.strings[keyword] = text
    if keyword:
        yield entry


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)
