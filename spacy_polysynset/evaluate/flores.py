"""Coverage of content words, and agreement between languages, on FLORES-200."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import wn
from spacy.tokens import Doc, Span

from spacy_polysynset.corpus.languages import macrolanguage
from spacy_polysynset.evaluate.figures import Figure, Result, mean_ratio, measure
from spacy_polysynset.evaluate.flores_corpus import (
    LANGUAGES,
    AnalysedWord,
    analyse,
    content_word_note,
    read_sentences,
)
from spacy_polysynset.evaluate.flores_links import Links, aligner_corpora, content_links
from spacy_polysynset.evaluate.run import NO_CONTEXT, Run

# The paper's languages, beside English.
MEAN_LANGUAGES = ("de", "fr", "es", "it", "nl", "el")


class Tagged(NamedTuple):
    """What the pipe made of a content word."""

    word: AnalysedWord
    # Whether each of its tokens has candidates, and whether they also lie in one word or phrase.
    is_touched: bool
    is_covered: bool
    synset: str


Side = list[dict[int, Tagged]]
"""For each sentence, its content words by their places."""


def evaluate(run: Run) -> Result:
    """Tag each side alone. Agreement is with English, over the aligner's links."""
    langs = run.languages(LANGUAGES[run.split])
    sides = list(dict.fromkeys(["en", *langs]))
    notes = [content_word_note(sides)]
    words, tagged, plain = {}, {}, {}
    for lang in sides:
        sentences, tagger = read_sentences(run, lang), run.tagger(lang)
        words[lang] = analyse(lang, sentences)
        docs = list(tagger.nlp.pipe(sentences))
        tagged[lang] = _read_tags(words[lang], docs)
        tagger.drop_context()
        plain[lang] = _read_tags(words[lang], tagger.pipe.pipe(docs))

    figures = [figure for lang in langs for figure in _coverage(lang, tagged[lang])]
    if len(figures) > len(langs):
        notes.append(
            "A word is covered when one word or phrase of the table holds it all. In pieces, it "
            "is enough that each of its tokens has candidates."
        )
    misses = [
        f"{lang} no candidates: {each.word.text}"
        for lang in langs
        for sentence in tagged[lang]
        for each in sentence.values()
        if not each.is_covered
    ]
    ours, theirs, label = {}, {}, cache(run.table.label)
    for lang in [lang for lang in langs if lang != "en"]:
        links = content_links(run, words, lang)
        ends = _tagged_ends(links, tagged["en"], tagged[lang])
        ours[lang] = _agreement(ends)
        theirs[lang] = _agreement(_tagged_ends(links, plain["en"], plain[lang]))
        size, linked = sum(map(len, ends)), list(map(len, links))
        both = np.column_stack([ours[lang][:, 1], linked])
        figures += [
            measure(f"en-{lang} agreement", ours[lang], theirs[lang], NO_CONTEXT, size=size),
            measure(f"en-{lang} links with both ends tagged", both, size=sum(linked)),
        ]
        misses += [
            "  is not  ".join(f"{end.word.text} ({label(end.synset)})" for end in pair)
            for pairs in ends
            for pair in pairs
            if pair[0].synset != pair[1].synset
        ]
    if len(averaged := [lang for lang in MEAN_LANGUAGES if lang in ours]) > 1:
        tally, baseline = (np.hstack([side[lang] for lang in averaged]) for side in (ours, theirs))
        name, size = f"mean agreement, {' '.join(averaged)}", int(tally[:, 1::2].sum())
        figures.append(measure(name, tally, baseline, NO_CONTEXT, statistic=mean_ratio, size=size))
    if corpora := dict.fromkeys(name for lang in ours for name in aligner_corpora(run, lang)):
        notes.append(f"The links come from our aligner, trained also on {', '.join(corpora)}.")
    return run.result("flores", figures, notes, misses)


def coverage(run: Run, lang: str) -> list[Figure]:
    sentences = read_sentences(run, lang)
    docs = run.tagger(lang).nlp.pipe(sentences)
    return list(_coverage(lang, _read_tags(analyse(lang, sentences), docs)))


def _read_tags(sentences: list[list[AnalysedWord]], docs: Iterable[Doc]) -> Side:
    return [
        {i: _read_tag(word, word.tokens(doc)) for i, word in enumerate(words) if word.is_content}
        for words, doc in zip(sentences, docs, strict=True)
    ]


def _read_tag(word: AnalysedWord, tokens: Span) -> Tagged:
    first, *rest = (token._ for token in tokens)
    is_touched = all(token.polysynset_candidates for token in [first, *rest])
    is_covered = is_touched and all(token.polysynset_continues for token in rest)
    return Tagged(word, is_touched, is_covered, first.polysynset if is_covered else "")


def _coverage(lang: str, side: Side) -> Iterator[Figure]:
    lexicons = " ".join(
        lexicon.specifier() for lexicon in wn.lexicons() if macrolanguage(lexicon.language) == lang
    )
    wordnet = wn.Wordnet(lexicons, expand="") if lexicons else None
    in_wordnet = cache(lambda lemma: bool(wordnet and wordnet.words(lemma)))
    ours, in_pieces, theirs = [], [], []
    for words in (sentence.values() for sentence in side):
        ours.append((sum(each.is_covered for each in words), len(words)))
        in_pieces.append((sum(each.is_touched for each in words), len(words)))
        theirs.append((sum(in_wordnet(each.word.lemma) for each in words), len(words)))
    size = sum(map(len, side))
    yield measure(f"{lang} coverage", ours, theirs if wordnet else None, lexicons, size=size)
    if in_pieces != ours:
        yield measure(f"{lang} coverage, in pieces", in_pieces, size=size)


def _tagged_ends(links: Links, english: Side, other: Side) -> list[list[tuple[Tagged, Tagged]]]:
    """For each sentence, the ends of those links whose ends are both tagged."""
    return [
        [(source[i], target[j]) for i, j in pairs if source[i].synset and target[j].synset]
        for pairs, source, target in zip(links, english, other, strict=True)
    ]


def _agreement(ends: list[list[tuple[Tagged, Tagged]]]) -> np.ndarray:
    return np.array([(sum(a.synset == b.synset for a, b in pairs), len(pairs)) for pairs in ends])
