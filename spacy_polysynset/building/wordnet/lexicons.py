"""Opening the wordnets that the user has installed."""

import wn

from spacy_polysynset.errors import PolysynsetError

# The language that wn's index gives to a download of many wordnets.
_MANY_LANGUAGES = "mul"


def open_wordnet(specifier: str) -> wn.Wordnet:
    """Open one wordnet, such as "omw-en:1.4", or say how to get it."""
    try:
        wordnet = wn.Wordnet(specifier, expand="")
    except wn.Error:
        raise PolysynsetError(_how_to_get(specifier)) from None
    if len(found := [lexicon.specifier() for lexicon in wordnet.lexicons()]) != 1:
        raise PolysynsetError(
            f"'{specifier}' is not one wordnet. Give each its own --wordnet: {', '.join(found)}."
        )
    return wordnet


def _how_to_get(specifier: str) -> str:
    installed = ", ".join(lexicon.specifier() for lexicon in wn.lexicons()) or "none"
    try:
        project = wn.config.get_project_info(specifier)
    except wn.Error:
        project = None
    if project is None or project["type"] != "wordnet":
        return (
            f"The wordnet {specifier} is neither installed nor one that wn can download. Add its "
            f"file with wn.add(), or choose one of: python -m wn projects. Installed: {installed}."
        )
    if project["language"] == _MANY_LANGUAGES:
        return (
            f"{specifier} is a collection of wordnets. Name each one that you need, as in "
            f"--wordnet {project['id']}-en:{project['version']}. Installed: {installed}."
        )
    return f"The wordnet {specifier} is not installed. Run: python -m wn download {specifier}"
