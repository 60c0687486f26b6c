"""The finished translations in one XLIFF unit, by the states that each tool writes."""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from spacy_polysynset.corpus.markup import Coded, as_written
from spacy_polysynset.corpus.rows import FUZZY, UNTRANSLATED

_MACHINE = "machine translations that nobody confirmed"
_REJECTED = "rejected translations"
_INDIRECT = "entries marked as no direct translation"

# A longer unit is a paragraph, which aligns better segment by segment.
_PARAGRAPH_CHARS = 400

# The standard's states and qualifiers, memoQ's, Trados's, and tools' own such as "x-rejected".
_FLAWS = {
    UNTRANSLATED: r"^(?:x-)?(?:new|initial|needs-translation|not-?(?:started|translated))$",
    _REJECTED: r"reject",
    _MACHINE: r"machine|\b[na]?mt\b",
    FUZZY: r"needs|draft|fuzzy|suggest|pre-?translated|^(?:partially)?edited|fragments|autosplit",
}
_APPROVED = {"final", "signed-off", "reviewed"}


class _Segment(NamedTuple):
    source: Element | None
    target: Element | None
    # Why it is unfinished, if it is.
    flaw: str | None
    # Whether its own state says that it is finished, rather than nothing.
    is_confirmed: bool = False


def finished_pairs(
    unit: Element, text_of: Callable[[Element], str], skipped: Counter[str]
) -> list[tuple[str, str]]:
    """Return the sources and targets of a unit, or of a group of units translated as one."""

    def texts(segment: _Segment) -> tuple[str, str]:
        source, target, _, _ = segment
        return "" if source is None else text_of(source), "" if target is None else text_of(target)

    if unit.tag == "group":
        segments = [s for part in unit.iter("trans-unit") for s in _segments(part, is_merged=True)]
        pair = _joined([texts(segment) for segment in segments])
        flaws = [s.flaw for s in segments if s.flaw] + [UNTRANSLATED] * (not pair[1].strip())
        skipped.update(flaws[:1])
        return [] if flaws else [pair]
    pairs: list[tuple[str, str]] = []
    follows_pair = False
    for segment in _segments(unit):
        source, target = texts(segment)
        if target.strip() and not segment.flaw:
            pairs.append((source, target))
            follows_pair = True
        elif segment.is_confirmed and follows_pair:
            # Left empty on purpose: the segment before translates both.
            pairs[-1] = _joined([pairs[-1], (source, target)])
        else:
            skipped[(target.strip() and segment.flaw) or UNTRANSLATED] += 1
            follows_pair = False
    if len(pairs) > 1 and sum(len(source) for source, _ in pairs) <= _PARAGRAPH_CHARS:
        return [_joined(pairs)]
    return pairs


def _joined(pairs: list[tuple[str, str]]) -> tuple[str, str]:
    sides = [source for source, _ in pairs], [target for _, target in pairs]
    source, target = (Coded.of(" ".join(own), " ".join(map(as_written, own))) for own in sides)
    return source, target


def _segments(unit: Element, is_merged: bool = False) -> list[_Segment]:
    if unit.tag == "unit":
        return [_segment_of_version_2(segment) for segment in unit.findall("segment")]
    source, target = unit.find("source"), unit.find("target")
    if target is None or unit.get("restype") == "x-gettext-domain-header":
        return [_Segment(source, None, None)]
    flaw = _flaw_of_unit(unit, target)
    if target.get("equiv-trans") == "no" and not is_merged:
        flaw = flaw or _INDIRECT
    if (segmented := unit.find("seg-source")) is None:
        return [_Segment(source, target, flaw)]
    levels = {level.get("id"): level for level in unit.iter("sdl:seg")}
    sources, targets = _marked(segmented), _marked(target)
    if not sources or not targets or targets.keys() - sources.keys():
        flaws = filter(None, [flaw, *map(_flaw_in_trados, levels.values())])
        return [_Segment(source, target, next(flaws, None))]
    segments = []
    for name, mark in sources.items():
        # Trados splits segment 3 into "3 a" and "3 b", which its marks spell "3_x0020_a".
        level = levels.get(name.replace("_x0020_", " "), levels.get(name))
        is_stated = level is not None and "conf" in level.attrib
        own = _flaw_in_trados(level) or (None if is_stated else flaw)
        segments.append(_Segment(mark, targets.get(name), own, is_stated and not own))
    return segments


def _segment_of_version_2(segment: Element) -> _Segment:
    state = segment.get("state", "")
    flaw = _flaw(state) or (None if state in _APPROVED else _flaw(segment.get("subState", "")))
    return _Segment(segment.find("source"), segment.find("target"), flaw, bool(state and not flaw))


def _flaw_of_unit(unit: Element, target: Element) -> str | None:
    state, qualifier = target.get("state", ""), target.get("state-qualifier", "")
    for name, value in unit.attrib.items():
        # memoQ's and Phrase's own attributes, whatever their prefix.
        if name.endswith(":status") and _flaw(value):
            return _flaw(value)
        if name.endswith(":confirmed") and value in ("0", "false"):
            return FUZZY
    if unit.get("approved") == "yes" or state in _APPROVED:
        return None
    # A translator who finishes a fuzzy match leaves its qualifier behind.
    return _flaw(state) or (None if state and qualifier == "fuzzy-match" else _flaw(qualifier))


def _flaw_in_trados(level: Element | None) -> str | None:
    if level is None:
        return None
    if "conf" in level.attrib:
        return _flaw(level.attrib["conf"])
    is_match = level.get("origin") in ("tm", "auto-propagated")
    return FUZZY if is_match else _flaw(level.get("origin", ""))


@lru_cache(maxsize=256)
def _flaw(state: str) -> str | None:
    return next((why for why, words in _FLAWS.items() if re.search(words, state.lower())), None)


def _marked(side: Element) -> dict[str, Element]:
    return {mark.get("mid", ""): mark for mark in side.iter("mrk") if mark.get("mtype") == "seg"}
