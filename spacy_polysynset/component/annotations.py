"""What the tokeniser and earlier pipes have left on some docs, as arrays."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from spacy.attrs import DEP, ENT_TYPE, HEAD, IDX, LEMMA, ORTH, POS, SENT_START
from spacy.parts_of_speech import IDS
from spacy.strings import get_string_id
from spacy.tokens import Doc, Span

from spacy_polysynset.component.attributes import token_columns
from spacy_polysynset.table.choices import PARTS_OF_SPEECH
from spacy_polysynset.tagging.text import AUXILIARY, FUNCTION, HUMAN, NAME, OTHER_ENTITY

_COLUMNS = list(map(int, [ORTH, IDX, SENT_START, LEMMA, POS, ENT_TYPE]))
_PARSE_COLUMNS = [int(DEP), int(HEAD)]
_POS_PLACES = np.full(max(IDS.values()) + 1, -1)
_POS_PLACES[[IDS[name] for name in PARTS_OF_SPEECH]] = range(len(PARTS_OF_SPEECH))
_POS_PLACES[[IDS["PROPN"], IDS["AUX"]]] = NAME, AUXILIARY
_POS_PLACES[[IDS[name] for name in ("ADP", "CCONJ", "DET", "PART", "PRON", "SCONJ")]] = FUNCTION


def _hashes(labels: str) -> np.ndarray:
    return np.array(list(map(get_string_id, labels.split())), np.uint64).view(np.int64)


# The labels of spaCy's own pipelines. Dates, amounts and the like are made of common words.
_PEOPLE = _hashes("PERSON PER persName")
_OTHER_NAMES = _hashes("ORG orgName GPE LOC placeName geogName FAC PRODUCT WORK_OF_ART")
_PARTICLES = _hashes("prt svp compound:prt")


class Columns(NamedTuple):
    """Each token has a row, and each doc has an empty row before and after it."""

    # The place of each row's doc.
    owners: np.ndarray
    has_annotations: bool
    orths: np.ndarray
    idx: np.ndarray
    starts_sentence: np.ndarray
    lemmas: np.ndarray
    pos: np.ndarray
    entity_types: np.ndarray

    @classmethod
    def of(cls, docs: Sequence[Doc | Span]) -> Self:
        columns, sizes = _joined(docs, _COLUMNS)
        return cls(
            np.arange(len(docs)).repeat(sizes), bool(np.count_nonzero(columns[3:])), *columns
        )


def _joined(docs: Sequence[Doc | Span], attributes: list[int]) -> tuple[np.ndarray, list[int]]:
    parts = [np.zeros((1, len(attributes)), np.uint64)] * (3 * len(docs))
    parts[1::3] = tables = [token_columns(doc, attributes) for doc in docs]
    return np.concatenate(parts).view(np.int64).T.copy(), [len(table) + 2 for table in tables]


def parts_of_speech(columns: Columns) -> np.ndarray | None:
    return _POS_PLACES.take(columns.pos) if columns.pos.any() else None


def entities(columns: Columns) -> np.ndarray | None:
    types = columns.entity_types
    if not types.any():
        return None
    return HUMAN * _is_among(types, _PEOPLE) + OTHER_ENTITY * _is_among(types, _OTHER_NAMES)


def to_verbs(docs: Sequence[Doc | Span], columns: Columns) -> np.ndarray | None:
    """Return how many rows on its verb is from each particle that a parser has found."""
    if not columns.pos.any():
        return None
    (relations, heads), _ = _joined(docs, _PARSE_COLUMNS)
    distances = heads * _is_among(relations, _PARTICLES)
    return distances if distances.any() else None


def _is_among(values: np.ndarray, few: np.ndarray) -> np.ndarray:
    return (values == few[:, None]).any(axis=0)
