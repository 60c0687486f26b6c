"""What the teacher learns from: passages of pieces, with the options of each tagged word."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.words import normalise
from spacy_polysynset.tagging.readers.options import NAME_SHARE
from spacy_polysynset.tagging.readers.runner import PieceCutter
from spacy_polysynset.tagging.readers.scoring import WRONG_CASE_SHARE
from spacy_polysynset.training.annotated import SEMCOR, Annotated, Passage, Target
from spacy_polysynset.training.english import NOUN, English

# Added to each count, so that a sense that SemCor lacks is still possible.
UNSEEN_COUNT = 0.3
INFLECTED_SHARE = 0.35
_MAX_PIECES = 160
# The shares of passages rewritten as headlines, in lower case, and with German capitals.
_HEADLINES, _LOWER_CASE, _CAPITAL_NOUNS = 0.03, 0.03, 0.07
# Articles and the like are many and easy, so only some are kept.
_PLAIN_GRAMMAR_SHARE, _PLAIN_GRAMMAR_KEPT = 0.97, 0.08


class Lesson(NamedTuple):
    source: int
    ids: np.ndarray
    # Per tagged word: its pieces, and how many options it has.
    starts: np.ndarray
    ends: np.ndarray
    sizes: np.ndarray
    # Per option. Concepts count from 1, and 0 is "no sense".
    concepts: np.ndarray
    priors: np.ndarray
    is_right: np.ndarray


def english_lessons(
    annotated: Annotated, english: English, cutter: PieceCutter, seed: int
) -> list[Lesson]:
    lessons, rng = [], random.Random(seed)
    for passage in annotated.passages:
        tokens = _recased(passage, english, rng.random())
        pieces = cutter.passage(list(map(cutter.word, tokens)))
        rows = []
        for target in passage.targets:
            written = " ".join(tokens[target.start : target.end])
            senseless = annotated.senseless.get(normalise(written), NAME_SHARE)
            if senseless < _PLAIN_GRAMMAR_SHARE or rng.random() < _PLAIN_GRAMMAR_KEPT:
                shares = option_shares(written, target, passage.source, senseless, english)
                right = [number + 1 for number in target.concepts] or [0]
                if shares.keys() & right:
                    rows.append((target, shares, right))
        if rows and len(pieces.values) <= _MAX_PIECES:
            lessons.append(
                Lesson(
                    passage.source,
                    pieces.values,
                    pieces.offsets[[target.start for target, _, _ in rows]],
                    pieces.offsets[[target.end for target, _, _ in rows]],
                    np.array([len(shares) for _, shares, _ in rows]),
                    np.array([number for _, shares, _ in rows for number in shares]),
                    np.log([p for _, shares, _ in rows for p in shares.values()], dtype="f4"),
                    np.array([number in right for _, shares, right in rows for number in shares]),
                )
            )
    return lessons


def option_shares(
    written: str, target: Target, source: int, senseless: float, english: English
) -> dict[int, float]:
    """Return how likely each concept of a word is without context, over all its lemmas."""
    form, wordnet = normalise(written), english.wordnet
    lemmas: list[tuple[str, int | None]] = [(form, None), *english.inflects(form)]
    if all(target.lemma != lemma for lemma, _ in lemmas):
        lemmas.append((target.lemma, None))
    weights: dict[int, float] = {}
    for lemma, pos in lemmas:
        for concept, count, spelling in english.senses.get(lemma, ()):
            if pos in (None, wordnet.pos[concept]):
                # The counts are SemCor's, and must not give its own examples away.
                count -= count > 0 and source == SEMCOR and concept in target.concepts
                weight = (count + UNSEEN_COUNT) * (1 if lemma == form else INFLECTED_SHARE)
                weight *= WRONG_CASE_SHARE if written.islower() and not spelling.islower() else 1
                weights[concept + 1] = max(weight, weights.get(concept + 1, 0))
    scale = (1 - senseless) / (sum(weights.values()) or 1)
    return {0: senseless} | {number: scale * weight for number, weight in weights.items()}


def _recased(passage: Passage, english: English, draw: float) -> list[str]:
    """Capitals alone must not make a word a name."""
    if draw < _HEADLINES:
        return [token.capitalize() if len(token) > 3 else token for token in passage.tokens]
    if draw < _HEADLINES + _LOWER_CASE:
        return [token.lower() for token in passage.tokens]
    tokens = passage.tokens.copy()
    if draw < _HEADLINES + _LOWER_CASE + _CAPITAL_NOUNS:
        for start, _, _, concepts in passage.targets:
            if concepts and english.wordnet.pos[concepts[0]] == NOUN:
                tokens[start] = tokens[start][:1].upper() + tokens[start][1:]
    return tokens


def most_instructive(lessons: Sequence[Lesson]) -> np.ndarray:
    """Order lessons by what they teach for each piece: rare senses of ambiguous words most."""
    uses = Counter(c for lesson in lessons for c in lesson.concepts[lesson.is_right].tolist())
    worth = []
    for lesson in lessons:
        owners = np.arange(len(lesson.sizes)).repeat(lesson.sizes)
        wrong = np.bincount(owners, ~lesson.is_right & (lesson.concepts > 0))[owners]
        right = np.bincount(owners, lesson.is_right)[owners]
        seen = np.array([uses[concept] for concept in lesson.concepts.tolist()])
        value = (0.2 + np.log1p(wrong / right)) / right / (seen + 10) ** 0.25
        worth.append(value[lesson.is_right].sum() / len(lesson.ids))
    return np.argsort(worth)[::-1]
