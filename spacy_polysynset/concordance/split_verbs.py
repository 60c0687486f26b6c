"""Verbs whose particle may stand apart: "sagte den Termin ab", "called it off".

The index has their two words like any others. Only their tags tie them together.
"""

from functools import cache

import numpy as np

from spacy_polysynset._shared.words import normalise
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.tagging.grammar.languages import language_named


@cache
def particles_of(language: str) -> tuple[str, ...]:
    return tuple(language_named(language).all_particles)


def _prefixes(language: str) -> tuple[str, ...]:
    """The particles of a language that writes a whole verb as one word."""
    return particles_of(language) if language_named(language).has_verb_bracket else ()


def may_be_split(part: LanguagePart, member: int) -> bool:
    first, *rest = part.name(member).split()
    if rest:
        return len(rest) == 1 and rest[0] in particles_of(part.language)
    return first.startswith(_prefixes(part.language))


def joined_verbs(part: LanguagePart, one: str, other: str) -> list[int]:
    """Return the words that a verb's form and its particle make, in either order."""
    one, other, prefixes = normalise(one), normalise(other), _prefixes(part.language)
    verb, particle = (one, other) if other in prefixes else (other, one)
    if particle not in prefixes:
        return []
    lemmas = part.lemmas(np.array([part.lexicon.word_id(verb)]))[0].tolist()
    found = (part.lexicon.ids.get(particle + part.lexicon.words[lemma]) for lemma in lemmas)
    return [word for word in found if word and word != part.lexicon.ids.get(particle)]


def used_with_particles(part: LanguagePart, verb: str) -> list[int]:
    """Return the corpus's words that are a form's lemma with a particle, the commonest first."""
    found = {word for own in _prefixes(part.language) for word in joined_verbs(part, verb, own)}
    return sorted(filter(part.uses.item, found), key=lambda word: (-part.uses.item(word), word))
