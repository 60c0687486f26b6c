"""The stored format of a table, and looking things up in it."""

from spacy_polysynset.table.synset import Synset
from spacy_polysynset.table.table import Table

__all__ = ["Synset", "Table"]
