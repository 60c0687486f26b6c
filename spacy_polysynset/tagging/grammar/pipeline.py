"""Correcting the guessed roles with what earlier pipes have found."""

import numpy as np

from spacy_polysynset.table.lexicon import Units
from spacy_polysynset.tagging.grammar.languages import Language
from spacy_polysynset.tagging.grammar.letters import among
from spacy_polysynset.tagging.grammar.roles import (
    IS_NAME,
    NAME_PART,
    NO_ROLE,
    PERSON,
    PERSON_PART,
)
from spacy_polysynset.tagging.text import AUXILIARY, HUMAN, LOWER, NAME, UPPER, RunningText

# Some pipelines call these verbs.
_IS_MODAL = among("mlM")


def with_annotations(
    text: RunningText,
    units: Units,
    is_word: np.ndarray,
    letters: np.ndarray,
    cases: np.ndarray,
    roles: np.ndarray,
    language: Language,
) -> np.ndarray:
    """The arrays have an item for each unit."""
    is_common = is_unsure = np.zeros(len(roles), bool)
    if text.pos is not None:
        given = text.pos.take(units.start)
        # A trained pipeline takes most words of a headline for names.
        is_unsure = cases == UPPER
        is_common = is_word & (given >= 0) & (given != NAME)
        is_name = (given == NAME) & (text.pos.take(units.end - 1) == NAME)
        roles = np.where(
            is_common & ~(_IS_MODAL.take(letters) & (roles == AUXILIARY)), given, roles
        )
        is_new = is_name & ~IS_NAME.take(roles)
        roles[is_new] = np.where(is_unsure[is_new], NO_ROLE, NAME)
        # It also takes rare nouns for names.
        roles[is_new & (cases == LOWER) & language.has_capitals] = NO_ROLE
    if text.entities is not None:
        entities = text.entities
        own = entities.take(units.start)
        is_part = (entities.take(units.start - 1) == own) | (
            entities.take(units.end, mode="clip") == own
        )
        is_inside = (own > 0) & (entities.take(units.end - 1) == own) & ~is_unsure
        is_person = is_inside & (own == HUMAN)
        is_other = is_inside & (own != HUMAN) & ~is_common
        roles[is_person] = np.where(is_part[is_person], PERSON_PART, PERSON)
        roles[is_other] = np.where(is_part[is_other], NAME_PART, NAME)
    return roles
