"""Finding the two parts of a split verb: "called it off", "sagte den Termin ab"."""

import re
from collections.abc import Iterator

import numpy as np

from spacy_polysynset.tagging.grammar.kinds import Profile
from spacy_polysynset.tagging.grammar.languages import Language

# Each finds a particle that is no preposition here, since no noun phrase follows it.
_AFTER_OBJECT = re.compile(rb'[jt](?:(?<=j)(?![de-])|(?=[.,"cpirtj]))')
_AT_CLAUSE_END = re.compile(rb'[jt](?<![jt]c.)(?:(?=[.,"]|c(?![jt])|[pt])|(?<=j)(?=t))')
# Dutch also has it before the verbs at the end: "om haar op te bellen".
_BEFORE_VERB = re.compile(rb"[jt][mwfhb]?i[vxq]")
# These are matched backwards from the particle. An object is a pronoun, or a noun with what leads
# up to it, and perhaps with "of" and the like and a second noun.
_NOUN_PHRASE = rb"[nxzyuqgvkA-Z0][nxzyuqgarpkA-Z0-]{0,4}?[deo]{0,2}"
_OBJECT = re.compile(rb"r?(?:[oe]{1,2}|%s(?:[pc]%s)?)" % (_NOUN_PHRASE, _NOUN_PHRASE))
_MAX_OBJECT, _MAX_CLAUSE = 9, 40
_VERBS, _OPENING_VERBS = b"vqxghf", b"VQXGHF"

# The places of a verb and of its particle, and the unit that they make.
Split = tuple[int, int, int]


class SplitVerbs:
    def __init__(self, profile: Profile, language: Language) -> None:
        self._profile, self._is_bracketing = profile, language.has_verb_bracket
        self._phrases = {} if self._is_bracketing else _pairs(profile, language)
        self._directions = {profile.lexicon.ids.get(word) for word in language.directions.split()}
        self._wholes: dict[tuple[int, int], int] = {}

    def find(self, words: np.ndarray, letters: bytes) -> Iterator[Split]:
        for particle, verbs in self._candidates(letters):
            if words.item(particle + 1) in self._directions:
                continue
            for verb in verbs:
                if unit := self.whole(words.item(verb), words.item(particle)):
                    yield verb, particle, unit
                    break

    def whole(self, verb: int, particle: int) -> int:
        """Return the unit that two words make, or 0 if the table has none."""
        if (unit := self._wholes.get((verb, particle))) is None:
            units = (self._joined(lemma, particle) for lemma in self._profile.lemmas(verb))
            unit = next((unit for unit in units if self._profile.may_be_verb[unit]), 0)
            self._wholes[verb, particle] = unit
        return unit

    def _joined(self, lemma: int, particle: int) -> int:
        lexicon = self._profile.lexicon
        if self._is_bracketing:
            return lexicon.ids.get(lexicon.words[particle] + lexicon.words[lemma], 0)
        return self._phrases.get((lemma, lexicon.lemma_of.item(particle)), 0)

    def _candidates(self, letters: bytes) -> Iterator[tuple[int, Iterator[int]]]:
        """Yield each particle's place, with the places of the verbs that it may belong to."""
        if not self._is_bracketing:
            for match in _AFTER_OBJECT.finditer(letters):
                yield match.start(), _verbs_before_object(letters, match.start())
            return
        for match in _AT_CLAUSE_END.finditer(letters):
            yield match.start(), _verbs_of_clause(letters, match.start())
        for match in _BEFORE_VERB.finditer(letters):
            yield match.start(), iter([match.end() - 1])


def _pairs(profile: Profile, language: Language) -> dict[tuple[int, int], int]:
    """Return the phrases of a word and a particle, by their two lemmas."""
    lexicon = profile.lexicon
    listed = language.all_particles
    particles = lexicon.lemma_of[[lexicon.ids[word] for word in listed if word in lexicon.ids]]
    rows = np.flatnonzero(np.isin(lexicon.phrases[:, 1], particles) & (lexicon.phrases[:, 2] == 0))
    keys = map(tuple, lexicon.phrases[rows, :2].tolist())
    return dict(zip(keys, (rows + len(lexicon.words)).tolist(), strict=True))


def _is_verb(letters: bytes, place: int) -> bool:
    """Whether the word may be a verb here: it follows no article, and has no capital of its own."""
    if letters[place] in _VERBS:
        return letters[place - 1] not in b"dD"
    return letters[place] in _OPENING_VERBS and letters[place - 1] in b'."'


def _verbs_before_object(letters: bytes, particle: int) -> Iterator[int]:
    """The nearest verb comes first, unless the word before the particle is a verb itself."""
    if letters[particle - 1] in b"vqg" and _is_verb(letters, particle - 1):
        return
    for verb in range(particle - 2, max(particle - 2 - _MAX_OBJECT, 0), -1):
        if letters[verb] in b".,":
            return
        if _is_verb(letters, verb) and _OBJECT.fullmatch(letters[particle - 1 : verb : -1]):
            yield verb
            if letters[verb] == ord("v"):
                return


def _verbs_of_clause(letters: bytes, particle: int) -> Iterator[int]:
    """Go back to the clause's verb, and past a clause that has been put in between commas."""
    is_found = is_inserted = False
    for verb in range(particle - 1, max(particle - _MAX_CLAUSE, 0), -1):
        if letters[verb] in b".,c":
            if is_found or letters[verb] == ord("."):
                return
            if letters[verb] == ord(","):
                is_inserted = not is_inserted and letters[verb - 1] in b"vqhbfm"
        elif not is_inserted and _is_verb(letters, verb):
            yield verb
            is_found |= letters[verb] in b"vhf"
