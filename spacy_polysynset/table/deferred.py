"""Records whose large fields are unpacked only if they are used."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache, cached_property
from typing import Any, TypeVar

Record = TypeVar("Record")


def deferred(kind: type[Record], read: Callable[[str], Any], **known: Any) -> Record:
    """Return a dataclass's instance that gets each field but the `known` from `read`, once."""
    described: Any = kind
    record: Any = object.__new__(_deferring(described))
    vars(record).update(known, _read=read)
    return record


@cache
def _deferring(kind: Any) -> type:
    names = [part.name for part in fields(kind)]

    def reduce(record: Any) -> tuple:
        return kind, tuple(getattr(record, name) for name in names)

    def field(name: str) -> cached_property:
        return cached_property(lambda record: record._read(name))

    return type(kind.__name__, (kind,), {"__reduce__": reduce} | {n: field(n) for n in names})
