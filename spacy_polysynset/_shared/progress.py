"""Progress bars on stderr, shown only at a terminal."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console

Item = TypeVar("Item")

stderr = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items` while a bar shows how far they have got."""
    if not stderr.is_terminal:
        return iter(items)
    from rich.progress import track as rich_track

    return iter(rich_track(items, description, total=total, console=stderr, transient=True))
