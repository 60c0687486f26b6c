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
        header = [*languages, *(f"{name} match" for name in languages), "sense", "file", "line"]
        chunks = csv_chunks(chain([header], (_cells(e, languages) for e in search.examples())))
    else:
        units = (_unit(example, languages) for example in search.examples())
        chunks = _grouped(tmx_chunks(units, languages[0]))
    name = "-".join(re.findall(r"\w+", search.query))[:50] or "examples"
    disposition = f"attachment; filename=examples.{suffix}; filename*=UTF-8''{quote(name)}.{suffix}"
    return StreamingResponse(
        (chunk.encode(errors="replace") for chunk in chunks),
        media_type=MEDIA_TYPES[suffix],
        headers={"Content-Disposition": disposition},
    )


def _cells(example: Example, languages: list[str]) -> list[object]:
    texts = [example.texts.get(name, "") for name in languages]
    matches = [
        " … ".join(text[start:end] for start, end in example.highlights.get(name, ()))
        for name, text in zip(languages, texts, strict=True)
    ]
    return [*texts, *matches, " ".join(example.senses), example.file, example.line]


def _unit(example: Example, languages: list[str]) -> Unit:
    texts = {name: text for name, text in example.texts.items() if name in languages}
    properties = {"file": example.file, "line": example.line, "sense": " ".join(example.senses)}
    return texts, {name: value for name, value in properties.items() if value}


def _grouped(chunks: Iterator[str]) -> Iterator[str]:
    return iter(lambda: "".join(islice(chunks, _UNITS_PER_CHUNK)), "")
