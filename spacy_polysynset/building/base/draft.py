"""One language of a table with concepts, while words and meanings are being added to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple, Self

import numpy as np

from spacy_polysynset._shared.tally import Tally, key_pairs, pair_keys, rank_within
from spacy_polysynset._shared.words import BOUNDARY
from spacy_polysynset.table import Table
from spacy_polysynset.table.dictionary import (
    ANY_POS,
    Inflections,
    Listed,
    Meanings,
    Pairs,
    WordSenses,
)
from spacy_polysynset.table.lexicon import Lexicon

_NONE = np.zeros(0, np.int32)


class NewWord(NamedTuple):
    # The word and its lemma are normalised.
    word: str
    spelling: str
    lemma: str
    is_content: bool
    senseless: float


@dataclass(frozen=True)
class Draft:
    language: str
    lexicon: Lexicon
    senses: WordSenses
    # By the other language.
    pairs: dict[str, Pairs] = field(default_factory=dict)
    listed: Listed | None = None

    @classmethod
    def empty(cls, language: str) -> Self:
        lexicon = Lexicon(
            [BOUNDARY, ""], np.arange(2, dtype=np.int32), np.zeros(2, bool), ["", ""], {}
        )
        weights = np.zeros(0, np.float32)
        senses = WordSenses(
            Meanings(_NONE, _NONE, weights, _NONE),
            Inflections(_NONE, _NONE, _NONE, weights),
            np.ones(2, np.float32),
        )
        return cls(language, lexicon, senses)

    @classmethod
    def of(cls, table: Table, language: str) -> Self:
        """Start from a table's language, or from nothing if it has none."""
        if language not in table.languages:
            return cls.empty(language)
        pairs = {other: table.stored.pairs(language, other) for other in table.languages}
        found = {other: own for other, own in pairs.items() if own}
        lexicon, senses = table.part(language).lexicon, table.stored.word_senses(language)
        return cls(language, lexicon, senses, found, table.stored.listed(language))

    @property
    def meanings(self) -> Meanings:
        return self.senses.meanings

    @property
    def forms(self) -> Inflections:
        """Every word and phrase with each of its lemmas."""
        return self.senses.inflections.completed(self.lexicon.unit_of)

    def rows_of(self, unit: int) -> range:
        """Return the places of a unit's meanings."""
        return _rows(self.meanings.unit, unit)

    def lemmas_of(self, surface: int) -> dict[int, float]:
        """Return the units that a word or phrase may be, and the share of each that it has."""
        forms = self.senses.inflections
        found = {int(forms.unit[i]): forms.share[i] for i in _rows(forms.word, surface)}
        return found or {int(self.lexicon.unit_of[surface]): 1.0}

    def concepts_of(self, surface: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the concepts of all of a word's or phrase's lemmas, with their uses as it."""
        lemmas = self.lemmas_of(surface)
        rows = np.array([row for unit in lemmas for row in self.rows_of(unit)], int)
        shares = [lemmas[unit] for unit in self.meanings.unit[rows].tolist()]
        return self.meanings.concept[rows], self.meanings.weight[rows] * shares

    def moved(self, units: Any, words: int) -> np.ndarray:
        """Renumber units from when there were so many `words`. Phrases come after the words."""
        return units + (len(self.lexicon.words) - words) * (units >= words)

    def with_words(self, new: Sequence[NewWord]) -> "Draft":
        """Add words that the lexicon lacks. Each lemma is known, or is among them."""
        if not new:
            return self
        old, size = self.lexicon, len(self.lexicon.words)
        ids = old.ids | {each.word: number for number, each in enumerate(new, size)}
        lemma_of = np.r_[old.lemma_of, [ids[each.lemma] for each in new]].astype(np.int32)
        spellings = [each.spelling if each.spelling != each.word else "" for each in new]
        lexicon = replace(
            old,
            words=old.words + [each.word for each in new],
            lemma_of=lemma_of,
            is_content=np.r_[old.is_content, np.array([each.is_content for each in new], bool)],
            spellings=old.spellings[:size] + spellings + old.spellings[size:],
        )
        # It would take far longer to make again.
        vars(lexicon)["ids"] = ids
        moved = replace(self, lexicon=lexicon).moved(np.arange(old.unit_count), size)
        senseless = np.insert(self.senses.senseless, size, [each.senseless for each in new])
        return self._renumbered(lexicon, moved, senseless)

    def with_phrases(
        self, rows: np.ndarray, spellings: Sequence[str], is_matched: np.ndarray, senseless: float
    ) -> tuple["Draft", np.ndarray]:
        """Add the rows of lemmas that are not phrases yet, and return the unit of every row."""
        old = self.lexicon
        widened = np.pad(old.phrases, ((0, 0), (0, rows.shape[1] - old.phrases.shape[1])))
        joined = np.concatenate([widened, rows], dtype=np.int32)
        # As bytes, rows are compared many times as fast.
        as_bytes = joined.view(f"V{joined.itemsize * joined.shape[1]}").ravel()
        _, first, same = np.unique(as_bytes, return_index=True, return_inverse=True)
        kept = np.sort(first)
        numbers = kept.searchsorted(first[same])
        new = kept[len(old.phrases) :] - len(old.phrases)
        lexicon = replace(
            old,
            phrases=joined[kept],
            spellings=old.spellings + [spellings[i] for i in new.tolist()],
            is_matched=np.bincount(numbers, np.r_[old.matched, is_matched], len(kept)) > 0,
        )
        shares = np.pad(self.senses.senseless, (0, len(new)), constant_values=senseless)
        draft = replace(self, lexicon=lexicon, senses=replace(self.senses, senseless=shares))
        return draft, len(old.words) + numbers[len(old.phrases) :]

    def with_meanings(self, added: Meanings) -> "Draft":
        """Add meanings. One that is there already gains their weight, and keeps its case."""
        columns = zip(vars(self.meanings).values(), vars(added).values(), strict=True)
        return self.with_only(Meanings(*map(np.concatenate, columns)))

    def with_uses(self, units: np.ndarray, concepts: np.ndarray, weights: np.ndarray) -> "Draft":
        """Add meanings that are written as their units usually are."""
        distinct, which = np.unique(units, return_inverse=True)
        cases = np.array([case_of(self.lexicon.spelling(unit)) for unit in distinct.tolist()], int)
        return self.with_meanings(Meanings(units, concepts, weights, cases[which]))

    def with_only(self, meanings: Meanings) -> "Draft":
        keys = pair_keys(meanings.unit, meanings.concept)
        totals, first = Tally.of(keys, meanings.weight), np.unique(keys, return_index=True)[1]
        unit, concept = key_pairs(totals.keys)
        meanings = Meanings(unit, concept, totals.sums.astype(np.float32), meanings.case[first])
        return replace(self, senses=replace(self.senses, meanings=meanings))

    def with_weights(self, weights: np.ndarray) -> "Draft":
        meanings = replace(self.meanings, weight=weights.astype(np.float32))
        return replace(self, senses=replace(self.senses, meanings=meanings))

    def with_lemmas(self, units: np.ndarray, pos: np.ndarray) -> "Draft":
        """Let units be read as themselves, though they be forms of others, with these `pos`."""
        forms = self.forms
        bits, has = np.zeros((2, self.lexicon.unit_count), int)
        np.bitwise_or.at(bits, units, 1 << pos.clip(0))
        np.bitwise_or.at(has, forms.unit, forms.pos * (forms.word != forms.unit))
        # Forms keep to their parts of speech, unless none has this one.
        opened = bits[forms.unit] & ~(has[forms.unit] * (forms.word != forms.unit))
        is_lacking = bits > 0
        is_lacking[forms.word[forms.word == forms.unit]] = False
        lacking = np.flatnonzero(is_lacking)
        changed = np.r_[lacking, forms.word[opened & ~forms.pos > 0]]
        rows = replace(forms, pos=forms.pos | opened).take(np.isin(forms.word, changed))
        own = lacking, lacking, np.full(len(lacking), ANY_POS), np.ones(len(lacking))
        columns = zip(own, vars(rows).values(), strict=True)
        return self.with_inflections(Inflections(*map(np.concatenate, columns)))

    def with_pairs(self, other: str, pairs: Pairs) -> "Draft":
        """Add pairs. One that is there already gets the new weight."""
        parts = [own for own in (self.pairs.get(other), pairs) if own]
        unit, synset, weight = (
            np.concatenate([getattr(own, name) for own in parts])
            for name in ("unit", "synset", "weight")
        )
        words = [word for own in parts for word in own.other]
        last = dict(zip(zip(synset.tolist(), unit.tolist(), words, strict=True), count()))
        kept = np.fromiter(last.values(), int)
        kept = kept[synset[kept].argsort(kind="stable")]
        joined = Pairs(unit[kept], synset[kept], [words[i] for i in kept.tolist()], weight[kept])
        return replace(self, pairs=self.pairs | {other: joined})

    def with_inflections(self, rows: Inflections) -> "Draft":
        """Give the words in `rows` those lemmas and no others."""
        old = self.senses.inflections
        kept = old.take(~np.isin(old.word, rows.word))
        columns = zip(vars(kept).values(), vars(rows).values(), strict=True)
        joined = Inflections(*map(np.concatenate, columns))
        inflections = joined.take(joined.word.argsort(kind="stable"))
        return replace(self, senses=replace(self.senses, inflections=inflections))

    def _renumbered(self, lexicon: Lexicon, moved: np.ndarray, senseless: np.ndarray) -> "Draft":
        meanings, inflections = self.meanings, self.senses.inflections
        senses = WordSenses(
            replace(meanings, unit=moved[meanings.unit]),
            replace(inflections, unit=moved[inflections.unit]),
            senseless,
        )
        pairs = {lang: replace(own, unit=moved[own.unit]) for lang, own in self.pairs.items()}
        listed = self.listed and replace(self.listed, unit=moved[self.listed.unit].astype(np.int32))
        return Draft(self.language, lexicon, senses, pairs, listed)


def _rows(ordered: np.ndarray, value: int) -> range:
    # With any other type, the whole array would be converted for each search.
    return range(*ordered.searchsorted(np.array([value, value + 1], ordered.dtype)))


def case_of(text: str) -> int:
    """Return how a member is written, as `LanguagePart.name` reads it."""
    if text.isupper() and len(text) > 1:
        return 2
    if text.istitle() and " " in text:
        return 3
    return 1 if text[:1].isupper() else -1


def heaviest(groups: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the place of the heaviest item of each group."""
    return np.flatnonzero(rank_within(groups, weights) == 0)
