"""Training a `Choices` on a sample of the tagged corpus."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from spacy_polysynset.corpus.shards import Shard
from spacy_polysynset.induce.fanout import held_out
from spacy_polysynset.induce.vocabulary import Side
from spacy_polysynset.ragged import Ragged, offsets_of
from spacy_polysynset.rank.regression import fit
from spacy_polysynset.table.choices import Choices, option_hashes, stored_logits, weight_slots
from spacy_polysynset.table.context import LOGIT_STEP, Context, ContextReader
from spacy_polysynset.table.lexicon import Units
from spacy_polysynset.tally import chance, shares_within
from spacy_polysynset.workers import Workers

# More examples of one option add little, and memory would grow with the corpus.
_EXAMPLES_PER_OPTION = 700
_GROUPS_PER_TASK = 500
# A synset's topics come from these very examples, so they fit them better than they will new text.
_TOPIC_SHARE_IN_TRAINING = 0.6


@dataclass(frozen=True)
class Task:
    """What is to be chosen for one language's units."""

    side: Side
    reader: ContextReader
    # Has no bias or weights yet.
    choices: Choices
    # Per option: its count, weighted by corpus.
    frequencies: np.ndarray
    # Returns a shard's units and the right option for each, or -1.
    answers: Callable[[Shard], tuple[Units, np.ndarray]]
    corpus_weights: dict[str, float]
    holds_out: bool

    @cached_property
    def group_of(self) -> np.ndarray:
        return Ragged(self.choices.outcomes, self.choices.offsets).owners

    def examples(self, shard: Shard, rates: np.ndarray, tests: bool) -> tuple[np.ndarray, Context]:
        """Sample training or held-out rows at a rate per option; return answers and contexts."""
        units, options = self.answers(shard)
        draws = chance(np.arange(len(options)), shard.number, 1)
        sampled = np.flatnonzero(draws < np.r_[rates, 0][options])
        is_test = held_out(shard, self.side.language, units.start[sampled]) & self.holds_out
        sampled = sampled[is_test == tests]
        return options[sampled], self.reader.read(self.side.words(shard), units.take(sampled))


class _Examples(NamedTuple):
    options: np.ndarray
    features: np.ndarray
    # For each example in turn, the logits that topic and part of speech give its group's options.
    logits: np.ndarray


def train(
    task: Task, shards: list[Shard], prior_power: float, max_weights: int, workers: Workers
) -> Choices:
    choices, group_of = task.choices, task.group_of
    sizes = np.minimum(np.diff(choices.offsets), choices.limit)
    is_ranked = np.arange(len(group_of)) - choices.offsets[group_of] < choices.limit
    rates = is_ranked * (sizes[group_of] > 1) * _EXAMPLES_PER_OPTION / task.frequencies
    damped = replace(choices, topic_weight=_TOPIC_SHARE_IN_TRAINING * choices.topic_weight)
    parts = list(workers.map("Sampling", _sample, shards, replace(task, choices=damped), rates))
    examples = _Examples(*map(np.concatenate, zip(*parts, strict=True)))
    del parts

    # The sample is balanced. The model learns around its proportions, which the corpus's then
    # replace, tempered because a corpus's favourite senses are not everyone's.
    sampled = np.log(np.bincount(examples.options, minlength=len(group_of)) + 0.5)
    bias = prior_power * np.log(shares_within(group_of, task.frequencies))
    found = []
    tasks: Any = _Batches(examples, group_of, choices.offsets, sizes, sampled)
    for options, shifts, *weights in workers.map("Training", _fit_batch, tasks):
        bias[options] += shifts
        found.append(weights)
    table = _weight_table(found, max_weights) if found and max_weights else None
    return replace(choices, bias=stored_logits(bias / 2) * 2, weights=table)


def _sample(shard: Shard, task: Task, rates: np.ndarray) -> _Examples:
    rates = rates * task.corpus_weights.get(shard.corpus, 1.0)
    options, context = task.examples(shard, rates, tests=False)
    logits = task.choices.logits(task.group_of[options], context).scores
    return _Examples(options.astype(np.int32), context.features, logits.astype(np.float16))


class _Batches:
    """Cuts the examples into runs of whole groups, each copied out only when it is asked for."""

    def __init__(
        self,
        examples: _Examples,
        group_of: np.ndarray,
        first_options: np.ndarray,
        sizes: np.ndarray,
        sampled: np.ndarray,
    ) -> None:
        self._examples, self._sampled = examples, sampled
        self._first_options, self._sizes = first_options, sizes
        groups = group_of[examples.options]
        self._logit_offsets = offsets_of(sizes[groups])
        self._order = (groups + chance(np.arange(len(groups)))).argsort(kind="stable")
        self._groups, counts = np.unique(groups, return_counts=True)
        self._offsets = offsets_of(counts)

    def __len__(self) -> int:
        return -(-len(self._groups) // _GROUPS_PER_TASK)

    def __getitem__(self, number: Any) -> list[tuple[int, np.ndarray, np.ndarray, np.ndarray]]:
        if number >= len(self):
            raise IndexError(number)
        batch = []
        for place in range(len(self._groups))[number :: len(self)]:
            group = self._groups[place]
            first, size = self._first_options[group], self._sizes[group]
            chosen = self._order[self._offsets[place] : self._offsets[place + 1]]
            logits = self._examples.logits[self._logit_offsets[chosen, None] + np.arange(size)]
            base = (logits + self._sampled[first : first + size]).astype(np.float32)
            labels = self._examples.options[chosen] - first
            batch.append((first, self._examples.features[chosen], labels, base))
        return batch


def _fit_batch(batch: Iterable[tuple[int, np.ndarray, np.ndarray, np.ndarray]]) -> list[np.ndarray]:
    """Return options and their shifts of bias; and the hashes, values and worth of the weights."""
    results = []
    for first, features, labels, base in batch:
        shift, feature, option, value, worth = fit(features, labels, base)
        hashes = feature + option_hashes(first + option)
        results.append(
            (first + np.arange(len(shift)), shift, hashes, value, worth.astype(np.float32))
        )
    return [np.concatenate(column) for column in zip(*results, strict=True)]


def _weight_table(found: list[list[np.ndarray]], most: int) -> np.ndarray | None:
    hashes, values, worth = map(np.concatenate, zip(*found, strict=True))
    kept = np.argsort(-worth, kind="stable")[:most]
    if not len(kept):
        return None
    size = 1 << max(8, int(2.5 * len(kept)).bit_length())
    # Of two weights for one slot, the worthier stays.
    slots, first = np.unique(weight_slots(hashes[kept], size), return_index=True)
    kept = kept[first]
    table = np.zeros(size, np.int16)
    steps = np.rint(values[kept] / LOGIT_STEP).clip(-127, 127).astype(np.int16)
    table[slots] = steps << 8 | hashes[kept].astype(np.uint8)
    return table
