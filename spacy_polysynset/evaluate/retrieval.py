"""Finding a sentence's translation by its bag of synsets, on FLORES-200."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix, diags_array
from spacy.tokens import Doc

from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset._shared.words import has_letter
from spacy_polysynset.evaluate.figures import Figure, Result, measure
from spacy_polysynset.evaluate.flores_corpus import LANGUAGES, read_sentences
from spacy_polysynset.evaluate.run import Run
from spacy_polysynset.features import bag_of_synsets

QUERY_LANGUAGE = "en"


def evaluate(run: Run) -> Result:
    """Rank all of a language's sentences for each English one. A tie is a miss."""
    queries, figures, misses = tagged(run, QUERY_LANGUAGE), [], []
    for lang in run.languages(lang for lang in LANGUAGES[run.split] if lang != QUERY_LANGUAGE):
        figure, missed = retrieve(run, queries, lang)
        figures.append(figure)
        misses += missed
    notes = ["Both kinds of bag: cosine of square-rooted counts, with IDF over both sides."]
    return run.result("retrieval", figures, notes, misses)


def retrieve(run: Run, queries: list[Doc], lang: str) -> tuple[Figure, list[str]]:
    """Return one language's score and misses."""
    docs = tagged(run, lang)
    ours = _similarities(bag_of_synsets([*queries, *docs], run.table), len(queries))
    theirs = _similarities(_bag_of_words([*queries, *docs]), len(queries))
    hits, name = _is_first(ours), f"{QUERY_LANGUAGE}-{lang} at rank one"
    misses = [f"{queries[i]}  finds  {docs[ours[i].argmax()]}" for i in np.flatnonzero(~hits)]
    return measure(name, hits, _is_first(theirs), "bag of words"), misses


def tagged(run: Run, lang: str) -> list[Doc]:
    return list(run.tagger(lang).nlp.pipe(read_sentences(run, lang)))


def _bag_of_words(docs: Sequence[Doc]) -> csr_matrix:
    """Count lower-cased words and numbers, of which languages share names and loans."""
    ids: dict[int, int] = {}
    words = Ragged.from_lists(
        [
            [ids.setdefault(t.lower, len(ids)) for t in doc if has_letter(t.text) or t.like_num]
            for doc in docs
        ]
    )
    bags = csr_matrix((np.ones(len(words.values)), words.values, words.offsets))
    bags.sum_duplicates()
    return bags


def _similarities(bags: csr_matrix, queries: int) -> np.ndarray:
    """Compare the first `queries` rows with each of the others."""
    # Over both sides, or the baseline would take English function words for rare ones.
    frequencies = np.asarray(bags.minimum(1).sum(axis=0)).ravel()
    weighted = bags.sqrt() @ diags_array(np.log((1 + bags.shape[0]) / (1 + frequencies)))
    lengths = np.sqrt(np.asarray(weighted.power(2).sum(axis=1)).ravel())
    rows = (diags_array(1 / lengths.clip(1e-9)) @ weighted).tocsr()
    return (rows[:queries] @ rows[queries:].T).toarray()


def _is_first(similarities: np.ndarray) -> np.ndarray:
    return (similarities >= similarities.diagonal()[:, None]).sum(axis=1) == 1
