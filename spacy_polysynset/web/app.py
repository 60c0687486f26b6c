"""The routes. Each page has a twin under /api that gives its data as JSON."""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from anyio.to_thread import current_default_thread_limiter
from rapidfuzz.fuzz import partial_ratio
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from spacy_polysynset._shared.output import json_line
from spacy_polysynset._shared.words import has_letter
from spacy_polysynset.concordance import Concordance, Concordancer
from spacy_polysynset.concordance.rows import StoredRow
from spacy_polysynset.concordance.search import MissingSenseError, Search
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.web.alignment import aligned, in_whole_words
from spacy_polysynset.web.downloads import MEDIA_TYPES, download
from spacy_polysynset.web.guard import LOCAL_HOSTS, Guard
from spacy_polysynset.web.pages import Pages
from spacy_polysynset.web.parameters import Choices, Query, TagQuery, parse
from spacy_polysynset.web.tagging import MAX_TEXT_LENGTH, TextTagger

# JSON may spend twelve bytes on a character.
_MAX_JSON_BYTES = 13 * MAX_TEXT_LENGTH
# A text well past the limit is handed back to be shortened.
_MAX_FORM_BYTES = 1 << 21
_STARTERS = 8
_THREADS = 4


def create_app(
    table: str | Path | None = None,
    *,
    concordance: bool = True,
    hosts: Collection[str] | None = LOCAL_HOSTS,
    label_languages: str | Sequence[str] = (),
) -> Starlette:
    """Return an ASGI app for a table. It answers to the names in `hosts`; with None, to any.

    `label_languages` replace the table's, unless a request asks for others.
    """
    source = Concordancer.open(table, concordance=concordance)
    labels = ",".join(source.table.find_languages(label_languages))
    source.warm_up()
    site = _Site(source, Path(table).resolve().name if table else "Bundled table", labels)
    routes = [
        Route("/", site.search_page),
        Route("/row/{number:int}", site.row_page),
        Route("/tag", site.tag_page, methods=["GET", "POST"]),
        Route("/download.{suffix}", site.download),
        Route("/api/search", site.search),
        Route("/api/row/{number:int}", site.row),
        Route("/api/tag", site.tag, methods=["GET", "POST"]),
        Route("/api/table", site.about),
        Mount("/static", StaticFiles(directory=Path(__file__).parent / "static")),
    ]
    return Starlette(
        routes=routes,
        lifespan=_few_threads,
        middleware=[Middleware(Guard, hosts=hosts)],
        exception_handlers={PolysynsetError: site.error, HTTPException: site.error},
    )


@asynccontextmanager
async def _few_threads(app: Starlette) -> AsyncIterator[None]:
    """More searches at once would be no quicker, and each thread keeps the memory it has used."""
    current_default_thread_limiter().total_tokens = _THREADS
    yield


def _json(content: object, status: int = 200) -> Response:
    return Response(json_line(content).encode(errors="replace"), status, None, "application/json")


async def _body(request: Request, limit: int) -> bytes:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise HTTPException(413, f"A text may have {MAX_TEXT_LENGTH:,} characters.")
    return body


class _Site:
    def __init__(self, source: Concordancer, title: str, labels: str) -> None:
        self._source, self._table, self._labels = source, source.table, labels
        self._pages = Pages(source, title)
        self._tagger = TextTagger(source.table)

    def _search(self, query: Query) -> Search:
        return query.search(self._source, self._labels)

    def _tag(self, asked: TagQuery) -> dict[str, Any]:
        return self._tagger.tag(asked.text, asked.lang, asked.labels or self._labels)

    def search(self, request: Request) -> Response:
        query = parse(Query, request.query_params)
        found = self._search(query).to_json(*query.window)
        return _json(found | {"page": query.page, "per_page": query.per_page})

    def search_page(self, request: Request) -> Response:
        query = parse(Query, request.query_params)
        if not query.q.strip():
            return self._pages.render("home", query=query, starters=self._starters)
        try:
            search = self._search(query)
        except MissingSenseError:
            if query.sense not in self._table:
                raise
            return RedirectResponse(self._by_own_name(query).url())
        pages = max(1, -(-search.hits.row_count // query.per_page))
        if query.page > pages:
            return RedirectResponse(query.changed(page=pages).url())
        examples = list(search.examples(*query.window))
        return self._pages.render(
            "search", query=query, search=search, examples=examples, pages=pages
        )

    def _by_own_name(self, query: Query) -> Query:
        """In a text, a compound may have the sense of its head, and so one that it lacks alone."""
        for language in filter(None, [query.lang, *self._table.languages]):
            if names := list(self._table.member_counts(query.sense, language)):
                name = max(names, key=lambda name: partial_ratio(name.lower(), query.q.lower()))
                return query.changed(q=name, lang=language, reading="")
        return query.changed(sense="", translation="")

    def download(self, request: Request) -> Response:
        suffix = request.path_params["suffix"]
        if suffix not in MEDIA_TYPES:
            raise HTTPException(404, "Examples come as /download.csv or /download.tmx.")
        query = parse(Query, request.query_params)
        languages, search = self._concordance.languages, self._search(query)
        own = search.reading.language if search.reading else None
        return download(search, query.visible(languages, own), suffix)

    def row(self, request: Request) -> Response:
        return _json(aligned(*self._marked_row(request)))

    def row_page(self, request: Request) -> Response:
        query = parse(Query, request.query_params)
        row, marked = self._marked_row(request)
        drawn = in_whole_words(row, marked, self._table)
        return self._pages.render("row", query=query, row=drawn)

    def _marked_row(self, request: Request) -> tuple[StoredRow, dict[str, set[int]]]:
        concordance, number = self._concordance, request.path_params["number"]
        if number >= len(concordance):
            raise HTTPException(404, f"The last row is {len(concordance) - 1}.")
        (row,) = concordance.rows([number])
        search = self._search(parse(Query, request.query_params))
        return row, concordance.marker(search.hits, search.synsets)(row)[0]

    async def tag(self, request: Request) -> Response:
        asked = parse(TagQuery, await _body(request, _MAX_JSON_BYTES) or request.query_params)
        return _json(await run_in_threadpool(self._tag, asked))

    async def tag_page(self, request: Request) -> Response:
        """The form posts its text, which in a URL would stay in browsers' and proxies' records."""
        form = QueryParams(await _body(request, _MAX_FORM_BYTES))
        asked = parse(TagQuery, form or request.query_params)
        return await run_in_threadpool(self._tagged_page, asked)

    def _tagged_page(self, asked: TagQuery) -> Response:
        tagged, problem = None, ""
        # A form sends each line break as two characters.
        asked.text = asked.text.replace("\r\n", "\n")
        try:
            tagged = self._tag(asked) if asked.text.strip() else None
        except PolysynsetError as error:
            problem = str(error)
        status = 400 if problem else 200
        query = Query.model_validate(asked.lasting)
        return self._pages.render(
            "tag", status, query=query, asked=asked, tagged=tagged, problem=problem
        )

    def about(self, request: Request) -> Response:
        table, rows = self._table, len(self._source.concordance or ())
        about = {"languages": table.languages, "synsets": len(table), "rows": rows}
        more = {"corpus_languages": table.corpus_languages, "fingerprint": table.fingerprint}
        return _json(about | more)

    def error(self, request: Request, error: Exception) -> Response:
        status, message = 400, str(error)
        if isinstance(error, HTTPException):
            status, message = error.status_code, error.detail
        if request.url.path.startswith("/api/"):
            return _json({"error": message}, status)
        asked = request.query_params
        # The choices go on to the next search, but for a language that may be the mistake.
        choices = {
            name: ",".join(filter(self._table.languages.__contains__, value.split(",")))
            for name, value in parse(Choices, asked).lasting.items()
        }
        query = Query.model_validate({"q": asked.get("q", ""), **choices})
        return self._pages.render("error", status, query=query, message=message)

    @property
    def _concordance(self) -> Concordance:
        if self._source.concordance is None:
            raise HTTPException(404, "This table has no concordance, and so no sentences.")
        return self._source.concordance

    @cached_property
    def _starters(self) -> list[str]:
        """The pivot's words whose lesser senses are most used: where a search shows most."""
        part = self._table.part(self._table.pivot)
        has_sense = np.flatnonzero(part.synsets)
        frequencies = part.weights if self._table.is_general else part.counts
        units, counts = part.units[has_sense], frequencies[has_sense]
        first = np.zeros(part.lexicon.unit_count, counts.dtype)
        np.maximum.at(first, units, counts)
        total = np.bincount(units, counts, len(first))
        best = np.lexsort((-total, first - total))[: 5 * _STARTERS]
        words = [part.lexicon.spelling(unit) for unit in best.tolist() if total[unit]]
        words = list(filter(has_letter, words))
        # The shortest, such as "do" and "so", make poor examples.
        return sorted(words, key=lambda word: len(word) < 4)[:_STARTERS]
