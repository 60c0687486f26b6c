"""The consistency report: source terms and whole strings that have rival translations."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.collector import collecting_rarely
from spacy_polysynset.concordance import Concordance
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.export.grammars import Grammar, grammars_for
from spacy_polysynset.export.grammars.general import NOUN
from spacy_polysynset.export.termbase import chosen_languages
from spacy_polysynset.export.terms.corpus import CorpusTerms
from spacy_polysynset.export.terms.estimates import estimated_terms
from spacy_polysynset.export.terms.ranking import Ranker
from spacy_polysynset.export.terms.renderings import Rendering, Translated
from spacy_polysynset.export.terms.spelling import has_code, parted
from spacy_polysynset.export.terms.strings import rival_strings
from spacy_polysynset.table import Table

# A translation that spends less of its own uses on a term is most likely an alignment error.
_MIN_OWN_SHARE = 0.1
# Two translations are interchangeable if this share of the rarer one's uses have a neighbour of
# the other's. A far commoner one has every neighbour, which then tells nothing.
_MIN_SHARED_NEIGHBOURS, _MIN_TELLING_SHARE = 0.3, 0.05
# So are two of one synset that share this much of their senses in general text, or two nouns of
# which the rarer has this share of the other's uses.
_MIN_LIKENESS, _CLOSE = 0.55, 0.5
# As a share of general text.
_RARE = 5e-6
# A word is a term if it has this many times more uses than in general text; more, if it is no noun.
_NOUN_SURPLUS, _OTHER_SURPLUS = 2, 15


@dataclass(frozen=True, eq=False)
class Rival:
    text: str
    uses: int
    # Empty for a whole string, and for a term that the table has no synset for.
    synset: str
    # Such as "menu.po:12". Empty without a concordance.
    locations: list[str]
    gloss: str = ""
    # From 1. Rivals have the same if they share a synset or are interchangeable.
    sense: int = 1


@dataclass(frozen=True)
class Finding:
    """A source term or a whole string with its translations into one language, grouped by sense."""

    term: str
    language: str
    rivals: list[Rival]
    is_string: bool = False

    @property
    def verdict(self) -> str:
        """Rivals in "one sense" may need unifying; those in "several senses" seldom do."""
        if self.is_string:
            return "whole string"
        senses = Counter(rival.sense for rival in self.rivals)
        if len(senses) == 1:
            return "one sense"
        return "several senses" if len(senses) == len(self.rivals) else "mixed"

    @property
    def deviations(self) -> int:
        """The uses that depart from the commonest translation of their sense."""
        commonest = {rival.sense: rival.uses for rival in reversed(self.rivals)}
        return sum(rival.uses for rival in self.rivals) - sum(commonest.values())


def find_rivals(
    table: Table,
    concordance: Concordance | None = None,
    *,
    langs: str | Sequence[str] = (),
    min_count: int = 2,
    examples: int = 2,
) -> list[Finding]:
    """Return the first language's terms and whole strings that have several translations.

    Those whose translations seem interchangeable come first; within each part, the terms do.
    Without a concordance, a synset's translations are shared out among its source terms.
    """
    languages = chosen_languages(table, langs)
    if len(languages) < 2:
        raise PolysynsetError("Give the source language and at least one other: --langs en,de.")
    if lacking := [name for name in languages if name not in table.corpus_languages]:
        has = ", ".join(table.corpus_languages) or "none"
        raise PolysynsetError(f"The table's own corpus has no '{lacking[0]}'. It has: {has}.")
    with collecting_rarely():
        report = _Report(table, concordance, languages, max(min_count, 1), examples)
        rated = [found for k in languages[1:] for found in (*report.terms(k), *report.strings(k))]
        rated.sort(key=lambda own: (not own.is_telling, own.finding.is_string, -own.importance))
        findings = [own.finding for own in rated]
        report.locate(findings)
    return findings


class _Rated(NamedTuple):
    finding: Finding
    # Whether one translation could most likely replace another.
    is_telling: bool
    importance: float


class _Report:
    def __init__(
        self,
        table: Table,
        concordance: Concordance | None,
        languages: list[str],
        min_count: int,
        examples: int,
    ) -> None:
        self._table, self._concordance, self._source = table, concordance, languages[0]
        self._min_count, self._examples = min_count, examples
        self._corpus = CorpusTerms(concordance, languages) if concordance else None
        self._grammars = self._corpus.grammars if self._corpus else grammars_for(table, languages)
        self._ranker = Ranker(table, languages, self._grammars)
        self._rows: dict[Rival, list[int]] = {}

    def terms(self, language: str) -> Iterator[_Rated]:
        grammar = self._grammars[language]
        if self._corpus:
            terms = self._corpus.into(language, self._min_count)
        else:
            terms = estimated_terms(self._grammars[self._source], grammar, self._min_count)
        for term in terms:
            renderings = _true_rivals(term, grammar, self._min_count)
            if len(renderings) > 1 and self._is_term(term):
                yield self._rated(term, renderings, grammar)

    def _is_term(self, term: Translated) -> bool:
        """Everyday words, such as "use" and "get", have many translations in any text."""
        uses = sum(rendering.count for rendering in term.renderings)
        least = _NOUN_SURPLUS if term.pos == NOUN else _OTHER_SURPLUS
        return self._ranker.surplus({self._source: term.text}, uses) >= least

    def _rated(self, term: Translated, renderings: list[Rendering], grammar: Grammar) -> _Rated:
        # A rare word, or a term of several, seldom has several senses.
        is_narrow = " " in term.text or self._grammars[self._source].general.rate(term.text) < _RARE
        senses: list[list[Rendering]] = []
        is_avoidable = False
        for own in renderings:
            alike = [s for s in senses if is_narrow or any(_share_neighbours(own, r) for r in s)]
            same = [s for s in senses if any(own.synset == r.synset for r in s)]
            is_avoidable |= bool(alike) or any(
                _seem_synonyms(own, s[0], term, grammar) for s in same
            )
            if alike or same:
                (alike or same)[0].append(own)
            else:
                senses.append([own])
        senses.sort(key=lambda sense: -sum(rendering.count for rendering in sense))
        rivals = [self._rival(own, n) for n, sense in enumerate(senses, 1) for own in sense]
        finding = Finding(term.text, grammar.part.language, rivals)
        texts, uses = {self._source: term.text}, sum(rival.uses for rival in rivals)
        termhood = self._ranker.termhood(texts, term.pos, uses)
        return _Rated(finding, is_avoidable, termhood * math.log(2 + finding.deviations))

    def _rival(self, rendering: Rendering, sense: int) -> Rival:
        synset = self._table.ids[rendering.synset]
        gloss = synset and self._table.gloss(synset)
        rival = Rival(rendering.text, rendering.count, synset, [], gloss, sense)
        self._note_rows(rival, rendering.distinct_rows())
        return rival

    def strings(self, language: str) -> Iterator[_Rated]:
        if self._corpus and self._concordance:
            texts = self._corpus.source, self._corpus.texts[language]
            for wordings, is_telling in rival_strings(self._concordance, *texts):
                rivals = [Rival(own.text, len(own.rows), "", []) for own in wordings]
                for rival, own in zip(rivals, wordings, strict=True):
                    self._note_rows(rival, own.rows)
                finding = Finding(wordings[0].source, language, rivals, is_string=True)
                yield _Rated(finding, is_telling, 0)

    def _note_rows(self, rival: Rival, rows: list[int] | np.ndarray) -> None:
        # The two rows of a plural entry share a location, so some are spare.
        self._rows[rival] = list(map(int, rows[: 4 * self._examples]))

    def locate(self, findings: list[Finding]) -> None:
        """Fill in the rivals' locations, in one pass over the concordance for each language."""
        if not self._concordance:
            return
        for language in {finding.language for finding in findings}:
            rivals = [r for f in findings if f.language == language for r in f.rivals]
            wanted = sorted({row for rival in rivals for row in self._rows[rival]})
            origins = zip(wanted, self._concordance.origins(wanted, language), strict=True)
            places = {row: f"{file}:{line}" for row, (file, line) in origins}
            for rival in rivals:
                own = dict.fromkeys(places[row] for row in self._rows[rival])
                rival.locations.extend(islice(own, self._examples))


def _true_rivals(term: Translated, grammar: Grammar, min_count: int) -> list[Rendering]:
    """Leave out stray links, untranslated text, and a commoner rival's pieces and inflections."""
    rivals: list[Rendering] = []
    for rendering in term.renderings:
        is_stray = rendering.count < max(min_count, _MIN_OWN_SHARE * rendering.own_uses)
        if not (is_stray or rendering.is_untranslated or has_code(rendering.text)):
            words = parted(rendering.text)
            others = [parted(rival.text) for rival in rivals]
            if not any({*words} < {*o} or grammar.differ_in_grammar(words, o) for o in others):
                rivals.append(rendering)
    return rivals


def _share_neighbours(rarer: Rendering, other: Rendering) -> bool:
    is_common = rarer.count >= _MIN_TELLING_SHARE * other.count
    return is_common and rarer.shares_neighbours(other) >= _MIN_SHARED_NEIGHBOURS


def _seem_synonyms(rarer: Rendering, other: Rendering, term: Translated, grammar: Grammar) -> bool:
    """A synset alone proves little, as a small corpus has few clues to tell senses apart."""
    is_close = term.pos == NOUN and rarer.count >= _CLOSE * other.count
    return is_close or grammar.general.likeness(rarer.text, other.text) >= _MIN_LIKENESS
