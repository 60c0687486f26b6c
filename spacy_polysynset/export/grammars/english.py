"""English, where only its neighbours tell a noun from a verb."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from spacy_polysynset._shared.words import ENGLISH_AUXILIARIES, normalise
from spacy_polysynset.export.grammars.general import (
    ADJ,
    NOUN,
    VERB,
    GeneralLanguage,
    Reading,
    Readings,
)
from spacy_polysynset.export.grammars.grammar import Grammar, Phrase, is_acronym
from spacy_polysynset.table.language import LanguagePart


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ARTICLES = _words("a an the its your their each every another")
# These describe a thing in passing, and make no term of it.
_PASSING = _words(
    """new old current previous next first second third last other another same different given
    specified selected chosen following existing available possible necessary required requested
    expected unexpected invalid valid unknown bad wrong incorrect correct unsupported supported
    unrecognized unrecognised malformed missing many much few several multiple more most less least
    only just all both one two three four five such own whole entire certain particular various
    additional extra further similar corresponding respective actual above below very too also
    please no yes good better best such none sorry"""
)
# A dictionary's opinion counts for this many uses.
_PRIOR_USES = 2
_LONGEST_ACRONYM = 3


class English(Grammar):
    before_nouns = _ARTICLES | _PASSING - _words("only just also please first all too")
    before_verbs = _words(
        """to not cannot can can't could couldn't will won't would must should may don't doesn't
        please you we it is are was were be been has have while when"""
    )
    after_verbs = _ARTICLES | _words("this these those all it them")

    def __init__(self, part: LanguagePart, general: GeneralLanguage) -> None:
        super().__init__(part, general)
        # How often each word's neighbours show it to be one.
        self._as_noun, self._as_verb = Counter[str](), Counter[str]()

    def learn(self, spellings: list[str], words: np.ndarray) -> None:
        super().learn(spellings, words)
        plain = list(map(normalise, spellings))

        def among(listed: frozenset[str]) -> np.ndarray:
            return np.array([word in listed for word in plain])[words]

        def counted(is_shown: np.ndarray) -> Counter[str]:
            counts, found = np.bincount(words[1:-1][is_shown]), Counter[str]()
            for word in np.flatnonzero(counts).tolist():
                found[plain[word]] += counts.item(word)
            return found

        ends = np.array([not w[:1].isalpha() or self.is_function_word(w) for w in spellings])[words]
        self._as_noun = counted(among(self.before_nouns)[:-2] & ends[2:])
        self._as_verb = counted(among(self.before_verbs)[:-2] | among(self.after_verbs)[2:])

    def is_function_word(self, word: str) -> bool:
        plain = normalise(word)
        is_listed = plain in ENGLISH_AUXILIARIES or plain in ("cannot", "has", "had", "does", "did")
        return is_listed or "'" in plain or super().is_function_word(word)

    def _key(self, word: str) -> str:
        # Git's "HEAD" is no head.
        return word.removesuffix("s") if is_acronym(word) else super()._key(word)

    def _readings(self, word: str) -> Readings:
        found, plain = dict(super()._readings(word)), normalise(word)
        if plain.endswith("ics") and plain[:-1] not in self._seen:
            return {NOUN: Reading(self._cased(word, word), 1)}
        verb = found.get(VERB)
        if not verb or (ADJ in found and found[ADJ].weight > 0.5):
            return found
        own = self._cased(word, word)
        uses = {VERB: self._as_verb[plain], NOUN: self._as_noun[plain]}
        if plain.endswith("ed") and plain != verb.lemma:
            return {ADJ: Reading(own, 0.5), VERB: Reading(verb.lemma, 0.5)}
        if not plain.endswith("ing") or plain == verb.lemma:
            own = verb.lemma
            uses[NOUN] = self._as_noun[own] + self._as_noun[f"{own}s"] + self._as_noun[f"{own}es"]
        if uses[NOUN]:
            found.setdefault(NOUN, Reading(own, 0))
        total = _PRIOR_USES + sum(uses.values())
        return {
            pos: Reading(lemma, (_PRIOR_USES * weight + uses.get(pos, 0)) / total)
            for pos, (lemma, weight) in found.items()
        }

    def _guess(self, word: str) -> Readings:
        if word.endswith(("ed", "able", "ible")):
            return {ADJ: Reading(self._cased(word, word), 1)}
        if word.endswith("s") and word[:-1] in self._seen:
            return self.readings(word[:-1])
        found, own = super()._guess(word), self._cased(word, word)
        stem = word.lower().removesuffix("ing").removesuffix("e")
        if self._seen.isdisjoint([f"{stem}ed", f"{stem}ing"]):
            del found[VERB]
        # The table's lemma may be that of a derived word: "draw" for "drawable".
        inflected = found if word.endswith("s") else [VERB] if word.endswith("ing") else []
        return {k: old if k in inflected else old._replace(lemma=own) for k, old in found.items()}

    def is_nominal(self, word: str) -> bool:
        return word.lower() not in _PASSING and (word.endswith("ing") or super().is_nominal(word))

    def holds_on(self, word: str) -> bool:
        return word.lower() not in _PASSING and super().holds_on(word)

    def is_term(self, phrase: Phrase, as_noun: int, as_verb: int) -> bool:
        first = phrase[0]
        if len(phrase) == 1:
            # "PATTERN" stands for an argument.
            if first.isupper() and len(first) > _LONGEST_ACRONYM and first.lower() in self._seen:
                return False
            return first.lower() not in _PASSING and super().is_term(phrase, as_noun, as_verb)
        # A participle after a noun begins a clause: "error reading file".
        if any(
            self.holds_on(a) and b.endswith(("ing", "ed")) and self.share(b, NOUN) < 0.5
            for a, b in pairwise(phrase[:-1])
        ):
            return False
        if first.endswith("ed") or (self.share(first, VERB) < 0.2 and not first.endswith("ing")):
            return as_noun >= as_verb or not self.share(first, VERB)
        return as_noun > as_verb

    def _cite_phrase(self, phrase: Phrase) -> Sequence[str]:
        head = self._head(phrase)
        if (
            head is None
            or self.share(phrase[head], NOUN) < 0.15
            or not self.share(phrase[-1], NOUN)
        ):
            return ()
        words = [self._cased(word, word) for word in phrase]
        words[head] = self.readings(phrase[head])[NOUN].lemma
        return words

    def are_forms(self, one: str, other: str, pos: str) -> bool:
        # "Dialog" and "dialogue" are true rivals.
        short, long = sorted([one.casefold(), other.casefold()], key=len)
        return long.startswith(short) and long[len(short) :] in ("", "s", "es", "d", "ed")
