"""Scoring tags against reference docs, for `nlp.evaluate`."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from spacy_polysynset.component.attributes import DEFAULT_ATTRIBUTE, Attributes

SCORER = "polysynset.Scorer.v1"


def score_names(attribute: str) -> list[str]:
    return [f"{attribute}_{measure}" for measure in "prf"]


def score_synsets(
    examples: Iterable[Example],
    *,
    attribute: str = DEFAULT_ATTRIBUTE,
    spans_key: str | None = None,
    **_: Any,
) -> dict[str, float | None]:
    """Score the tokens that the references tag; abstaining costs recall alone.

    Every score is None if the references tag nothing.
    """
    attributes, counts = Attributes(attribute), PRFScore()
    for example in examples:
        for i, wanted in _gold(example.reference, attributes, spans_key or attribute).items():
            tokens = [example.predicted[int(j)] for j in example.alignment.y2x[i]]
            given = {attributes.get(token, attribute) for token in tokens} - {""}
            counts.tp += given == {wanted}
            counts.fn += given != {wanted}
            counts.fp += bool(given - {wanted})
    if not counts.tp + counts.fn:
        return dict.fromkeys(score_names(attribute))
    scores = counts.precision, counts.recall, counts.fscore
    return dict(zip(score_names(attribute), scores, strict=True))


def _gold(doc: Doc, attributes: Attributes, spans_key: str) -> dict[int, str]:
    """Return the tag of each token that has one, as a span's label or else as an attribute."""
    tags = {token.i: attributes.get(token, attributes.name) for token in doc}
    tags |= {token.i: span.label_ for span in doc.spans.get(spans_key, ()) for token in span}
    return {i: tag for i, tag in tags.items() if tag and not doc[i].is_space}


@registry.scorers(SCORER)
def make_scorer() -> Callable[..., dict[str, float | None]]:
    return score_synsets
