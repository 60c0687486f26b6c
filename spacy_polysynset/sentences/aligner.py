"""Aligning the sentences of documents: a rough route, then links along it."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.ragged import offsets_of
from spacy_polysynset._shared.tally import pair_keys
from spacy_polysynset._shared.words import base_language
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.sentences.affinity import Lexicon, by_meeting, by_senses, by_spelling
from spacy_polysynset.sentences.bands import Band
from spacy_polysynset.sentences.decoding import decode
from spacy_polysynset.sentences.marks import OPEN
from spacy_polysynset.sentences.route import find_route
from spacy_polysynset.sentences.scoring import score_links
from spacy_polysynset.sentences.senses import Senses
from spacy_polysynset.sentences.sides import Side, Text, read_side
from spacy_polysynset.sentences.splitting import Sentence
from spacy_polysynset.table import Table

Sentences = Sequence[str | Sentence]

# How many sentences a link may lie from the rough route.
_REACH = 3
# Without senses, words are paired anew from each route, until this share of it stays the same.
_SETTLED, _MOST_PASSES = 0.97, 6
# Characters' worth of belief that both languages are equally long.
_EQUAL_LENGTHS = 200


class Link(NamedTuple):
    """Sentences that translate each other, counted from 0. In an omission, one side is empty."""

    source: range
    target: range
    probability: float


def align_sentences(
    source: Sentences, target: Sentences, languages: Sequence[str], table: Table | None = None
) -> list[Link]:
    """Return links that hold every sentence once, in order.

    `languages` are the source's and the target's. Senses come from `table`; by default, the
    bundled one.
    """
    return align_documents([(source, target)], languages, table)[0]


def align_documents(
    documents: Sequence[Sequence[Sentences]], languages: Sequence[str], table: Table | None = None
) -> list[list[Link]]:
    """Align several pairs of texts. What one shows of the words helps with the others."""
    if isinstance(languages, str) or len(languages) != 2:
        raise PolysynsetError('languages must be two codes, such as ("en", "de").')
    if any(isinstance(side, str) for pair in documents for side in pair):
        raise PolysynsetError("Give each text as a list of sentences. split_sentences makes one.")
    first, second = (_senses(_bundled() if table is None else table, name) for name in languages)
    texts = [pair[0] for pair in documents], [pair[1] for pair in documents]
    source, target = (
        read_side([*chain.from_iterable(own)], senses.cut if senses else iter)
        for own, senses in zip(texts, (first, second), strict=True)
    )
    bitext = _Bitext(source, target, np.column_stack([offsets_of(map(len, own)) for own in texts]))
    known = by_spelling(source, target)
    if first and second:
        known = known.maximum(by_senses(first.synsets(source.words), second.synsets(target.words)))
    lexicon = Lexicon.of(known, source, target)
    must_learn = not (first and second)
    paired = bitext.route(lexicon, wide=must_learn)
    for _ in range(_MOST_PASSES if must_learn else 0):
        lexicon = Lexicon.of(known.maximum(by_meeting(source, target, paired)), source, target)
        before, paired = paired, bitext.route(lexicon)
        if np.isin(pair_keys(*paired.T), pair_keys(*before.T)).sum() >= _SETTLED * len(paired):
            break
    return list(bitext.links(lexicon))


@cache
def _bundled() -> Table:
    return Table()


@lru_cache(maxsize=16)
def _senses(table: Table, language: str) -> Senses | None:
    plain = base_language(language.replace("_", "-").lower())
    names = [name for name in table.languages if base_language(name) == plain]
    return Senses(table.part(language if language in names else names[0])) if names else None


class _Bitext:
    """Pairs of documents, and the latest routes through them."""

    def __init__(self, source: Side, target: Side, starts: np.ndarray) -> None:
        """`starts` has each document's first sentence on both sides, and then the ends."""
        self._source, self._target, self._starts = source, target, starts
        self._routes: list[np.ndarray] = []
        # Means, not totals, since one side may lack a long stretch.
        means = [side.lengths.sum() / max(len(side.lengths), 1) for side in (source, target)]
        self._match_lengths(*np.multiply(means, starts[-1].min()))

    def _match_lengths(self, source: float, target: float) -> None:
        self._scale = np.sqrt((target + _EQUAL_LENGTHS) / (source + _EQUAL_LENGTHS))

    def _texts(self) -> Iterator[tuple[Text, Text]]:
        for start, end in pairwise(self._starts):
            source = self._source.text(start[0], end[0], self._scale)
            yield source, self._target.text(start[1], end[1], 1 / self._scale)

    def route(self, lexicon: Lexicon, wide: bool = False) -> np.ndarray:
        """Find new routes, and return their pairs of sentences, numbered through all documents."""
        self._routes = [find_route(*texts, lexicon, wide) for texts in self._texts()]
        paired = np.vstack([np.zeros((0, 2), int), *map(np.add, self._routes, self._starts)])
        rows, columns = paired.T
        self._match_lengths(self._source.lengths[rows].sum(), self._target.lengths[columns].sum())
        return paired

    def links(self, lexicon: Lexicon) -> Iterator[list[Link]]:
        endings = np.r_[self._source.endings, self._target.endings]
        shares = np.bincount(endings, minlength=OPEN + 1) / max(len(endings), 1)
        for (source, target), route in zip(self._texts(), self._routes, strict=True):
            band = Band.around(route, len(source.lengths), len(target.lengths), _REACH)
            links, probabilities = decode(score_links(source, target, lexicon, shares, band), band)
            yield [
                Link(range(*link[:2]), range(*link[2:]), round(probability, 3))
                for link, probability in zip(links.tolist(), probabilities.tolist(), strict=True)
            ]
