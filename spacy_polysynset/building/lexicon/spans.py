"""Counting runs of words in shards, for `phrases` to judge."""

import re
from collections.abc import Iterator
from itertools import product

import numpy as np

from spacy_polysynset._shared.ragged import offsets_of
from spacy_polysynset._shared.tally import Tally, key_pairs, pair_keys, rank_within
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.lexicon.parameters import PHRASES
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.senses.fanout import connected_groups, unit_numbers
from spacy_polysynset.building.shards.links import ShardLinks
from spacy_polysynset.building.shards.shard import Shard, ShardedCorpus, separated, written
from spacy_polysynset.table.phrases import MAX_PHRASE_LENGTH, PhraseFinder

_PLACES = np.arange(MAX_PHRASE_LENGTH)
# A segmenter or a line break has put it there.
_HAN_SPACE = re.compile("(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])")
# Past this many candidates, those seen once are forgotten.
_MAX_CANDIDATES = 1_000_000


def count_spans(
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
        keys.append(row_keys(np.c_[rows, translation[chosen[wanted]]][is_clean]))
    return Tally.of(np.concatenate(keys))


def _rarest_units(side: Side, units: np.ndarray, groups: np.ndarray, size: int) -> np.ndarray:
    """Return the unit that stands for each group on this side; 0 for a group with none."""
    frequency = np.r_[side.lemma_counts, np.zeros(len(side.lexicon.phrases))].astype(np.int64)
    # The least key has the least frequency, and carries its unit along. This one has unit 0.
    rarest = np.full(size, 1 << 62)
    np.minimum.at(rarest, groups, pair_keys(frequency[units], units))
    return key_pairs(rarest)[1]


def count_uses(shard: Shard, side: Side, other: str, finder: PhraseFinder, size: int) -> np.ndarray:
    """Count lemmas, then phrases, in the rows that have the language `other`."""
    sentences = shard.sentences(side.language)
    has_other = (shard.sentences(other).lengths > 0)[sentences.owners]
    lemmas = side.lemmas(shard) * separated(sentences, has_other)
    found = [numbers + len(side.lexicon.words) for *_, numbers in finder.matches(lemmas)]
    return np.bincount(np.concatenate([lemmas, *found]), minlength=size)


def usual_spellings(corpus: ShardedCorpus, side: Side, workers: Workers) -> list[str]:
    shards = corpus.shards_with(side.language)
    seen = Tally.total(workers.map("Spelling phrases", _spellings, shards, side))
    rows = key_rows(seen.keys, MAX_PHRASE_LENGTH + 1)
    words = side.lexicon.words
    # A phrase that longer ones always hide keeps its lemmas.
    spellings = [" ".join(words[i] for i in row if i) for row in side.lexicon.phrases.tolist()]
    for *codes, phrase in rows[rank_within(rows[:, -1], seen.sums) == 0].tolist():
        ids, spaces = zip(*(divmod(code - 1, 2) for code in codes if code), strict=True)
        spellings[phrase] = _HAN_SPACE.sub("", written(corpus.forms[side.language], ids, spaces))
    return spellings


def _spellings(shard: Shard, side: Side) -> Tally:
    """Count each phrase's spellings. A token's code is 1 + 2 * its form, plus 1 before a space."""
    sentences = shard.sentences(side.language)
    codes = separated(sentences, 1 + 2 * sentences.values + shard.spaces(side.language))
    lemmas = side.lemmas(shard)
    start, end, phrase = side.find_phrases(lemmas)
    # What follows a phrase is no part of its spelling, so its last token always has the space.
    codes[end - 1] += codes[end - 1] % 2
    # A capital at the start of a sentence says little.
    weights = np.where(lemmas[start - 1] == 0, 1, PHRASES.inner_spelling_votes)
    return Tally.of(row_keys(np.c_[_windows(codes, start, end - start), phrase]), weights)


def _windows(values: np.ndarray, start: np.ndarray, length: np.ndarray) -> np.ndarray:
    return values.take(start[:, None] + _PLACES, mode="clip") * (length[:, None] > _PLACES)


def widened(rows: np.ndarray) -> np.ndarray:
    return np.pad(rows, ((0, 0), (0, MAX_PHRASE_LENGTH - rows.shape[1])))


def packed_left(rows: np.ndarray) -> np.ndarray:
    """Move each row's zeros to its end."""
    return np.take_along_axis(rows, (rows == 0).argsort(axis=1, kind="stable"), axis=1)


def row_keys(rows: np.ndarray) -> np.ndarray:
    """Turn each row of integers into a byte string. Big-endian, they sort as the rows do."""
    return np.ascontiguousarray(rows, ">u4").view(f"S{4 * rows.shape[1]}")[:, 0]


def key_rows(keys: np.ndarray, width: int) -> np.ndarray:
    return np.ascontiguousarray(keys).view(">u4").reshape(-1, width).astype(np.int32)


def total_spans(tallies: Iterator[Tally]) -> Tally:
    return Tally.total(tallies, _MAX_CANDIDATES)
