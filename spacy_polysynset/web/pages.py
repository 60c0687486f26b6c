"""The HTML templates, and what they need to show languages and numbers."""

import html
import re
from functools import cache, partial
from itertools import takewhile
from typing import Any

import jinja2
import langcodes
from language_data.registry_parser import parse_registry
from markupsafe import Markup
from starlette.responses import HTMLResponse

from spacy_polysynset._shared.output import counted, percent
from spacy_polysynset.concordance import Example
from spacy_polysynset.concordance.search import MAX_QUERY_LENGTH, Concordancer
from spacy_polysynset.web.parameters import Query
from spacy_polysynset.web.tagging import MAX_TEXT_LENGTH

_RIGHT_TO_LEFT_SCRIPTS = {"Adlm", "Arab", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa"}


@cache
def _subtag_names() -> dict[str, str]:
    """IANA's names. `langcodes.Language.display_name` would take a second and 300 MB to load."""
    entries = (entry for entry in parse_registry() if "Subtag" in entry)
    names = {entry["Subtag"]: entry["Description"][0].partition(" (")[0] for entry in entries}
    return names | {"el": "Greek", "Hans": "Simplified", "Hant": "Traditional"}


def language_name(language: str) -> str:
    name, *variety = (_subtag_names().get(subtag, subtag) for subtag in language.split("-"))
    return f"{name} ({', '.join(variety)})" if variety else name


@cache
def direction(language: str) -> str:
    """A browser would judge by the first letter, and an Arabic sentence may begin with "PDF"."""
    script = langcodes.Language.get(language).maximize().script
    return "rtl" if script in _RIGHT_TO_LEFT_SCRIPTS else "ltr"


def _short_names(files: list[str]) -> dict[str, str]:
    """Leave out the folders that all files share. What is left tells de/app.po from fr/app.po."""
    paths = [re.split(r"[/\\]", file) for file in files]
    levels = map(set, zip(*(path[:-1] for path in paths), strict=False))
    shared = len(list(takewhile(lambda names: len(names) == 1, levels)))
    return {file: "/".join(path[shared:]) for file, path in zip(files, paths, strict=True)}


def _highlighted(example: Example, language: str) -> Markup:
    """This and `_origin` are no macros, as a page may call them hundreds of times."""
    pieces = ((html.escape(text), is_marked) for text, is_marked in example.pieces(language))
    return Markup("".join([f"<mark>{text}</mark>" if marked else text for text, marked in pieces]))


def _origin(short_names: dict[str, str], place: tuple[str, int]) -> Markup:
    file, line = place
    title, name = html.escape(file), html.escape(short_names[file])
    return Markup(f'<span class="source" title="{title}"><bdi>{name}</bdi>:{line}</span>')


class Pages:
    def __init__(self, source: Concordancer, title: str) -> None:
        short_names = _short_names(source.concordance.files if source.concordance else [])
        self._templates = jinja2.Environment(
            loader=jinja2.PackageLoader("spacy_polysynset.web"),
            autoescape=True,
            auto_reload=False,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.filters |= {
            "counted": counted,
            "direction": direction,
            "file_name": short_names.get,
            "highlighted": _highlighted,
            "language_name": language_name,
            "number": "{:,}".format,
            "origin": partial(_origin, short_names),
            "percent": percent,
        }
        self._templates.globals |= {
            "title": title,
            "table": source.table,
            "rows": len(source.concordance or ()),
            "sentence_languages": source.concordance.languages if source.concordance else [],
            "max_query_length": MAX_QUERY_LENGTH,
            "max_text_length": MAX_TEXT_LENGTH,
        }
        for name in "base.html", "parts.html", "search.html", "senses.html", "examples.html":
            self._templates.get_template(name)
        _subtag_names()

    def render(self, name: str, status: int = 200, **context: Any) -> HTMLResponse:
        page = self._templates.get_template(f"{name}.html").render({"query": Query()} | context)
        return HTMLResponse(page.encode(errors="replace"), status)
