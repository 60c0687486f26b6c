"""The lemmas that a lemmatiser's dictionary leaves out, since it gives each form only one.

French "porte" is listed as the noun. But a verb that has a form in "-ter" nearly always has one in
"-te", so "porte" is a form of "porter" too.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping

_ENDING, _MIN_STEM = 3, 1
# A rule must hold for this share of the forms that it applies to, and for so many of them.
_MIN_REGULARITY, _MIN_EXAMPLES = 0.6, 12
_MIN_FORM = 4


def missing_forms(
    paradigms: Mapping[str, set[str]], typical: Iterable[str], words: Container[str]
) -> Iterator[tuple[str, str]]:
    """Yield each of `words` that is lacking from a paradigm of one part of speech, and its lemma.

    The rules are learned from the `typical` lemmas, which have no other part of speech.
    """
    rules = _rules(paradigms[lemma] for lemma in typical)
    for lemma, forms in paradigms.items():
        implied = {
            form[:-_ENDING] + ending
            for form in forms
            if len(form) >= _ENDING + _MIN_STEM
            for ending in rules.get(form[-_ENDING:], ())
        }
        for word in sorted(implied - forms):
            if len(word) >= _MIN_FORM and word in words:
                yield word, lemma


def _rules(paradigms: Iterable[set[str]]) -> dict[str, list[str]]:
    """Return, for the last letters of a form, what other forms have in their place."""
    seen, together = Counter[str](), Counter[tuple[str, str]]()
    for forms in paradigms:
        endings = defaultdict(list)
        for form in forms:
            for cut in range(max(len(form) - _ENDING - 2, _MIN_STEM), len(form) + 1):
                endings[form[:cut]].append(form[cut:])
        for form in (form for form in forms if len(form) >= _ENDING + _MIN_STEM):
            own = form[-_ENDING:]
            seen[own] += 1
            together.update((own, other) for other in endings[form[:-_ENDING]] if other != own)
    rules = defaultdict(list)
    for (own, other), count in together.items():
        if count >= max(_MIN_EXAMPLES, _MIN_REGULARITY * seen[own]):
            rules[own].append(other)
    return rules
