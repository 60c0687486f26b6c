"""The places where a possible term has a translation that the word links mark off."""

from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.ragged import offsets_of
from spacy_polysynset.export.terms.links import sure_links
from spacy_polysynset.export.terms.text import CODE, CONTENT, FUNCTION, Stretch, Text

_MAX_SOURCE_WORDS, _MAX_TARGET_WORDS = 4, 6
# "<old-value>" names an argument.
_OPENS_ARGUMENT = frozenset("<")


class Signs(NamedTuple):
    """What its surroundings say of a sighting; or, of several, how many times they say so."""

    # No neighbour, on either side, seems to belong to the pair.
    clear: int
    # It is no part of a longer noun phrase.
    free: int
    # Its first word is a noun's, or a verb.
    as_noun: int
    as_verb: int
    # It follows a word in lower case, so any capital is its own.
    source_inside: int
    target_inside: int


class Sightings(NamedTuple):
    rows: np.ndarray
    synsets: np.ndarray
    # Words, padded with zeros.
    source: np.ndarray
    target: np.ndarray
    # The keys of the source's words before and after, if those may be in a noun phrase; or 0.
    neighbours: np.ndarray
    # A column for each of `Signs`.
    signs: np.ndarray


class _Spans(NamedTuple):
    """The first and last places of runs of words."""

    first: np.ndarray
    last: np.ndarray

    def where(self, keep: np.ndarray) -> "_Spans":
        return _Spans(self.first[keep], self.last[keep])

    def widened(self) -> "_Spans":
        return _Spans(self.first - 1, self.last + 1)

    def have_any(self, marks: np.ndarray) -> np.ndarray:
        running = offsets_of(marks)
        return running[self.last + 1] > running[self.first]

    def are_within(self, other: "_Spans") -> np.ndarray:
        return (other.first <= self.first) & (self.first <= self.last) & (self.last <= other.last)


class _Side:
    """One language of a stretch, with the first and last places that each word is linked to."""

    def __init__(
        self, text: Text, stretch: Stretch, places: np.ndarray, partners: np.ndarray
    ) -> None:
        self.text, self.stretch, self.grammar = text, stretch, text.grammar
        self.words, self.kinds = stretch.words, text.kinds[stretch.words]
        self._low = np.full(len(self.words), np.iinfo(np.int32).max, np.int32)
        self._high = np.full(len(self.words), -1, np.int32)
        np.minimum.at(self._low, places, partners)
        np.maximum.at(self._high, places, partners)
        # A word that has a meaning, and no link.
        self.is_loose = (self._high < 0) & (self.kinds >= CONTENT)

    def reach(self, spans: _Spans) -> _Spans:
        """Return what each span is linked to. For nothing, the first place is after the last."""
        low, high = self._low[spans.first], self._high[spans.first]
        longer, step = np.flatnonzero(spans.first < spans.last), 1
        while len(longer):
            places = spans.first[longer] + step
            low[longer] = np.minimum(low[longer], self._low[places])
            high[longer] = np.maximum(high[longer], self._high[places])
            longer, step = longer[places < spans.last[longer]], step + 1
        return _Spans(low, high)

    def follow(self, spans: _Spans, listed: frozenset[str]) -> np.ndarray:
        return self.text.among(listed)[self.words[spans.first - 1]]

    def precede(self, spans: _Spans, listed: frozenset[str]) -> np.ndarray:
        return self.text.among(listed)[self.words[spans.last + 1]]

    def are_inside(self, spans: _Spans) -> np.ndarray:
        return self.text.is_lower_case[self.words[spans.first - 1]]

    def lose_negation(self, spans: _Spans, other: "_Side") -> np.ndarray:
        """Mark the spans after a negation that the other row lacks: "nicht gemergt", "unmerged"."""
        is_negation = other.text.among(other.grammar.negations)[other.words]
        is_denied = np.logical_or.reduceat(is_negation, other.stretch.starts[:-1])
        rows = self.stretch.rows[spans.first] - self.stretch.first_row
        return self.follow(spans, self.grammar.negations) & ~is_denied[rows]

    def padded(self, spans: _Spans, width: int) -> np.ndarray:
        places = spans.first[:, None] + np.arange(width, dtype=np.int32)
        words = self.words.astype(np.min_scalar_type(len(self.text.kinds)))
        return words.take(places, mode="clip") * (places <= spans.last[:, None])


class Spotter:
    """Finds one language's possible terms: its content words, and their runs that may be nouns."""

    def __init__(self, text: Text, keep_code: bool) -> None:
        self._text = text
        self._allowed = [CONTENT, CODE] if keep_code else [CONTENT]
        content = np.flatnonzero(text.kinds == CONTENT)
        words = [text.spellings[word] for word in content.tolist()]
        self._is_nominal = np.zeros(len(text.kinds), bool)
        self._is_nominal[content] = list(map(text.grammar.is_nominal, words))
        self._holds_on = text.kinds > CONTENT
        self._holds_on[content] = list(map(text.grammar.holds_on, words))

    def sightings(self, target: Text) -> Sightings:
        found = []
        for ours, theirs in zip(self._text.stretches, target.stretches, strict=True):
            here, there = sure_links(self._text, ours, target, theirs)
            found.append(
                self._sight(
                    _Side(self._text, ours, here, there), _Side(target, theirs, there, here)
                )
            )
        return Sightings(*map(np.concatenate, zip(*found, strict=True)))

    def _candidates(self, source: _Side) -> _Spans:
        is_nominal = self._is_nominal[source.words]
        may_be_inside = is_nominal | self._text.among(source.grammar.links)[source.words]
        single = np.flatnonzero(np.isin(source.kinds, self._allowed))
        firsts, lasts, going = [single], [single], np.flatnonzero(is_nominal)
        for step in range(1, _MAX_SOURCE_WORDS):
            going = going[may_be_inside[going + step]]
            firsts.append(going[is_nominal[going + step]])
            lasts.append(firsts[-1] + step)
        spans = _Spans(np.concatenate(firsts), np.concatenate(lasts))
        return spans.where(
            ~spans.have_any(source.is_loose) & ~source.follow(spans, _OPENS_ARGUMENT)
        )

    def _pairs(self, source: _Side, target: _Side) -> tuple[_Spans, _Spans]:
        """Return the spans that are linked to each other, and to nothing else."""
        ours = self._candidates(source)
        theirs = source.reach(ours)
        fits = (theirs.first <= theirs.last) & (theirs.last - theirs.first < _MAX_TARGET_WORDS)
        ours, theirs = ours.where(fits), theirs.where(fits)
        fits = target.reach(theirs).are_within(ours)
        fits &= ~theirs.have_any(~np.isin(target.kinds, [FUNCTION, *self._allowed]))
        fits &= ~target.precede(theirs, target.grammar.after_parts)
        return ours.where(fits), theirs.where(fits)

    def _sight(self, source: _Side, target: _Side) -> Sightings:
        ours, theirs = self._pairs(source, target)
        grammar, units = source.grammar, source.stretch.units
        first, last = ours
        neighbours = source.words[np.column_stack(ours.widened())]
        is_unit = (units[first] == units[last]) & (units[first] != units[first - 1])
        is_unit &= units[last] != units[last + 1]
        signs = [
            _are_clear(source, ours, target, theirs),
            ~self._holds_on[neighbours].any(axis=1),
            source.follow(ours, grammar.before_nouns),
            source.follow(ours, grammar.before_verbs) | source.precede(ours, grammar.after_verbs),
            source.are_inside(ours),
            target.are_inside(theirs),
        ]
        return Sightings(
            source.stretch.rows[first],
            source.stretch.synsets[first] * is_unit,
            source.padded(ours, _MAX_SOURCE_WORDS),
            target.padded(theirs, _MAX_TARGET_WORDS),
            (self._text.keys * self._is_nominal)[neighbours],
            np.column_stack(signs),
        )


def _are_clear(source: _Side, ours: _Spans, target: _Side, theirs: _Spans) -> np.ndarray:
    unclear = ours.widened().have_any(source.is_loose) | theirs.widened().have_any(target.is_loose)
    unclear |= source.lose_negation(ours, target) | target.lose_negation(theirs, source)
    if not target.grammar.has_articles:
        # A function word before it may be linked to the term, as "по" is in "по умолчанию".
        every = _Side(target.text, target.stretch, *target.stretch.links_to(source.stretch))
        before = theirs.first - 1
        is_linked = every.reach(_Spans(before, before)).are_within(ours)
        unclear |= is_linked & (target.kinds[before] == FUNCTION)
    return ~unclear
