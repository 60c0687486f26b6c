"""What a word is doing in its sentence, and what that says of its senses."""

import numpy as np

from spacy_polysynset.tagging.grammar import kinds
from spacy_polysynset.tagging.text import AUXILIARY, FUNCTION, NAME

# These follow a pipeline's parts of speech, which are roles too. The first three are guesses from
# the word before: "the saw", "she saw", "was seen".
NOMINAL, VERBAL, PREDICATE = range(FUNCTION + 1, FUNCTION + 4)
# A German noun after an article or an adjective, where its capital is no sign of a name.
COMMON = PREDICATE + 1
# "have" with no participle for it to help.
MAIN_VERB = COMMON + 1
# With a capital: in a name that describes, in a longer name, and in a person's name.
TITLED, NAME_PART, PERSON, PERSON_PART, NO_ROLE = range(MAIN_VERB + 1, MAIN_VERB + 6)

_WRONG, _DOUBTED = -9.0, -2.5
_NOUNS = [kinds.NOUN, kinds.INSTITUTION, kinds.NATURE, kinds.CALLING]
_NAMES = [kinds.NAMED, kinds.INDIVIDUAL]
_PLAIN = [*_NOUNS, kinds.VERB, kinds.ADJECTIVE, kinds.ADVERB]


def _role_odds() -> np.ndarray:
    """A pipeline errs too, so even a wrong kind is not ruled out."""
    odds = np.zeros((NO_ROLE + 1, kinds.KINDS), np.float32)
    for role, allowed in [
        (kinds.NOUN, [*_NOUNS, *_NAMES]),
        (kinds.VERB, [kinds.VERB]),
        (kinds.ADJECTIVE, [kinds.ADJECTIVE, kinds.NAMED_QUALITY]),
        (kinds.ADVERB, [kinds.ADVERB]),
    ]:
        odds[role] = _WRONG
        odds[role, [*allowed, kinds.UNKNOWN]] = 0
    odds[[AUXILIARY, FUNCTION, PERSON, PERSON_PART], : kinds.NO_SENSE] = _WRONG
    odds[PERSON, kinds.INDIVIDUAL] = 0
    odds[np.ix_([NAME, NAME_PART, TITLED], _PLAIN)] = _WRONG
    odds[NAME_PART, kinds.INDIVIDUAL] = _WRONG
    odds[TITLED, [kinds.INSTITUTION, kinds.CALLING, kinds.ADJECTIVE]] = 0
    odds[TITLED, kinds.NO_SENSE] = _DOUBTED / 2
    odds[NOMINAL, kinds.VERB] = odds[MAIN_VERB, kinds.NO_SENSE] = _DOUBTED
    odds[COMMON, [kinds.NO_SENSE, kinds.VERB, kinds.INDIVIDUAL]] = 2 * _DOUBTED
    odds[np.ix_([VERBAL, PREDICATE], _NOUNS)] = odds[VERBAL, kinds.ADJECTIVE] = _DOUBTED
    return odds


# The log-odds that each role (the row) adds to each kind of sense.
ROLE_ODDS = _role_odds()
IS_NAME = np.isin(np.arange(NO_ROLE + 1), [NAME, TITLED, NAME_PART, PERSON, PERSON_PART])
