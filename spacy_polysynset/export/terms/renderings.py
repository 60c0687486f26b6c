"""Each term's translations, counted over all their forms, and written as a glossary would."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

import numpy as np

from spacy_polysynset.export.grammars.general import ADJ, ADV, NOUN, VERB
from spacy_polysynset.export.grammars.grammar import Grammar, Phrase
from spacy_polysynset.export.terms.sightings import Signs
from spacy_polysynset.export.terms.spelling import holds, is_copy, joined, parted
from spacy_polysynset.export.terms.variants import Variant

# Of a translation's uses, this share must be clear of their neighbours, and two at least.
_MIN_CLEAR = 0.4
# A term keeps the capitals that it has in this share of its uses inside a sentence.
_MIN_CAPITALS = 0.8


@dataclass(eq=False)
class Rendering:
    """One translation of a term."""

    text: str
    # By the number of the synset that they are tagged with; 0 is none.
    uses: Counter[int]
    # How often it translates any term.
    own_uses: int
    is_untranslated: bool = False
    # In pieces. For each use: its row, and the term's two neighbours.
    rows: list[np.ndarray] = field(default_factory=list)
    neighbours: list[np.ndarray] = field(default_factory=list)

    @property
    def count(self) -> int:
        return self.uses.total()

    @property
    def synset(self) -> int:
        """The commonest that its uses have, if they have any."""
        return next((number for number, _ in self.uses.most_common() if number), 0)

    def absorb(self, form: "Rendering") -> None:
        self.own_uses = max(self.own_uses + form.count, form.own_uses)
        self.uses.update(form.uses)
        self.rows += form.rows
        self.neighbours += form.neighbours

    def distinct_rows(self) -> np.ndarray:
        return np.unique(np.concatenate([np.zeros(0, np.int32), *self.rows]))

    def shares_neighbours(self, other: "Rendering") -> float:
        """Return the share of its uses that have a neighbour of one of the other's."""
        if not self.neighbours:
            return 0
        ours, theirs = np.concatenate(self.neighbours).T, np.concatenate(other.neighbours).T
        before, after = (np.isin(a, b) & (a > 0) for a, b in zip(ours, theirs, strict=True))
        return float((before | after).mean())


@dataclass
class Translated:
    """A source term with its translations into one language, the commonest first."""

    text: str
    pos: str
    renderings: list[Rendering] = field(default_factory=list)
    # The uses with a translation that is too rare or too unclear to list.
    other_uses: float = 0

    def settle(self, grammar: Grammar) -> None:
        """Leave each translation once, now that all are known."""
        words: list[Rendering] = []
        for own in sorted(self.renderings, key=attrgetter("count"), reverse=True):
            if same := [word for word in words if grammar.are_forms(word.text, own.text, self.pos)]:
                same[0].absorb(own)
            else:
                words.append(own)
        words.sort(key=attrgetter("count"), reverse=True)
        # One that holds a commoner one, as "Seitennummer" does "Seite", took in a neighbour.
        self.renderings = [
            own
            for at, own in enumerate(words)
            if not any(holds(own.text, commoner.text) for commoner in words[:at])
        ]
        # Beside "Ufer", the German word "Bank" is a translation of "bank" like any other.
        if not all(own.is_untranslated for own in self.renderings):
            for own in self.renderings:
                own.is_untranslated &= not grammar.is_native(own.text)


def translated_terms(
    source: Grammar, target: Grammar, variants: Iterable[Variant]
) -> list[Translated]:
    found: dict[tuple[str, str], Translated] = {}
    for _, group in groupby(variants, attrgetter("term")):
        own = list(group)
        if not _is_term(source, own):
            continue
        unlisted = own[0].term_uses / sum(len(variant.rows) for variant in own) - 1
        for pos, forms in _by_translation(source, target, own):
            if cited := _cited(source, target, forms, pos):
                text, rendering = cited
                term = found.setdefault((text.casefold(), pos), Translated(text, pos))
                count = rendering.count
                term.other_uses += unlisted * count
                if _signs(forms).clear >= max(_MIN_CLEAR * count, min(count, 2)):
                    term.renderings.append(rendering)
                else:
                    term.other_uses += count
    for term in found.values():
        term.settle(target)
    return [term for term in found.values() if term.renderings]


def _signs(variants: list[Variant]) -> Signs:
    return Signs._make(map(sum, zip(*(variant.signs for variant in variants), strict=True)))


def _is_term(grammar: Grammar, variants: list[Variant]) -> bool:
    signs, phrase = _signs(variants), max(variants, key=lambda variant: len(variant.rows)).source
    is_whole = signs.free > 0 or len(phrase) == 1
    return is_whole and grammar.is_term(phrase, signs.as_noun, signs.as_verb)


def _by_translation(
    source: Grammar, target: Grammar, variants: list[Variant]
) -> Iterator[tuple[str, list[Variant]]]:
    """Group variants by their pair, and by the likeliest part of speech that both sides can be."""
    groups: dict[tuple[int, str], list[Variant]] = defaultdict(list)
    for variant in variants:
        theirs, signs = target.parts_of_speech(variant.target), variant.signs
        # What comes before a noun or a verb comes before an adjective too.
        shown = {NOUN: signs.as_noun, VERB: signs.as_verb, ADJ: signs.as_noun + signs.as_verb}
        weights = {
            pos: weight * theirs[pos] * (1 + shown[pos])
            for pos, weight in source.parts_of_speech(variant.source).items()
            if pos in theirs and pos != ADV
        }
        if weights:
            groups[variant.pair, max(weights, key=weights.__getitem__)].append(variant)
    return ((pos, own) for (_, pos), own in groups.items())


def _cited(
    source: Grammar, target: Grammar, variants: list[Variant], pos: str
) -> tuple[str, Rendering] | None:
    """Return a pair's term and translation, unless one has no citation form."""
    texts: dict[str, int] = defaultdict(int)
    translations: dict[str, int] = defaultdict(int)
    uses = Counter[int]()
    for variant in variants:
        count = len(variant.rows)
        uses[variant.synset] += count
        if text := source.cite(variant.source, pos):
            texts[text] += count
        if text := target.cite(variant.target, pos):
            # A plural's translation may have more plurals than its head: "имена файлов".
            translations[text] += 1 if source.is_plural(variant.source) else 2 * count
    if not texts or not translations:
        return None
    text, translation = source.best_citation(texts), target.best_citation(translations)
    if pos != VERB:
        text = _with_capitals(text, [(v.source, v.signs.source_inside) for v in variants])
        inside = [(v.target, v.signs.target_inside) for v in variants]
        translation = _with_capitals(translation, inside)
    usual = max(variants, key=lambda variant: len(variant.rows))
    if " " in text and text.istitle() and all(source.is_plural(v.source) for v in variants):
        # A name, such as "United States".
        text = joined(usual.source)
    is_untranslated = is_copy(text, translation) or is_copy(
        joined(usual.source), joined(usual.target)
    )
    places = [variant.rows for variant in variants], [variant.neighbours for variant in variants]
    return text, Rendering(translation, uses, usual.own_uses, is_untranslated, *places)


def _with_capitals(citation: str, inside: list[tuple[Phrase, int]]) -> str:
    """Give a citation the capitals that its forms keep inside sentences: "European Council"."""
    words = parted(citation)
    inside = [(phrase, count) for phrase, count in inside if len(phrase) == len(words)]
    least = max(_MIN_CAPITALS * sum(count for _, count in inside), 2)
    for at, word in enumerate(words):
        if sum(count for phrase, count in inside if phrase[at][0].isupper()) >= least:
            words[at] = word[:1].upper() + word[1:]
    return joined(words)
