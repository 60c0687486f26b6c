"""What training learns, and how it is applied to a batch of sentence pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset.align.bitext import MAX_LENGTH, Bitext
from spacy_polysynset.align.linking import Tokens, link_batch, look_up
from spacy_polysynset.align.simd import LANES
from spacy_polysynset.align.sparse import Affinities
from spacy_polysynset.errors import CorpusError

# Jumps longer than this are all equally likely.
REACH = 100
# Added to every stem's count, so that a word seen once is not trusted too far.
SMOOTHING = 4
# Weights of the score that any two words get, and of the bonus for being spelt alike.
UNSEEN = 4e-5
ALIKE = 10
# Token pairs in a batch: their scores should fit the processor's cache.
BATCH_CELLS = 1_500_000


def jump_prior(distances: np.ndarray) -> np.ndarray:
    """The weight of landing this far from the next word, before any training."""
    return ((0.4 + np.abs(distances)) ** -1.6).astype(np.float32)


class Language(NamedTuple):
    """One side of a model. Per stem, with a last item for unknown ones: `counts`, `nulls` (the
    score of having no translation) and `classes` (its row in `jumps`).

    `jumps[c, REACH + n]` weighs moving `n` tokens on from a token of class `c`.
    """

    counts: np.ndarray
    nulls: np.ndarray
    classes: np.ndarray
    jumps: np.ndarray


class Stems(NamedTuple):
    """Sentences of word numbers, and each word's stem and letter pairs."""

    sentences: Ragged
    stems: np.ndarray
    letter_pairs: np.ndarray

    def part(self, start: int, end: int) -> "Stems":
        offsets = self.sentences.offsets[start : end + 1]
        words = self.sentences.values[offsets[0] : offsets[-1]]
        return self._replace(sentences=Ragged(words, offsets - offsets[0]))


class Linked(NamedTuple):
    """A batch's tokens and its links. `ends` and `posteriors` have a column per side."""

    tokens: tuple[Tokens, Tokens]
    ends: np.ndarray
    posteriors: np.ndarray


@dataclass(frozen=True)
class Model:
    """`lexicon` says how many times likelier than chance two stems are to be linked."""

    source: Language
    target: Language
    lexicon: Affinities

    def is_sound(self) -> bool:
        """Whether the compiled code, which checks no bounds, can be given these arrays."""
        offsets, targets, values = self.lexicon
        kinds = "".join(part.dtype.kind for part in (*self.source, *self.target, *self.lexicon))
        return (
            kinds == "ffifffifiif"
            and all(
                side.counts.shape == side.nulls.shape == side.classes.shape == (side.counts.size,)
                and side.jumps.shape[1:] == (2 * REACH + 1,)
                and side.jumps.dtype == np.float32
                and _within(side.classes, len(side.jumps))
                and all((part > 0).all() for part in (side.counts + 1, side.nulls, side.jumps))
                for side in (self.source, self.target)
            )
            and offsets.shape == (len(self.source.counts) + 1,)
            and targets.shape == values.shape == (values.size,)
            and _within(offsets, len(targets) + 1)
            and _within(targets, len(self.target.counts))
            and bool((values >= 0).all())
        )

    def link(
        self, source: Stems, target: Stems, ordered: bool, either: float, both: float
    ) -> Linked:
        """Find where one posterior passes `either`, or their product passes `both`."""
        longest = max(int(text.sentences.lengths.max(initial=0)) for text in (source, target))
        reach = max(longest + LANES, REACH)
        tokens = _tokens(source, self.source, reach), _tokens(target, self.target, reach)
        size = token_count((self.source, self.target))
        cells = look_up(self.lexicon, *tokens, len(self.target.counts))
        edges = jump_prior(np.arange(longest + LANES))
        found = link_batch(
            *cells, *tokens, UNSEEN * size, ALIKE * size, edges, ordered, either, both
        )
        return Linked(tokens, *found)


def _within(indices: np.ndarray, size: int) -> bool:
    return bool(((indices >= 0) & (indices < size)).all())


def token_count(sides: Sequence[Language]) -> float:
    """The tokens that an average side was trained on, and at least one."""
    return sum(float(side.counts.sum()) for side in sides) / 2 + 1


def _tokens(text: Stems, language: Language, reach: int) -> Tokens:
    stems = text.stems.take(text.sentences.values)
    rarities = np.zeros(len(stems) + LANES, np.float32)
    rarities[: len(stems)] = 1 / np.sqrt(language.counts.take(stems) + SMOOTHING)
    jumps = language.jumps
    if reach > REACH:
        jumps = jumps.take(np.arange(REACH - reach, REACH + reach + 1), axis=1, mode="clip")
    return Tokens(
        text.sentences.offsets,
        stems,
        text.letter_pairs.take(text.sentences.values, axis=0),
        rarities,
        language.nulls.take(stems),
        language.classes.take(stems),
        jumps,
    )


def batches(source: Stems, target: Stems) -> Iterator[tuple[Stems, Stems]]:
    """Cut a bitext at places that depend on nothing but its sentences' lengths."""
    cells = (source.sentences.lengths + LANES) * (target.sentences.lengths + LANES)
    cuts = np.flatnonzero(np.diff(cells.cumsum() // BATCH_CELLS)) + 1
    for start, end in pairwise([0, *cuts.tolist(), len(cells)]):
        yield source.part(start, end), target.part(start, end)


def check_bitext(bitext: Bitext) -> None:
    """Refuse what the compiled code, which checks no bounds, could not handle."""
    source, target = bitext
    if len(source) != len(target):
        raise CorpusError(
            f"{len(source):,} source sentences face {len(target):,} target sentences."
        )
    longest = max(side.lengths.max(initial=0) for side in bitext)
    if longest > MAX_LENGTH:
        raise CorpusError(f"A sentence has {longest:,} tokens; the aligner takes {MAX_LENGTH:,}.")
