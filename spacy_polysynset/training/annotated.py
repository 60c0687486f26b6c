"""English text whose senses people tagged: SemCor, MASC, WordNet's glosses and its examples."""

import json
import lzma
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_polysynset._shared.words import normalise
from spacy_polysynset.training.english import English

SEMCOR, MASC, DICTIONARY = range(3)
FILES = "semcor/semcor.jsonl.xz", "masc/masc.jsonl.xz", "wngt/wngt-verb-adv.jsonl.xz"
_TOKEN = re.compile(r"\w+?(?=n't\b)|n't\b|(?<=\w)'\w+|\w+(?:-\w+)*|\S")
_QUOTES = {"``": '"', "''": '"', "`": "'"}
# One of these is grammar if, where every content word was tagged, it was left out this often.
_MAYBE_GRAMMAR = STOP_WORDS | {"according", "going", "like", "near", "ought", "plus", "yes"}
_GRAMMAR_USES, _GRAMMAR_SHARE = 15, 0.3
_PASSAGE_TOKENS = 44


class Target(NamedTuple):
    start: int
    end: int
    lemma: str
    # Numbers in the wordnet, of which any is right. There are none if the word has no sense.
    concepts: list[int]


class Passage(NamedTuple):
    source: int
    tokens: list[str]
    targets: list[Target]


class Annotated(NamedTuple):
    passages: list[Passage]
    # The share of each grammatical form's uses that have no sense.
    senseless: dict[str, float]


def read_annotated(files: Iterable[Path], english: English) -> Annotated:
    """`files` are those that `FILES` names."""
    numbers = {offset: number for number, offset in enumerate(english.wordnet.offsets)}
    semcor, masc, glosses = map(_rows, files)
    senseless = _senseless_shares(semcor)

    def passage(source: int, row: dict[str, Any]) -> Passage:
        gold = row.get("gold") or [[tag[4]] for tag in row["tags"]]
        targets = [
            Target(start, end, normalise(lemma.replace("_", " ")), concepts)
            for (start, end, lemma, *_), names in zip(row["tags"], gold, strict=True)
            if (concepts := [numbers[name] for name in names if name in numbers])
        ]
        if source == SEMCOR:
            targets += _without_sense(row, senseless, english)
        return Passage(source, [_QUOTES.get(token, token) for token in row["tokens"]], targets)

    passages = [
        joined
        for source, rows in [(SEMCOR, semcor), (MASC, masc)]
        for _, document in groupby(rows, lambda row: row["doc"])
        for joined in _joined(passage(source, row) for row in document if row["tags"])
    ]
    passages += [passage(DICTIONARY, row) for row in glosses if row["part"] == "def"]
    passages += _examples(english)
    return Annotated([each for each in passages if each.targets], senseless)


def _rows(file: Path) -> list[dict[str, Any]]:
    with lzma.open(file, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def _is_complete(row: dict[str, Any]) -> bool:
    """In the other documents of SemCor, only verbs are tagged."""
    return not row["doc"].startswith("brownv")


def _untagged(row: dict[str, Any]) -> list[int]:
    tagged = {place for tag in row["tags"] + row["ne"] for place in range(*tag[:2])}
    return [place for place in range(len(row["tokens"])) if place not in tagged]


def _senseless_shares(semcor: list[dict[str, Any]]) -> dict[str, float]:
    tagged: Counter[str] = Counter()
    untagged: Counter[str] = Counter()
    for row in filter(_is_complete, semcor):
        forms = list(map(normalise, row["tokens"]))
        tagged.update(forms[start] for start, end, *_ in row["tags"] if end == start + 1)
        untagged.update(forms[place] for place in _untagged(row) if forms[place] in _MAYBE_GRAMMAR)
    shares = {
        form: n / (n + tagged[form] + 1) for form, n in untagged.items() if n >= _GRAMMAR_USES
    }
    return {form: share for form, share in shares.items() if share >= _GRAMMAR_SHARE}


def _without_sense(row: dict[str, Any], senseless: dict[str, float], english: English) -> list:
    forms = list(map(normalise, row["tokens"]))
    places = [place for place in _untagged(row) if forms[place] in senseless and _is_complete(row)]
    # SemCor also tags as "person" or "location" some names that WordNet has.
    places += [
        place
        for start, end, *_ in row["ne"]
        for place in range(start, end)
        if row["tokens"][place].istitle()
        and not any(written.istitle() for *_, written in english.senses.get(forms[place], ()))
    ]
    return [Target(place, place + 1, forms[place], []) for place in places]


def _joined(sentences: Iterable[Passage]) -> Iterator[Passage]:
    """Join a document's short sentences, so that the network learns to read across them."""
    passage = None
    for sentence in sentences:
        if passage and (shift := len(passage.tokens)) + len(sentence.tokens) <= _PASSAGE_TOKENS:
            passage.tokens.extend(sentence.tokens)
            passage.targets.extend(
                t._replace(start=t.start + shift, end=t.end + shift) for t in sentence.targets
            )
            continue
        if passage:
            yield passage
        passage = sentence
    if passage:
        yield passage


def _examples(english: English) -> Iterator[Passage]:
    wordnet = english.wordnet
    for concept, examples in enumerate(wordnet.examples):
        for example in examples:
            tokens = _TOKEN.findall(example.strip('"'))
            forms = list(map(normalise, tokens))
            lemmas = [{form, *(lemma for lemma, _ in english.inflects(form))} for form in forms]
            targets = [
                Target(start, start + len(words), lemma, [concept])
                for lemma in map(normalise, wordnet.lemmas[concept])
                if (words := lemma.split())
                for start in range(len(tokens) - len(words) + 1)
                if all(word in lemmas[place] for place, word in enumerate(words, start))
            ]
            longest = sorted(targets, key=lambda target: target.start - target.end)[:1]
            yield Passage(DICTIONARY, tokens, longest)
