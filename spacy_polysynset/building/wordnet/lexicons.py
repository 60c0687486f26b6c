"""Opening the wordnets that the user has installed."""

import wn

from spacy_polysynset.errors import PolysynsetError


def open_wordnet(specifier: str) -> wn.Wordnet:
    """Open a wordnet such as "omw-en:1.4", or say which command installs it."""
    try:
        return wn.Wordnet(specifier, expand="")
    except wn.Error:
        raise PolysynsetError(
            f"The wordnet {specifier} is not installed. Run: python -m wn download {specifier}"
        ) from None
