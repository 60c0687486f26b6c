"""The bundled table, as a dictionary for builds that have no base."""

from functools import cache

from spacy_polysynset.table import Table


@cache
def bundled_table() -> Table:
    return Table()
