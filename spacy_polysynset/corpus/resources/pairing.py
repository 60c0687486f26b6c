"""From the messages of several languages to rows, by their keys."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from spacy_polysynset._shared.words import base_language, has_letter
from spacy_polysynset.corpus.formats.keys import KEYED, is_key
from spacy_polysynset.corpus.markup import Hints, plain_row
from spacy_polysynset.corpus.resources.messages import Message
from spacy_polysynset.corpus.rows import UNTRANSLATED, Row

_HINTS = Hints(sigils="{$")
# Numbers, colours, switches, addresses, paths and names in code.
_NOT_TEXT = re.compile(
    r"true|false|null|#[\da-fA-F]+|[\w:+]+://\S+|(?=.*\w[._]\w)[\w./:@-]*\w", re.ASCII
)
_STAND_INS = "__STRING_NOT_TRANSLATED__", "__NOT_TRANSLATED__"
_PLURAL_FORM = re.compile(r"(.+[._])(zero|one|two|few|many|other|plural|[0-5])")
# A language that lacks the general form has its last one instead. i18next once numbered them.
_GENERAL_FORMS = {"other": ("many", "few"), "plural": tuple("543210")}


class Found(NamedTuple):
    """A message, and the file that it is in."""

    message: Message
    file: str


# One language's messages, by their keys' steps joined with dots.
Side = dict[str, Found]


def keys_as_source(sides: Mapping[str, Side], source: str) -> Side:
    """Return the keys as the source's messages, where a project keys its messages by their text."""
    written = sides.get(source, {})
    everywhere = {key: found for side in (*sides.values(), written) for key, found in side.items()}
    phrases = {key for key, (message, _) in everywhere.items() if " " in message.key[-1]}
    worded = sum(message.text not in ("", message.key[-1]) for message, _ in written.values())
    is_usual = len(phrases) * 3 > len(everywhere) >= worded * 2
    empty = {key for key, (message, _) in written.items() if not message.text}
    taken = everywhere.keys() - (written.keys() - empty) if is_usual else empty & phrases
    return {
        key: Found(message._replace(text=message.key[-1], flaw=_key_flaw(message)), file)
        for key, (message, file) in everywhere.items()
        if key in taken
    }


def _key_flaw(message: Message) -> str | None:
    return KEYED if is_key(message.key[-1], message.text) else None


def paired_rows(sides: Mapping[str, Side], source: str, skipped: Counter[str]) -> Iterator[Row]:
    """Yield a row for each key, in the order of the source. Without one, any key will do."""
    leading = sides.get(source) or {k: v for side in sides.values() for k, v in side.items()}
    unused = {language: dict(side) for language, side in sides.items()}
    for key, (lead, _) in leading.items():
        found = {
            language: own
            for language, side in unused.items()
            if (own := side.pop(key, None) or _general_form(key, side, leading))
        }
        if source in found and (flaw := _source_flaw(lead)):
            skipped[flaw] += 1
        elif row := _row(found, source, len(sides), skipped):
            row.key = key
            yield row
    for key in (key for side in unused.values() for key in side):
        form = _PLURAL_FORM.fullmatch(key)
        is_form = form and any(form[1] + general in leading for general in _GENERAL_FORMS)
        skipped[f"{'plural forms' if is_form else 'keys'} that the source lacks"] += 1


def _general_form(key: str, side: Side, leading: Side) -> Found | None:
    if key.endswith(tuple(_GENERAL_FORMS)) and (form := _PLURAL_FORM.fullmatch(key)):
        for other in (form[1] + name for name in _GENERAL_FORMS[form[2]]):
            if other in side and other not in leading:
                return side.pop(other)
    return None


def _source_flaw(message: Message) -> str | None:
    is_text = has_letter(message.text) and not _NOT_TEXT.fullmatch(message.text.strip())
    return message.flaw or (None if is_text else "values that are not text")


def _row(found: dict[str, Found], source: str, count: int, skipped: Counter[str]) -> Row | None:
    """Return the row of one key. `count` is the number of languages that should have it."""
    original = found[source].message.text.strip() if source in found else None
    raw, flaws = {}, [UNTRANSLATED] * (count - len(found))
    for language, (message, _) in found.items():
        if original is None:
            flaw = _source_flaw(message)
        else:
            is_variety = base_language(language) == base_language(source)
            flaw = _translation_flaw(message, original, is_variety)
        if flaw:
            flaws.append(flaw)
        else:
            raw[language] = message.text
    skipped.update(flaws)
    if len(raw) < 2 or not (row := plain_row(raw, "", 0, skipped, _HINTS)):
        return None
    row.files = {language: found[language].file for language in row.texts}
    row.lines = {language: found[language].message.line for language in row.texts}
    row.file, row.line = row.origin(next(iter(row.texts)))
    return row


def _translation_flaw(message: Message, original: str, is_variety: bool) -> str | None:
    """Tools fill a gap with the key or the source. A single word may well be its translation."""
    text = message.text.strip()
    if text == original:
        is_filler = " " in text and not is_variety
    else:
        is_filler = text in ("", *_STAND_INS, ".".join(message.key).lstrip("."))
    return message.flaw or (UNTRANSLATED if is_filler else None)
