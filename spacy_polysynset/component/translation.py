"""Ranking the translations of tokens and spans in their context."""

from collections.abc import Sequence
from typing import cast

import numpy as np
from spacy.tokens import Doc, Span, Token

from spacy_polysynset.component.attributes import Attributes
from spacy_polysynset.component.batch import Batch
from spacy_polysynset.component.spelling import Speller
from spacy_polysynset.table.dictionary_part import DictionaryPart
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import BOUNDARY_ID
from spacy_polysynset.table.phrases import Phrase
from spacy_polysynset.tagging.dictionary_translating import DictionaryTranslator
from spacy_polysynset.tagging.readers.protocol import TranslatingReading
from spacy_polysynset.tagging.tagger import Tagger, Tagging
from spacy_polysynset.tagging.translating import Ranked, translate_unit, within_phrase

# Tokens that are read on each side, which is more than the context models use.
_REACH = 100


class Translator:
    """Translates what one pipe has tagged into one language."""

    def __init__(
        self, tagger: Tagger, target: LanguagePart, speller: Speller, attributes: Attributes
    ) -> None:
        self._tagger, self._target = tagger, target
        self._speller, self._attributes = speller, attributes
        self._dictionary = None
        if isinstance(tagger.part, DictionaryPart) and isinstance(target, DictionaryPart):
            self._dictionary = DictionaryTranslator(tagger.part, target)

    def translate(self, item: Token | Span) -> Ranked:
        span = Span(item.doc, item.i, item.i + 1) if isinstance(item, Token) else item
        attributes = self._attributes
        unit = attributes.unit_of(span[0]) if len(span) == 1 else attributes.unit_for(span)
        if unit is not None and (unit.start, unit.end) == (span.start, span.end):
            return self._units([span])[0]
        [own] = self._read([span])
        if unit is None or (own and len(span) > 1):
            return own
        return self._within(own, self._units([unit])[0])

    def translate_words(self, doc: Doc) -> list[Ranked]:
        attributes, units, end = self._attributes, [], 0
        for i, candidates in enumerate(attributes.column(doc, attributes.candidates)):
            if candidates and i >= end:
                units.append(attributes.unit_of(doc[i]))
                end = units[-1].end
        words = [unit[i : i + 1] for unit in units if len(unit) > 1 for i in range(len(unit))]
        own = dict(zip((word.start for word in words), self._read(words), strict=True))
        found: list[Ranked] = [[] for _ in range(len(doc))]
        for unit, whole in zip(units, self._units(units), strict=True):
            for i in range(unit.start, unit.end):
                found[i] = self._within(own[i], whole) if i in own else whole
        return found

    def _within(self, own: Ranked, phrase: Ranked) -> Ranked:
        return within_phrase(own, phrase, self._target) if own else phrase

    def _units(self, units: Sequence[Span]) -> list[Ranked]:
        """Translate some of a doc's words and phrases, from their tags where those are enough."""
        found = list(map(self._from_tag, units))
        read = iter(
            self._read([unit for unit, own in zip(units, found, strict=True) if own is None], True)
        )
        return [next(read) if own is None else own for own in found]

    def _from_tag(self, unit: Span) -> Ranked | None:
        attributes, token = self._attributes, unit[0]
        candidates = attributes.get(token, attributes.candidates)
        table = self._tagger.part.table
        if not (self._dictionary and candidates and all(own in table for own, _ in candidates)):
            return None
        lexicon = self._speller.lexicon
        surface = lexicon.word_id(token.text) if len(unit) == 1 else lexicon.surface_id(unit.text)
        return self._dictionary.rank(surface, candidates, attributes.get(token, attributes.ili))

    def _read(self, spans: Sequence[Span], are_tagged: bool = False) -> list[Ranked]:
        """Translate spans of one doc, in order. One that is no word or phrase gets []."""
        if not spans:
            return []
        doc, tagger = spans[0].doc, self._tagger
        offset = max(spans[0].start - _REACH, 0)
        near = doc[offset : spans[-1].end + _REACH]
        # A doc gives its arrays sooner than a span does.
        batch = Batch(
            [doc if len(near) == len(doc) else near], self._speller, tagger.reader.reads_text
        )
        stretches = [self._stretch(batch, span, offset) for span in spans]
        parse = tagger.parser.parse(batch.text, list(filter(None, stretches)))
        verbs = {particle: verb for verb, particle in parse.particles.items()}
        starts = [verbs.get(own[0], own[0]) if own else 0 for own in stretches]
        is_wanted = np.zeros(len(batch.text.words), bool)
        is_wanted[starts] = True
        tagging = tagger.rank(batch.text, parse, is_wanted[parse.units.start])
        places = {start: place for place, start in enumerate(tagging.units.start.tolist())}
        surfaces = parse.surfaces[parse.units.start.searchsorted(tagging.units.start)].tolist()
        ilis = tagger.concepts(tagging)[0] if self._dictionary else None
        found: list[Ranked] = []
        for span, start in zip(spans, starts, strict=True):
            senses = _senses(tagging, places[start]) if start in places else {}
            if not senses:
                found.append([])
            elif self._dictionary and ilis is not None:
                candidates = [(tagger.ids[member], p) for member, p in senses.items()]
                found.append(
                    self._dictionary.rank(surfaces[places[start]], candidates, ilis[places[start]])
                )
            else:
                senses = self._with_stored(senses, span[0]) if are_tagged else senses
                reading = cast(TranslatingReading, tagging.reading)
                found.append(
                    translate_unit(reading, places[start], senses, tagger.part, self._target)
                )
        return found

    def _stretch(self, batch: Batch, span: Span, offset: int) -> Phrase | None:
        """Return a span's words in the batch, if they are one word or phrase."""
        start = int(batch.ends.searchsorted(span.start - offset + 1, "right"))
        end = int(batch.starts.searchsorted(span.end - offset + 1))
        # In a token of several words, these are its last and its first content word.
        if start >= end:
            start, end = end - 1, start + 1
        if not span.text.strip():
            return None
        if end - start == 1:
            return start, end, -1
        lexicon = self._speller.lexicon
        found = lexicon.segment(np.append(batch.text.words[start:end], BOUNDARY_ID))
        return (
            (start, end, found.unit[0] - len(lexicon.words))
            if found.end[0] == end - start
            else None
        )

    def _with_stored(self, senses: dict[int, float], token: Token) -> dict[int, float]:
        """The stored candidates may know more, from `tag_parallel`."""
        stored = dict(self._attributes.get(token, self._attributes.candidates))
        senses = {member: stored.get(self._tagger.ids[member], p) for member, p in senses.items()}
        total = max(sum(senses.values()), 1)
        return {member: p / total for member, p in senses.items()}


def _senses(tagging: Tagging, unit: int) -> dict[int, float]:
    own, senses = slice(*tagging.senses.offsets[unit : unit + 2]), tagging.senses
    return dict(zip(senses.options[own].tolist(), senses.scores[own].tolist(), strict=True))
