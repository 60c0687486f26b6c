"""Finding phrases: runs of words that some language keeps translating as one thing."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from spacy_polysynset.corpus.shards import EncodedCorpus, Shard, separated, written
from spacy_polysynset.induce.fanout import connected_groups, unit_numbers
from spacy_polysynset.induce.function_words import (
    ENGLISH_AUXILIARIES,
    ENGLISH_PARTICLES,
    stop_words,
)
from spacy_polysynset.induce.links import ShardLinks
from spacy_polysynset.induce.vocabulary import Side
from spacy_polysynset.ragged import offsets_of
from spacy_polysynset.settings import PhraseSettings
from spacy_polysynset.table.phrases import MAX_PHRASE_LENGTH, PhraseFinder
from spacy_polysynset.tally import Tally, find, key_pairs, pair_keys, rank_within
from spacy_polysynset.words import base_language, has_letter
from spacy_polysynset.workers import Workers

_PLACES = np.arange(MAX_PHRASE_LENGTH)
# Past this many candidates, those seen once are forgotten.
_MAX_CANDIDATES = 1_000_000
# A stop word at a phrase's edge must come with this share of a translation's uses, and must
# make that translation this many times likelier: "give up" is a phrase, "to give" is not.
_EDGE_SHARE = 0.6
_EDGE_LIFT = 3
_CHANCE_POWER = 0.33
_MAX_SHARE_ALONE = 0.22
_BARRED_STOP_WORDS = 25


def learn_phrases(
    corpus: EncodedCorpus, sides: dict[str, Side], settings: PhraseSettings, workers: Workers
) -> dict[str, Any]:
    """Return the packed sides with their phrases."""
    sides = dict(sides)
    # The pivot goes first: its phrases tie together the words that translate them.
    for language in corpus.languages:
        found = [
            _phrases_against(corpus, sides, language, other, settings, workers)
            for other in (corpus.others if language == corpus.pivot else [language])
        ]
        phrases = np.unique(np.concatenate(found), axis=0)
        side = sides[language].with_phrases(phrases, [])
        sides[language] = side.with_phrases(phrases, _usual_spellings(corpus, side, workers))
    return {name: value for side in sides.values() for name, value in side.pack().items()}


def _phrases_against(
    corpus: EncodedCorpus,
    sides: dict[str, Side],
    language: str,
    other: str,
    settings: PhraseSettings,
    workers: Workers,
) -> np.ndarray:
    """Find the phrases of `language` that the links between the pivot and `other` reveal."""
    side, shards = sides[language], corpus.shards_with(other)
    pair = sides[corpus.pivot], sides[other]
    roles = _word_roles(side)
    seen = _total(workers.map("Finding phrases", _spans, shards, pair, language, *roles))
    rows = _key_rows(seen.keys, MAX_PHRASE_LENGTH + 1)
    spans, span_of = np.unique(_row_keys(rows[:, :-1]), return_inverse=True)
    as_group = np.bincount(span_of, seen.sums)
    lemmas = _key_rows(spans, MAX_PHRASE_LENGTH)
    is_phrase = lemmas[:, 1] > 0
    recurring = np.flatnonzero(is_phrase & (as_group >= settings.min_count))

    finder = PhraseFinder(lemmas[recurring], len(side.lexicon.words))
    size = len(side.lexicon.words) + len(recurring)
    counts = np.asarray(
        sum(workers.map("Counting phrases", _uses, shards, side, other, finder, size))
    )
    uses = np.where(is_phrase, 0, counts[lemmas[:, 0]])
    uses[recurring] = counts[len(side.lexicon.words) :]

    # Each span's commonest translation.
    best = np.flatnonzero(rank_within(span_of, seen.sums) == 0)[recurring]
    hits, groups = seen.sums[best], as_group[recurring]
    # Common words meet by chance, so the commoner its words, the more often a phrase must recur.
    rarest = np.where(lemmas[recurring] > 0, counts[lemmas[recurring]], np.inf).min(axis=1)
    keep = (groups >= rarest**_CHANCE_POWER) & (
        hits >= np.maximum(settings.min_count - 1, 0.2 * groups)
    )
    # Nor is it a phrase if one of its words has that translation anyway, and the rest was dropped.
    for word in rows[best, :-1].T:
        alone = np.zeros_like(rows[best])
        alone[:, 0], alone[:, -1] = word, rows[best, -1]
        elsewhere = (counts[word] - uses[recurring]).clip(0)
        keep &= seen.get(_row_keys(alone)) - hits < _MAX_SHARE_ALONE * (elsewhere + 2)
    is_weighty = side.lexicon.is_content & ~stop_words(language, side.lexicon.words)
    min_share = np.full(len(recurring), settings.min_share)
    for edge, shorter in _without_edges(rows[best]):
        # The uses of the shorter span, and its translations, outside this phrase.
        shorter_span = find(spans, _row_keys(shorter[:, :-1]))
        other_uses = np.where(shorter_span < 0, np.inf, uses[shorter_span] - uses[recurring]).clip(
            0
        )
        other_hits = (seen.get(_row_keys(shorter)) - seen.sums[best]).clip(0)
        # Such a word often has a link of its own, and the test below is the better guard.
        min_share[~side.lexicon.is_content[edge]] = 0.6 * settings.min_share
        keep &= is_weighty[edge] | roles[1][edge] & (
            (hits >= _EDGE_SHARE * (hits + other_hits))
            & (hits / uses[recurring] >= _EDGE_LIFT * (other_hits + 0.5) / (other_uses + 1))
        )
        # Away from the pivot, such a word is mostly grammar, unless a whole phrase translates it.
        if language != corpus.pivot:
            keep &= side.lexicon.is_content[edge] | (rows[best, -1] >= len(pair[0].lexicon.words))
    # A noun is often followed by "of", whatever it means.
    keep &= edge != side.lexicon.ids.get("of" if base_language(language) == "en" else "")
    return lemmas[recurring[keep & (groups >= min_share * (uses[recurring] + 1))]]


def _word_roles(side: Side) -> tuple[np.ndarray, np.ndarray]:
    """Return which lemmas may be inside a phrase, and which at its edge."""
    words = side.lexicon.words
    inside = np.array([has_letter(word) or word in ("-", "'") for word in words])
    at_edge = np.array([has_letter(word) for word in words])
    if base_language(side.language) == "en":
        at_edge &= side.lexicon.is_content | np.isin(words, list(ENGLISH_PARTICLES))
        return inside, at_edge & ~np.isin(words, list(ENGLISH_AUXILIARIES))
    # The commonest stop words are articles, pronouns and auxiliaries.
    stops = np.flatnonzero(stop_words(side.language, words))
    at_edge[stops[np.argsort(-side.lemma_counts[stops], kind="stable")[:_BARRED_STOP_WORDS]]] = (
        False
    )
    return inside, at_edge


def _spans(
    shard: Shard, pair: tuple[Side, Side], language: str, inside: np.ndarray, at_edge: np.ndarray
) -> Tally:
    """Count what each group covers in `language`, with the unit that it covers in the other."""
    own = 0 if language == pair[0].language else 1
    words = [side.words(shard) for side in pair]
    pivot_units = pair[0].lexicon.segment(words[0])
    units = [pivot_units.unit[unit_numbers(pivot_units)], pair[1].lexicon.lemma_of[words[1]]]
    links = ShardLinks.load(shard, pair[1].language).grown()
    groups = connected_groups(links, pivot_units, len(words[1]))
    lemmas, group, size = units[own], groups[own], max(map(np.max, groups)) + 1
    translation = _rarest_units(pair[1 - own], units[1 - own], groups[1 - own], size)

    # A group's core runs from its first content word to its last, with no other group's between.
    is_content = pair[own].lexicon.is_content[lemmas]
    is_core = is_content & at_edge[lemmas] & (translation[group] > 0)
    core = np.flatnonzero(is_core)
    start, end = np.full(size, len(lemmas)), np.zeros(size, np.int64)
    np.minimum.at(start, group[core], core)
    np.maximum.at(end, group[core], core + 1)
    cores_before = offsets_of(is_core)
    sizes = np.bincount(group[core], minlength=size)
    chosen = np.flatnonzero((sizes > 0) & (cores_before[end] - cores_before[start] == sizes))
    start, end = start[chosen], end[chosen]

    def joins(places: np.ndarray) -> np.ndarray:
        """Whether a word beside the core is in its group, unlinked, or linked to an unlike word."""
        theirs = translation[group[places]]
        is_odd = ~is_content[places] & pair[1 - own].unit_is_content[theirs]
        return at_edge[lemmas[places]] & ((group[places] == chosen) | (theirs == 0) | is_odd)

    left, right = joins(start - 1), joins(end)
    keys = []
    for more_left, more_right in product((0, 1), repeat=2):
        length = end - start + more_left + more_right
        wanted = (left >= more_left) & (right >= more_right) & (length <= MAX_PHRASE_LENGTH)
        rows = _windows(lemmas, start[wanted] - more_left, length[wanted])
        is_clean = inside[rows].sum(axis=1) == length[wanted]
        keys.append(_row_keys(np.c_[rows, translation[chosen[wanted]]][is_clean]))
    return Tally.of(np.concatenate(keys))


def _rarest_units(side: Side, units: np.ndarray, groups: np.ndarray, size: int) -> np.ndarray:
    """Return the unit that stands for each group on this side; 0 for a group with none."""
    frequency = np.r_[side.lemma_counts, np.zeros(len(side.lexicon.phrases))].astype(np.int64)
    rarest = np.full(size, 1 << 62)
    np.minimum.at(rarest, groups, pair_keys(frequency[units], units))
    return key_pairs(rarest)[1]


def _without_edges(rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the first lemma of each row and the rows without it; then the same for the last."""
    left = rows.copy()
    left[:, : MAX_PHRASE_LENGTH - 1] = rows[:, 1:MAX_PHRASE_LENGTH]
    left[:, MAX_PHRASE_LENGTH - 1] = 0
    yield rows[:, 0], left
    last = np.arange(len(rows)), (rows[:, :MAX_PHRASE_LENGTH] > 0).sum(axis=1) - 1
    right = rows.copy()
    right[last] = 0
    yield rows[last], right


def _uses(shard: Shard, side: Side, other: str, finder: PhraseFinder, size: int) -> np.ndarray:
    """Count lemmas, then phrases, in the rows that have the language `other`."""
    sentences = shard.sentences(side.language)
    has_other = (shard.sentences(other).lengths > 0)[sentences.owners]
    lemmas = side.lemmas(shard) * separated(sentences, has_other)
    found = [numbers + len(side.lexicon.words) for *_, numbers in finder.matches(lemmas)]
    return np.bincount(np.concatenate([lemmas, *found]), minlength=size)


def _usual_spellings(corpus: EncodedCorpus, side: Side, workers: Workers) -> list[str]:
    shards = corpus.shards_with(side.language)
    seen = Tally.total(workers.map("Spelling phrases", _spellings, shards, side))
    rows = _key_rows(seen.keys, MAX_PHRASE_LENGTH + 1)
    words = side.lexicon.words
    # A phrase that longer ones always hide keeps its lemmas.
    spellings = [" ".join(words[i] for i in row if i) for row in side.lexicon.phrases.tolist()]
    for *codes, phrase in rows[rank_within(rows[:, -1], seen.sums) == 0].tolist():
        ids, spaces = zip(*(divmod(code - 1, 2) for code in codes if code), strict=True)
        spellings[phrase] = written(corpus.forms[side.language], ids, spaces)
    return spellings


def _spellings(shard: Shard, side: Side) -> Tally:
    sentences = shard.sentences(side.language)
    codes = separated(sentences, 1 + 2 * sentences.values + shard.spaces(side.language))
    lemmas = side.lemmas(shard)
    start, end, phrase = np.array(side.lexicon.finder.longest(lemmas), np.int64).reshape(-1, 3).T
    codes[end - 1] += codes[end - 1] % 2
    # A capital at the start of a sentence says little.
    weights = np.where(lemmas[start - 1] == 0, 1, 50)
    return Tally.of(_row_keys(np.c_[_windows(codes, start, end - start), phrase]), weights)


def _windows(values: np.ndarray, start: np.ndarray, length: np.ndarray) -> np.ndarray:
    return values.take(start[:, None] + _PLACES, mode="clip") * (length[:, None] > _PLACES)


def _row_keys(rows: np.ndarray) -> np.ndarray:
    """Turn each row of integers into one sortable value."""
    return np.ascontiguousarray(rows, ">u4").view(f"S{4 * rows.shape[1]}")[:, 0]


def _key_rows(keys: np.ndarray, width: int) -> np.ndarray:
    return np.ascontiguousarray(keys).view(">u4").reshape(-1, width).astype(np.int32)


def _total(tallies: Iterator[Tally]) -> Tally:
    total = next(tallies)
    for tally in tallies:
        if len(total.keys) > _MAX_CANDIDATES:
            total = total.where(total.sums > 1)
        total += tally
    return total
