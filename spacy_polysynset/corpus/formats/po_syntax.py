"""The entries of a PO file, in any layout that gettext's msgfmt accepts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from spacy_polysynset.corpus.encodings import codec_named
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.errors import CorpusError

MAX_STRING_CHARS = 200_000

# A keyword, a plural's index, a quoted string, a comment, or anything else. To save steps, a
# keyword takes its index and string along.
_TOKEN = re.compile(
    r"""(?=[^\s\#]) (msgctxt|msgid_plural|msgid|msgstr|domain)? \s* (?:\[\s*(\d{1,3})\s*\]\s*)?
    ( "[^"\\]*(?:\\.[^"\\]*)*" | (?=\#|$) )
    | (\#.*) | (\S.*)""",
    re.VERBOSE,
)
_PLAIN_STARTS = {"", "msgid ", "msgstr ", "msgctxt "}
_OBSOLETE = re.compile(r"#~\s*msgid\b")
_ESCAPE = re.compile(r"\\([0-7]{1,3}|x[\da-fA-F]+|.)")
_ESCAPED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
CHARSET = re.compile(r"charset=([\w.:-]+)")


@dataclass(slots=True)
class Entry:
    """A message. `strings` has the text of each keyword: "msgid", "msgstr[0]" and so on."""

    line: int = 0
    flags: list[str] = field(default_factory=list)
    strings: dict[str, str] = field(default_factory=dict)
    # Why the entry has no strings, if it has none.
    flaw: str | None = None
    has_escapes: bool = False

    @property
    def is_header(self) -> bool:
        return self.strings.get("msgid") == "" and "msgctxt" not in self.strings

    def unescaped(self, text: str) -> str:
        """Return one of the entry's strings without its escapes."""
        self.has_escapes = True
        return _ESCAPE.sub(_unescape, text)


def read_entries(file: InputFile, encoding: str | None) -> Iterator[Entry]:
    """Yield the entries, headers among them."""
    charset = encoding or "utf-8"
    for entry in _entries(file, encoding):
        strings = entry.strings
        if not encoding and not strings.get("msgid") and entry.is_header:
            declared = CHARSET.search(strings.get("msgstr", ""))
            charset = (declared and codec_named(declared[1])) or charset
        for keyword, text in strings.items() if entry.has_escapes else ():
            if _ESCAPED_BYTE.search(text):
                try:
                    strings[keyword] = text.encode(charset, "surrogateescape").decode(charset)
                except UnicodeError:
                    raise CorpusError(
                        f"{file}:{entry.line}: the escaped bytes are not {charset} text."
                    ) from None
        yield entry


def _entries(file: InputFile, encoding: str | None) -> Iterator[Entry]:
    entry, keyword = Entry(), ""
    for number, (word, index, string, comment, stray) in _tokens(file, encoding):
        if (comment or word not in ("", "msgstr")) and keyword.startswith("msgstr"):
            yield entry
            entry, keyword = Entry(), ""
        if comment:
            if comment.startswith(("#,", "#!")):
                entry.flags += comment[2:].replace(",", " ").split()
            elif not keyword and comment.startswith("#~") and _OBSOLETE.match(comment):
                yield Entry(number, flaw="obsolete entries")
                entry = Entry()
            continue
        keyword = f"{word or keyword}[{int(index)}]" if index else word or keyword
        strings = entry.strings
        is_misplaced = word == "msgstr" and "msgid" not in strings
        if stray or not keyword or is_misplaced or (word and keyword in strings):
            raise CorpusError(f'{file}:{number}: expected a PO line such as msgstr "text".')
        if string and keyword != "domain":
            text = entry.unescaped(string[1:-1]) if "\\" in string else string[1:-1]
            entry.line = entry.line or number
            strings[keyword] = text = strings.get(keyword, "") + text
            if len(text) > MAX_STRING_CHARS:
                raise _too_long(file, number)
    if entry.strings:
        yield entry


def _tokens(file: InputFile, encoding: str | None) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Yield the groups of each `_TOKEN` after its line. As in C, a backslash continues a line."""
    held = ""
    for number, line in enumerate(chain(read_lines(file, encoding), [""]), 1):
        if held:
            line, held = held + line, ""
        if not line:
            continue
        # Most lines are one plain token, and need no regular expression.
        start, _, rest = line.partition('"')
        if line[-1] == "\\":
            held = line[:-1]
            if len(held) > MAX_STRING_CHARS:
                raise _too_long(file, number)
        elif line[0] == "#":
            yield number, ("", "", "", line, "")
        elif start in _PLAIN_STARTS and rest.find('"') == len(rest) - 1 >= 0 and rest[-2:] != '\\"':
            yield number, (start[:-1], "", line[len(start) :], "", "")
        else:
            yield from ((number, token) for token in _TOKEN.findall(line))


def _too_long(file: InputFile, line: int) -> CorpusError:
    return CorpusError(f"{file}:{line}: a string is over {MAX_STRING_CHARS:,} characters.")


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] not in "01234567" and len(code) == 1:
        return _ESCAPED.get(code, code)
    byte = int(code[1:][-2:], 16) if code[0] == "x" else int(code, 8) & 0xFF
    # One character may take several escapes, in several strings, so bytes are decoded last.
    return bytes([byte]).decode("ascii", "surrogateescape")
