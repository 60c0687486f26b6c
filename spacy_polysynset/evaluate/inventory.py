"""WordNet as the sense inventory of a benchmark."""

from collections.abc import Iterable
from dataclasses import dataclass

import wn
from spacy.tokens import Token

from spacy_polysynset.building.wordnet.lexicons import open_wordnet
from spacy_polysynset.evaluate.first_sense import PRINCETON, ranked_senses


@dataclass(frozen=True)
class Sense:
    ili: str
    key: str
    gloss: str


class WordNetSenses(dict[tuple[str, str], list[Sense]]):
    """WordNet 3.0's senses of each (lemma, part of speech), most frequent first."""

    def __init__(self) -> None:
        self.wordnet = open_wordnet(PRINCETON)

    def __missing__(self, word: tuple[str, str]) -> list[Sense]:
        self[word] = [_describe(sense) for sense in ranked_senses(self.wordnet, *word)]
        return self[word]


def _describe(sense: wn.Sense) -> Sense:
    synset = sense.synset()
    key = sense.metadata().get("identifier") or ""
    return Sense(synset.ili or "", key, synset.definition() or "")


def tagged_sense(tokens: Iterable[Token], senses: list[Sense]) -> Sense | None:
    """The one of `senses` that the pipe gave to a word, if any."""
    by_ili = {sense.ili: sense for sense in senses if sense.ili}
    ilis = (token._.polysynset_ili for token in tokens)
    return next((by_ili[ili] for ili in ilis if ili in by_ili), None)


def describe_miss(words: Iterable[Token], given: Sense, gold: Iterable[Sense], linked: bool) -> str:
    first, *_ = words
    doc, origin = first.doc, "ours" if linked else "first sense"
    return (
        f"{doc[max(first.i - 12, 0) : first.i]} *{doc[first.i : first.i + 12]}\n"
        f"   {origin}: {given.gloss}\n   gold: {' / '.join(sense.gloss for sense in gold)}"
    )
