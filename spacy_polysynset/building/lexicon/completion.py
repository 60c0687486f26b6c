"""Completing the phrases that are pieces of longer expressions, from the words beside them."""

from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.tally import Tally, key_pairs, pair_keys, rank_within, shares_within
from spacy_polysynset._shared.words import base_language
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.lexicon.function_words import ENGLISH_PARTICLES
from spacy_polysynset.building.lexicon.parameters import FUNCTION_WORDS, PHRASES
from spacy_polysynset.building.lexicon.spans import packed_left
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.shards.links import ShardLinks
from spacy_polysynset.building.shards.shard import Shard, ShardedCorpus
from spacy_polysynset.table.phrases import MAX_PHRASE_LENGTH

# The places beside a phrase that are counted.
_SECOND_BEFORE, _BEFORE, _AFTER = _PLACES = range(3)


class Prepositions(NamedTuple):
    """Masks over a language's lemmas."""

    # Those that can open an expression: "in fact", "à nouveau".
    opening: np.ndarray
    # "of" and its like, which mostly tie a noun to the one before.
    genitive: np.ndarray

    @classmethod
    def learn(cls, corpus: ShardedCorpus, pivot: Side, side: Side) -> "Prepositions":
        """Outside English they are known by their links, and only if the pivot is English."""
        lexicon = side.lexicon
        if base_language(side.language) == "en":
            listed = list(ENGLISH_PARTICLES - {"of", "you"})
            return cls(np.isin(lexicon.words, listed), np.isin(lexicon.words, ["of"]))
        if base_language(pivot.language) != "en":
            return cls(*np.zeros((2, len(lexicon.words)), bool))
        # These words are so common that one shard shows them all.
        shard = max(corpus.shards_with(side.language), key=lambda shard: shard.rows)
        links = ShardLinks.load(shard, side.language).confident()
        english, own = pivot.lemmas(shard)[links.source], side.lemmas(shard)[links.target]
        total = np.bincount(own, minlength=len(lexicon.words))
        opening, genitive = (
            np.bincount(own, mask[english], len(total)) for mask in cls.learn(corpus, pivot, pivot)
        )
        is_one = ~lexicon.is_content & (
            opening + genitive > FUNCTION_WORDS.preposition_links * total
        )
        return cls(is_one & (opening >= genitive), is_one & (opening < genitive))


def complete_phrases(
    corpus: ShardedCorpus,
    side: Side,
    at_edge: np.ndarray,
    prepositions: Prepositions,
    workers: Workers,
) -> np.ndarray:
    """Extend each phrase by the words bound to it, and drop the pieces that cannot be mended."""
    lexicon, shards = side.lexicon, corpus.shards_with(side.language)
    phrases, is_content = lexicon.phrases, lexicon.is_content
    seen = Tally.total(workers.map("Completing phrases", _count_neighbours, shards, side))
    word, count, share, content_share = _commonest_neighbours(seen, len(phrases), is_content)
    lengths = (phrases > 0).sum(axis=1)
    first, last = phrases[:, 0], phrases[np.arange(len(phrases)), lengths - 1]
    is_closed = is_content[first] & is_content[last]
    is_bound = share >= np.where(is_closed, PHRASES.bound_share, PHRASES.loose_share)[:, None]

    joins = is_bound & at_edge[word]
    if base_language(side.language) == "en":
        joins[:, _AFTER] |= is_bound[:, _AFTER] & (word[:, _AFTER] == lexicon.ids.get("to"))
    # A preposition reaches across an article, and any word across a hyphen: "at the same time".
    is_hyphen = is_bound & (word == lexicon.ids.get("-"))
    bridges = is_bound[:, _BEFORE] & is_content[first] & ~is_content[word[:, _BEFORE]]
    bridges &= prepositions.opening[word[:, _SECOND_BEFORE]] & (word[:, _BEFORE] > 0)
    bridges &= count[:, _SECOND_BEFORE] >= PHRASES.min_idiom_uses
    has_room = lengths + 2 + joins[:, _AFTER] <= MAX_PHRASE_LENGTH
    joins[:, _SECOND_BEFORE] &= (bridges | is_hyphen[:, _BEFORE]) & has_room
    joins[:, _BEFORE] |= joins[:, _SECOND_BEFORE]
    fits = lengths + joins.sum(axis=1) <= MAX_PHRASE_LENGTH

    # A phrase that is also used alone stays, behind the longer one: "as well", "sub-Saharan".
    is_apart = is_content[word] & is_content[np.c_[first, first, last]]
    needed_share = np.where(is_apart, PHRASES.inseparable_share, PHRASES.bound_share)
    is_needed = joins & (share >= needed_share)
    is_piece = (is_needed & (fits[:, None] | is_content[word])).any(axis=1)
    # "of war" hangs on the noun before it, and "small and medium" stops inside a word.
    is_piece |= prepositions.genitive[first] & (content_share[:, _BEFORE] >= PHRASES.loose_share)
    is_cut = (is_hyphen & ~joins)[:, _BEFORE:].any(axis=1)
    grows = joins.any(axis=1) & fits & ~is_cut

    added = word * joins
    longer = packed_left(np.c_[added[:, :_AFTER], phrases, added[:, _AFTER]][grows])
    kept = phrases[~is_piece & ~is_cut]
    return np.unique(np.r_[kept, longer[:, :MAX_PHRASE_LENGTH].astype(phrases.dtype)], axis=0)


def _count_neighbours(shard: Shard, side: Side) -> Tally:
    """Count each place beside each phrase with the lemma that fills it."""
    lemmas = side.lemmas(shard)
    start, end, phrase = side.find_phrases(lemmas)
    places = len(_PLACES) * phrase[:, None] + _PLACES
    return Tally.of(pair_keys(places, lemmas[np.c_[start - 2, start - 1, end]]).ravel())


def _commonest_neighbours(seen: Tally, phrases: int, is_content: np.ndarray) -> list[np.ndarray]:
    """Return, by phrase and place: the commonest lemma, its count and share, and content words'."""
    place, lemma = key_pairs(seen.keys)
    size, shares = phrases * len(_PLACES), shares_within(place, seen.sums)
    best = (rank_within(place, seen.sums) == 0) & (seen.sums >= PHRASES.min_neighbours)
    word, count, share, content_share = (
        np.bincount(place, column, size).reshape(phrases, len(_PLACES))
        for column in (lemma * best, seen.sums * best, shares * best, shares * is_content[lemma])
    )
    return [word.astype(np.int64), count, share, content_share]
