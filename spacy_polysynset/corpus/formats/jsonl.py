"""JSON Lines, or one JSON array, of objects with a key per language."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from spacy_polysynset.corpus.formats.column_languages import label_columns
from spacy_polysynset.corpus.formats.columns import SAMPLE_ROWS
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import MAX_LINE_CHARS, read_text
from spacy_polysynset.corpus.markup import plain_row
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import Corpus, Row, UnknownLayoutError
from spacy_polysynset.errors import CorpusError

MAX_KEYS = 10_000

# Between objects: an array's punctuation, comment lines, and a code fence pasted with them.
_BETWEEN = re.compile(r"[\s,\[\]]*(?:(?://|#|```)[^\n]*\n[\s,\[\]]*)*")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_jsonl(file: InputFile, options: ReadOptions) -> Corpus:
    """Read objects such as {"en": ..., "de": ...}, bare or under the key "translation"."""
    values = _sample_values(file, options)
    names = list(values)
    keys = {
        names[k]: v for k, v in label_columns(names, lambda k: values[names[k]], options).items()
    }
    languages = list(dict.fromkeys(keys.values()))
    if len(languages) < 2:
        raise UnknownLayoutError(
            f'{file}: expected keys that name two languages, such as "en" and "de". '
            'For "source" and "target", give the languages with --langs.'
        )

    def read(skipped: Counter[str]) -> Iterator[Row]:
        origin = str(file)
        for line, record in objects(file, options):
            sides: dict[str, str] = {}
            for key, language in keys.items():
                value = record.get(key)
                # pandas writes NaN for an empty cell.
                if value is None or isinstance(value, bool | float):
                    continue
                if isinstance(value, list | dict) or language in sides:
                    raise CorpusError(f"{file}:{line}: expected one string for {language}.")
                text = str(value)
                sides[language] = text if text.isascii() else _SURROGATE.sub("", text)
            if row := plain_row(sides, origin, line, skipped):
                yield row

    others = Counter(f"keys that are no language ({key})" for key in names if key not in keys)
    return Corpus(file.stem, [file.path], languages, read, passed_over=others)


def _sample_values(file: InputFile, options: ReadOptions) -> dict[str, dict[int, str]]:
    """Return the first values of each key, by object."""
    # Any language may be missing from the first rows, so all are looked at.
    values: dict[str, dict[int, str]] = {}
    for count, (line, record) in enumerate(objects(file, options), 1):
        for key, value in record.items():
            seen = values.setdefault(key, {})
            if len(seen) < SAMPLE_ROWS and value not in (None, ""):
                seen[count] = value[:200] if isinstance(value, str) else "0"
        if len(values) > MAX_KEYS:
            raise UnknownLayoutError(f"{file}:{line}: found over {MAX_KEYS:,} different keys.")
    return values


def objects(file: InputFile, options: ReadOptions) -> Iterator[tuple[int, dict]]:
    """Yield each object after the number of its first line."""
    decode = json.JSONDecoder(strict=False).raw_decode
    text, line, started = "", 1, False
    for block in chain(read_text(file, options.encoding), [None]):
        text += "\n" if block is None else block
        at = counted = 0
        while (at := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            line += text.count("\n", counted, at)
            counted = at
            try:
                record, at = decode(text, at)
            except (ValueError, RecursionError):
                # The rest of the object may be in the next block.
                if block is not None and len(text) - at <= MAX_LINE_CHARS:
                    break
                record = None
            if not isinstance(record, dict):
                raise (CorpusError if started else UnknownLayoutError)(
                    f"{file}:{line}: this is not a valid JSON object, or is one of over "
                    f"{MAX_LINE_CHARS:,} characters."
                )
            started = True
            inner = record.get("translation")
            yield line, inner if isinstance(inner, dict) else record
        line += text.count("\n", counted, at)
        text = text[at:]
