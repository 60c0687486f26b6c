"""Tokenising in linear time, however long a run of characters without a space is.

spaCy takes symbols off the ends of such a run one at a time, and searches the whole rest each time.
Runs that would cost too much are cut here, and hidden from spaCy. All other tokens are spaCy's.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# A run up to this length is cheap, whatever it holds.
_SHORT = 40
# A longer one may be an address, which spaCy keeps whole, and so is left to it within these limits.
_MAX_LENGTH = 2000
_MAX_AFFIXES = 12
# spaCy's pattern for URLs tries the rest of the run again at each colon.
_MAX_COLONS = 12
# No prefix or suffix is this long.
_AFFIX_WINDOW = 20

_LONG_RUN = re.compile(rf"(?<!\S)\S{{{_SHORT + 1},}}")
_ROW_OF_SYMBOLS = re.compile(rf"([\W_]{{{_MAX_AFFIXES},}})")
_PIECE = re.compile(r"[^\W_]{1,100}|[\W_]{1,100}")
_BOUNDED_RUN = re.compile(rf"\S{{1,{_MAX_LENGTH}}}")


def make_doc(nlp: "Language", text: str) -> "Doc":
    """Do as `nlp.make_doc`, for a pipeline whose tokeniser has spaCy's rules."""
    tokenise = type(nlp).make_doc
    if max(map(len, text.split()), default=0) <= _SHORT:
        return tokenise(nlp, text)
    pieces, visible, done = [], list[str](), 0
    for start, end in _costly_parts(text, nlp.tokenizer):
        pieces += [piece.span() for piece in _PIECE.finditer(text, start, end)]
        visible += text[done:start], " " * (end - start)
        done = end
    doc = tokenise(nlp, "".join([*visible, text[done:]]))
    if not pieces:
        return doc
    pieces += [(token.idx, token.idx + len(token)) for token in doc if token.text.strip()]
    words, spaces = zip(*_with_whitespace(text, sorted(pieces)), strict=True)
    return type(doc)(nlp.vocab, list(words), list(spaces))


def composed(text: str) -> str:
    """Return text in NFC. Python alone takes quadratic time to order a long run of accents."""
    if len(text) <= _MAX_LENGTH or unicodedata.is_normalized("NFC", text):
        return unicodedata.normalize("NFC", text)
    return _BOUNDED_RUN.sub(lambda run: unicodedata.normalize("NFC", run[0]), text)


def _costly_parts(text: str, tokenizer: Any) -> Iterator[tuple[int, int]]:
    for run in _LONG_RUN.finditer(text):
        start = run.start()
        # The rows of symbols are the odd parts.
        for number, part in enumerate(_ROW_OF_SYMBOLS.split(run[0])):
            if number % 2 or _is_costly(part, tokenizer):
                yield start, start + len(part)
            start += len(part)


def _is_costly(part: str, tokenizer: Any) -> bool:
    if len(part) <= _SHORT:
        return False
    if len(part) > _MAX_LENGTH or part.count(":") > _MAX_COLONS:
        return True
    for _ in range(_MAX_AFFIXES):
        prefix = tokenizer.find_prefix(part[:_AFFIX_WINDOW])
        suffix = tokenizer.find_suffix(part[-_AFFIX_WINDOW:])
        if not prefix and not suffix:
            return False
        part = part[prefix : len(part) - suffix]
    return True


def _with_whitespace(text: str, spans: list[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    """Yield each token, and whether a space follows. As in spaCy, other whitespace is a token."""
    done = 0
    for start, end in spans:
        if done < start:
            yield text[done:start], False
        has_space = text.startswith(" ", end)
        yield text[start:end], has_space
        done = end + has_space
    if done < len(text):
        yield text[done:], False
