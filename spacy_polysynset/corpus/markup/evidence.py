"""What tells markup from prose that looks like it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Hints(NamedTuple):
    """What a file says about an entry's markup."""

    # Whether every % starts a printf directive, or none does.
    printf: bool | None = None
    # Other characters that always start a placeholder: "{" or "$".
    sigils: str = ""
    # The character that marks access keys.
    access_marker: str = ""
    # The source in its other grammatical number, whose placeholders a translation may use.
    related: str = ""


NO_HINTS = Hints()


@dataclass(slots=True)
class Evidence:
    """All the sides of a unit, for judging the one in `language`."""

    sides: Mapping[str, str]
    language: str
    hints: Hints
    _found: dict[Callable, set[str]] = field(default_factory=dict)

    def others(self) -> list[str]:
        """Return the other sides, as they are written."""
        return [text for language, text in self.sides.items() if language != self.language]

    def elsewhere(self, find: Callable[[str], Iterable[str]]) -> set[str]:
        """Return what `find` finds on the other sides."""
        if find not in self._found:
            texts = [*self.others(), self.hints.related]
            self._found[find] = {piece for text in texts for piece in find(text)}
        return self._found[find]
