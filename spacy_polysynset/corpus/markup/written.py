"""Between a string as it was written and its words, once its translations are out of sight."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence

from spacy_polysynset.corpus.markup import Hints, plain_text
from spacy_polysynset.corpus.markup.placeholders import CANDIDATE
from spacy_polysynset.corpus.markup.tags import ENTITY, TAG

_ACCESS_MARKERS = "&_~"
# These may stand inside a word, and are no part of it.
_INSIDE = dict.fromkeys(map(ord, f"{_ACCESS_MARKERS}\xad\ufeff"))
_CHARACTER = re.compile(r"(?s:.)[\u0300-\u036f\u3099\u309a]*")


def without_markup(text: str) -> list[str]:
    """Return what the readers may have made of a string, the likeliest first."""
    copied = {"": text, "translation": text}
    found = [plain_text(copied, ""), plain_text({"": text}, ""), text]
    markers = (marker for marker in _ACCESS_MARKERS if marker in text)
    found += [plain_text(copied, "", Hints(access_marker=marker)) for marker in markers]
    return list(dict.fromkeys(filter(None, found)))


def token_spans(tokens: Sequence[str], plain: str, written: str) -> list[tuple[int, int] | None]:
    """Find each token of `plain` in the string that it came from, but not inside its markup."""
    letters = [
        (letter, start, end)
        for text, start, end in _characters(plain, written)
        for letter in text.translate(_INSIDE)
    ]
    visible, done = "".join(letter for letter, _, _ in letters), 0
    spans: list[tuple[int, int] | None] = []
    for token in tokens:
        token = token.translate(_INSIDE)
        if token and (at := visible.find(token, done)) >= 0:
            done = at + len(token)
            spans.append((letters[at][1], letters[done - 1][2]))
        else:
            spans.append(None)
    return spans


def _characters(plain: str, written: str) -> Iterator[tuple[str, int, int]]:
    """Yield what a reader sees of `written`, piece by piece, each with its start and end."""
    # By its start, the end of each piece of markup and the text that it stands for.
    markup = {}
    for pattern in CANDIDATE, TAG, ENTITY:
        for found in pattern.finditer(written):
            if found[0] not in plain:
                markup[found.start()] = _meaning(found, plain)
    done = 0
    for character in _CHARACTER.finditer(written):
        if (start := character.start()) >= done:
            done, text = markup.get(start, (character.end(), character[0]))
            yield unicodedata.normalize("NFC", text), start, done


def _meaning(found: re.Match[str], plain: str) -> tuple[int, str]:
    if found.re is ENTITY and (text := html.unescape(found[0])) != found[0]:
        return found.end(), text
    # A directive with a word run on, as in "%sfiles".
    if found.lastgroup == "word" and found[0][2:] in plain:
        return found.start() + 2, ""
    return found.end(), "%" * (found.lastgroup == "percent")
