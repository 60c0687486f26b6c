"""A check on source texts that are taken for English because nothing names their language."""

import re
from collections.abc import Sequence

from spacy_polysynset.corpus.languages import is_beyond_latin

# About half of all English messages of several words have one of these.
_ENGLISH = re.compile(r"(?i)\b(?:the|and|you|your|not|with|this|that|for|are|be|from|to|cannot)\b")
_MIN_TELLING = 10


def is_not_english(texts: Sequence[str]) -> bool:
    """Whether enough of the texts show that they are in another language."""
    telling = list(filter(_shows_its_language, texts))
    english = sum(bool(_ENGLISH.search(text)) for text in telling)
    return len(telling) >= max(_MIN_TELLING, len(texts) / 5) and english * 20 < len(telling)


def _shows_its_language(text: str) -> bool:
    """Whether a text is a phrase rather than a name, or is in another script than English."""
    is_phrase = sum(word.isalpha() and word.islower() for word in text.split()) > 2
    return is_phrase or is_beyond_latin(text)
