"""The spaCy pipe. spaCy imports this for every pipeline, so it must stay light."""

from spacy_polysynset.component.pipe import PolySynset, make_polysynset

__all__ = ["PolySynset", "make_polysynset"]
