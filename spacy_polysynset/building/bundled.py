"""The bundled table, as a dictionary for builds that have no base."""

from functools import cache

from spacy_polysynset.errors import TableError
from spacy_polysynset.table import Table


@cache
def bundled_table() -> Table | None:
    """There is none while the first is being made."""
    try:
        return Table()
    except TableError:
        return None
