"""What every parser of resource files yields."""

from typing import NamedTuple

# The steps to a message, from the top of its file.
Key = tuple[str, ...]


class Message(NamedTuple):
    """One language's text for a key."""

    key: Key
    text: str
    line: int
    # Why it is left out, if it is.
    flaw: str | None = None


def item_step(index: int, count: int) -> str:
    """Name a list's item. Lists of different lengths are out of step, so they share no key."""
    return f"{index + 1}/{count}"
