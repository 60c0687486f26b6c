"""Pairs of plain sentences that use one English word in two clearly different senses."""

import re
from dataclasses import dataclass

import numpy as np

from spacy_polysynset.evaluate.figures import Result, measure
from spacy_polysynset.evaluate.run import NO_CONTEXT, Pipeline, Run
from spacy_polysynset.evaluate.tsv import PACKAGE_DATA, read_tsv


@dataclass
class Answer:
    sense: str
    french: str
    fits: bool


def evaluate(run: Run) -> Result:
    """A pair passes when its uses get two IDs, and the top French translation fits both times."""
    run.languages(["fr"])
    path = run.file(PACKAGE_DATA / "contrasts" / f"{run.split}.tsv")
    uses = read_tsv(path, "sentence", "french", "pos")
    answers, plain = (
        [_answer(tagger, sentence, french) for sentence, french, _ in uses]
        for tagger in (run.tagger("en"), run.tagger("en", context=False))
    )
    ours, theirs = _tallies(answers), _tallies(plain)
    figures = [measure(name, ours[name], theirs[name], NO_CONTEXT) for name in ours]
    pos = np.array([use[2] for use in uses[::2]])
    figures += [
        measure(f"pairs, {tag}", ours["pairs"][pos == tag], theirs["pairs"][pos == tag], NO_CONTEXT)
        for tag in ("NOUN", "VERB", "ADJ")
    ]
    misses = [
        f"{'ok ' if answer.fits else 'BAD'} {answer.sense or '(untagged)'} {answer.french or '-'}"
        f"  {sentence}  ({french})"
        for index, ((sentence, french, _), answer) in enumerate(zip(uses, answers, strict=True))
        if not ours["pairs"][index // 2]
    ]
    notes = ["The sentences and their fitting translations are model-written."]
    return run.result("contrasts", figures, notes, misses)


def _answer(tagger: Pipeline, sentence: str, fitting: str) -> Answer:
    token = tagger.token_at(re.sub(r"[][]", "", sentence), sentence.index("["))
    french = next((lemma for lemma, _ in tagger.pipe.translate(token, "fr")), "")
    return Answer(token._.polysynset, french, _plain(french) in map(_plain, fitting.split(",")))


def _plain(french: str) -> str:
    """Ignore case, the ligature and a verb's reflexive pronoun."""
    return re.sub(r"^(se |s')", "", french.lower().replace("’", "'").replace("œ", "oe"))


def _tallies(answers: list[Answer]) -> dict[str, np.ndarray]:
    senses = np.array([answer.sense for answer in answers]).reshape(-1, 2)
    fits = np.array([answer.fits for answer in answers]).reshape(-1, 2)
    distinct = (senses != "").all(axis=1) & (senses[:, 0] != senses[:, 1])
    return {
        "pairs": distinct & fits.all(axis=1),
        "different IDs": distinct,
        "translation fits": fits.mean(axis=1),
    }
