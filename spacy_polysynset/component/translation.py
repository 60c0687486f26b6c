"""Ranking the translations of a token or span in its context."""

import numpy as np
from spacy.tokens import Span, Token

from spacy_polysynset.component.attributes import Attributes
from spacy_polysynset.component.batch import Batch
from spacy_polysynset.component.spelling import Speller
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.lexicon import BOUNDARY_ID, Units
from spacy_polysynset.tagging.tagger import Tagger
from spacy_polysynset.tagging.translating import Ranked, translate_unit

# Tokens that are read on each side, which is more than the context models use.
_REACH = 100


def spans_for(item: Token | Span, attributes: Attributes) -> list[Span]:
    """Return what `item` may stand for: itself, and failing that the unit that gives its tag."""
    span = item.doc[item.i : item.i + 1] if isinstance(item, Token) else item
    unit = attributes.unit_of(span[0]) if len(span) == 1 else attributes.unit_for(span)
    return [span] if unit is None or unit == span else [span, unit]


def rank_translations(
    span: Span, target: LanguagePart, tagger: Tagger, speller: Speller, attributes: Attributes
) -> Ranked:
    """Return the translations of a span, or [] if it is not one word or phrase of the table."""
    offset = max(span.start - _REACH, 0)
    near = span.doc[offset : span.end + _REACH]
    # A doc gives its arrays sooner than a span does.
    whole = span.doc if len(near) == len(span.doc) else near
    batch = Batch([whole], speller, tagger.reader.reads_text)
    first_row, end_row = span.start - offset + 1, span.end - offset + 1
    start = batch.ends.searchsorted(first_row, "right")
    end = batch.starts.searchsorted(end_row)
    # In a token of several words, these are its last and its first content word.
    if start >= end:
        start, end = end - 1, start + 1
    if not span.text.strip():
        return []
    found = speller.lexicon.segment(np.append(batch.text.words[start:end], BOUNDARY_ID))
    if found.end[0] != end - start:
        return []
    units = speller.lexicon.segment(batch.text.words)
    units = units.take((units.end <= start) | (units.start >= end))
    place, own = units.start.searchsorted(start), (start, end, found.unit[0])
    units = Units._make(
        np.concatenate([c[:place], [v], c[place:]]) for c, v in zip(units, own, strict=True)
    )
    tagging = tagger.rank(batch.text, units, units.start == start)
    ranking = tagging.senses
    senses = dict(zip(ranking.options.tolist(), ranking.scores.tolist(), strict=True))
    # The stored candidates may know more, from `tag_parallel`.
    tagged = attributes.unit_of(span[0])
    if (tagged.start, tagged.end) == (span.start, span.end):
        stored = dict(attributes.get(span[0], attributes.candidates))
        # What they leave out was too unlikely to list.
        most = tagger.reader.min_probability if stored else 0
        senses = {m: stored.get(tagger.ids[m], min(p, most or 1)) for m, p in senses.items()}
        total = max(sum(senses.values()), 1)
        senses = {member: p / total for member, p in senses.items()}
    return translate_unit(tagging.reading, 0, senses, tagger.part, target)
