"""What a request may ask for."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Self, TypeVar
from urllib.parse import quote_plus

from pydantic import BaseModel, Field, ValidationError

from spacy_polysynset.concordance.search import Concordancer, Search
from spacy_polysynset.errors import PolysynsetError

MAX_PER_PAGE = 200
Parameters = TypeVar("Parameters", bound=BaseModel)
# A page has hundreds of links, with much the same values.
_quoted = lru_cache(256)(quote_plus)


class Choices(BaseModel):
    """What someone chooses once, for all their searches. Every link and form hands it on."""

    # A language to read a query in if it has it, where `lang` does not say.
    prefer: str = ""
    # Languages to leave out of the page's examples and of downloads, as in "el,nl".
    hide: str = ""
    # The languages of labels, as in "en,ja".
    labels: str = ""

    @property
    def lasting(self) -> dict[str, str]:
        return {name: value for name in _CHOICES if (value := getattr(self, name))}

    def link(self, path: str = "/", **more: str) -> str:
        """Return the address of another search or page."""
        lasting = {name: value for name, value in self.lasting.items() if name not in more}
        return _address(path, more | lasting)


_CHOICES = list(Choices.model_fields)


class Query(Choices):
    """Everything that a view of a search depends on, and so its URL."""

    q: str = ""
    lang: str = ""
    reading: str = ""
    sense: str = ""
    translation: str = Field(default="", pattern="^([^:]+:.+)?$")
    page: int = Field(default=1, ge=1, le=10**9)
    per_page: int = Field(default=20, ge=1, le=MAX_PER_PAGE)

    def search(self, source: Concordancer, default_labels: str) -> Search:
        language, _, member = self.translation.partition(":")
        return source.search(
            self.q,
            self.lang or None,
            reading=self.reading or None,
            sense=self.sense or None,
            translation=(language, member) if member else None,
            label_languages=self.labels or default_labels,
            prefer=self.prefer or None,
        )

    @property
    def window(self) -> tuple[int, int]:
        return (self.page - 1) * self.per_page, self.page * self.per_page

    @property
    def hidden(self) -> set[str]:
        return set(filter(None, self.hide.split(",")))

    def toggling(self, language: str, languages: Sequence[str], own: str) -> Self:
        hidden = self.hidden - (set(self.visible(languages, own)) - {own})
        return self.changed(hide=",".join(sorted(hidden ^ {language})), page=self.page)

    def toggling_label(self, language: str, present: list[str]) -> Self:
        labels = [name for name in [*present, language] if (name in present) != (name == language)]
        return self.changed(labels=",".join(labels), page=self.page)

    def visible(self, languages: Sequence[str], own: str | None) -> list[str]:
        """Return the languages of the examples: the query's own, and at least one more."""
        shown = [name for name in languages if name == own or name not in self.hidden]
        return shown if len(shown) > 1 else list(languages)

    def changed(self, **changes: object) -> Self:
        """Return another view of the search, by default at its first page."""
        return self.model_copy(update={"page": 1, **changes})

    @property
    def given(self) -> dict[str, object]:
        return self.model_dump(exclude_defaults=True)

    def url(self, path: str = "/") -> str:
        return _address(path, self.given)


class TagQuery(Choices):
    text: str = ""
    lang: str = ""


def _address(path: str, values: Mapping[str, object]) -> str:
    pairs = "&".join(f"{name}={_quoted(str(value))}" for name, value in values.items() if value)
    return f"{path}?{pairs}" if pairs else path


def parse(kind: type[Parameters], given: Mapping[str, str] | bytes) -> Parameters:
    """Read a query string's values, or a JSON body."""
    try:
        if isinstance(given, bytes):
            return kind.model_validate_json(given)
        return kind.model_validate({name: value for name, value in given.items() if value})
    except ValidationError as error:
        first = error.errors()[0]
        name = first["loc"][0] if first["loc"] else "The body"
        cause = "expected the form fr:rive" if name == "translation" else first["msg"]
        raise PolysynsetError(f"{name}: {cause}.") from None
