"""The ELEXIS parallel sense-annotated corpus (Martelli et al. 2021)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.evaluate.first_sense import WORDNET_POS
from spacy_polysynset.evaluate.run import Run, Word

LANGUAGES = ("en", "es", "it", "nl", "pt")
NO_SENSE = {"", "non-content-word", "sense-not-found"}


@dataclass
class Annotation:
    """The sense that people gave to a noun, verb, adjective or adverb."""

    position: int
    lemma: str
    pos: str
    sense: str
    in_phrase: bool


@dataclass
class AnnotatedSentence:
    text: str
    # As written: Italian "del" is one word here, though the corpus analyses it as "di il".
    words: list[Word] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)
    # The (form, lemma) of each word that is not such a contraction.
    forms: list[tuple[str, str]] = field(default_factory=list)


def read_split(run: Run, lang: str) -> dict[int, AnnotatedSentence]:
    """Sentences 1, 5, 9... are for tuning, and 3, 7, 11... for testing."""
    lines = read_lines(run.file(f"wsd/elexis/elexis-wsd-{lang}_corpus.conllu"))
    remainder = 1 if run.split == "dev" else 3
    return {number: _parse(block) for number, block in blocks(lines) if number % 4 == remainder}


def blocks(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and the lines of each sentence."""
    for _, group in groupby(lines, lambda line: bool(line.strip())):
        block = list(group)
        if number := _comment(block, "sent_id").split(".")[0]:
            yield int(number), block


def _comment(block: list[str], key: str) -> str:
    prefix = f"# {key} = "
    return next((line.removeprefix(prefix) for line in block if line.startswith(prefix)), "")


def _parse(block: list[str]) -> AnnotatedSentence:
    sentence = AnnotatedSentence(_comment(block, "text"))
    contraction, first, last = "", 0, 0
    for line in block:
        if line.startswith("#"):
            continue
        number, form, lemma, pos, *_, misc = line.split("\t")
        pos = "X" if pos == "_" else pos
        if "-" in number:
            contraction, (first, last) = form, map(int, number.split("-"))
            continue
        if int(number) > last:
            sentence.words.append((form, lemma, pos))
            sentence.forms.append((form, lemma))
        elif int(number) == first:
            sentence.words.append((contraction, lemma, pos))
        extras = dict(extra.partition("=")[::2] for extra in misc.split("|"))
        if pos in WORDNET_POS and (sense := extras.get("WSD", "")) not in NO_SENSE:
            position = len(sentence.words) - 1
            sentence.annotations.append(Annotation(position, lemma, pos, sense, "MWE" in extras))
    return sentence
