"""WordNet senses, and same-or-different senses, on ELEXIS: alone and with translations."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc, Token

from spacy_polysynset.evaluate.elexis_corpus import (
    LANGUAGES,
    AnnotatedSentence,
    Annotation,
    read_split,
)
from spacy_polysynset.evaluate.figures import Figure, Result, measure
from spacy_polysynset.evaluate.first_sense import PRINCETON
from spacy_polysynset.evaluate.inventory import Sense, WordNetSenses, describe_miss, tagged_sense
from spacy_polysynset.evaluate.run import Run, best_candidate
from spacy_polysynset.evaluate.tsv import read_tsv
from spacy_polysynset.table import Table

ALONE, TRANSLATED = "alone", "with translations"
# Portuguese is scored, but is no one's translation.
TRANSLATIONS = ("en", "es", "it", "nl")
CALIBRATION_BINS = 10


@dataclass
class GoldWord:
    """An English word whose annotated sense is known in WordNet 3.0."""

    sentence: int
    annotation: Annotation
    senses: list[Sense]
    gold: Sense


def evaluate(run: Run) -> Result:
    """Tag each language with its gold lemmas and POS, alone and with its translations."""
    corpus = {lang: read_split(run, lang) for lang in LANGUAGES if lang in run.table.languages}
    figures: list[Figure] = []
    misses: list[str] = []
    for lang in run.languages(LANGUAGES):
        tagged = _tag(run, corpus, lang)
        if lang == "en":
            instances = english_instances(run, corpus["en"])
            annotations = [(item.sentence, item.annotation) for item in instances]
            for setting, docs in tagged.items():
                tokens = [docs[number][word.position] for number, word in annotations]
                found, misses = _accuracy(setting, instances, tokens)
                figures += found + _calibration(setting, instances, tokens)
            figures += _polysemy(run.table, instances, tokens)
        else:
            annotations = [
                (number, word)
                for number, sentence in corpus[lang].items()
                for word in sentence.annotations
                if not word.in_phrase
            ]
        for setting, docs in tagged.items():
            uses = [
                ((word.lemma.lower(), word.pos), word.sense, best_candidate(docs[n][word.position]))
                for n, word in annotations
            ]
            figures.append(same_sense(f"{lang} same sense, {setting}", uses))
    notes = [
        f"A language's translations are the others of {', '.join(translations_of('', run.table))}.",
        "A word that the table links to none of its senses falls back to the first sense.",
        "Calibration error is that of polysynset_ili_score, in points, for the words that have an "
        "ILI; lower is better. A word is judged by its own label, even inside a phrase.",
        "Same sense compares the best candidates of words with one lemma and part of speech.",
        "Polysemy after tagging is the number of a word's WordNet senses that its synset links to.",
    ]
    return run.result("elexis", figures, notes, misses, pipeline="gold", wordnet=PRINCETON)


def translations_of(lang: str, table: Table) -> list[str]:
    return [other for other in TRANSLATIONS if other != lang and other in table.languages]


def english_instances(run: Run, sentences: dict[int, AnnotatedSentence]) -> list[GoldWord]:
    """The words whose entry has their lemma, and a definition equal to one gloss of it."""
    path = run.file("wsd/elexis/elexis-wsd-en_sense-inventory.tsv")
    rows = read_tsv(path, "sense_id", "lemma", "definition", quoted=False)
    definitions = {(sense, lemma.lower()): _letters(text) for sense, lemma, text in rows}
    inventory, instances = WordNetSenses(), []
    for number, sentence in sentences.items():
        for word in sentence.annotations:
            if definition := definitions.get((word.sense, word.lemma.lower())):
                senses = inventory[word.lemma, word.pos]
                matches = [sense for sense in senses if _letters(sense.gloss) == definition]
                if len(matches) == 1:
                    instances.append(GoldWord(number, word, senses, matches[0]))
    return instances


def same_sense(name: str, uses: Iterable[tuple[Hashable, str, str]]) -> Figure:
    """Balanced accuracy over pairs of (lemma, gold sense, tag) that have one lemma."""
    by_lemma = defaultdict(list)
    for lemma, gold, tag in uses:
        by_lemma[lemma].append((gold, tag))
    groups = [group for group in by_lemma.values() if len(group) > 1]
    return measure(
        name,
        [_pair_weights(group) for group in groups],
        [_pair_weights([(gold, "") for gold, _ in group]) for group in groups],
        "one tag per lemma",
        statistic=lambda sums: (sums[0] / sums[1] + sums[2] / sums[3]) / 2,
        size=sum(map(len, groups)),
    )


def _pair_weights(group: list[tuple[str, str]]) -> np.ndarray:
    """Same-sense pairs with one tag, and in all; different-sense pairs with two, and in all."""
    golds, tags = zip(*group, strict=True)
    both, same, one_tag = (
        sum(count * (count - 1) / 2 for count in Counter(labels).values())
        for labels in (group, golds, tags)
    )
    different = len(group) * (len(group) - 1) / 2 - same
    return np.array([both, same, different - (one_tag - both), different]) * 2 / (len(group) - 1)


def calibration_error(name: str, scores: Sequence[float], right: Sequence[bool]) -> Figure:
    """Expected calibration error, beside that of giving the same answers with full confidence."""

    def gaps(confidence: np.ndarray) -> np.ndarray:
        bins = (confidence * CALIBRATION_BINS).astype(int).clip(max=CALIBRATION_BINS - 1)
        by_bin = np.eye(CALIBRATION_BINS)[bins] * (confidence - right)[:, None]
        return np.column_stack([by_bin, np.ones(len(bins))])

    return measure(
        name,
        gaps(np.array(scores, float)),
        gaps(np.ones(len(scores))),
        "always sure",
        statistic=lambda sums: abs(sums[:-1]).sum(axis=0) / sums[-1],
    )


def _tag(
    run: Run, corpus: dict[str, dict[int, AnnotatedSentence]], lang: str
) -> dict[str, dict[int, Doc]]:
    tagger, sentences = run.tagger(lang), corpus[lang]
    words = [sentence.words for sentence in sentences.values()]
    docs = {ALONE: list(tagger.pipe.pipe(tagger.make_docs(words)))}
    if others := translations_of(lang, run.table):
        texts = ({other: corpus[other][number].text for other in others} for number in sentences)
        pairs = zip(tagger.make_docs(words), texts, strict=True)
        docs[TRANSLATED] = list(tagger.pipe.pipe_parallel(pairs))
    return {setting: dict(zip(sentences, docs[setting], strict=True)) for setting in docs}


def _accuracy(
    setting: str, instances: list[GoldWord], tokens: list[Token]
) -> tuple[list[Figure], list[str]]:
    right, covered, misses = [], [], []
    for item, token in zip(instances, tokens, strict=True):
        linked = tagged_sense([token], item.senses)
        given = linked or item.senses[0]
        right.append(given == item.gold)
        covered.append(bool(linked))
        if given != item.gold:
            misses.append(describe_miss([token], given, [item.gold], bool(linked)))
    first = [item.senses[0] == item.gold for item in instances]
    accuracy = measure(f"accuracy, {setting}", right, first, "first sense")
    return [accuracy, measure(f"coverage, {setting}", covered)], misses


def _calibration(setting: str, instances: list[GoldWord], tokens: list[Token]) -> list[Figure]:
    pairs = zip(instances, tokens, strict=True)
    linked = [(item, token) for item, token in pairs if token._.polysynset_ili]
    single = [(item, token) for item, token in linked if not _is_in_phrase(token)]
    return [
        calibration_error(
            f"calibration error{name}, {setting}",
            [token._.polysynset_ili_score for _, token in kept],
            [token._.polysynset_ili == item.gold.ili for item, token in kept],
        )
        for name, kept in [("", linked), (" outside phrases", single)]
    ]


def _is_in_phrase(token: Token) -> bool:
    return any(each._.polysynset_continues for each in token.doc[token.i : token.i + 2])


def _polysemy(table: Table, instances: list[GoldWord], tokens: list[Token]) -> list[Figure]:
    removed, survives = [], []
    for item, token in zip(instances, tokens, strict=True):
        synset = best_candidate(token)
        ilis = {ili for ili, _ in table[synset].ilis} if synset else set()
        left = [sense for sense in item.senses if sense.ili in ilis] or item.senses
        removed.append((len(item.senses) - len(left), len(item.senses)))
        survives.append(item.gold in left)
    all_but_first = [(len(item.senses) - 1, len(item.senses)) for item in instances]
    first = [item.senses[0] == item.gold for item in instances]
    return [
        measure("polysemy reduction", removed, all_but_first, "first sense"),
        measure("gold sense survives", survives, first, "first sense"),
    ]


def _letters(definition: str) -> str:
    return re.sub(r"[\W_]+", "", definition.lower())
