"""Coverage of content words, and agreement between languages, on FLORES-200."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
import srsly
import wn
from platformdirs import user_cache_path
from spacy.tokens import Doc

from spacy_polysynset import align
from spacy_polysynset._shared.files import replacing
from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.evaluate.figures import Figure, Result, measure
from spacy_polysynset.evaluate.first_sense import WORDNET_POS
from spacy_polysynset.evaluate.run import NO_CONTEXT, Run, Word, load_trained, trained_name
from spacy_polysynset.table import Table

LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "el")
# FLORES is only for testing. A sample of the WMT news sets, as large, is for tuning.
DEV_LANGUAGES = ("en", "de", "fr", "es")
DEV_STEP = 16
# FLORES alone is too small to train the aligner well, so these join it where they are present.
ALIGNER_CORPORA = ("ntrex", "europarl7")

Links = list[list[tuple[int, int]]]


def evaluate(run: Run) -> Result:
    """Tag each side alone. Agreement is with English, over the aligner's links."""
    langs = run.languages(LANGUAGES if run.split == "test" else DEV_LANGUAGES)
    words = {lang: _analyse(run, lang) for lang in dict.fromkeys(["en", *langs])}
    docs, plain = (
        {lang: _tag(run, lang, words[lang], **config) for lang in words}
        for config in ({}, {"context": False})
    )
    figures, misses = [], []
    for lang in langs:
        figures.append(_coverage(lang, words[lang], docs[lang]))
        misses += [
            f"{lang} no candidates: {token.text}"
            for sentence, doc in zip(words[lang], docs[lang], strict=True)
            for token in doc
            if _is_content(sentence[token.i]) and not token._.polysynset_candidates
        ]
    for lang in [lang for lang in langs if lang != "en"]:
        links = [
            [(i, j) for i, j in pairs if _is_content(english[i]) and _is_content(other[j])]
            for pairs, english, other in zip(
                _links(run, lang), words["en"], words[lang], strict=True
            )
        ]
        ours, theirs = (_agreement(links, side["en"], side[lang]) for side in (docs, plain))
        size, linked = sum(tagged for _, tagged in ours), list(map(len, links))
        tagged = [(count, total) for (_, count), total in zip(ours, linked, strict=True)]
        figures += [
            measure(f"en-{lang} agreement", ours, theirs, NO_CONTEXT, size=size),
            measure(f"en-{lang} links with both ends tagged", tagged, size=sum(linked)),
        ]
        misses += _disagreements(run.table, links, docs["en"], docs[lang])
    notes = ["Content words are the nouns, verbs, adjectives and adverbs of spaCy's md pipelines."]
    return run.result("flores", figures, notes, misses)


def _is_content(word: Word) -> bool:
    return word[2] in WORDNET_POS


def _tag(run: Run, lang: str, sentences: list[list[Word]], **config: Any) -> list[Doc]:
    tagger = run.tagger(lang, **config)
    return [tagger.tag_words(words, analysed=run.trained) for words in sentences]


def _coverage(lang: str, sentences: list[list[Word]], docs: list[Doc]) -> Figure:
    lexicons = " ".join(
        lexicon.specifier() for lexicon in wn.lexicons() if lexicon.language == lang
    )
    wordnet = wn.Wordnet(lexicons, expand="") if lexicons else None
    in_wordnet = cache(lambda lemma: bool(wordnet and wordnet.words(lemma)))
    ours, theirs = [], []
    for words, doc in zip(sentences, docs, strict=True):
        content = [index for index, word in enumerate(words) if _is_content(word)]
        ours.append((sum(bool(doc[i]._.polysynset_candidates) for i in content), len(content)))
        theirs.append((sum(in_wordnet(words[i][1]) for i in content), len(content)))
    size = sum(total for _, total in ours)
    return measure(f"{lang} coverage", ours, theirs if wordnet else None, lexicons, size=size)


def _agreement(links: Links, english: list[Doc], other: list[Doc]) -> list[tuple[int, int]]:
    """For each sentence, its links whose ends have one ID, and those whose ends are both tagged."""
    tally = []
    for pairs, source, target in zip(links, english, other, strict=True):
        ends = [(source[i]._.polysynset, target[j]._.polysynset) for i, j in pairs]
        agreed = [left == right for left, right in ends if left and right]
        tally.append((sum(agreed), len(agreed)))
    return tally


def _disagreements(table: Table, links: Links, english: list[Doc], other: list[Doc]) -> list[str]:
    return [
        f"{source[i]} ({table[left].label})  is not  {target[j]} ({table[right].label})"
        for pairs, source, target in zip(links, english, other, strict=True)
        for i, j in pairs
        if (left := source[i]._.polysynset) and (right := target[j]._.polysynset) and left != right
    ]


def _file(corpus: str, lang: str) -> str:
    return f"corpora/{corpus}/{corpus}.{lang}.xz"


def _analyse(run: Run, lang: str) -> list[list[Word]]:
    corpus, step = ("flores", 1) if run.split == "test" else ("wmtnews", DEV_STEP)
    path, name = run.file(_file(corpus, lang)), trained_name(lang)

    def analyse() -> list[list[Word]]:
        docs = load_trained(lang).pipe(islice(read_lines(path), 0, None, step))
        return [[(t.text, t.lemma_, t.pos_) for t in doc if not t.is_space] for doc in docs]

    return _cached(analyse, [path], name, version(name), str(step))


def _links(run: Run, lang: str) -> Links:
    sides = "en", lang
    corpora = [c for c in ALIGNER_CORPORA if all((run.data / _file(c, s)).exists() for s in sides)]
    extra = {side: [run.file(_file(corpus, side)) for corpus in corpora] for side in sides}
    flores = {
        side: [[word[0] for word in words] for words in _analyse(run, side)] for side in sides
    }

    def link() -> Links:
        (source_words, source), (target_words, target) = (
            _number(flores[side] + _tokenise(extra[side], side)) for side in sides
        )
        aligner = align.Aligner.train(source_words, target_words, [(source, target)])
        links = aligner.align(source_words, target_words, (source, target)).best()
        return [links[row] for row in range(len(flores[lang]))]

    code = sorted(Path(align.__file__).parent.glob("*.py"))
    return _cached(link, [*extra["en"], *extra[lang], *code], repr(flores))


def _tokenise(paths: list[Path], lang: str) -> list[list[str]]:
    tokenizer = spacy.blank(lang).tokenizer
    lines = (line for path in paths for line in read_lines(path))
    return [[token.text for token in tokenizer(line) if not token.is_space] for line in lines]


def _number(sentences: list[list[str]]) -> tuple[list[str], Ragged]:
    ids: dict[str, int] = {}
    numbered = [[ids.setdefault(word.lower(), len(ids)) for word in words] for words in sentences]
    return list(ids), Ragged.from_lists(numbered)


def _cached(compute: Callable[[], Any], files: Sequence[Path], *keys: str) -> Any:
    """Keep what is slow and does not depend on the table in the user's cache folder."""
    key = hashlib.sha256(b"".join([*map(Path.read_bytes, files), *map(str.encode, keys)]))
    path = user_cache_path("spacy-polysynset") / f"flores-{key.hexdigest()[:20]}.json"
    if not path.exists():
        with replacing(path) as scratch:
            srsly.write_json(scratch, compute(), indent=0)
    return srsly.read_json(path)
