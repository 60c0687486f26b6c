"""The encoder's part of a table: a direction for each sense, translation and concept.

Senses and translations are told apart by linear discriminants; concepts, by their glosses.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import eigh

from spacy_polysynset._shared.archive import prefixed
from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset._shared.tally import chance, sum_rows
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.encoder.examples import Examples, gather_examples
from spacy_polysynset.building.encoder.glosses import concept_vectors
from spacy_polysynset.building.encoder.sample import choose_passages
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.settings import Settings
from spacy_polysynset.building.shards.shard import ShardedCorpus
from spacy_polysynset.building.wordnet.digest import Digest
from spacy_polysynset.errors import CorpusError
from spacy_polysynset.table import Table
from spacy_polysynset.table.choices import Choices, stored_logits
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.storage import table_bytes
from spacy_polysynset.tagging.readers.network import WordEncoder

_USAGE_DIMENSIONS = 128
_EXAMPLES_FOR_SPREAD = 50_000
# Options with fewer examples say little about the directions in which options differ.
_MIN_EXAMPLES = 5
_RIDGE = 0.3
_MIN_VARIANCE = 0.01
# Above 1, since the examples of a rare option tend to come from one text.
_DOUBT = 3
# Stored directions are whole multiples of their typical value divided by this.
_LEVELS = 3

# The weights of the terms in the logits.
_SENSE_USAGE, _SENSE_GLOSS = 0.1, 4.0
_TRANSLATION_USAGE = 0.1
_CONCEPT_GLOSS = 14.0
# How much of the whole passage joins a word's own vector, to be compared with glosses.
_PASSAGE_WEIGHT = 0.6


def add_encoder(
    table: Table,
    corpus: ShardedCorpus,
    sides: dict[str, Side],
    wordnet: Digest | None,
    encoder: WordEncoder,
    settings: Settings,
    folder: Path,
    workers: Workers,
) -> bytes:
    """Return the bytes of `table` with the encoder's part. `corpus` holds the table's tags."""
    entries = table.archive.section()
    meta = entries.pop("meta")
    parts = {table.part(name) for name in settings.encoder.languages or [table.pivot]}
    languages = [name for name in table.languages if table.part(name) in parts]
    for language in languages:
        part, side, is_pivot = table.part(language), sides[language], language == table.pivot
        others = corpus.others if is_pivot else [table.pivot]
        partner = max(others, key=lambda name: sides[name].word_counts.sum())
        shards = corpus.shards_with(partner if is_pivot else language)
        weights, budget = settings.corpus.weights, settings.encoder.sample_words
        sample = choose_passages(shards, side, partner, weights, budget, workers)
        examples = gather_examples(part, side, shards, sample, encoder, folder)
        if not len(examples.members):
            raise CorpusError(
                f"The encoder has no '{language}' sentence of five words to learn from. "
                "Add more text, or build without an encoder."
            )
        glosses = concept_vectors(part, wordnet, encoder, folder) if wordnet and is_pivot else None
        entries |= prefixed(f"encoder/{language}", _fit(part, examples, glosses))
    meta.pop("fingerprint")
    meta["encoder"] = {
        "model": settings.encoder.model,
        "network": encoder.network,
        "fingerprint": encoder.fingerprint,
        "languages": languages,
    }
    return table_bytes(entries, meta)


def _fit(
    part: LanguagePart, examples: Examples, glosses: tuple[np.ndarray, np.ndarray] | None
) -> dict[str, Any]:
    """`glosses` has the concepts' vectors, and the projection into their space."""
    centre = examples.vectors.mean(axis=0, dtype=np.float32)
    projection, variances = _discriminants(examples.vectors, examples.members, part.units)
    pieces = np.array_split(examples.vectors, 1 + len(examples.vectors) // 10_000)
    usage = _Usage(np.concatenate([(piece - centre) @ projection for piece in pieces]), variances)

    entries: dict[str, Any] = {}
    for target, answers in examples.translations.items():
        model = part.translations(target)
        assert model is not None
        term = usage.term(model, answers, _TRANSLATION_USAGE)
        entries |= prefixed(f"into/{target}", term.pack())
    senses = usage.term(part.senses, examples.members, _SENSE_USAGE)
    if glosses and (concepts := part.table.concepts_by_member):
        vectors, basis = glosses
        term = _Term(_CONCEPT_GLOSS * vectors, np.zeros(len(vectors)))
        entries |= prefixed("concepts", term.pack(concepts.outcomes, len(variances)))
        linked = _SENSE_GLOSS * _linked_glosses(part, concepts, vectors)
        # Both halves of a direction are rounded alike, so they need values of one size.
        scale = _typical(linked) / _typical(senses.directions)
        senses = senses._replace(directions=np.c_[senses.directions * scale, linked])
        projection = np.c_[projection / scale, np.r_[basis, _PASSAGE_WEIGHT * basis]]
    entries |= prefixed("senses", senses.pack())
    return entries | {"centre": centre, "projection": projection.astype(np.float32)}


class _Term(NamedTuple):
    directions: np.ndarray
    shifts: np.ndarray

    def pack(self, rows: np.ndarray | None = None, column: int = 0) -> dict[str, Any]:
        """Return the fields of `EncodedChoices`. By default, each option has its own row."""
        is_used = self.directions.any(axis=1)
        # Row 0 serves all the options of which nothing is known.
        places = is_used.cumsum() * is_used
        step = _typical(self.directions) / _LEVELS
        levels = np.rint(self.directions[is_used] / step).clip(-127, 127).astype(np.int8)
        return {
            "directions": np.pad(levels, ((1, 0), (0, 0))),
            "rows": (places if rows is None else places[rows]).astype(np.int32),
            "first_column": column,
            "step": step,
            "shifts": stored_logits(np.r_[0, self.shifts[is_used]]),
        }


def _typical(directions: np.ndarray) -> float:
    used = directions[directions.any(axis=1)]
    return float(np.sqrt(np.mean(used**2))) if len(used) else 1.0


@dataclass(frozen=True)
class _Usage:
    """Examples, in a space where those of one option have a variance of 1."""

    vectors: np.ndarray
    # Per dimension: how much the options of one group differ.
    variances: np.ndarray

    def term(self, choices: Choices, answers: np.ndarray, weight: float) -> _Term:
        """Score an option by how much nearer a vector is to its examples than to its group's."""
        groups = Ragged(choices.outcomes, choices.offsets).owners
        counts, means, centres = _means(self.vectors[answers >= 0], answers[answers >= 0], groups)
        # With few examples, an option stays near its group's centre.
        evidence = counts[:, None] * self.variances
        offsets = (means - centres) * evidence / (evidence + _DOUBT)
        return _Term(weight * offsets, -weight * np.vecdot(offsets, centres + offsets / 2))


def _means(vectors: np.ndarray, answers: np.ndarray, groups: np.ndarray) -> list[np.ndarray]:
    """Return, for each option, its number of examples, their mean, and the mean of its group's."""
    counts = np.bincount(answers, minlength=len(groups)).astype(np.float32)
    sums = sum_rows(answers, vectors, len(groups))
    totals = np.bincount(groups, counts).astype(np.float32).clip(1)
    centres = sum_rows(groups, sums, len(totals)) / totals[:, None]
    return [counts, sums / counts.clip(1)[:, None], centres[groups]]


def _discriminants(
    vectors: np.ndarray, members: np.ndarray, units: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Find the directions that best part the senses of a word, and their variance along each."""
    seen, answers = np.unique(members, return_inverse=True)
    groups = np.unique(units[seen], return_inverse=True)[1]
    has_rivals = (np.bincount(groups)[groups] > 1)[answers]
    if has_rivals.any():
        vectors, answers = vectors[has_rivals], answers[has_rivals]
    counts, means, centres = _means(vectors.astype(np.float32), answers, groups)
    some = chance(np.arange(len(answers))) * len(answers) < _EXAMPLES_FOR_SPREAD
    within = _covariance(vectors[some] - means[answers[some]])
    within += np.eye(len(within)) * (_RIDGE * within.diagonal().mean() + 1e-6)
    known = counts >= min(_MIN_EXAMPLES, counts.max())
    size = len(within)
    best = max(size - _USAGE_DIMENSIONS, 0), size - 1
    ratios, directions = eigh(_covariance((means - centres)[known]), within, subset_by_index=best)
    # The means of a few examples would differ this much by chance.
    noise = np.mean(1 / counts[known] - 1 / np.bincount(groups, counts)[groups[known]])
    return directions.astype(np.float32), (ratios - noise).clip(_MIN_VARIANCE).astype(np.float32)


def _covariance(deviations: np.ndarray) -> np.ndarray:
    return (deviations.T @ deviations).astype(np.float64) / len(deviations)


def _linked_glosses(part: LanguagePart, concepts: Choices, vectors: np.ndarray) -> np.ndarray:
    """Return how each member's concepts differ from those of its unit's other members."""
    size = len(part.units)
    links = concepts.rank(np.arange(size), None)
    shares = links.scores[:, None].astype(np.float32)
    own = sum_rows(links.owners, vectors[concepts.outcomes[links.options]] * shares, size)
    linked = np.flatnonzero(own.any(axis=1))
    counts, _, centres = _means(own[linked], linked, part.units)
    return (own - centres) * counts[:, None]
