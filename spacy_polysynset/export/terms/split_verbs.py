"""Putting a verb and its particle together, so that neither passes for a term alone."""

from dataclasses import replace

import numpy as np

from spacy_polysynset.concordance.split_verbs import joined_verbs, particles_of
from spacy_polysynset.export.grammars.general import VERB
from spacy_polysynset.export.grammars.grammar import Grammar
from spacy_polysynset.export.terms.text import Stretch, Text


def join_split_verbs(text: Text) -> None:
    """Where two words were tagged as one verb, put that in the place of the first."""
    particles, spellings = particles_of(text.language), list(text.numbers)
    is_particle = np.array([word in particles for word in spellings])
    wholes: dict[tuple[int, int], int] = {}
    for number, stretch in enumerate(text.stretches):
        places = _units_of_two(stretch)
        places = places[is_particle[stretch.words[places]].any(axis=1)]
        if not len(places):
            continue
        pairs = list(map(tuple, stretch.words[places].tolist()))
        for one, other in sorted(set(pairs) - wholes.keys()):
            whole = _whole(text.grammar, spellings[one], spellings[other])
            wholes[one, other] = text.numbers.setdefault(whole, len(text.numbers))
        found = np.array([wholes[pair] for pair in pairs])
        first, second = places[found > 0].T
        words = stretch.words.copy()
        words[first], words[second], stretch.units[second] = found[found > 0], 0, 0
        text.stretches[number] = replace(stretch, words=words)


def _units_of_two(stretch: Stretch) -> np.ndarray:
    """Return the two places of each tagged unit that has two words."""
    tagged = np.flatnonzero(stretch.units)
    units = stretch.units[tagged]
    is_paired = np.bincount(units)[units] == 2
    return tagged[is_paired][units[is_paired].argsort(kind="stable")].reshape(-1, 2)


def _whole(grammar: Grammar, one: str, other: str) -> str:
    """Return the verb as a dictionary lists it, or nothing if the words make none."""
    lexicon = grammar.part.lexicon
    units = joined_verbs(grammar.part, one, other) or [lexicon.surface_id(f"{one} {other}")]
    found = (grammar.general.readings(lexicon.spelling(unit)).get(VERB) for unit in units)
    return next((reading.lemma for reading in found if reading), "")
