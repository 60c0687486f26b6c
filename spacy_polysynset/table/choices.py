"""Choosing in context: a word's sense, a sense's translation, a sense's WordNet link."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from spacy_polysynset._shared.ragged import expand, offsets_of
from spacy_polysynset.table.context import LOGIT_STEP, Context

_OPTION_FACTOR = np.array(0x9E3779B1, np.uint32)


class Ranking(NamedTuple):
    """The options of several units in one list: unit `i` owns `offsets[i]:offsets[i + 1]`."""

    options: np.ndarray
    owners: np.ndarray
    offsets: np.ndarray
    scores: np.ndarray

    def softmax(self) -> "Ranking":
        odds = np.exp(self.scores.astype(np.float64))
        odds /= np.bincount(self.owners, odds)[self.owners]
        return Ranking(self.options, self.owners, self.offsets, odds)

    def best_first(self) -> "Ranking":
        """Order each unit's options by probability; ties go to the more frequent."""
        order = (self.owners - 0.5 * self.scores).argsort(kind="stable")
        return Ranking(self.options[order], self.owners, self.offsets, self.scores[order])

    def where(self, keep: np.ndarray) -> "Ranking":
        kept = keep.nonzero()[0]
        offsets = kept.searchsorted(self.offsets)
        return Ranking(self.options[kept], self.owners[kept], offsets, self.scores[kept])

    def best(self) -> np.ndarray:
        """Return each unit's option with the highest score, or -1 if it has none."""
        if not len(self.options):
            return np.full(len(self.offsets) - 1, -1)
        first = self.offsets[:-1]
        # The factor exceeds any gap between log-odds, so each unit's options stay together.
        order = (self.owners * 1024.0 - self.scores).argsort(kind="stable")
        best = self.options[order.take(first, mode="clip")]
        best[first == self.offsets[1:]] = -1
        return best


@dataclass(frozen=True)
class Choices:
    """A linear model for each group. Group `g` has the options `offsets[g]:offsets[g + 1]`."""

    offsets: np.ndarray
    # Per option: what it stands for, its log-odds without context, its parts of speech.
    outcomes: np.ndarray
    bias: np.ndarray
    pos: np.ndarray | None = None
    # See `weight_slots`.
    weights: np.ndarray | None = None
    # The topics that each outcome goes with; or, in their stead, each option.
    vectors: np.ndarray | None = None
    own_vectors: np.ndarray | None = None
    topic_weight: float = 0.0
    temperature: float = 1.0
    # Only a group's first options are ranked; the rest are too rare to be worth the time.
    limit: int = 1000

    def pack(self) -> dict[str, Any]:
        """Return all but the outcomes' vectors, which the languages share."""
        entries = vars(self) | {"vectors": None, "offsets": None}
        if self.weights is not None:
            is_filled = self.weights != 0
            entries |= {"weights": self.weights[is_filled], "filled": np.packbits(is_filled)}
        return entries | {"sizes": np.diff(self.offsets).astype(np.int32)}

    @classmethod
    def unpack(cls, entries: dict[str, Any], vectors: np.ndarray | None = None) -> "Choices":
        # Format 1 stores the empty slots too.
        if "filled" in entries:
            is_filled = np.unpackbits(entries.pop("filled")).view(bool)
            weights, entries["weights"] = entries["weights"], np.zeros(len(is_filled), np.int16)
            entries["weights"][is_filled.nonzero()] = weights
        return cls(offsets=offsets_of(entries.pop("sizes")), vectors=vectors, **entries)

    def logits(self, groups: np.ndarray, context: Context | None) -> Ranking:
        """Score the options of one group per row of `context`."""
        first = self.offsets.take(groups)
        last = np.minimum(self.offsets[1:].take(groups), first + self.limit)
        options, owners, offsets = expand(first, last)
        scores = self.bias.take(options).astype(np.float32)
        if context is None:
            return Ranking(options, owners, offsets, scores * LOGIT_STEP)
        if self.weights is not None:
            hashes = context.features.take(owners, 0)
            hashes += option_hashes(options)[:, None]
            stored = self.weights.take(weight_slots(hashes, len(self.weights)))
            is_ours = stored.astype(np.uint8) == hashes.astype(np.uint8)
            scores += np.vecdot(stored >> 8, is_ours.astype(np.int16))
        scores *= LOGIT_STEP
        if self.topic_weight:
            topics = context.topic.take(owners, 0)
            scores += self.topic_weight * np.vecdot(self.topics(options), topics)
        if self.pos is not None:
            shares = self.pos.take(options, 0).astype(np.float32)
            scores += np.log(np.vecdot(shares, context.pos.take(owners, 0)))
        if self.temperature != 1:
            scores /= self.temperature
        return Ranking(options, owners, offsets, scores)

    def topics(self, options: np.ndarray) -> np.ndarray:
        if self.own_vectors is not None:
            return self.own_vectors.take(options, 0).astype(np.float32)
        assert self.vectors is not None
        return self.vectors.take(self.outcomes.take(options), 0).astype(np.float32)

    def rank(self, groups: np.ndarray, context: Context | None) -> Ranking:
        return self.logits(groups, context).softmax().best_first()


def stored_logits(logits: np.ndarray) -> np.ndarray:
    return np.rint(logits / LOGIT_STEP).astype(np.int16)


def stored_shares(shares: np.ndarray) -> np.ndarray:
    """Round to a few levels, none zero: a tagger's mistake must not rule a sense out."""
    return (1 + 8 * np.rint(shares * 8)).astype(np.uint8)


def option_hashes(options: np.ndarray) -> np.ndarray:
    return options.astype(np.uint32) * _OPTION_FACTOR


def weight_slots(hashes: np.ndarray, size: int) -> np.ndarray:
    """Place the hashes of (feature, option) pairs in a table whose size is a power of two.

    A slot is an int16: the weight, then the hash's last byte, which tells pairs apart.
    """
    return hashes >> (33 - size.bit_length())
