"""XLIFF 1.2 and 2.x, with Trados's sdlxliff."""

import re
from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from spacy_polysynset.corpus.formats.sides import target_language
from spacy_polysynset.corpus.formats.xmlunits import UnitParser, inline_text, scan
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.languages import parse_language
from spacy_polysynset.corpus.markup import plain_texts
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import FUZZY, UNTRANSLATED, Corpus, Row, UnknownLayoutError

# A longer unit is a paragraph, which aligns better segment by segment.
_PARAGRAPH_CHARS = 400

_DECLARATION = re.compile(
    r"""(source-language|srcLang|target-language|trgLang|<target\s[^<>]{0,200}?xml:lang)"""
    r"""\s*=\s*["']([^"'<>]+)"""
)
_STATES = {
    **dict.fromkeys(["new", "needs-translation", "initial"], UNTRANSLATED),
    **dict.fromkeys(["needs-adaptation", "needs-l10n", "Draft", "RejectedTranslation"], FUZZY),
    **{f"needs-review-{what}": FUZZY for what in ("translation", "adaptation", "l10n")},
    "RejectedSignOff": FUZZY,
}
_Segment = tuple[Element | None, Element | None, str | None]


def read_xliff(file: InputFile, options: ReadOptions) -> Corpus:
    """Read the finished translations of a bilingual file."""
    found = scan(file, options.encoding, _DECLARATION)
    sources, targets, inner = (
        [
            language
            for name, tag in found
            if name.startswith(k) and (language := parse_language(tag))
        ]
        for k in (("source", "src"), ("target", "trg"), "<target")
    )
    source = next(iter(sources), options.source_lang)
    if not source:
        raise UnknownLayoutError(
            f"{file}: expected XLIFF that names its source language. Give it with --source-lang."
        )
    declared = bool(targets)
    targets = targets or inner or [target_language(file, source, options)]
    languages = list(dict.fromkeys([source, *sources, *targets]))
    if len(languages) < 2:
        raise UnknownLayoutError(f"{file}: source and target are both {source}.")

    def read(skipped: Counter[str]) -> Iterator[Row]:
        origin = str(file)
        parser = UnitParser(file, {"trans-unit", "unit"})
        for line, unit, around in parser.units(options.encoding):
            if unit.get("translate", around.get("translate")) == "no":
                skipped["entries marked as not to be translated"] += 1
                continue
            target = around.get("target-language") or around.get("trgLang") or ""
            if not declared and (element := unit.find(".//target")) is not None:
                target = element.get("xml:lang", "")
            sides = (
                parse_language(around.get("source-language", "")) or source,
                parse_language(target) or targets[0],
            )
            for pair in _finished_pairs(unit, file, line, skipped):
                if texts := plain_texts(dict(zip(sides, pair, strict=True)), skipped):
                    yield Row(texts, origin, line, key=unit.get("resname") or unit.get("id", ""))

    return Corpus(
        file.stem, [file.path], languages, read, source if len(set(sources)) < 2 else None
    )


def _finished_pairs(
    unit: Element, file: InputFile, line: int, skipped: Counter[str]
) -> list[tuple[str, str]]:
    pairs = []
    for source, target, state in _segments(unit):
        translation = "" if target is None else inline_text(target, file, line)
        if source is None or not translation.strip():
            skipped[UNTRANSLATED] += 1
        elif state in _STATES:
            skipped[_STATES[state]] += 1
        else:
            pairs.append((inline_text(source, file, line), translation))
    if len(pairs) > 1 and sum(len(text) for text, _ in pairs) <= _PARAGRAPH_CHARS:
        return [(" ".join(text for text, _ in pairs), " ".join(text for _, text in pairs))]
    return pairs


def _segments(unit: Element) -> list[_Segment]:
    """Return each segment's source, target and state."""
    if unit.tag == "unit":
        return [
            (segment.find("source"), segment.find("target"), segment.get("state"))
            for segment in unit.findall("segment")
        ]
    target = unit.find("target")
    if target is None or unit.get("restype") == "x-gettext-domain-header":
        return [(None, None, None)]
    state = target.get("state")
    if target.get("state-qualifier") == "fuzzy-match" and not state:
        state = "Draft"
    if unit.get("approved") == "yes":
        state = None
    sources, targets = _marked(unit.find("seg-source")), _marked(target)
    if not sources or not targets:
        return [(unit.find("source"), target, state)]
    levels = {segment.get("id"): segment.get("conf") for segment in unit.iter("sdl:seg")}
    return [(mark, targets.get(mid), levels.get(mid) or state) for mid, mark in sources.items()]


def _marked(side: Element | None) -> dict[str | None, Element]:
    marks = () if side is None else side.iter("mrk")
    return {mark.get("mid"): mark for mark in marks if mark.get("mtype") == "seg"}
