"""Placeholders: printf, braces, templates and variables. "20 %iger" and "{red}" are none."""

import re
from collections.abc import Iterator

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus.markup.evidence import Evidence

# With the additions of Python, Ruby, Go, Java, GCC and strftime, but without the space flag.
_PRINTF = r"""
    %(?: \d{1,2}\$ | \([\w. -]{1,80}\) | <(?!PRI)\w{1,80}> | \[\d\] )?
    (?: [-+\#0',_^]{1,3} )? (?: \d{1,3} | \*(?:\d\$)? )? (?: \.(?: \d{1,3} | \*(?:\d\$)? )? )?
    (?: (?:hh?|ll?|[Ljzt]|I64|I32|I)[diouxXn] | [lL][cseEfgG] | q[sdDET] | [EO][a-zA-Z]
      | (?<=\$)t[a-zA-Z] | <PRI\w{1,20}> | [a-zA-Z@] )
"""
_DIRECTIVE = re.compile(rf"%%|{_PRINTF}", re.VERBOSE)
_NAME = r"[A-Za-z_][A-Za-z0-9_]{0,80}(?:\.[A-Za-z_][A-Za-z0-9_]{0,80}){0,5}"
_FIELD = r"\{\s?[$\w.\[\]-]{0,80}(?:\s?[!:,][^{}]{0,40})?\s?\}"
# Each alternative starts with a literal, so that the engine skips other characters quickly.
# The empty group at its end names its kind.
CANDIDATE = re.compile(
    r"""
    :(?: //[!-~]* | (?<=\b[A-Za-z]:)\\[!-~]* )(?P<address>)
    | \\(?: \\ | [^\Wnrt] )[!-~]*(?P<path>)
    | \\[nrt](?=(?P<escape>\w{0,40}))
    | \{(?: \{\{?[^{}]*\}\}\}? | %[^{}]*%\} )(?P<template>)
    | \{[a-z\d^_]{1,4}>(?P<opening>) | <[a-z\d^_]{1,4}\}(?P<closing>)
    | <%[^<>]*%>(?P<script>)
    | FIELD(?P<field>)
    | \#FIELD(?P<ruby>)
    | \$(?: FIELD | t?\(NAME\) | \[NAME\] | [A-Z][A-Z\d_]{1,80}\$(?!\d) )(?P<variable>)
    | \$(?<![A-Za-z]\$)(?=\w\w)NAME\$?(?P<shell>)
    | \$(?<![A-Za-z]\$)[1-9](?![,.]?\d)(?P<argument>)
    | :(?<!\S:)[a-z][a-z_]{1,40}\b:?(?P<colon>)
    | \[\[NAME\]\](?P<brackets>) | __(?<!\w__)[A-Za-z]{1,40}__(?P<underscores>)
    | %(?: FIELD | \#@\w{1,80}@ | \d\d?!\w{1,3}! | %NAME%% )(?P<fixed>)
    | %%(?P<percent>)
    | %(?![sd]\w{0,80}%[sdiu]\b) (?: (?=[\w.]{3})NAME% | (?:[A-Z]{2}|id|\d)%(?![\w%]) )(?P<named>)
    | %(?![sdiuf][A-Z]|l[lf])(?: [A-Z]{3} | [A-Za-z][a-z_]{3} )[A-Za-z0-9_]{0,80}(?P<word>)
    | PRINTF(?P<printf>)
    | %L?[1-9]\d?(?![,.]?\d)(?P<numbered>)
    """.replace("FIELD", _FIELD)
    .replace("NAME", _NAME)
    .replace("PRINTF", _PRINTF),
    re.VERBOSE,
)
# An ICU message stands for its general case.
_CASE = r"(?:[^{}]|\{[^{}]*\})*"
_PLURAL = re.compile(
    rf"\{{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,(?:[^{{}}]|\{{{_CASE}\}}){{0,200}}?"
    rf"other\s*\{{({_CASE})\}}\s*\}}"
)
_MAX_PLURAL_DEPTH = 4
# Words or a list in braces, rather than {0}, {user_name}, {userName} or {size:>3}.
_PROSE_IN_BRACES = re.compile(r"\{\s?(?:[^\W\d_][^\W\d_A-Z]*(?:[,:-][\w, ]*)?|\d+(?:, \d+)+)\s?\}")
_ICU_FORMAT = re.compile(r",\s?(?:number|date|time)\b")
_NUMBER_BEFORE = re.compile(r"(?<![%\d$.])\d[\d.]*\s?$")
_LATIN_LETTER = re.compile("[A-Za-zÀ-ɏ]")
_PERCENTAGE = re.compile(r"(?<![%\d])(\d+)\s?%")
# These write "%5" for five per cent.
_SIGN_FIRST = {"tr", "az", "ku", "eu", "fa"}


def without_placeholders(text: str, evidence: Evidence) -> str:
    """Return the text with a space for each placeholder."""
    if "{" in text and "other" in text:
        for _ in range(_MAX_PLURAL_DEPTH):
            text = _PLURAL.sub(lambda plural: plural[1].replace("#", ""), text)
    if evidence.hints.printf:
        text = _DIRECTIVE.sub(lambda found: "% " if found[0] == "%%" else " ", text)
    return CANDIDATE.sub(lambda found: _replacement(found, evidence), text)


def _replacement(found: re.Match[str], evidence: Evidence) -> str:
    kind, piece = found.lastgroup, found[0]
    if kind == "percent":
        return "%"
    # Phrase's {1>formatting<1} may sit inside a word.
    if kind in ("opening", "closing"):
        return ""
    if _is_placeholder(found, evidence):
        return " "
    # A directive with a word run on: "%sfiles" beside "%s Dateien".
    is_run_on = kind == "word" and piece[1] in "sd" and not _follows_number(found)
    return f" {piece[2:]}" if is_run_on and piece[:2] in evidence.elsewhere(_candidates) else piece


def _is_placeholder(found: re.Match[str], evidence: Evidence) -> bool:
    kind, piece = found.lastgroup, found[0]
    if kind in ("address", "path"):
        return False
    if kind == "argument":
        # Arguments count from $1. Without that one, $5 is a price.
        is_counted = "$1" in {*_candidates(found.string), *evidence.elsewhere(_candidates)}
        return "$" in evidence.hints.sigils and is_counted
    if kind == "escape":
        # "\new" in both languages is part of a path; a line break precedes different words.
        word, elsewhere = found["escape"], evidence.elsewhere(_candidates)
        return not word[:1].islower() or (piece in elsewhere and piece + word not in elsewhere)
    if piece[0] == "%" and kind != "fixed":
        return _is_directive(found, evidence)
    is_doubtful = kind in ("shell", "colon", "brackets", "underscores") or (
        kind == "field" and _PROSE_IN_BRACES.fullmatch(piece) and not _ICU_FORMAT.search(piece)
    )
    return (
        not is_doubtful
        or piece[0] in evidence.hints.sigils
        or piece in evidence.elsewhere(_candidates)
    )


def _is_directive(found: re.Match[str], evidence: Evidence) -> bool:
    """Whether a % starts a placeholder, rather than ending or starting a percentage."""
    kind, piece, after_number = found.lastgroup, found[0], _follows_number(found)
    if kind == "printf" and evidence.hints.printf is False:
        return False
    if kind == "numbered":
        is_doubtful = len(piece) > 2 or base_language(evidence.language) in _SIGN_FIRST
        is_doubtful |= piece[1:] in evidence.elsewhere(_PERCENTAGE.findall)
    else:
        if kind == "printf" and piece[1] not in "(<" and "$" not in piece:
            is_doubtful = bool(_LATIN_LETTER.match(found.string, found.end()))
        else:
            is_doubtful = kind == "word" and not piece.isupper()
        # "20 %iger" is prose even beside "20 %in".
        if is_doubtful and after_number:
            return False
    return not (is_doubtful or after_number) or piece in evidence.elsewhere(_candidates)


def _follows_number(found: re.Match[str]) -> bool:
    return bool(_NUMBER_BEFORE.search(found.string, max(found.start() - 8, 0), found.start()))


def _candidates(text: str) -> Iterator[str]:
    for found in CANDIDATE.finditer(text):
        yield found[0]
        if found.lastgroup == "escape":
            yield found[0] + found["escape"]
        elif found.lastgroup == "word":
            yield found[0][:2]
