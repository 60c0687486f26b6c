"""Plain texts that translate each other, but not line by line."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus.inputs import InputFile
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.rows import Corpus, Row
from spacy_polysynset.sentences import Link, Sentence, align_documents, split_sentences
from spacy_polysynset.sentences.paragraphs import separator

# Documents are aligned together, to learn from each other, until they have this many sentences.
_BATCH_SENTENCES = 20_000
_LEAST_PROBABILITY = 0.3
# Two texts are unrelated if they fall short of both: the share of the shorter one that should be
# rightly linked, and their links' mean probability.
_RELATED_SHARE, _RELATED_PROBABILITY = 0.55, 0.8


@dataclass
class _Document:
    files: dict[str, str]
    sentences: dict[str, list[Sentence]]
    # The language that each of the others is aligned to, and those links.
    source: str
    links: dict[str, list[Link]] = field(default_factory=dict)


def read_documents(
    name: str, documents: Sequence[dict[str, InputFile]], options: ReadOptions
) -> Corpus:
    """Read documents, each of which has a file per language."""

    def read(skipped: Counter[str]) -> Iterator[Row]:
        for batch in _batches(documents, options):
            _align(batch, skipped)
            for document in batch:
                yield from _rows(document, skipped)

    files = [file.path for sides in documents for file in sides.values()]
    languages = dict.fromkeys(language for sides in documents for language in sides)
    return Corpus(name, files, list(languages), read)


def _batches(
    documents: Sequence[dict[str, InputFile]], options: ReadOptions
) -> Iterator[list[_Document]]:
    batch, size = [], 0
    wanted = base_language(options.source_lang or "en")
    for sides in documents:
        sentences = {
            language: split_sentences(read_lines(file, options.encoding), language)
            for language, file in sides.items()
        }
        source = max(sides, key=lambda k: (bool(sentences[k]), base_language(k) == wanted))
        batch.append(_Document({k: str(file) for k, file in sides.items()}, sentences, source))
        size += len(sentences[source])
        if size >= _BATCH_SENTENCES:
            yield batch
            batch, size = [], 0
    yield batch


def _align(batch: list[_Document], skipped: Counter[str]) -> None:
    by_languages = defaultdict(list)
    for document in batch:
        for language in document.files:
            if language != document.source:
                by_languages[document.source, language].append(document)
    for languages, documents in by_languages.items():
        texts = [[document.sentences[k] for k in languages] for document in documents]
        aligned = align_documents(texts, languages)
        for document, pair, links in zip(documents, texts, aligned, strict=True):
            links = [link for link in links if link.source and link.target]
            if _are_related(links, min(map(len, pair))):
                sure = [link for link in links if link.probability >= _LEAST_PROBABILITY]
                document.links[languages[1]] = sure
            else:
                source, target = map(document.files.get, languages)
                skipped[f"files that do not seem to translate {source} ({target})"] += 1


def _are_related(links: list[Link], shorter: int) -> bool:
    right = sum(link.probability * min(len(link.source), len(link.target)) for link in links)
    sureness = sum(link.probability for link in links)
    return right >= _RELATED_SHARE * shorter or sureness > _RELATED_PROBABILITY * len(links)


def _rows(document: _Document, skipped: Counter[str]) -> Iterator[Row]:
    """Cut the source wherever no language's link goes on."""
    left = Counter({language: len(own) for language, own in document.sentences.items()})
    starting = {k: {link.source.start: link for link in own} for k, own in document.links.items()}
    inner = {place for own in document.links.values() for link in own for place in link.source[1:]}
    cuts = (place for place in range(left[document.source] + 1) if place not in inner)
    for start, end in pairwise(cuts):
        sides = {document.source: list(range(start, end))}
        for language, by_start in starting.items():
            links = [by_start[place] for place in range(start, end) if place in by_start]
            # Part of a row is no translation of it.
            if sum(len(link.source) for link in links) == end - start:
                sides[language] = [place for link in links for place in link.target]
        if len(sides) > 1:
            left.subtract({language: len(places) for language, places in sides.items()})
            yield _row(document, sides)
    skipped.update({f"sentences without a translation ({k})": n for k, n in (+left).items()})


def _row(document: _Document, sides: dict[str, list[int]]) -> Row:
    texts, lines = {}, {}
    for language, places in sides.items():
        own = document.sentences[language]
        pieces = (own[place].text for place in places)
        texts[language] = reduce(lambda text, more: text + separator(text, more) + more, pieces)
        lines[language] = own[places[0]].line
    origin = document.files[document.source], lines[document.source]
    return Row(texts, *origin, files=document.files, lines=lines)
