"""Telling names from common words by their capitals."""

from typing import NamedTuple, Self

import numpy as np

from spacy_polysynset._shared.tally import find, pair_keys
from spacy_polysynset.table.lexicon import Units
from spacy_polysynset.tagging.grammar.languages import Language
from spacy_polysynset.tagging.grammar.letters import CASED, among
from spacy_polysynset.tagging.grammar.roles import COMMON, NAME_PART, PERSON_PART, TITLED
from spacy_polysynset.tagging.text import LOWER, NAME, RunningText

_IS_CAPITAL_WORD = among("ANXZYUVQGRWMJ")
_OPENS, _IS_ARTICLE = among('."'), among("deDEa0")
# How many capitals it takes to make a line a title, for each word of it that has none.
_AGAINST_TITLE = 100 * among("anxzvqgrk") + 4 * among("hbfmwso")
_MIN_HEADLINE = 3
# At the start of a sentence these are the first word of a name, if another capital follows.
_MAY_START_NAME = among("NXZYUW")
_IS_MODIFIER = among("NA")
_PRECEDES_NOUN = among("deDEaAxq0")
_IS_FIRST_NAME, _MAY_BE_SURNAME, _IS_HONORIFIC = among("YU"), among("ZYA"), among("K")


class Capitals(NamedTuple):
    """A text's units, one item for each."""

    letters: np.ndarray
    # Whether it ends in a capitalised word, even one that is all capitals.
    has_capital: np.ndarray
    starts_line: np.ndarray | None
    surfaces: np.ndarray
    is_inflected: np.ndarray
    docs: np.ndarray

    @classmethod
    def of(cls, text: RunningText, units: Units, surfaces: np.ndarray, letters: np.ndarray) -> Self:
        lines = text.starts_line if text.starts_line is None else text.starts_line.take(units.start)
        has_capital, docs = text.cases.take(units.end - 1) != LOWER, text.docs.take(units.start)
        return cls(letters, has_capital, lines, surfaces, surfaces != units.unit, docs)

    def opens(self, places: np.ndarray) -> np.ndarray:
        """Return whether a unit would have a capital in any case."""
        opens = _OPENS.take(self.letters.take(places - 1))
        return opens if self.starts_line is None else opens | self.starts_line.take(places)

    def is_tied(self, places: np.ndarray) -> np.ndarray:
        """Return whether a unit and the one before are neighbours that both have a capital."""
        return (
            self.has_capital.take(places) & self.has_capital.take(places - 1) & ~self.opens(places)
        )


def mark_names(text: Capitals, roles: np.ndarray, language: Language) -> np.ndarray | None:
    """Give names their roles. Return which units lie in headlines, if any do."""
    # "EU" is part of the name in "the EU Commission", but says nothing of itself.
    written, text = text.letters, text._replace(letters=CASED[1 * text.has_capital, text.letters])
    places = (_IS_CAPITAL_WORD.take(text.letters) & text.has_capital).nonzero()[0]
    is_inner = ~text.opens(places)
    if not np.count_nonzero(is_inner):
        return None
    is_title, is_headline = _titles(text, places)
    places, is_inner = places[~is_title], is_inner[~is_title]
    letters, before = text.letters.take(places), text.letters.take(places - 1)
    # A word that opens the sentence has a capital anyway: "Yesterday Smith left".
    leads = text.is_tied(places + 1) & _IS_CAPITAL_WORD.take(text.letters.take(places + 1))
    leads &= is_inner | _MAY_START_NAME.take(letters)
    follows = np.zeros_like(leads)
    follows[1:] = leads[:-1]
    follows |= (is_after_honorific := is_inner & _IS_HONORIFIC.take(before))
    found = np.where(leads | follows, NAME_PART, NAME)
    # "the Security Council" and "Oxford University" say what they are; "the Giants" does not.
    firsts = np.maximum.accumulate(np.arange(len(places)) * ~follows)
    is_plain = ~text.is_inflected.take(places)
    has_article = _IS_ARTICLE.take(before.take(firsts)) & (
        is_plain | ~_MAY_BE_SURNAME.take(letters)
    )
    if language.has_heads_last:
        is_titled = has_article | (follows & ~leads & is_plain & _IS_MODIFIER.take(before))
    else:
        is_titled = has_article & ~leads & (letters != ord("A"))
    found[is_titled] = TITLED
    found[is_after_honorific | (follows & ~has_article & (before == ord("Y")))] = PERSON_PART
    is_name = (is_inner | leads) & (written.take(places) == letters)
    roles[places[is_name]] = found[is_name]
    _mark_repeated(text, roles, places[is_name & (found != TITLED)], places[~is_name])
    return is_headline


def mark_german_names(text: Capitals, roles: np.ndarray) -> None:
    """Where every noun has a capital, only a first name or an honorific shows a surname."""
    places = _IS_CAPITAL_WORD.take(text.letters).nonzero()[0]
    before, earlier = text.letters.take(places - 1), text.letters.take(places - 2)
    is_bare, may_be = ~_IS_ARTICLE.take(earlier), _MAY_BE_SURNAME.take(text.letters.take(places))
    is_name = _IS_HONORIFIC.take(before) & (is_bare | may_be)
    is_name |= _IS_FIRST_NAME.take(before) & is_bare & may_be
    is_name &= text.is_tied(places)
    is_common = _PRECEDES_NOUN.take(before) | ~may_be
    roles[places[is_common & ~text.opens(places)]] = COMMON
    if np.count_nonzero(is_name):
        names = places[is_name]
        roles[names] = roles[names[_IS_FIRST_NAME.take(before[is_name])] - 1] = PERSON_PART
        _mark_repeated(text, roles, names, places[~is_name & ~_IS_ARTICLE.take(before)])


def _titles(text: Capitals, places: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
    """Return which of `places` are in lines of capitals alone, and which units in long ones."""
    is_first = text.letters == ord(".")
    if text.starts_line is not None:
        is_first |= text.starts_line
    firsts = is_first.nonzero()[0]
    lines = firsts.searchsorted(places, "right") - 1
    capitals = np.bincount(lines, minlength=len(firsts))
    is_title = np.add.reduceat(_AGAINST_TITLE.take(text.letters), firsts) <= capitals
    is_headline = is_title & (capitals >= _MIN_HEADLINE)
    if not np.count_nonzero(is_headline):
        return is_title.take(lines), None
    return is_title.take(lines), is_headline.repeat(np.diff(firsts, append=len(is_first)))


def _mark_repeated(
    text: Capitals, roles: np.ndarray, names: np.ndarray, unsure: np.ndarray
) -> None:
    """A word that is a name in one place is a name throughout its doc."""
    if len(names) and len(unsure):
        known, asked = (pair_keys(text.docs[own], text.surfaces[own]) for own in (names, unsure))
        roles[unsure[find(np.sort(known), asked) >= 0]] = NAME_PART
