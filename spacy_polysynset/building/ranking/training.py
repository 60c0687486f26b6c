"""Training a `Choices` on a sample of the tagged corpus."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.ragged import expand, offsets_of
from spacy_polysynset._shared.tally import Tally, chance
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.context.contexts import read_contexts
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.ranking.parameters import SAMPLING
from spacy_polysynset.building.ranking.regression import fit_groups
from spacy_polysynset.building.senses.fanout import held_out
from spacy_polysynset.building.shards.shard import Shard
from spacy_polysynset.table.choices import Choices, stored_logits
from spacy_polysynset.table.lexicon import Units
from spacy_polysynset.table.weights import option_hashes, pack_weights
from spacy_polysynset.tagging.context import Context, ContextDescriber
from spacy_polysynset.tagging.readers.linear import logits

_EXAMPLES_PER_BUCKET = 50_000
# Scoring copies two vectors for each option of each example.
_EXAMPLES_AT_ONCE = 4000


@dataclass(frozen=True)
class Task:
    """What is to be chosen for one language's units."""

    side: Side
    describer: ContextDescriber
    # Until it is trained, it has no bias or weights.
    choices: Choices
    # Per option: its count, weighted by corpus.
    frequencies: np.ndarray
    # Returns a shard's units and the right option for each, or -1.
    answers: Callable[[Shard], tuple[Units, np.ndarray]]
    corpus_weights: dict[str, float]
    holds_out: bool

    @cached_property
    def group_of(self) -> np.ndarray:
        return self.choices.groups

    def examples(self, shard: Shard, rates: np.ndarray, tests: bool) -> tuple[np.ndarray, Context]:
        """Sample training or held-out rows at a rate per option; return answers and contexts."""
        units, options = self.answers(shard)
        draws = chance(np.arange(len(options)), shard.number, 1)
        sampled = np.flatnonzero(draws < np.r_[rates, 0][options])
        is_test = held_out(shard, self.side.language, units.start[sampled]) & self.holds_out
        sampled = sampled[is_test == tests]
        words = self.side.words(shard)
        return options[sampled], read_contexts(self.describer, words, units.take(sampled))


class _Weights(NamedTuple):
    """Hashes of (feature, option) pairs, with their weights and what each is worth keeping."""

    hashes: np.ndarray
    values: np.ndarray
    worth: np.ndarray


def train(
    task: Task, shards: list[Shard], priors: np.ndarray, max_weights: int, workers: Workers
) -> Choices:
    """`priors` has each option's log-odds without context.

    Examples wait on disk, and are trained on in buckets of whole groups.
    """
    choices, group_of = task.choices, task.group_of
    sizes = np.minimum(np.diff(choices.offsets), choices.limit)
    is_ranked = np.arange(len(group_of)) - choices.offsets[group_of] < choices.limit
    rates = is_ranked * (sizes[group_of] > 1) * SAMPLING.examples_per_option / task.frequencies
    expected = (rates.clip(max=1) * task.frequencies).cumsum()
    starts = expected.searchsorted(np.arange(0, expected.max(initial=0), _EXAMPLES_PER_BUCKET))
    edges = np.r_[np.unique(choices.offsets[group_of[starts]]), len(group_of)]
    damped = replace(choices, topic_weight=SAMPLING.topic_share * choices.topic_weight)
    shared = replace(task, choices=damped), rates, edges
    layouts, cuts = zip(*workers.map("Sampling", _sample, shards, *shared), strict=True)
    buckets = list(pairwise(np.transpose(cuts)))

    bias = priors.copy()
    found: list[_Weights] = []
    arguments = shards, layouts[0], choices.offsets, sizes
    for options, shifts, weights in workers.map("Training", _fit_bucket, buckets, *arguments):
        bias[options] += shifts
        found.append(weights)
        if sum(len(part.worth) for part in found) > 2 * max_weights:
            found = [_worthiest(found, max_weights)]
    table = pack_weights(*_worthiest(found, max_weights)) if found else None
    return replace(choices, bias=stored_logits(bias, steps=2), weights=table)


def _sample(
    shard: Shard, task: Task, rates: np.ndarray, edges: np.ndarray
) -> tuple[np.dtype, np.ndarray]:
    """Save the shard's examples by option. Return their layout, and where `edges` cut them."""
    weight = task.corpus_weights.get(shard.corpus, 1.0)
    options, context = task.examples(shard, rates * weight, tests=False)
    layout = [
        ("option", np.int32),
        # Its place in the order of training.
        ("turn", np.float32),
        ("weight", np.float32),
        ("features", np.uint32, context.features.shape[1:]),
        # What topic and part of speech give each of its group's options.
        ("logits", np.float16, (task.choices.limit,)),
    ]
    examples = np.zeros(len(options), layout)
    examples["option"], examples["features"] = options, context.features
    examples["weight"] = weight
    examples["turn"] = chance(np.arange(len(options)), shard.number, 2)
    for start in range(0, len(options), _EXAMPLES_AT_ONCE):
        part = slice(start, start + _EXAMPLES_AT_ONCE)
        ranking = logits(task.choices, task.group_of[options[part]], context.take(part))
        places = np.arange(len(ranking.owners)) - ranking.offsets[ranking.owners]
        examples["logits"][part][ranking.owners, places] = ranking.scores
    examples = examples.take(options.argsort(kind="stable"))
    shard.save_records("examples", examples)
    return examples.dtype, examples["option"].searchsorted(edges)


def _fit_bucket(
    bucket: tuple[np.ndarray, np.ndarray],
    shards: list[Shard],
    layout: np.dtype,
    option_offsets: np.ndarray,
    sizes: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, _Weights]:
    """`bucket` has a start and an end per shard. Return options, their shifts of bias, weights."""
    parts = zip(shards, *bucket, strict=True)
    content = b"".join(shard.load_records("examples", layout, *span) for shard, *span in parts)
    examples = np.frombuffer(content, layout)
    groups = option_offsets.searchsorted(examples["option"], "right") - 1
    order = np.lexsort((examples["turn"], groups))
    examples, answers = examples.take(order), examples["option"][order]
    groups, counts = np.unique(groups, return_counts=True)
    first, sizes = option_offsets[groups], sizes[groups]

    # The sample is balanced. The model learns around its proportions, which the priors replace.
    columns = first[:, None] + np.arange(layout["logits"].shape[0])
    sampled = np.log(Tally.of(answers).get(columns.ravel()) + SAMPLING.smoothing, dtype=np.float32)
    base = examples["logits"] + sampled.reshape(columns.shape).repeat(counts, axis=0)
    features, weights = (np.ascontiguousarray(examples[name]) for name in ("features", "weight"))
    shifts, feature, option, *rest = fit_groups(
        features, answers, weights, base, offsets_of(counts), first, sizes
    )
    return expand(first, first + sizes)[0], shifts, _Weights(feature + option_hashes(option), *rest)


def _worthiest(parts: list[_Weights], most: int) -> _Weights:
    """Keep `most` weights, in their order; ties go to the earlier."""
    weights = _Weights(*map(np.concatenate, zip(*parts, strict=True)))
    if len(weights.worth) <= most:
        return weights
    cutoff = np.partition(weights.worth, -most - 1)[-most - 1]
    keep = weights.worth > cutoff
    keep[np.flatnonzero(weights.worth == cutoff)[: most - np.count_nonzero(keep)]] = True
    return _Weights(*(column[keep] for column in weights))
