"""Telling auxiliaries from main verbs, and verbs from nouns, by the words beside them."""

import re

import numpy as np

from spacy_polysynset.tagging.grammar import kinds
from spacy_polysynset.tagging.grammar.languages import Language
from spacy_polysynset.tagging.grammar.roles import MAIN_VERB, NO_ROLE, NOMINAL, PREDICATE, VERBAL
from spacy_polysynset.tagging.text import AUXILIARY

# A pattern of `letters`, and the role of the word at each of its groups.
Rule = tuple[re.Pattern[bytes], tuple[int, ...]]

_BETWEEN = "[rsolS-]{0,4}"
_QUESTION_SUBJECT = "[deoNUYZXK][anxzNUYZX]{0,2}r?"
_REST_OF_CLAUSE = "(?:[^.,c]|c[^.,csohbfmvq]){0,30}?"
_CLAUSE_END = '[.,"cpthbfmw]'


def _rule(pattern: str, *roles: int) -> Rule:
    return re.compile(pattern.encode()), roles


# "a can", "free will", "au pouvoir"; but not "the poor will suffer".
_MODAL_NOUN = _rule(f"(w)(?:(?<=[de]w)|(?<=[apt]w)(?!{_BETWEEN}[vxqhbf]))", kinds.NOUN)
_AFTER_MODAL = _rule(f"[mwM](?<![de]w){_BETWEEN}([vxq])", VERBAL)
_NEARBY = [
    _MODAL_NOUN,
    _AFTER_MODAL,
    _rule(f"([hH])(?<!d.)(?={_BETWEEN}(?:(q)|[hbfm]|i[vxqhbf]))", AUXILIARY, VERBAL),
    _rule(f"([bB])(?<![de].)(?={_BETWEEN}(?:([qg])|[hbfm]))", AUXILIARY, PREDICATE),
    _rule(f"([fF])(?<!d.)(?=[sS]|{_BETWEEN}(?:([vq]|(?<=[rsS])x)|[hbfm]))", AUXILIARY, VERBAL),
    _rule(f"([HB])(?={_QUESTION_SUBJECT}[qg])", AUXILIARY),
    _rule(f"(F)(?={_QUESTION_SUBJECT}[vxqh])", AUXILIARY),
]
_BRACKETED = [
    _MODAL_NOUN,
    _rule(
        f'([hbHB])(?<![^."][HB])(?={_REST_OF_CLAUSE}(?:(q)|[hbfm]){_CLAUSE_END})', AUXILIARY, VERBAL
    ),
    _rule(f'([fF])(?<![^."]F)(?={_REST_OF_CLAUSE}(?:[qvhbfm]{_CLAUSE_END}|x[.,]))', AUXILIARY),
    # A subordinate clause has its verbs together.
    _rule(f"([hbf])(?:(?<=q.)|(?<=[vhbfm].)(?={_CLAUSE_END}))", AUXILIARY),
]


class VerbRules:
    def __init__(self, language: Language) -> None:
        self._rules = _BRACKETED if language.has_verb_bracket else _NEARBY
        # By the letters of the word before, and of the word itself.
        self._by_pair = table = np.full((128, 128), NO_ROLE, np.uint8)
        table[np.ix_(list(b"dD"), list(b"vxq"))] = NOMINAL
        if not language.has_verb_bracket:
            table[np.ix_(list(b"sS"), list(b"vxq"))] = VERBAL
        table[:, list(b"hH")] = MAIN_VERB
        table[np.ix_(list(b"dD"), list(b"hH"))] = NO_ROLE
        table[:, list(b"mwl")] = AUXILIARY
        table[np.ix_(list(b'."'), list(b"MW"))] = AUXILIARY

    def roles(self, letters: np.ndarray, text: bytes) -> np.ndarray:
        """Return each word's role. `text` has the same letters."""
        roles = bytearray([NO_ROLE]) + self._by_pair[letters[:-1], letters[1:]].data
        for pattern, own in self._rules:
            for match in pattern.finditer(text):
                for group, role in enumerate(own, 1):
                    if (word := match.start(group)) > 0:
                        roles[word] = role
        return np.frombuffer(roles, np.uint8)
