"""A sample of tagged words in FLORES-200, and the share of it that is labelled right."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from spacy_polysynset.evaluate.figures import SEED, Figure, Result, measure
from spacy_polysynset.evaluate.flores_corpus import (
    LANGUAGES,
    AnalysedWord,
    analyse,
    content_word_note,
    read_sentences,
)
from spacy_polysynset.evaluate.labels import Labels, draw, short_hash
from spacy_polysynset.evaluate.run import Run
from spacy_polysynset.table import Table

SAMPLE_SIZE = 300
RIGHT, WRONG, UNTAGGED, UNLABELLED = "right", "wrong", "untagged", "unlabelled"


class Use(NamedTuple):
    """A tagged word, as it is shown for labelling."""

    # Language, line, offset and a hash of the synset's ID: a label lasts while the tag does.
    id: str
    sentence: str
    # The phrase that holds the word, or its pieces, where the tag is not the word's alone.
    tagged_as: str
    synset: str
    gloss: str


Sample = list[list[Use | None]]
"""The content words of each sentence; None for those that are untagged."""


def evaluate(run: Run, files: Sequence[Path] = (), unlabelled: Path | None = None) -> Result:
    """Score the sample from files of labels. Write what has no label yet to `unlabelled`."""
    labels = Labels(run, "running-text", files, unlabelled)
    langs = run.languages(LANGUAGES[run.split])
    note = content_word_note(langs)
    samples = {lang: _tagged_sample(run, lang) for lang in langs}
    figures = [figure for lang in langs for figure in _shares(lang, samples[lang], labels)]
    uses = [use for sample in samples.values() for words in sample for use in words if use]
    notes = [
        f"Each language has {SAMPLE_SIZE} content words, in sentences drawn at random. Intervals "
        "resample the sentences.",
        note,
        *labels.ask_for_rest(Use._fields[1:], uses),
    ]
    misses = ["  ".join(filter(None, use)) for use in uses if labels.get(use.id) is False]
    return run.result("running-text", figures, notes, misses, split=None)


def _tagged_sample(run: Run, lang: str) -> Sample:
    sentences = read_sentences(run, lang)
    drawn = dict(_draw(lang, analyse(lang, sentences)))
    docs = run.tagger(lang).nlp.pipe(sentences[row] for row in drawn)
    return [
        [_describe(run.table, f"{lang}:{row + 1}", doc, word) for word in words]
        for (row, words), doc in zip(drawn.items(), docs, strict=True)
    ]


def _draw(
    lang: str, sentences: list[list[AnalysedWord]]
) -> Iterator[tuple[int, list[AnalysedWord]]]:
    """Yield sentences' rows with their content words, until there are enough words."""
    rows = {short_hash(str(SEED), lang, str(row)): row for row in range(len(sentences))}
    wanted = SAMPLE_SIZE
    for row in map(rows.__getitem__, draw(dict.fromkeys(rows, 1).items(), len(rows))):
        if words := list(islice((word for word in sentences[row] if word.is_content), wanted)):
            wanted -= len(words)
            yield row, words


def _describe(table: Table, line: str, doc: Doc, word: AnalysedWord) -> Use | None:
    tokens = word.tokens(doc)
    if not all(token._.polysynset for token in tokens):
        return None
    units = [u for u in doc._.polysynsets if u.start < tokens.end and tokens.start < u.end]
    synsets = [table[unit.label_] for unit in units]
    text, pieces = doc.text, " + ".join(unit.text for unit in units)
    return Use(
        f"{line}:{word.offset}:{short_hash(*(synset.id for synset in synsets))[:6]}",
        f"{text[: word.offset]}[[{word.text}]]{text[word.offset + len(word.text) :]}",
        "" if pieces == word.text else pieces,
        " + ".join(synset.label for synset in synsets),
        " + ".join(synset.gloss for synset in synsets if synset.gloss),
    )


def _shares(lang: str, sample: Sample, labels: Labels) -> Iterator[Figure]:
    """Every share is of all the words, so an unlabelled word is neither right nor wrong."""
    names = {True: RIGHT, False: WRONG, None: UNLABELLED}
    verdicts = [[names[labels.get(use.id)] if use else UNTAGGED for use in row] for row in sample]
    seen = {verdict for row in verdicts for verdict in row}
    for verdict in [RIGHT, WRONG, UNTAGGED] + [UNLABELLED] * (UNLABELLED in seen):
        tally = np.array([(row.count(verdict), len(row)) for row in verdicts])
        if verdict in (RIGHT, WRONG) and UNLABELLED in seen and not seen & {RIGHT, WRONG}:
            yield Figure(f"{lang} {verdict}", None, 0)
        else:
            yield measure(f"{lang} {verdict}", tally, size=sum(map(len, sample)))
