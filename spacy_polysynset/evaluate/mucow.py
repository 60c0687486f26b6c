"""Translating homonyms in real sentences: MuCoW (Raganato, Scherrer and Tiedemann 2019)."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import simplemma
from scipy.linalg import block_diag
from spacy.tokens import Token

from spacy_polysynset.errors import TableError
from spacy_polysynset.evaluate.figures import Result, mean_ratio, measure
from spacy_polysynset.evaluate.run import NO_CONTEXT, Pipeline, Run
from spacy_polysynset.evaluate.tsv import read_tsv

FOLDER = "wsd/mucow"
COLUMNS = "word", "right", "wrong", "corpus", "sentence"
DIRECTIONS = ("en", "de"), ("de", "en"), ("en", "ru"), ("ru", "en")
ORACLE = "commonest-sense oracle"


class Use(NamedTuple):
    word: str
    right: list[str]
    wrong: list[str]
    token: Token


def evaluate(run: Run) -> Result:
    """Score `pipe.translate`. `run.langs` chooses among the languages of the sentences."""
    offered = [pair for pair in DIRECTIONS if set(pair) <= set(run.table.languages)]
    if not offered:
        raise TableError("MuCoW needs a table that has English, and German or Russian.")
    langs = run.languages(dict.fromkeys(source for source, _ in offered))
    figures, misses, left_out = [], [], []
    passes: list[np.ndarray] = []
    plain_passes: list[np.ndarray] = []
    unanswered, oracles = [], []
    for source, target in (pair for pair in offered if pair[0] in langs):
        name, tagger = f"{source}-{target}", run.tagger(source)
        rows = read_tsv(run.file(f"{FOLDER}/{name}.{run.split}.tsv"), *COLUMNS, quoted=False)
        uses = list(_find_words(tagger, source, rows))
        left_out.append(f"{name} {len(rows) - len(uses)}")
        ours = list(_answers(tagger, uses, target))
        tagger.drop_context()
        theirs = list(_answers(tagger, uses, target))

        for tallies, answers in (passes, ours), (plain_passes, theirs):
            right = [answer in use.right for use, answer in zip(uses, answers, strict=True)]
            tallies.append(_by_word(uses, right))
        unanswered.append(_by_word(uses, [not answer for answer in ours]))
        oracles.append(_oracle(uses))
        size, oracle = len(uses), {ORACLE: round(oracles[-1], 1)}
        figures += [
            measure(name, passes[-1], plain_passes[-1], NO_CONTEXT, size=size, references=oracle),
            measure(f"{name}, no listed word", unanswered[-1], size=size),
        ]
        misses += [
            f"{name} {use.word}: {answer or '-'}, not {'/'.join(use.right)}  {use.token.doc}"
            for use, answer in zip(uses, ours, strict=True)
            if answer not in use.right
        ]
    size = sum(figure.size for figure in figures[::2])
    mean = measure(
        "mean",
        block_diag(*passes),
        block_diag(*plain_passes),
        NO_CONTEXT,
        statistic=mean_ratio,
        size=size,
        references={ORACLE: round(float(np.mean(oracles)), 1)},
    )
    figures = [mean, measure("no listed word", np.vstack(unanswered), size=size), *figures]
    notes = [
        "A row passes when the first of our translations that it lists is a right one, and fails "
        "when it lists none. Intervals resample the words.",
        f"Rows left out, as no token is their word: {', '.join(left_out)}.",
        "The keys were made automatically, and about one in six is wrong or arbitrary.",
    ]
    return run.result("mucow", figures, notes, misses)


def _find_words(tagger: Pipeline, lang: str, rows: list[list[str]]) -> Iterator[Use]:
    lemma = cache(lambda text: simplemma.lemmatize(text, lang).lower())
    docs = tagger.nlp.pipe((row[-1] for row in rows), disable=["polysynset"])
    for (word, right, wrong, *_), doc in zip(rows, docs, strict=True):
        token = next((t for t in doc if t.lower_ == word or lemma(t.text) == word), None)
        if token is not None:
            yield Use(word, right.split(), wrong.split(), token)


def _answers(tagger: Pipeline, uses: list[Use], target: str) -> Iterator[str]:
    """The first translation that each row lists, as right or wrong; "" if there is none."""
    for use, _ in zip(uses, tagger.pipe.pipe(use.token.doc for use in uses), strict=True):
        ranked = (word.lower() for word, _ in tagger.pipe.translate(use.token, target))
        yield next((word for word in ranked if word in use.right or word in use.wrong), "")


def _by_word(uses: list[Use], hits: list[bool]) -> np.ndarray:
    """The hits and the rows of each word."""
    rows = Counter(use.word for use in uses)
    found = Counter(use.word for use, hit in zip(uses, hits, strict=True) if hit)
    return np.reshape([(found[word], count) for word, count in rows.items()], (-1, 2))


def _oracle(uses: list[Use]) -> float:
    senses: dict[str, Counter[frozenset[str]]] = defaultdict(Counter)
    for use in uses:
        senses[use.word][frozenset(use.right)] += 1
    return 100 * sum(max(counts.values()) for counts in senses.values()) / max(len(uses), 1)
