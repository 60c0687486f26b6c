"""Terms' translations from a table alone, for want of a concordance."""

from collections import Counter

import numpy as np

from spacy_polysynset.export.grammars import Grammar
from spacy_polysynset.export.termbase import is_function_word
from spacy_polysynset.export.terms.renderings import Rendering, Translated
from spacy_polysynset.export.terms.spelling import has_code, is_copy


def estimated_terms(source: Grammar, target: Grammar, min_count: int) -> list[Translated]:
    """Share out each synset's translations among its source terms."""
    ours, theirs = source.part, target.part
    found: dict[str, Translated] = {}
    is_term = ~is_function_word(ours) & (ours.counts >= min_count) & (ours.synsets > 0)
    for member in np.flatnonzero(is_term).tolist():
        text, synset = ours.name(member), ours.synsets.item(member)
        if has_code(text) or not source.is_term(tuple(text.split()), 1, 0):
            continue
        if text not in found:
            weights = source.parts_of_speech(tuple(text.split()))
            found[text] = Translated(text, max(weights, key=weights.__getitem__, default=""))
        share = ours.counts[member] / ours.synset_counts[synset]
        for option in theirs.by_synset[synset].tolist():
            if (count := round(theirs.counts[option] * share)) >= min_count:
                name, uses = theirs.name(option), theirs.uses.item(theirs.units[option])
                rendering = Rendering(name, Counter({synset: count}), uses, is_copy(text, name))
                found[text].renderings.append(rendering)
    for term in found.values():
        term.settle(target)
    return list(found.values())
