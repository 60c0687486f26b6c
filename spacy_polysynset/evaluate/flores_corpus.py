"""The sentences of FLORES-200, and their words as a trained pipeline sees them."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.tokens import Doc, Span

from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.evaluate.cache import cached
from spacy_polysynset.evaluate.first_sense import WORDNET_POS
from spacy_polysynset.evaluate.run import Run, load_trained, trained_name

# FLORES is only for testing. A sample of the WMT news sets, as large, is for tuning.
LANGUAGES = {
    "test": ("en", "de", "fr", "es", "it", "nl", "el", "pt", "ru", "pl", "zh", "ja"),
    "dev": ("en", "de", "fr", "es"),
}
CORPORA = {"test": ("flores", 1), "dev": ("wmtnews", 16)}
# Stands in for Russian's trained pipeline, which is published in fewer places than the others.
RUSSIAN_DICTIONARY = "pymorphy3"


class AnalysedWord(NamedTuple):
    text: str
    lemma: str
    pos: str
    offset: int

    @property
    def is_content(self) -> bool:
        return self.pos in WORDNET_POS

    def tokens(self, doc: Doc) -> Span:
        """The tokens that hold this word in a doc of its sentence, however that is segmented."""
        span = doc.char_span(self.offset, self.offset + len(self.text), alignment_mode="expand")
        assert span is not None
        return span


def corpus_file(corpus: str, lang: str) -> str:
    return f"corpora/{corpus}/{corpus}.{lang}.xz"


def read_sentences(run: Run, lang: str) -> list[str]:
    corpus, step = CORPORA[run.split]
    return list(islice(read_lines(run.file(corpus_file(corpus, lang))), 0, None, step))


def analyse(lang: str, sentences: Sequence[str]) -> list[list[AnalysedWord]]:
    """The words of each sentence, without its spaces."""
    name = _analyser(lang)

    def compute() -> list[list[AnalysedWord]]:
        is_trained = name != RUSSIAN_DICTIONARY
        docs = load_trained(lang).pipe(sentences) if is_trained else _looked_up(sentences)
        return [
            [AnalysedWord(t.text, t.lemma_ or t.text, t.pos_, t.idx) for t in doc if not t.is_space]
            for doc in docs
        ]

    saved = cached("words", compute, [Path(__file__)], name, version(name), *sentences)
    return [list(map(AnalysedWord._make, words)) for words in saved]


def content_word_note(langs: Sequence[str]) -> str:
    note = "Content words are the nouns, verbs, adjectives and adverbs of spaCy's md pipelines."
    if RUSSIAN_DICTIONARY in map(_analyser, langs):
        note += f" Russian's is not installed, so {RUSSIAN_DICTIONARY}'s dictionary decides there."
    return note


def _analyser(lang: str) -> str:
    lacks_russian = lang == "ru" and not spacy.util.is_package("ru_core_news_md")
    if lacks_russian and find_spec(RUSSIAN_DICTIONARY):
        return RUSSIAN_DICTIONARY
    return trained_name(lang)


def _looked_up(sentences: Sequence[str]) -> Iterator[Doc]:
    """Give each Russian word its likeliest reading, whatever its context."""
    from pymorphy3 import MorphAnalyzer
    from spacy.lang.ru.lemmatizer import oc2ud

    parse = cache(MorphAnalyzer().parse)
    for doc in spacy.blank("ru").pipe(sentences):
        for token in doc:
            reading = parse(token.text)[0]
            token.lemma_ = reading.normal_form
            token.pos_ = oc2ud(str(reading.tag))[0]
            if token.is_title and not reading.is_known:
                token.pos_ = "PROPN"
            # The trained pipeline takes the copula for an auxiliary.
            elif token.lemma_ == "быть":
                token.pos_ = "AUX"
        yield doc
