"""Chinese, which has no endings, and whose tokens are characters."""

from collections.abc import Sequence

import numpy as np

from spacy_polysynset._shared.tally import Tally, pair_keys
from spacy_polysynset.export.grammars.general import ADJ, NOUN, VERB, Reading, Readings
from spacy_polysynset.export.grammars.grammar import Grammar, Phrase
from spacy_polysynset.export.terms.spelling import is_unspaced

# Marks of attribution, aspect and voice.
_PARTICLES = frozenset("的了已被")
_FUNCTION_WORDS = _PARTICLES | {
    *"是在和与或将把为对从到个中上时请您你我该此这那其之而并也都就要会吗地得以于由有",
    *("正在", "已经", "一个", "这个", "这些", "可以"),
}
# Two characters that no listed word holds are one word, if the rarer is this often with the other.
_MIN_TOGETHER = 0.7
_MOSTLY, _NONE = 0.75, Reading("", 0)


class Chinese(Grammar):
    has_articles = False

    def word_breaks(self, forms: list[str], tokens: np.ndarray) -> np.ndarray:
        assert self.general.part
        lexicon = self.general.part.lexicon
        ids = np.array([lexicon.ids.get(form, 0) * is_unspaced(form) for form in forms])
        breaks = np.ones(len(tokens), bool)
        for start, end, number in lexicon.finder.longest(np.r_[lexicon.lemma_of[ids[tokens]], 0]):
            # The dictionary lists adjectives with their particle.
            word = lexicon.spelling(len(lexicon.words) + number)
            has_particle = word[-1] == "的" and self.share(word, NOUN) < 0.5
            breaks[start : end - 1 - has_particle] = False
        may_join = np.array(
            [is_unspaced(form) and form not in _FUNCTION_WORDS | self.negations for form in forms]
        )
        is_alone = breaks & np.roll(breaks, 1) & may_join[tokens]
        first = np.flatnonzero(is_alone[:-1] & is_alone[1:])
        pairs = pair_keys(tokens[first], tokens[first + 1])
        together, uses = Tally.of(pairs).get(pairs), np.bincount(tokens[is_alone])
        rarer = np.minimum(uses[tokens[first]], uses[tokens[first + 1]])
        breaks[first[together >= np.maximum(_MIN_TOGETHER * rarer, 2)]] = False
        return breaks

    def _key(self, word: str) -> str:
        return word.casefold()

    def is_function_word(self, word: str) -> bool:
        return word in _FUNCTION_WORDS

    def _guess(self, word: str) -> Readings:
        return {NOUN: Reading(word, 1)}

    def _parts_of_speech(self, phrase: Phrase) -> dict[str, float]:
        """Most words can be any, so the dictionary only leans."""
        known = super()._parts_of_speech(phrase) if len(phrase) == 1 else {}
        return {pos: 0.5 + known.get(pos, 0) for pos in (NOUN, VERB, ADJ)}

    def _cite_phrase(self, phrase: Phrase) -> Sequence[str]:
        return phrase if _FUNCTION_WORDS.intersection(phrase) <= {"的"} else ()

    def _cite(self, phrase: Phrase, pos: str) -> str:
        return phrase[0] if len(phrase) == 1 else super()._cite(phrase, pos)

    def are_forms(self, one: str, other: str, pos: str) -> bool:
        return _bare(one) == _bare(other)

    def differ_in_grammar(self, one: Sequence[str], other: Sequence[str]) -> bool:
        """A word is often cut short, too: "名" for "名称"."""
        ours, theirs = (set("".join(words).casefold()) - _FUNCTION_WORDS for words in (one, other))
        return (
            ours <= theirs
            or theirs <= ours
            or (bool(ours & theirs) and self._are_noun_and_verb(one, other))
        )

    def _are_noun_and_verb(self, one: Sequence[str], other: Sequence[str]) -> bool:
        """As "列表" and "列出" are."""
        words = ["".join(side) for side in (one, other)]
        return all(
            any(self.general.readings(word).get(pos, _NONE).weight > _MOSTLY for word in words)
            for pos in (NOUN, VERB)
        )


def _bare(text: str) -> str:
    return "".join(letter for letter in text.casefold() if letter not in _PARTICLES)
