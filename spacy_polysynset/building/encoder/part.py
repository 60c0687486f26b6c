"""The encoder's part of a table: a direction for each sense, translation and concept.

Senses and translations are told apart by linear discriminants; concepts, by their glosses.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from spacy_polysynset._shared.tally import chance, sum_rows
from spacy_polysynset.building.encoder.examples import Examples, gather_examples
from spacy_polysynset.building.encoder.glosses import concept_vectors
from spacy_polysynset.building.encoder.parameters import TERMS, USAGE
from spacy_polysynset.building.encoder.sample import choose_passages
from spacy_polysynset.building.stages import AlignedCorpus, Job
from spacy_polysynset.building.wordnet.inventory import pivot_wordnet
from spacy_polysynset.errors import CorpusError
from spacy_polysynset.table.choices import Choices, stored_logits
from spacy_polysynset.table.schema import Contents, EncoderPart, EncoderTerm
from spacy_polysynset.table.table import find_language
from spacy_polysynset.tagging.readers.network import WordEncoder

_EXAMPLES_AT_ONCE = 10_000


def encoder_parts(
    job: Job, aligned: AlignedCorpus, contents: Contents, encoder: WordEncoder
) -> dict[str, EncoderPart]:
    """Return a part for each language to be served. The corpus holds the tags of `contents`."""
    corpus, sides, folder = aligned.corpus, aligned.sides, job.workspace.folder
    names = job.settings.encoder.languages or [corpus.pivot]
    served = {find_language(name, corpus.languages) for name in names}
    parts = {}
    for language in filter(served.__contains__, corpus.languages):
        side, is_pivot = sides[language], language == corpus.pivot
        others = corpus.others if is_pivot else [corpus.pivot]
        partner = max(others, key=lambda name: sides[name].word_counts.sum())
        shards = corpus.shards_with(partner if is_pivot else language)
        weights, budget = job.settings.corpus.weights, job.settings.encoder.sample_words
        sample = choose_passages(shards, side, partner, weights, budget, job.workers)
        examples = gather_examples(contents, side, shards, sample, encoder, folder)
        if not len(examples.members):
            raise CorpusError(
                f"The encoder has no '{language}' sentence of five words to learn from. "
                "Add more text, or build without an encoder."
            )
        glosses = None
        if contents.concepts and is_pivot:
            wordnet, senses = (
                pivot_wordnet(job.wordnets, language),
                contents.languages[language].senses,
            )
            glosses = concept_vectors(contents.concepts, senses.groups, wordnet, encoder, folder)
        parts[language] = _fit(contents, language, examples, glosses)
    return parts


def _fit(
    contents: Contents,
    language: str,
    examples: Examples,
    glosses: tuple[np.ndarray, np.ndarray] | None,
) -> EncoderPart:
    """`glosses` has the concepts' vectors, and the projection into their space."""
    members = contents.languages[language].senses
    centre = examples.vectors.mean(axis=0, dtype=np.float32)
    projection, variances = _discriminants(examples.vectors, examples.members, members.groups)
    pieces = np.array_split(examples.vectors, 1 + len(examples.vectors) // _EXAMPLES_AT_ONCE)
    space = _Space(np.concatenate([(piece - centre) @ projection for piece in pieces]), variances)

    translations = {}
    for target, answers in examples.translations.items():
        model = contents.translations[language, target]
        translations[target] = space.term(model, answers, TERMS.translation_usage).stored()
    senses, concepts = space.term(members, examples.members, TERMS.sense_usage), None
    if glosses and contents.concepts:
        (vectors, basis), by_member = glosses, contents.concepts.by_member
        term = _Term(TERMS.concept_gloss * vectors, np.zeros(len(vectors)))
        concepts = term.stored(by_member.outcomes, len(variances))
        glossed = TERMS.sense_gloss * _member_glosses(members.groups, by_member, vectors)
        # Both halves of a direction are rounded alike, so they need values of one size.
        scale = _typical(glossed) / _typical(senses.directions)
        senses = senses._replace(directions=np.c_[senses.directions * scale, glossed])
        projection = np.c_[projection / scale, np.r_[basis, TERMS.passage * basis]]
    return EncoderPart(
        centre, projection.astype(np.float32), senses.stored(), concepts, translations
    )


class _Term(NamedTuple):
    directions: np.ndarray
    shifts: np.ndarray

    def stored(self, rows: np.ndarray | None = None, column: int = 0) -> EncoderTerm:
        """`rows` has each option's row in `directions`; by default, each has its own."""
        is_used = self.directions.any(axis=1)
        # Row 0 serves all the options of which nothing is known.
        places = is_used.cumsum() * is_used
        step = _typical(self.directions) / TERMS.steps
        levels = np.rint(self.directions[is_used] / step).clip(-127, 127).astype(np.int8)
        return EncoderTerm(
            directions=np.pad(levels, ((1, 0), (0, 0))),
            rows=(places if rows is None else places[rows]).astype(np.int32),
            first_column=column,
            step=step,
            shifts=stored_logits(np.r_[0, self.shifts[is_used]]),
        )


def _typical(directions: np.ndarray) -> float:
    used = directions[directions.any(axis=1)]
    return float(np.sqrt(np.mean(used**2))) if len(used) else 1.0


@dataclass(frozen=True)
class _Space:
    """Examples, in a space where those of one option have a variance of 1."""

    vectors: np.ndarray
    # Per dimension: how much the options of one group differ.
    variances: np.ndarray

    def term(self, choices: Choices, answers: np.ndarray, weight: float) -> _Term:
        """Score an option by how much nearer a vector is to its examples than to its group's."""
        groups = choices.groups
        counts, means, centres = _means(self.vectors[answers >= 0], answers[answers >= 0], groups)
        # With few examples, an option stays near its group's centre.
        evidence = counts[:, None] * self.variances
        offsets = (means - centres) * evidence / (evidence + USAGE.doubt)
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
    some = chance(np.arange(len(answers))) * len(answers) < USAGE.examples_for_spread
    within = _covariance(vectors[some] - means[answers[some]])
    within += np.eye(len(within)) * (USAGE.ridge * within.diagonal().mean() + 1e-6)
    known = counts >= min(USAGE.min_examples, counts.max())
    size = len(within)
    best = max(size - USAGE.dimensions, 0), size - 1
    ratios, directions = eigh(_covariance((means - centres)[known]), within, subset_by_index=best)
    # The means of a few examples would differ this much by chance.
    noise = np.mean(1 / counts[known] - 1 / np.bincount(groups, counts)[groups[known]])
    variances = (ratios - noise).clip(USAGE.min_variance)
    return directions.astype(np.float32), variances.astype(np.float32)


def _covariance(deviations: np.ndarray) -> np.ndarray:
    return (deviations.T @ deviations).astype(np.float64) / len(deviations)


def _member_glosses(units: np.ndarray, concepts: Choices, vectors: np.ndarray) -> np.ndarray:
    """Return how each member's concepts differ from those of its unit's other members."""
    size = len(units)
    ranking = concepts.as_outcomes(concepts.priors(np.arange(size)).softmax().best_first())
    shares = ranking.scores[:, None].astype(np.float32)
    own = sum_rows(ranking.owners, vectors[ranking.options] * shares, size)
    glossed = np.flatnonzero(own.any(axis=1))
    counts, _, centres = _means(own[glossed], glossed, units)
    return (own - centres) * counts[:, None]
