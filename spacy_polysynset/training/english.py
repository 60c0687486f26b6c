"""Which of WordNet's lemmas an English form may be."""

from collections import defaultdict
from functools import cache

from spacy_polysynset._shared.words import normalise
from spacy_polysynset.training.wordnets import WordNet

NOUN, VERB, ADJECTIVE, ADVERB = range(4)
_PLURALS = "s: ses:s xes:x zes:z ches:ch shes:sh oes:o men:man ies:y"
# A form's ending, its lemma's ending, and the part of speech that inflects so.
ENDINGS = [
    (ending, replacement, pos)
    for pos, rules in [
        (NOUN, _PLURALS),
        (VERB, _PLURALS.replace("men:man", "ed:e ed: ied:y ing:e ing:")),
        (ADJECTIVE, "er:e est:e er: est:"),
    ]
    for ending, replacement in (rule.split(":") for rule in rules.split())
]
_CLITICS = {"'m": "be", "'re": "be", "'ve": "have"}
_MIN_STEM = 2


class English:
    def __init__(self, wordnet: WordNet) -> None:
        self.wordnet = wordnet
        # Per normalised lemma: each concept, its count, and how the lemma is written for it.
        self.senses: dict[str, list[tuple[int, int, str]]] = defaultdict(list)
        for lemma, senses in wordnet.senses.items():
            self.senses[normalise(lemma)] += [(*sense, lemma) for sense in senses]
        self.senses = dict(self.senses)
        self._pos = {
            lemma: {wordnet.pos[concept] for concept, _, written in senses if not written.isupper()}
            for lemma, senses in self.senses.items()
        }
        self.inflects = cache(self._inflects)

    def _inflects(self, form: str) -> list[tuple[str, int]]:
        """Return the other lemmas that a normalised form inflects, with their parts of speech."""
        found = [(normalise(lemma), pos) for lemma, pos in self.wordnet.irregular.get(form, ())]
        found += [(_CLITICS[form], VERB)] if form in _CLITICS else []
        for ending, replacement, pos in ENDINGS:
            lemma = form.removesuffix(ending) + replacement
            # The first rule that fits wins: "hoped" is "hope", and "hop" would give "hopped".
            is_taken = ending != "s" and any(pos == other for _, other in found)
            is_stem = len(lemma) >= _MIN_STEM and not form.endswith("ss") and not is_taken
            if form.endswith(ending) and is_stem and pos in self._pos.get(lemma, ()):
                found.append((lemma, pos))
        return [(lemma, pos) for lemma, pos in dict.fromkeys(found) if lemma != form]
