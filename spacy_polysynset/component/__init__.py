"""The spaCy pipe. spaCy imports this for every pipeline, so it must stay light."""

from spacy_polysynset.component.attributes import set_extensions
from spacy_polysynset.component.factory import make_polysynset
from spacy_polysynset.component.pipe import PolySynset

__all__ = ["PolySynset", "make_polysynset", "set_extensions"]
