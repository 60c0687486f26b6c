"""Expectation-maximisation, counting only what both directions agree on (Liang et al. 2006)."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.compiled import kernel
from spacy_polysynset._shared.progress import track
from spacy_polysynset.align.cooccurrence import cooccurrences
from spacy_polysynset.align.model import (
    REACH,
    SMOOTHING,
    Language,
    Model,
    Stems,
    batches,
    jump_prior,
    token_count,
)
from spacy_polysynset.align.sparse import Affinities, Entries, add_up

# Word order waits for a rough lexicon, or words that nearly always come together are paired off
# in the order in which they stand, whatever they mean.
UNORDERED_PASSES = 2
# The score of having no translation, for an average word.
NULL = 0.05
# The commonest stems each learn where the next link tends to land; the rest share one class.
JUMP_CLASSES = 100
# A count of c is worth c * c / (c + DISCOUNT), or one chance link would confirm itself for ever.
DISCOUNT = 1.5
# What one direction alone believes counts a little, which keeps a compound's parts linked to it.
ONE_SIDED = 0.05
# A known translation of weight 1 is worth this many links.
KNOWN_LINKS = 8
_JUMP_PRIOR = jump_prior(np.arange(-REACH, REACH + 1) - 1)
_JUMP_PRIOR /= _JUMP_PRIOR.sum()


class _Tally(NamedTuple):
    """One side's expected counts: linked tokens by stem, and jumps across it by class."""

    linked: np.ndarray
    jumps: np.ndarray


def train_model(
    source: Stems,
    target: Stems,
    shape: tuple[int, int],
    known: Entries,
    passes: int,
    mapper: Callable,
) -> Model:
    """Learn from stems numbered below `shape`. `mapper` is a `map`, perhaps over threads."""
    sides = _untrained(source, shape[0]), _untrained(target, shape[1])
    counts = sides[0].counts, sides[1].counts
    known = known._replace(values=known.values * np.float32(KNOWN_LINKS))
    first = add_up([known, *cooccurrences(source, target, counts, mapper)], shape)
    model = Model(*sides, _lexicon(first, counts, token_count(sides)))
    del first
    parts = list(batches(source, target))
    schedule = [False] * UNORDERED_PASSES + [True] * passes
    for step, ordered in enumerate(schedule, 1):
        links = []
        tallies = [_Tally(np.zeros(len(s.counts)), np.zeros(s.jumps.shape)) for s in sides]
        results = mapper(partial(_expect, model, ordered), parts)
        for entries, found in track(results, f"Training {step}/{len(schedule)}", len(parts)):
            links.append(entries)
            for tally, more in zip(tallies, found, strict=True):
                tally.linked[:] += more.linked
                tally.jumps[:] += more.jumps
        if ordered:
            sides = _trained(sides[0], tallies[0]), _trained(sides[1], tallies[1])
        model = Model(*sides, _maximise(add_up(links, shape), known, sides))
    return model


def _untrained(text: Stems, size: int) -> Language:
    counts = np.bincount(text.stems.take(text.sentences.values), minlength=size)
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    return Language(
        counts.astype(np.float32),
        np.full(size, NULL, np.float32),
        np.minimum(ranks, JUMP_CLASSES).astype(np.int32),
        np.tile(_JUMP_PRIOR, (JUMP_CLASSES + 1, 1)),
    )


def _expect(
    model: Model, ordered: bool, batch: tuple[Stems, Stems]
) -> tuple[Entries, list[_Tally]]:
    tokens, ends, posteriors = model.link(*batch, ordered, either=0.45, both=0.01)
    stems = [side.stems.take(end) for side, end in zip(tokens, ends.T, strict=True)]
    p, q = posteriors.T
    agreed = p * q + np.float32(ONE_SIDED * ordered) * (p - q) ** 2
    tallies = []
    for side, language in enumerate((model.source, model.target)):
        jumps, other = np.zeros(language.jumps.shape), 1 - side
        _count_jumps(ends, posteriors, other, tokens[other].offsets, tokens[side].classes, jumps)
        linked = np.bincount(stems[side], posteriors[:, side], len(language.counts))
        tallies.append(_Tally(linked, jumps))
    shape = len(model.source.counts), len(model.target.counts)
    return add_up([Entries(stems[0], stems[1], agreed)], shape), tallies


@kernel
def _count_jumps(
    ends: np.ndarray,
    posteriors: np.ndarray,
    side: int,
    offsets: np.ndarray,
    classes: np.ndarray,
    out: np.ndarray,
) -> None:
    """Count the distances between what successive tokens of `side` pick."""
    picks = np.full(offsets[-1], -1)
    for link in range(len(ends)):
        if posteriors[link, side] > 0.5:
            picks[ends[link, side]] = ends[link, 1 - side]
    for pair in range(len(offsets) - 1):
        previous = -1
        for token in range(offsets[pair], offsets[pair + 1]):
            if picks[token] >= 0:
                if previous >= 0 and abs(picks[token] - previous) < REACH:
                    out[classes[previous], REACH + picks[token] - previous] += 1
                previous = picks[token]


def _trained(language: Language, tally: _Tally) -> Language:
    """Estimate nulls and jumps, each drawn towards the average of the whole language."""
    unlinked = np.maximum(language.counts - tally.linked, 0)
    usual = (unlinked.sum() + 1) / (language.counts.sum() + 10)
    shares = np.maximum((unlinked + 5 * usual) / (language.counts + 5), 0.02)
    overall = tally.jumps.sum(axis=0) + (0.05 * tally.jumps.sum() + 100) * _JUMP_PRIOR
    jumps = tally.jumps + 30 * overall / overall.sum()
    return language._replace(
        nulls=(NULL * shares / usual).astype(np.float32), jumps=jumps.astype(np.float32)
    )


def _maximise(links: Entries, known: Entries, sides: Sequence[Language]) -> Affinities:
    # Mostly a stem's links, not its tokens, so that one often left out can still win some back.
    totals = [
        0.3 * side.counts + 0.7 * np.bincount(stems, links.values, len(side.counts))
        for side, stems in zip(sides, links[:2], strict=True)
    ]
    trusted = links._replace(values=links.values**2 / (links.values + np.float32(DISCOUNT)))
    entries = add_up([trusted, known], (len(totals[0]), len(totals[1])))
    return _lexicon(entries, totals, token_count(sides))


def _lexicon(entries: Entries, totals: Sequence[np.ndarray], tokens: float) -> Affinities:
    """Divide counts by what chance would give."""
    source, target = (1 / (total + SMOOTHING).astype(np.float32) for total in totals)
    values = entries.values * np.float32(tokens)
    values *= source[entries.sources]
    values *= target[entries.targets]
    offsets = np.searchsorted(entries.sources, np.arange(len(source) + 1, dtype=np.int32))
    return Affinities(offsets, entries.targets, values)
