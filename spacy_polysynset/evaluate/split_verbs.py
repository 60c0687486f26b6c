"""Plain sentences with a verb whose particle stands apart, and others that only look so."""

import re

from spacy_polysynset.evaluate.figures import Result, measure
from spacy_polysynset.evaluate.run import Run, best_candidate, token_at
from spacy_polysynset.evaluate.tsv import PACKAGE_DATA, read_tsv


def evaluate(run: Run) -> Result:
    """A sentence has its two parts in brackets. Without a `verb`, they must not be joined."""
    path = run.file(PACKAGE_DATA / "split-verbs" / f"{run.split}.tsv")
    rows = read_tsv(path, "lang", "verb", "sentence")
    found, apart, misses = dict[str, list[bool]](), [], []
    for lang in run.languages(dict.fromkeys(row[0] for row in rows)):
        nlp, found[lang] = run.tagger(lang).nlp, []
        for _, verb, sentence in (row for row in rows if row[0] == lang):
            doc = nlp(re.sub(r"[][]", "", sentence))
            offsets = sentence.index("["), sentence.rindex("[") - 2
            first, second = (best_candidate(token_at(doc, offset)) for offset in offsets)
            is_joined = bool(first) and first == second
            if verb:
                senses = [synset.id for synset in run.table.lookup(verb, lang)]
                found[lang].append(is_right := is_joined and first in senses)
            else:
                apart.append(is_right := not is_joined)
            misses += [] if is_right else [f"{sentence}  {first or '-'} {second or '-'}"]
    figures = [
        measure("whole verb on both parts", [each for own in found.values() for each in own]),
        *(measure(f"{lang} whole verb", own) for lang, own in found.items()),
        measure("look-alikes left apart", apart),
    ]
    notes = ["The sentences are model-written. Any sense of the whole verb counts."]
    return run.result("split-verbs", figures, notes, misses)
