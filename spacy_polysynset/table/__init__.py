"""Stored synsets, and all that tagging needs. Nothing here imports the build."""

from spacy_polysynset.table.synset import Synset
from spacy_polysynset.table.table import Table

__all__ = ["Synset", "Table"]
