"""The spaCy pipe."""

make_polysynset = None
