"""All the examples of a search, as a file."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from urllib.parse import quote

from starlette.responses import StreamingResponse

from spacy_polysynset.concordance import Example
from spacy_polysynset.concordance.search import Search
from spacy_polysynset.export.spreadsheet import csv_chunks
from spacy_polysynset.export.tmx import Unit, tmx_chunks

MEDIA_TYPES = {"csv": "text/csv", "tmx": "application/x-tmx+xml"}
# Each chunk of a response costs a switch of threads.
_UNITS_PER_CHUNK = 200


def download(search: Search, languages: list[str], suffix: str) -> StreamingResponse:
    # A mistake in the filters must show before the response begins.
    _ = search.hits
    if suffix == "csv":
        rows = (_cells(example, languages) for example in search.examples())
        chunks = csv_chunks(chain([_header(languages)], rows))
    else:
        chunks = _grouped(_memory(search.examples(), languages))
    name = "-".join(re.findall(r"\w+", search.query))[:50] or "examples"
    disposition = f"attachment; filename=examples.{suffix}; filename*=UTF-8''{quote(name)}.{suffix}"
    return StreamingResponse(
        (chunk.encode(errors="replace") for chunk in chunks),
        media_type=MEDIA_TYPES[suffix],
        headers={"Content-Disposition": disposition},
    )


def _header(languages: list[str]) -> list[str]:
    origins = (f"{name} {part}" for name in languages[1:] for part in ("file", "line"))
    return [*languages, *(f"{name} match" for name in languages), "sense", "file", "line", *origins]


def _cells(example: Example, languages: list[str]) -> list[object]:
    texts = [example.texts.get(name, "") for name in languages]
    matches = [
        " … ".join(text[start:end] for start, end in example.highlights.get(name, ()))
        for name, text in zip(languages, texts, strict=True)
    ]
    origins = chain.from_iterable(_origins(example, languages))
    return [*texts, *matches, " ".join(example.senses), *origins]


def _origins(example: Example, languages: list[str]) -> list[tuple[str, int | str]]:
    """A concordance of format 1 has one file and line for the whole row."""
    known = example.origins or {languages[0]: (example.file, example.line)}
    return [known.get(name, ("", "")) for name in languages]


def _memory(examples: Iterator[Example], languages: list[str]) -> Iterator[str]:
    """The first language is the source. A row that lacks it, or all the others, is no unit."""
    source, left_out = languages[0], 0

    def units() -> Iterator[Unit]:
        nonlocal left_out
        for example in examples:
            texts = {name: text for name, text in example.texts.items() if name in languages}
            if source in texts and len(texts) > 1:
                yield texts, _properties(example, languages)
            else:
                left_out += 1

    yield from tmx_chunks(units(), source)
    if left_out:
        yield f"<!-- Left out, rows without {source} or without a translation: {left_out:,} -->\n"


def _properties(example: Example, languages: list[str]) -> dict[str, object]:
    properties: dict[str, object] = {}
    endings = ["", *(f"-{name}" for name in languages[1:])]
    for ending, (file, line) in zip(endings, _origins(example, languages), strict=True):
        properties |= {f"file{ending}": file, f"line{ending}": line}
    properties["sense"] = " ".join(example.senses)
    return {name: value for name, value in properties.items() if value}


def _grouped(chunks: Iterator[str]) -> Iterator[str]:
    return iter(lambda: "".join(islice(chunks, _UNITS_PER_CHUNK)), "")
