"""Our aligner's links between the words of English sentences and of their translations."""

from functools import lru_cache
from pathlib import Path

import spacy

from spacy_polysynset import align
from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.evaluate.cache import cached
from spacy_polysynset.evaluate.flores_corpus import AnalysedWord, corpus_file
from spacy_polysynset.evaluate.run import Run, load_trained

# FLORES alone is too small to train the aligner well, so these join it where they are present.
ALIGNER_CORPORA = ("ntrex", "europarl7")

Links = list[list[tuple[int, int]]]


def aligner_corpora(run: Run, lang: str) -> list[str]:
    return [
        corpus
        for corpus in ALIGNER_CORPORA
        if all((run.data / corpus_file(corpus, side)).exists() for side in ("en", lang))
    ]


def content_links(
    run: Run,
    words: dict[str, list[list[AnalysedWord]]],
    lang: str,
    training: dict[str, tuple[Path, ...]] | None = None,
) -> Links:
    """For each sentence, the places of the content words that are linked: English, then `lang`.

    `training` has each side's files for the aligner, if not the usual ones.
    """
    sides = "en", lang
    corpora = aligner_corpora(run, lang)
    extra = training or {k: tuple(run.file(corpus_file(c, k)) for c in corpora) for k in sides}
    texts = {side: [[word.text for word in row] for row in words[side]] for side in sides}

    def link() -> Links:
        (source_words, source), (target_words, target) = (
            _number(texts[side] + _tokenise(extra[side], side)) for side in sides
        )
        aligner = align.Aligner.train(source_words, target_words, [(source, target)])
        links = aligner.align(source_words, target_words, (source, target)).best()
        return [links[row] for row in range(len(texts[lang]))]

    code = sorted(Path(align.__file__).parent.glob("*.py"))
    links = cached("links", link, [*extra["en"], *extra[lang], *code], repr(texts))
    return [
        [(i, j) for i, j in pairs if english[i].is_content and other[j].is_content]
        for pairs, english, other in zip(links, words["en"], words[lang], strict=True)
    ]


# English's is needed again after each other language's.
@lru_cache(2)
def _tokenise(paths: tuple[Path, ...], lang: str) -> list[list[str]]:
    # A blank pipeline cuts Chinese into characters, and the links are between words.
    tokenizer = (load_trained(lang) if lang == "zh" else spacy.blank(lang)).tokenizer
    lines = (line for path in paths for line in read_lines(path))
    return [[token.text for token in tokenizer(line) if not token.is_space] for line in lines]


def _number(sentences: list[list[str]]) -> tuple[list[str], Ragged]:
    ids: dict[str, int] = {}
    numbered = [[ids.setdefault(word.lower(), len(ids)) for word in words] for words in sentences]
    return list(ids), Ragged.from_lists(numbered)
