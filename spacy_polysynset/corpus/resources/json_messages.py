"""JSON files of one language's messages: i18next, ARB, Chrome, FormatJS and their like."""

import json
import re
from collections.abc import Iterator
from json import decoder, scanner
from typing import Any, NamedTuple

from spacy_polysynset.corpus.formats.c_syntax import COMMENT, GAP, STRING
from spacy_polysynset.corpus.formats.column_languages import is_role
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import guess_language, language_of_file, language_of_folder
from spacy_polysynset.corpus.lines import whole_text
from spacy_polysynset.corpus.resources.messages import Key, Message, item_step
from spacy_polysynset.errors import CorpusError

# A string, or what people add to JSON: a comment, or a comma after the last member. The search
# ends at a string or comment that is never closed.
_ADDITION = re.compile(rf'({STRING})|{COMMENT}|,(?={GAP}[}}\]])|((?:"|/\*)(?s:.*))')
_OBJECT = re.compile(rf"(?:```\w*)?{GAP}\{{")
_LIST_BY_ID = re.compile(r'\s*\[\s*\{\s*"id"\s*:[^{}]*"(?:translation|defaultMessage)"\s*:\s*"')
# Where a message is an object, one of these has its text, and the others are for translators.
_TEXT_FIELDS = "translation", "message", "defaultMessage", "string"
_NOTE_FIELDS = {
    *("description", "placeholders", "meaning", "context", "comment", "comments", "id", "hash"),
    *("developer_comment", "character_limit", "origin", "extractedComments"),
}
_METADATA = re.compile(r"@|//|\$schema$|_+comment|smartling$")
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:[-_]\w+)*")


class _Text(NamedTuple):
    text: str
    line: int


def holds_messages(file: InputFile, head: str) -> bool:
    """Whether a JSON file that starts with `head` has messages by key, rather than rows."""
    is_one_side = bool(language_of_file(file.path) or language_of_folder(file.path))
    if not _OBJECT.match(head):
        return is_one_side and bool(_LIST_BY_ID.match(head))
    record, rest = _first_object(head)
    if rest.lstrip(", \t\r\n").startswith("{"):
        return False
    if isinstance(inner := record.get("translation"), dict):
        record = inner
    # Among messages, "no" and "to" are just keys.
    sides = [k for k in record if isinstance(record[k], str) and (guess_language(k) or is_role(k))]
    return is_one_side or len(sides) < 2 or len(sides) * 2 <= len(record)


def _first_object(head: str) -> tuple[dict, str]:
    try:
        record, end = json.JSONDecoder(strict=False).raw_decode(head, head.index("{"))
    except (ValueError, RecursionError):
        return {}, ""
    return record, head[end:]


def json_messages(file: InputFile, encoding: str | None) -> Iterator[Message]:
    """Yield every string that is a message, at any depth."""
    try:
        top = _parse(whole_text(file, encoding))
        if isinstance(top, list):
            top = {own["id"].text: own for own in top if isinstance(own, dict) and _has(own, "id")}
        if isinstance(top, dict):
            yield from _messages(_without_notes(top), ())
    except json.JSONDecodeError as error:
        raise CorpusError(f"{file}:{error.lineno}: this is not valid JSON: {error.msg}.") from None
    except (ValueError, RecursionError):
        raise CorpusError(f"{file}: the JSON is nested too deep, or has a huge number.") from None


def _parse(text: str) -> Any:
    """Parse JSON, with a `_Text` for each value that is a string."""
    line, counted = 1, 0

    def parse_string(text: str, start: int, strict: bool) -> tuple[_Text, int]:
        nonlocal line, counted
        line, counted = line + text.count("\n", counted, start), start
        string, end = decoder.scanstring(text, start, strict)  # type: ignore[attr-defined]
        return _Text(string, line), end

    # The scanner in C takes no hook for strings.
    parser: Any = json.JSONDecoder(strict=False)
    parser.parse_string = parse_string
    parser.scan_once = scanner.py_make_scanner(parser)  # type: ignore[attr-defined]
    plain = _ADDITION.sub(lambda found: found[1] or found[2] or "\n" * found[0].count("\n"), text)
    return parser.decode(plain) if plain.strip() else {}


def _has(fields: dict, name: str) -> bool:
    return isinstance(fields.get(name), _Text)


def _without_notes(top: dict) -> dict:
    """Drop what describes the file, or its messages. Elsewhere, a "description" is a message."""
    top = {name: value for name, value in top.items() if not _describes_file(name, value)}
    objects = {name: value for name, value in top.items() if isinstance(value, dict)}
    texts = {
        name: next(fields[field] for field in _TEXT_FIELDS if field in fields)
        for name, fields in objects.items()
        if any(_has(fields, field) for field in _TEXT_FIELDS)
        and fields.keys() <= {*_TEXT_FIELDS, *_NOTE_FIELDS}
    }
    return top | texts if len(texts) > len(top) * 0.9 else top


def _describes_file(name: str, value: object) -> bool:
    if name in ("locale", "lang", "language") and isinstance(value, _Text):
        return bool(_LANGUAGE_CODE.fullmatch(value.text) and guess_language(value.text))
    return bool(_METADATA.match(name))


def _messages(value: object, key: Key) -> Iterator[Message]:
    if isinstance(value, _Text):
        yield Message(key, *value)
    elif isinstance(value, dict):
        for name, inner in value.items():
            if not _METADATA.match(name):
                yield from _messages(inner, (*key, name))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _messages(inner, (*key, item_step(index, len(value))))
