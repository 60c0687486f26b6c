"""From a text's words to its units, each with its role."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.words import normalise
from spacy_polysynset.table.lexicon import Units
from spacy_polysynset.table.phrases import Phrase
from spacy_polysynset.tagging.grammar import kinds
from spacy_polysynset.tagging.grammar.kinds import Profile
from spacy_polysynset.tagging.grammar.languages import language_named
from spacy_polysynset.tagging.grammar.letters import CASED, word_letters
from spacy_polysynset.tagging.grammar.names import Capitals, mark_german_names, mark_names
from spacy_polysynset.tagging.grammar.pipeline import with_annotations
from spacy_polysynset.tagging.grammar.roles import NO_ROLE
from spacy_polysynset.tagging.grammar.split_verbs import Split, SplitVerbs
from spacy_polysynset.tagging.grammar.verbs import VerbRules
from spacy_polysynset.tagging.text import AUXILIARY, UPPER, RunningText


class Parse(NamedTuple):
    """All of a text's units, in order. A split verb is the unit at the verb's place."""

    units: Units
    # Each unit's word as it was inflected, or its phrase.
    surfaces: np.ndarray
    # How each is written. In a headline capitals show nothing, so there all count as `UPPER`.
    cases: np.ndarray
    roles: np.ndarray
    # By the place of each split verb among the words, that of its particle.
    particles: dict[int, int]


class Parser:
    """Threads may share it."""

    def __init__(self, profile: Profile, language: str) -> None:
        self.profile, self.language = profile, language_named(language)
        self.letters = word_letters(profile, self.language)
        self._verbs = VerbRules(self.language)
        self._split = SplitVerbs(profile, self.language) if self.language.particles else None

    def parse(self, text: RunningText, fixed: Sequence[Phrase] = ()) -> Parse:
        """`fixed` has stretches that must be units: phrases, and words with the number -1."""
        lexicon, words = self.profile.lexicon, text.words
        letters = CASED[text.cases, self.letters.take(words)]
        spelt = letters.tobytes()
        roles = self._verbs.roles(letters, spelt)
        units, particles = self._units(text, spelt, fixed)
        surfaces, starts = lexicon.surfaces(units, words), units.start
        is_word = surfaces == words.take(starts)
        roles = np.where(is_word, roles.take(starts), NO_ROLE)
        cases, letters = text.cases.take(starts), letters.take(starts)
        # A capital on the first word alone shows no name.
        if np.count_nonzero(text.cases[2:]):
            capitals = Capitals.of(text, units, surfaces, letters)
            if self.language.capitalises_nouns:
                mark_german_names(capitals, roles)
            elif (is_headline := mark_names(capitals, roles, self.language)) is not None:
                cases[is_headline] = UPPER
        if text.pos is not None or text.entities is not None:
            roles = with_annotations(text, units, is_word, letters, cases, roles, self.language)
        if particles:
            verbs, others = starts.searchsorted(np.array([*particles.items()]).T)
            roles[verbs], roles[others] = kinds.VERB, AUXILIARY
        return Parse(units, surfaces, cases, roles, particles)

    def _splits(self, text: RunningText, letters: bytes) -> list[Split]:
        """Of two claims on one word the first wins, so those of a dependency parse come first."""
        if not self._split:
            return []
        splits = list(self._split.find(text.words, letters))
        if text.starts_line is not None:
            splits = [each for each in splits if _is_in_one_text(text, *sorted(each[:2]))]
        if text.pos is not None:
            splits = [each for each in splits if text.pos[each[0]] in (kinds.VERB, AUXILIARY, -1)]
        if text.to_verb is None:
            return splits
        parsed = []
        for particle in text.to_verb.nonzero()[0].tolist():
            verb = particle + text.to_verb.item(particle)
            if 0 < verb < len(text.words):
                unit = self._split.whole(text.words.item(verb), text.words.item(particle))
                parsed += [(verb, particle, unit)] if unit else []
        return parsed + splits

    def _units(
        self, text: RunningText, letters: bytes, fixed: Sequence[Phrase]
    ) -> tuple[Units, dict[int, int]]:
        lexicon, words = self.profile.lexicon, text.words
        found = lexicon.finder.longest(lexicon.lemma_of.take(words))
        phrases = [each for each in found if self._fits(each, words, letters)]
        if fixed:
            taken = {word for start, end, _ in fixed for word in range(start, end)}
            phrases = [each for each in phrases if taken.isdisjoint(range(*each[:2]))]
            phrases += [each for each in fixed if each[2] >= 0]
        splits = _free(self._splits(text, letters), phrases)
        if not splits:
            return lexicon.segment(words, phrases), {}
        verbs, particles, wholes = zip(*splits, strict=True)
        apart = set(particles)
        units = lexicon.segment(words, [each for each in phrases if each[0] not in apart])
        units.unit[units.start.searchsorted(verbs)] = wholes
        return units, dict(zip(verbs, particles, strict=True))

    def _fits(self, phrase: Phrase, words: np.ndarray, letters: bytes) -> bool:
        """Whether words that have a phrase's lemmas are that phrase here."""
        start, end, number = phrase
        profile, lexicon = self.profile, self.profile.lexicon
        unit = number + len(lexicon.words)
        usual = profile.usual.item(unit)
        if usual == kinds.VERB:
            # Not "the phone up", "ha comido" or "donne-moi".
            is_helped = letters[start] in b"hH" and letters[start + 1] == ord("q")
            return not (is_helped or letters[start - 1] in b"dD" or letters[end - 1] == ord("l"))
        if not self.language.has_heads_last or usual == kinds.UNKNOWN or profile.may_be_verb[unit]:
            return True
        # Only its head is inflected, so "drinks water" is no "drinking water".
        if letters[start] not in b"vqgxVQGX" or letters[start + 1] in b"ptija-":
            return True
        return normalise(lexicon.spellings[unit]).startswith(lexicon.words[words.item(start)])


def _is_in_one_text(text: RunningText, first: int, last: int) -> bool:
    """Wrapped prose may have one line break between two words. The items of a list have more."""
    assert text.starts_line is not None
    return int(np.count_nonzero(text.starts_line[first + 1 : last + 1])) <= 1


def _free(splits: list[Split], phrases: list[Phrase]) -> list[Split]:
    """A phrase keeps its words, but for a particle that would open it: "took it out of hand"."""
    if not splits:
        return splits
    taken = {word for start, end, _ in phrases for word in range(start + 1, end)}
    openers, kept = {start for start, _, _ in phrases}, []
    for verb, particle, unit in splits:
        if verb not in taken and verb not in openers and particle not in taken:
            taken |= {verb, particle}
            kept.append((verb, particle, unit))
    return kept
