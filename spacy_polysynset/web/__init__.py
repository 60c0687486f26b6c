"""The concordancer's pages and JSON API. They need the `web` extra."""

from importlib.util import find_spec

from spacy_polysynset.errors import MissingExtraError

if not all(map(find_spec, ("jinja2", "starlette", "uvicorn"))):
    raise MissingExtraError("web")

from spacy_polysynset.web.app import create_app

__all__ = ["create_app"]
