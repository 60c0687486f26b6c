"""From the lines of a plain text to its paragraphs, however it was wrapped."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rich.cells import cell_len

from spacy_polysynset.sentences.marks import BARE, UNSPACED, ending_of

# A line counts as full from this share of the text's width, which allows for proportional type.
_FULL = 0.8
# Text is wrapped if this share of its line breaks come in full lines and within a sentence.
_WRAPPED = 0.25
_NARROWEST, _WIDEST = 20, 250
_LIST_ITEM = re.compile(r"[*•·#]+ ")
_HYPHENATED = re.compile(r"[^\W\d_]{1,40}-$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_NO_SPACE = re.compile(f"[{UNSPACED}\u3000-\u303f\uff00-\uff60]")


def separator(before: str, after: str) -> str:
    """Return what goes between two pieces of a text: a space, but none in Chinese or Japanese."""
    return "" if _NO_SPACE.match(before[-1]) or _NO_SPACE.match(after) else " "


def find_paragraphs(lines: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Yield each paragraph's first line number, and its lines as pieces that join up."""
    lines = [" ".join(line.split()) for line in lines]
    width, hyphens = _wrapping_width(lines), _Hyphens(lines)
    has_capitals = 10 * sum(line[:1].isupper() for line in lines) > sum(map(bool, lines))
    pieces: list[str] = []
    for number, (line, following) in enumerate(pairwise([*lines, ""]), 1):
        if not line:
            continue
        # Within a wrapped paragraph, a line without an end is no heading.
        within = (width and pieces) or (has_capitals and following[:1].islower())
        goes_on = within and _is_unfinished(line)
        if following and (goes_on or (width and _is_full(line, following, width))):
            pieces.append(hyphens.before(line, following))
        else:
            yield number - len(pieces), [*pieces, line]
            pieces = []


def _wrapping_width(lines: list[str]) -> int:
    """Return the width that the lines were wrapped to, or 0 if they were not."""
    breaks = [pair for pair in pairwise(lines) if all(pair)]
    widths = sorted(cell_len(line) for line, _ in breaks)
    width = widths[len(widths) * 9 // 10] if widths else 0
    if not _NARROWEST <= width <= _WIDEST:
        return 0
    within = sum(
        _is_unfinished(line) and not following[0].isupper() and _is_full(line, following, width)
        for line, following in breaks
    )
    return width if within > max(_WRAPPED * len(breaks), 1) else 0


def _is_unfinished(line: str) -> bool:
    return ending_of(line) == BARE or line.endswith((",", "，"))


def _is_full(line: str, following: str, width: int) -> bool:
    """Whether the next line's first word would hardly have fitted."""
    word = following[0] if _NO_SPACE.match(following) else following.partition(" ")[0]
    return cell_len(f"{line} {word}") >= _FULL * width and not _LIST_ITEM.match(following)


class _Hyphens:
    """Tells "trans-/lation" from "well-/known" by how the text writes its words elsewhere."""

    def __init__(self, lines: list[str]) -> None:
        broken = [parts for pair in pairwise(lines) if (parts := _broken_word(*pair))]
        self._words = set(_WORD.findall("\n".join(lines).lower())) if broken else set()
        self._mostly_divides = sum(map(self._vote, broken)) > 0

    def _vote(self, parts: tuple[str, str]) -> int:
        return ("".join(parts) in self._words) - ("-".join(parts) in self._words)

    def before(self, line: str, following: str) -> str:
        """Return a line as it is to be joined to the next."""
        if line.endswith("\xad"):
            return line[:-1]
        if parts := _broken_word(line, following):
            divides = following[0].islower() and 2 * self._vote(parts) + self._mostly_divides > 0
            return line[:-1] if divides else line
        return line + separator(line, following)


def _broken_word(line: str, following: str) -> tuple[str, str] | None:
    head = _HYPHENATED.search(line[-41:]) if line.endswith("-") else None
    tail = head and _WORD.match(following)
    return (head[0][:-1].lower(), tail[0].lower()) if head and tail else None
