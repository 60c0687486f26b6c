"""German, whose adjectives take the gender of their noun. The corpus's articles show it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from spacy_polysynset._shared.tally import Tally, key_pairs, pair_keys
from spacy_polysynset.export.grammars.general import ADJ, NOUN, VERB, Reading, Readings
from spacy_polysynset.export.grammars.grammar import Grammar, Phrase, is_acronym

# A gender is named by its adjectives' ending: "neuer Wert", "neue Datei", "neues Bild".
_GENDERS_AFTER = {
    **dict.fromkeys(["den", "einen", "keinen", "diesen", "jeden"], ("er",)),
    **dict.fromkeys(["eine", "einer", "zur", "jede"], ("e",)),
    **dict.fromkeys(["das", "dieses", "jedes", "ins"], ("es",)),
    **dict.fromkeys(["ein", "kein", "dem", "einem", "im", "zum", "vom"], ("er", "es")),
    "der": ("er", "e"),
    "die": ("e",),
}
_GENDER_ENDINGS = {
    "e": re.compile("(ung|heit|keit|schaft|ion|tät|enz|anz|ik|ur|ei|e)$"),
    "es": re.compile("(chen|ment|[^a]um|nis|ing)$"),
    "er": re.compile("(or|ismus|us|er)$"),
}
_INFLECTED = re.compile("(.{3,}?)e[mnrs]?")
_PARTICIPLE = re.compile(".*(iert|end|bar|ig|isch|lich|los)|.*(ge|be|ver|er|ent|zer).{2,}(t|en)")
_PARTICIPLE_ENDING = re.compile("(?<=.{3}end)e$|(?<=iert)e$")
_INSEPARABLE = re.compile("(be|ver|er|ent|zer|über|unter|emp).*|.*ieren")
_BEFORE_ATTRIBUTES = frozenset(
    "der des eines einer von vom für zum zur mit ohne im in am an auf aus nach".split()  # noqa: SIM905
)
_MIN_PART = 4


class German(Grammar):
    # "Geben Sie den Namen ein" has the verb "eingeben".
    after_parts = frozenset(["sie"])
    _genders: dict[str, Counter[str]]

    def learn(self, spellings: list[str], words: np.ndarray) -> None:
        super().learn(spellings, words)
        self._genders = defaultdict(Counter)
        is_article = np.array([word.lower() in _GENDERS_AFTER for word in spellings])[words]
        is_capital = np.array([word[:1].isupper() for word in spellings])[words]
        # An article and its noun, perhaps with an adjective between; or a row's first two words.
        first = np.flatnonzero(is_article[:-2] | (np.roll(words, 1) == 0)[:-2])
        second = first + 1 + (is_article[first] & ~is_capital[first + 1])
        pairs = Tally.of(pair_keys(words[first], words[second])[is_capital[second]])
        for before, noun in zip(*(side.tolist() for side in key_pairs(pairs.keys)), strict=True):
            self._note_gender(spellings[before], spellings[noun])

    def _note_gender(self, before: str, noun: str) -> None:
        genders: Sequence[str] = _GENDERS_AFTER.get(before.lower(), ())
        if not genders and before.endswith(("er", "es")) and self._adjective_stem(before):
            genders = [before[-2:]]
        # "Die Fenster" may be a plural.
        is_doubtful = before.lower() in ("die", "der") and noun.endswith(("er", "en", "el"))
        if genders and not is_doubtful and self._is_lemma(noun):
            self._genders[self._last_part(noun)].update(genders)

    def _gender(self, noun: str) -> str:
        last = self._last_part(noun)
        votes = Counter({k: 0.5 for k, ending in _GENDER_ENDINGS.items() if ending.search(last)})
        votes.update(self._genders.get(last, {}))
        (best, most), (_, second) = [*votes.most_common(), ("", 0), ("", 0)][:2]
        return best if most > second else ""

    def _last_part(self, word: str) -> str:
        """Return a compound's last noun, or else the word, in lower case."""
        last = word.rpartition("-")[2].lower()
        parts = (last[start:] for start in range(3, len(last) - _MIN_PART + 1))
        nouns = (p for p in parts if NOUN in self.general.readings(p) or p.title() in self._seen)
        return next(nouns, last)

    def _readings(self, word: str) -> Readings:
        found, last = dict(super()._readings(word)), word.rpartition("-")[2].lower()
        if NOUN in found and (word.islower() or found[NOUN].lemma.islower()):
            del found[NOUN]
        if VERB in found and not _is_whole_verb(last, found[VERB].lemma):
            del found[VERB]
        # The dictionary lists some infinitives under their participles' senses.
        if (
            ADJ in found
            and found[ADJ].lemma.endswith("en")
            and found[ADJ].lemma not in word.lower()
        ):
            del found[ADJ]
        for pos, (lemma, weight) in found.items():
            if pos != NOUN and "-" not in word:
                # The dictionary lists some participles with an ending: "passende".
                found[pos] = Reading(_PARTICIPLE_ENDING.sub("", lemma.lower()), weight)
        return found

    def _guess(self, word: str) -> Readings:
        if word.islower() or word.lower() in self._seen or word.endswith(("bar", "isch", "lich")):
            stem = self._adjective_stem(word) or word.lower()
            if _PARTICIPLE.fullmatch(stem):
                return {ADJ: Reading(stem, 1)}
            if word.islower():
                return {VERB: Reading(word, 1)} if word.endswith("n") else {}
        last = self._last_part(word)
        if last != word.lower() and (noun := self.readings(last.title()).get(NOUN)):
            return {NOUN: Reading(word[: -len(last)] + noun.lemma.lower(), 1)}
        stems = (word.removesuffix(ending) for ending in ("s", "es", "en", "n", "e"))
        stem = next((stem for stem in stems if stem != word and stem in self._seen), word)
        return {NOUN: Reading(stem, 1)}

    def _cased(self, text: str, word: str) -> str:
        return text

    def _adjective_stem(self, word: str) -> str:
        """Return an inflected adjective or participle without its ending; otherwise nothing."""
        match = _INFLECTED.fullmatch(word.lower())
        if not match or self.is_function_word(word) or is_acronym(word):
            return ""
        found = self.general.readings(word)
        if word[0].isupper() and NOUN in found and word.lower() not in self._seen:
            return ""
        return match[1] if ADJ in found or _PARTICIPLE.fullmatch(match[1]) else ""

    def _cite_phrase(self, phrase: Phrase) -> Sequence[str]:
        stems = list(map(self._adjective_stem, phrase[:-1]))
        head = [*stems, ""].index("")
        rest, noun = phrase[head + 1 :], self.readings(phrase[head]).get(NOUN)
        if not noun or not (head or self.holds_on(phrase[0])) or not self._may_follow(rest):
            return ()
        ending = self._gender(noun.lemma) if head else ""
        if noun.lemma.lower().endswith("daten"):
            ending = "e"
        if head and not ending:
            return ()
        return [*(stem + ending for stem in stems[:head]), noun.lemma, *rest]

    def _may_follow(self, rest: Phrase) -> bool:
        """A noun may be followed by a genitive or a preposition's phrase."""
        if not rest:
            return True
        opens = rest[0] in _BEFORE_ATTRIBUTES or (
            self._adjective_stem(rest[0]) and rest[0].endswith("er")
        )
        return bool(opens) and rest[-1][0].isupper()

    def are_forms(self, one: str, other: str, pos: str) -> bool:
        """A verb's particle may have stood apart: "(um)benennen"."""
        is_parted = pos == VERB and (one.endswith(other) or other.endswith(one))
        return is_parted or super().are_forms(one, other, pos)


def _is_whole_verb(form: str, lemma: str) -> bool:
    """A finite form may have left its particle elsewhere: "zeigt" is often of "anzeigen"."""
    is_whole = form == lemma or "ge" in form[:-3] or bool(_INSEPARABLE.fullmatch(lemma))
    return is_whole and lemma.endswith(("en", "ln", "rn"))
