"""How often a proper noun gets a common word's tag, and what avoiding that costs in coverage."""

from functools import cache

from spacy.tokens import Token

from spacy_polysynset.evaluate.elexis_corpus import LANGUAGES, read_split
from spacy_polysynset.evaluate.figures import Result, measure
from spacy_polysynset.evaluate.first_sense import WORDNET_POS
from spacy_polysynset.evaluate.run import Run, best_candidate


def evaluate(run: Run) -> Result:
    """The pipe sees ELEXIS's tokens alone."""

    @cache
    def is_common(synset: str) -> bool:
        return bool(synset) and run.table.label(synset).partition(" | ")[0].islower()

    figures, misses = [], []
    for lang in run.languages(LANGUAGES):
        tagger, sentences = run.tagger(lang), [s.words for s in read_split(run, lang).values()]
        docs = tagger.nlp.pipe(tagger.make_docs(sentences, analysed=False))
        mistaken, covered = [], []
        for words, doc in zip(sentences, docs, strict=True):
            pairs = list(zip(doc, (pos for *_, pos in words), strict=True))
            names = [token for token, pos in pairs if pos == "PROPN"]
            content = [token for token, pos in pairs if pos in WORDNET_POS]
            wrong = [token for token in names if is_common(best_candidate(token))]
            mistaken.append((len(wrong), len(names)))
            covered.append((sum(bool(best_candidate(token)) for token in content), len(content)))
            misses += [f"{_in_context(token)}  {best_candidate(token)}" for token in wrong]
        for name, tally in ("names with a common word's tag", mistaken), ("coverage", covered):
            figures.append(measure(f"{lang} {name}", tally, size=sum(size for _, size in tally)))
    notes = [
        "A name has a common word's tag when its best candidate's first English word has no "
        "capital, even below the threshold; lower is better. Coverage is of the content words."
    ]
    return run.result("names", figures, notes, misses)


def _in_context(token: Token) -> str:
    doc, i = token.doc, token.i
    return f"{doc[max(i - 2, 0) : i]} [{token}] {doc[i + 1 : i + 3]}"
