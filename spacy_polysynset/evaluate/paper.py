"""The experiment of Shahid and Kazakov (2013), on its artificial corpus and on real tagging."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

from spacy_polysynset.evaluate import semeval
from spacy_polysynset.evaluate.figures import Figure, Result, measure
from spacy_polysynset.evaluate.first_sense import PRINCETON
from spacy_polysynset.evaluate.run import Pipeline, Run
from spacy_polysynset.evaluate.semeval import LANGUAGES, Gold, Item, NounInContext
from spacy_polysynset.evaluate.trial_senses import TrialSenses
from spacy_polysynset.evaluate.tsv import write_tsv

TRIAL = f"{semeval.FOLDER}/Trial1"
NOT_COMPARABLE = (
    "The paper's inventory could not be obtained. Ours is coarser, and so optimistic: the two sets "
    "of figures do not compare, and show no win. PWN-MFS is low because WordNet 3.0 puts the shore "
    'first for "bank".'
)

Votes = dict[str, float]


def evaluate_artificial(
    run: Run, inventory: Path | None = None, corpus: Path | None = None
) -> Result:
    """Disambiguate every combination of the translators' choices, and write them to `corpus`."""
    gold = semeval.read_gold(run.file(f"{TRIAL}_gold.zip"))
    trial = TrialSenses(run, inventory, gold["fr"])
    votes: dict[Item, Votes] = {item: defaultdict(float) for item in trial.gold}
    after: dict[Item, float] = {}
    for item in trial.gold:
        weights: dict[frozenset[str], float] = defaultdict(float)
        for _, weight, senses in combinations(trial, gold, item):
            if senses:
                weights[senses] += weight
        if weights:
            after[item] = np.average(list(map(len, weights)), weights=list(weights.values()))
        for senses, weight in weights.items():
            for sense in senses:
                votes[item][sense] += weight / len(senses)
    if corpus:
        rows = (
            (*item, *words, f"{weight:.6g}", ",".join(sorted(senses)))
            for item in trial.gold
            for words, weight, senses in combinations(trial, gold, item)
        )
        write_tsv(corpus, ["en", "instance", *LANGUAGES, "weight", "senses"], rows)

    reduction = {item: 1 - left / len(trial.senses[item[0]]) for item, left in after.items()}
    figures = [
        _accuracy(trial, votes, paper=86),
        measure("GS-MFS", trial.commonest_is_right(), references={"paper": 59}),
        measure("PWN-MFS", trial.first_sense_is_right(), references={"paper": 52}),
        measure("polysemy reduction", list(reduction.values()), references={"paper (over)": 36}),
    ]
    for noun in dict.fromkeys(word for word, _ in after):
        items = [item for item in after if item[0] == noun]
        left = np.mean([after[item] for item in items])
        name = f"{noun}: from {len(trial.senses[noun])} senses to {left:.2f}"
        figures.append(measure(name, [reduction[item] for item in items]))
    notes = [*trial.notes, *([] if inventory else [NOT_COMPARABLE])]
    return run.result(
        "paper-artificial", figures, notes, table=None, split=None, pipeline=None, wordnet=PRINCETON
    )


def combinations(
    trial: TrialSenses, gold: dict[str, dict[Item, Gold]], item: Item
) -> Iterator[tuple[tuple[str, ...], float, frozenset[str]]]:
    """Yield each choice of one translation per language, its weight, and its common senses."""
    choices = [
        [
            (word, count / sum(gold[lang][item].values()), trial.expressed(item[0], lang, word))
            for word, count in gold[lang][item].items()
            if count
        ]
        for lang in LANGUAGES
    ]
    for combination in product(*choices):
        words, shares, senses = zip(*combination, strict=True)
        yield words, math.prod(shares), frozenset.intersection(*senses)


def evaluate_real(run: Run, inventory: Path | None = None) -> Result:
    """Tag the English alone, and let the predicted translations vote for a sense."""
    sentences = semeval.read_sentences(run.file(f"{TRIAL}_input.zip"))
    trial = TrialSenses(run, inventory, sentences)
    tagger, langs = run.tagger("en"), run.languages(LANGUAGES)
    votes = {item: _vote(tagger, trial, item[0], sentences[item], langs) for item in trial.gold}
    misses = [
        f"{_winner(votes[item]) or '(none)'}, not {label}: {sentences[item]}"
        for item, label in trial.gold.items()
        if _winner(votes[item]) != label
    ]
    notes = [*trial.notes, "These sentences also serve for tuning: this is a development figure."]
    figures = [_accuracy(trial, votes)]
    return run.result("paper-real", figures, notes, misses, split="dev", langs=",".join(langs))


def _vote(
    tagger: Pipeline, trial: TrialSenses, noun: str, sentence: NounInContext, langs: list[str]
) -> Votes:
    token = tagger.token_at(sentence.text, sentence.head)
    phrases = (span for span in token.doc._.polysynsets if len(span) > 1)
    unit = next((span for span in phrases if span.start <= token.i < span.end), token)
    votes: Votes = defaultdict(float)
    for lang in langs:
        for translation, probability in tagger.pipe.translate(unit, lang):
            senses = trial.expressed(noun, lang, translation)
            for sense in senses:
                votes[sense] += probability / len(senses)
    return votes


def _accuracy(trial: TrialSenses, votes: dict[Item, Votes], **references: float) -> Figure:
    right = [_winner(votes[item]) == label for item, label in trial.gold.items()]
    return measure("accuracy", right, trial.commonest_is_right(), "GS-MFS", references=references)


def _winner(votes: Votes) -> str:
    """The sense with most votes, or nothing on a tie."""
    leaders = [sense for sense in votes if math.isclose(votes[sense], max(votes.values()))]
    return leaders[0] if len(leaders) == 1 else ""
