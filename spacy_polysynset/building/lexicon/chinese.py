"""Chinese words. spaCy's default tokeniser gives characters, so a table has words as phrases.

Links alone find only pieces of many, so a dictionary says where words begin and end.
"""

import numpy as np

from spacy_polysynset._shared.tally import Tally, key_pairs, pair_keys, shares_within
from spacy_polysynset._shared.words import is_chinese
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.bundled import bundled_table
from spacy_polysynset.building.lexicon.parameters import PHRASES
from spacy_polysynset.building.lexicon.spans import packed_left, widened
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.shards.shard import Shard, ShardedCorpus, separated
from spacy_polysynset.table import Table
from spacy_polysynset.table.lexicon import UNKNOWN_ID, Lexicon
from spacy_polysynset.table.phrases import MAX_PHRASE_LENGTH, PhraseFinder

# Each round makes words one character longer.
_BINDING_ROUNDS = 2


def chinese_dictionary(corpus: ShardedCorpus, base: Table | None) -> Lexicon | None:
    """Return the base's Chinese, or else the bundled table's, if the corpus needs it."""
    if not any(map(is_chinese, corpus.languages)):
        return None
    table = base if base and "zh" in base.languages else bundled_table()
    return table.part("zh").lexicon


def listed_words(side: Side, dictionary: Lexicon) -> np.ndarray:
    """Return the dictionary's words whose characters the corpus has, as rows of its lemmas."""
    ids = np.array([side.lexicon.ids.get(word, UNKNOWN_ID) for word in dictionary.words])
    is_usable = dictionary.matched & ~dictionary.phrases[:, MAX_PHRASE_LENGTH:].any(axis=1)
    rows = side.lexicon.lemma_of[ids][dictionary.phrases[is_usable, :MAX_PHRASE_LENGTH]]
    return np.unique(rows[(rows != UNKNOWN_ID).all(axis=1)], axis=0)


def whole_words(
    corpus: ShardedCorpus, side: Side, listed: np.ndarray, workers: Workers
) -> np.ndarray:
    """Return the corpus's `listed` words, its phrases that seldom cut one, and unlisted words."""
    shared = side, PhraseFinder(listed), len(listed)
    shards = corpus.shards_with(side.language)
    counts = np.asarray(sum(workers.map("Finding Chinese words", _count_words, shards, *shared)))
    uses, (whole, cutting) = counts[: len(listed)], counts[len(listed) :].reshape(2, -1)
    is_whole = whole > PHRASES.whole_share * (whole + cutting)
    words = np.unique(np.r_[listed[uses > 0], side.lexicon.phrases[is_whole]], axis=0)
    for _ in range(_BINDING_ROUNDS):
        side = side.with_phrases(words, [])
        pairs = Tally.total(workers.map("Binding Chinese characters", _count_pairs, shards, side))
        words = np.unique(np.r_[words, _bound_pairs(side, pairs)], axis=0)
    return words


def _count_pairs(shard: Shard, side: Side) -> Tally:
    units = side.lexicon.segment(side.words(shard)).unit
    return Tally.of(pair_keys(units[:-1], units[1:]))


def _bound_pairs(side: Side, pairs: Tally) -> np.ndarray:
    """Join a character and a unit, if one is nearly always beside the other."""
    lexicon, units = side.lexicon, np.array(key_pairs(pairs.keys))
    words = len(lexicon.words)
    rows = np.r_[widened(np.arange(words, dtype=np.int32)[:, None]), lexicon.phrases]
    is_han = np.array([word >= "\u3400" for word in lexicon.words])[rows[:, 0]]
    is_weighty = side.unit_is_content & ~np.pad(side.is_stop, (0, len(lexicon.phrases)))
    shares = np.array([shares_within(own, pairs.sums) for own in units])
    # Either may be the bound one, and the other must be no grammar.
    is_bound = ((shares >= PHRASES.bound_share) & is_weighty[units[::-1]]).any(axis=0)
    is_bound &= is_han[units].all(axis=0) & (units < words).any(axis=0)
    is_bound &= pairs.sums >= PHRASES.min_bound_characters
    joined = packed_left(np.hstack(rows[units[:, is_bound]]))
    return joined[joined[:, MAX_PHRASE_LENGTH] == 0, :MAX_PHRASE_LENGTH]


def _count_words(shard: Shard, side: Side, listed: PhraseFinder, size: int) -> np.ndarray:
    """Count each listed word; then each phrase's uses between words; then its other uses."""
    lemmas, phrases = side.lemmas(shard), len(side.lexicon.phrases)
    start, end, word = np.array(listed.longest(lemmas), np.int64).reshape(-1, 3).T
    steps = np.bincount(start + 1, minlength=len(lemmas)) - np.bincount(end, minlength=len(lemmas))
    continues = steps.cumsum() > 0
    # Latin words are cut into letters too.
    is_latin = np.array([text.isascii() and text.isalnum() for text in side.lexicon.words])[lemmas]
    is_spaced = separated(shard.sentences(side.language), shard.spaces(side.language))
    continues[1:] |= is_latin[1:] & is_latin[:-1] & ~is_spaced[:-1]
    keys = [
        size + numbers + phrases * (continues[starts] | continues[starts + length])
        for length, starts, numbers in side.lexicon.finder.matches(lemmas)
    ]
    return np.bincount(np.concatenate([word, *keys]), minlength=size + 2 * phrases)
