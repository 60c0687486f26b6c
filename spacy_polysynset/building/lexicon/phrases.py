"""Finding phrases: runs of words that some language keeps translating as one thing."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from spacy_polysynset._shared.tally import Tally, find, rank_within
from spacy_polysynset._shared.words import (
    ENGLISH_AUXILIARIES,
    base_language,
    has_letter,
    is_chinese,
)
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.lexicon.chinese import listed_words, whole_words
from spacy_polysynset.building.lexicon.completion import Prepositions, complete_phrases
from spacy_polysynset.building.lexicon.function_words import ENGLISH_PARTICLES
from spacy_polysynset.building.lexicon.parameters import PHRASES
from spacy_polysynset.building.lexicon.spans import (
    count_spans,
    count_uses,
    key_rows,
    row_keys,
    total_spans,
    usual_spellings,
    widened,
)
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.settings import PhraseSettings
from spacy_polysynset.building.shards.shard import ShardedCorpus
from spacy_polysynset.table.lexicon import Lexicon
from spacy_polysynset.table.phrases import MAX_PHRASE_LENGTH, PhraseFinder

# A language's commonest stop words are articles; auxiliaries are among the next.
_ARTICLES = 1
_AUXILIARIES = 25


def learn_phrases(
    corpus: ShardedCorpus,
    sides: dict[str, Side],
    chinese: Lexicon | None,
    settings: PhraseSettings,
    workers: Workers,
) -> dict[str, Any]:
    """Return the packed sides with their phrases. `chinese` is that language's dictionary."""
    sides = dict(sides)
    largest_first = sorted(corpus.others, key=lambda lang: -sides[lang].word_counts.sum())
    # The pivot goes first: its phrases tie together the words that translate them.
    for language in corpus.languages:
        side = sides[language]
        prepositions = Prepositions.learn(corpus, sides[corpus.pivot], side)
        gather = partial(_Candidates.gather, corpus, sides, language)
        listed = listed_words(side, chinese) if chinese and is_chinese(language) else None
        found = [
            gather(other, settings, workers).phrases(settings, prepositions.opening, listed)
            for other in (largest_first if language == corpus.pivot else [language])
        ]
        phrases, first, votes = np.unique(
            np.concatenate(found), axis=0, return_index=True, return_counts=True
        )
        # One language may fuse a function word by grammar alone, as a case ending does "of".
        is_sure = np.logical_and(*(side.lexicon.is_content[edge] for edge, _ in _edges(phrases)))
        side = side.with_phrases(phrases[is_sure | (first < len(found[0])) | (votes > 1)], [])
        at_edge = _word_roles(side, is_pivot=False)[1]
        phrases = complete_phrases(corpus, side, at_edge, prepositions, workers)
        if listed is not None:
            phrases = whole_words(corpus, side.with_phrases(phrases, []), listed, workers)
        side = side.with_phrases(phrases, [])
        sides[language] = side.with_phrases(phrases, usual_spellings(corpus, side, workers))
    return {name: value for side in sides.values() for name, value in side.pack().items()}


@dataclass(frozen=True)
class _Candidates:
    """The recurring spans of one language that its links with one other reveal."""

    side: Side
    # The pivot's side, if `side` is another.
    pivot: Side | None
    # Keyed by a span's lemmas and its translation.
    seen: Tally
    # The keys of all spans, and the uses of single words and of candidates among them.
    spans: np.ndarray
    span_uses: np.ndarray
    lemma_uses: np.ndarray
    # Per candidate: its lemmas and commonest translation, and how often it had that translation,
    # was one group, and occurred at all.
    rows: np.ndarray
    hits: np.ndarray
    groups: np.ndarray
    uses: np.ndarray

    @classmethod
    def gather(
        cls,
        corpus: ShardedCorpus,
        sides: dict[str, Side],
        language: str,
        other: str,
        settings: PhraseSettings,
        workers: Workers,
    ) -> "_Candidates":
        side, shards = sides[language], corpus.shards_with(other)
        pair, words = (sides[corpus.pivot], sides[other]), len(side.lexicon.words)
        roles = _word_roles(side, is_pivot=language == corpus.pivot)
        seen = total_spans(
            workers.map("Finding phrases", count_spans, shards, pair, language, *roles)
        )
        rows = key_rows(seen.keys, MAX_PHRASE_LENGTH + 1)
        spans, span_of = np.unique(row_keys(rows[:, :-1]), return_inverse=True)
        groups, lemmas = np.bincount(span_of, seen.sums), key_rows(spans, MAX_PHRASE_LENGTH)
        chosen = np.flatnonzero((lemmas[:, 1] > 0) & (groups >= settings.min_count))
        best = np.flatnonzero(rank_within(span_of, seen.sums) == 0)[chosen]

        shared = side, other, PhraseFinder(lemmas[chosen]), words + len(chosen)
        counts = np.asarray(sum(workers.map("Counting phrases", count_uses, shards, *shared)))
        uses = np.where(lemmas[:, 1] > 0, 0, counts[lemmas[:, 0]])
        uses[chosen] = counts[words:]
        pivot = None if language == corpus.pivot else pair[0]
        own = rows[best], seen.sums[best], groups[chosen], uses[chosen]
        return cls(side, pivot, seen, spans, uses, counts[:words], *own)

    def phrases(
        self, settings: PhraseSettings, opening: np.ndarray, listed: np.ndarray | None
    ) -> np.ndarray:
        """In Chinese, `listed` has the runs of characters that are words."""
        lemmas, lexicon = self.rows[:, :-1], self.side.lexicon
        rarest = np.where(lemmas > 0, self.lemma_uses[lemmas], np.inf).min(axis=1)
        keep = self.groups >= rarest**PHRASES.chance_power
        keep &= self.hits >= np.maximum(settings.min_count - 1, PHRASES.constancy * self.groups)
        for word in lemmas.T:
            keep &= ~self._translates_so_alone(word[:, None], self.lemma_uses[word])
        if listed is not None:
            keep &= ~self._has_word_that_translates_so(row_keys(listed))
        is_weighty = lexicon.is_content & ~self.side.is_stop
        min_share = np.full(len(lemmas), settings.min_share)
        for end, (edge, shorter) in enumerate(_edges(lemmas)):
            share, lift = self._edge_effect(shorter)
            is_needed = (share >= PHRASES.edge_share) & (lift >= PHRASES.edge_lift)
            may_stand = lexicon.is_content[edge] | self._may_have_function_word(edge, end)
            if self.pivot and end == 0:
                # A preposition and one word may be another language's adverb.
                opens = opening[edge] & (lemmas[:, 2] == 0)
                opens &= self.pivot.unit_is_content[self.rows[:, -1]]
                opens &= self.hits >= PHRASES.opening_constancy * self.uses
                # One phrase of the pivot may have two such translations: "au moins", "du moins".
                is_needed |= may_stand & ~lexicon.is_content[edge] & (2 * self.hits > self.uses)
                is_needed |= (
                    opens & (share >= PHRASES.opening_share) & (lift >= PHRASES.opening_lift)
                )
                may_stand |= opens
            keep &= may_stand & (is_weighty[edge] | is_needed)
            min_share[~lexicon.is_content[edge]] = PHRASES.edge_allowance * settings.min_share
        return lemmas[keep & (self.groups >= min_share * (self.uses + 1))]

    def _hits_elsewhere(self, lemmas: np.ndarray) -> np.ndarray:
        """Count how often a part of each candidate has its translation, outside the candidate."""
        return (self.seen.get(row_keys(np.c_[lemmas, self.rows[:, -1]])) - self.hits).clip(0)

    def _translates_so_alone(self, part: np.ndarray, uses: np.ndarray) -> np.ndarray:
        hits = self._hits_elsewhere(widened(part))
        return hits >= PHRASES.max_share_alone * ((uses - self.uses).clip(0) + 2)

    def _has_word_that_translates_so(self, words: np.ndarray) -> np.ndarray:
        """`words` has the sorted keys of Chinese words, each of several characters."""
        lemmas, found = self.rows[:, :-1], np.zeros(len(self.rows), bool)
        for first, last in combinations(range(MAX_PHRASE_LENGTH), 2):
            part = lemmas[:, first : last + 1]
            keys = row_keys(widened(part))
            is_inside = (find(words, keys) >= 0) & (keys != row_keys(lemmas))
            uses = self.span_uses[find(self.spans, keys)]
            found |= is_inside & self._translates_so_alone(part, uses)
        return found

    def _edge_effect(self, shorter: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the translation's share of uses with the edge word, and that word's lift.

        The added halves and ones keep a ratio of small counts finite.
        """
        span, hits = find(self.spans, row_keys(shorter)), self._hits_elsewhere(shorter)
        uses = np.where(span < 0, np.inf, self.span_uses[span] - self.uses).clip(0)
        return self.hits / (self.hits + hits), self.hits / self.uses * (uses + 1) / (hits + 0.5)

    def _may_have_function_word(self, edge: np.ndarray, end: int) -> np.ndarray:
        if self.pivot is None:
            # An English noun is often followed by "of", whatever it means.
            return (edge != self.side.lexicon.ids.get("of")) | (end == 0)
        # Away from the pivot it is mostly grammar, unless the pivot's phrase has one there too.
        theirs = self.pivot.lexicon
        their_edge = list(_edges(theirs.phrases))[end][0]
        return np.r_[np.zeros(len(theirs.words), bool), ~theirs.is_content[their_edge]][
            self.rows[:, -1]
        ]


def _word_roles(side: Side, is_pivot: bool) -> tuple[np.ndarray, np.ndarray]:
    """Return which lemmas may be inside a phrase, and which at its edge."""
    words, is_content = side.lexicon.words, side.lexicon.is_content
    inside = np.array([has_letter(word) or word in ("-", "'") for word in words])
    at_edge = np.array([has_letter(word) for word in words])
    if base_language(side.language) == "en":
        at_edge &= is_content | np.isin(words, list(ENGLISH_PARTICLES))
        return inside, at_edge & ~np.isin(words, list(ENGLISH_AUXILIARIES))
    stops = np.flatnonzero(side.is_stop)
    commonest = stops[np.argsort(-side.lemma_counts[stops], kind="stable")[:_AUXILIARIES]]
    at_edge[commonest[is_content[commonest] | is_pivot]] = False
    at_edge[commonest[:_ARTICLES]] = False
    return inside, at_edge


def _edges(phrases: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield each phrase's first lemma and the phrase without it; then the same for the last."""
    yield phrases[:, 0], widened(phrases[:, 1:])
    last = np.arange(len(phrases)), (phrases > 0).sum(axis=1) - 1
    shorter = phrases.copy()
    shorter[last] = 0
    yield phrases[last], shorter
