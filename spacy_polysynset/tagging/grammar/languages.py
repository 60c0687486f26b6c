"""Each language's closed classes, as `languages.toml` lists them."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from spacy_polysynset._shared.words import base_language

_NOTHING = "(?!)"


@dataclass(frozen=True)
class Language:
    """Lists have spaces between their words. A language that is not described has none."""

    determiners: str = ""
    articles_or_pronouns: str = ""
    # Pronouns that a verb follows, and the others.
    subjects: str = ""
    pronouns: str = ""
    # As the tokeniser leaves them.
    clitics: str = ""
    conjunctions: str = ""
    adverbs: str = ""
    infinitive_markers: str = ""
    # The second parts of split verbs: those that a noun may follow, and the others.
    prepositional_particles: str = ""
    particles: str = ""
    # Words that make a particle before them a direction: "up north".
    directions: str = ""
    # Lemmas that are auxiliaries only with another verb. A participle will do for all three, and a
    # gerund for a copula.
    before_participle: str = ""
    copulas: str = ""
    before_infinitive: str = ""
    modals: str = ""
    modal_nouns: str = ""
    # Forms of those lemmas that are mostly other words.
    not_auxiliaries: str = ""
    honorifics: str = ""
    # Common ones that a table would take for other words.
    first_names: str = ""
    # Patterns for whole words that are known to be verbs.
    participle: str = _NOTHING
    gerund: str = _NOTHING
    # Patterns for the pronouns that are written onto a verb, and for what is left of it.
    enclitics: str = ""
    before_enclitics: str = ""
    # Whether a particle, participle or infinitive goes to the end of its clause.
    has_verb_bracket: bool = False
    # Whether a noun comes after its modifiers, and takes the inflection for all.
    has_heads_last: bool = False
    has_capitals: bool = True
    capitalises_nouns: bool = False

    @property
    def all_particles(self) -> list[str]:
        return f"{self.particles} {self.prepositional_particles}".split()


@cache
def language_named(code: str) -> Language:
    described = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return Language(**described.get(base_language(code), {}))
