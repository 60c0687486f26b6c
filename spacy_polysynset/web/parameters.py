"""What a request may ask for."""

from collections.abc import Mapping
from typing import Any, Self, TypeVar
from urllib.parse import urlencode

from pydantic import BaseModel, Field, ValidationError

from spacy_polysynset.concordance.search import Concordancer, Search
from spacy_polysynset.errors import PolysynsetError

MAX_PER_PAGE = 200
Parameters = TypeVar("Parameters", bound=BaseModel)


class Query(BaseModel):
    """Everything that a view of a search depends on, and so its URL."""

    q: str = ""
    lang: str = ""
    reading: str = ""
    sense: str = ""
    translation: str = Field(default="", pattern="^([^:]+:.+)?$")
    # Languages to leave out of the page's examples and of downloads, as in "el,nl".
    hide: str = ""
    # The languages of labels, as in "en,ja".
    labels: str = ""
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
        )

    @property
    def window(self) -> tuple[int, int]:
        return (self.page - 1) * self.per_page, self.page * self.per_page

    @property
    def hidden(self) -> set[str]:
        return set(filter(None, self.hide.split(",")))

    def toggling(self, language: str) -> Self:
        return self.changed(hide=",".join(sorted(self.hidden ^ {language})), page=self.page)

    def toggling_label(self, language: str, present: list[str]) -> Self:
        labels = [name for name in [*present, language] if (name in present) != (name == language)]
        return self.changed(labels=",".join(labels), page=self.page)

    def other(self, q: str, lang: str, **more: Any) -> Self:
        """Return another search, with the same labels."""
        return type(self)(q=q, lang=lang, labels=self.labels, **more)

    def changed(self, **changes: object) -> Self:
        """Return another view of the search, by default at its first page."""
        return self.model_copy(update={"page": 1, **changes})

    @property
    def given(self) -> dict[str, object]:
        return self.model_dump(exclude_defaults=True)

    def url(self, path: str = "/") -> str:
        return f"{path}?{urlencode(self.given)}"


class TagQuery(BaseModel):
    text: str = ""
    lang: str = ""
    labels: str = ""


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
