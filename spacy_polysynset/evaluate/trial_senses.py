"""The sense inventory and labels of the paper's experiment: ours, or a user's in its layout."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from spacy_polysynset.building.wordnet.lexicons import open_wordnet
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.evaluate.first_sense import PRINCETON, first_sense
from spacy_polysynset.evaluate.run import Run
from spacy_polysynset.evaluate.semeval import LANGUAGES, Item
from spacy_polysynset.evaluate.tsv import PACKAGE_DATA, numbered_rows

MODEL_LABELLED = "The sense inventory and the sentences' labels are model-labelled."
NO_SENSE = {"", "-"}


class TrialSenses:
    """The senses of the trial nouns, those their translations can express, and the gold labels."""

    def __init__(self, run: Run, folder: Path | None, items: Container[Item]) -> None:
        self.notes = [] if folder else [MODEL_LABELLED]
        self._folder = folder.resolve() if folder else PACKAGE_DATA / "trial-senses"
        self._run = run
        self.senses: dict[str, set[str]] = defaultdict(set)
        for _, (word, sense) in self._read("senses", "word", "sense"):
            self.senses[word].add(sense)

        self._expressed: dict[tuple[str, str, str], frozenset[str]] = defaultdict(frozenset)
        rows = self._read("inventory", "word", "lang", "translation", "senses")
        for place, (word, lang, text, listed) in rows:
            if lang not in LANGUAGES:
                raise PolysynsetError(f"{place}: {lang!r} is not one of {', '.join(LANGUAGES)}.")
            senses = self._known(place, word, map(str.strip, listed.split(",")))
            self._expressed[word, lang, _key(text)] |= senses

        self.gold: dict[Item, str] = {}
        rows = self._read("labels", "word", "instance", "label_a", "label_b", "label_c")
        for place, (word, number, *labels) in rows:
            if not number.isdecimal() or (word, int(number)) not in items:
                raise PolysynsetError(f"{place}: the trial has no sentence {word} {number}.")
            if agreed := [s for s in self._known(place, word, labels) if labels.count(s) >= 2]:
                self.gold[word, int(number)] = agreed[0]
            else:
                self.notes.append(f"No two labels agree on {word} {number}, so it is left out.")

    def expressed(self, noun: str, lang: str, translation: str) -> frozenset[str]:
        return self._expressed[noun, lang, _key(translation)]

    def commonest_is_right(self) -> list[bool]:
        """GS-MFS, which always answers a noun's commonest gold sense."""
        counts = Counter((word, label) for (word, _), label in self.gold.items())
        commonest = {word: label for (word, label), _ in reversed(counts.most_common())}
        return [commonest[word] == label for (word, _), label in self.gold.items()]

    def first_sense_is_right(self) -> list[bool]:
        """PWN-MFS, which always answers a noun's first sense in WordNet."""
        wordnet = open_wordnet(PRINCETON)
        first = {
            word: label
            for _, (word, synset, label) in self._read("wordnet", "word", "synset", "sense")
            if (sense := first_sense(wordnet, word, "NOUN"))
            and sense.synset().id.endswith(f"-{synset}")
        }
        return [first.get(word) == label for (word, _), label in self.gold.items()]

    def _read(self, name: str, *columns: str) -> Iterator[tuple[str, list[str]]]:
        path = self._run.file(self._folder / f"{name}.tsv")
        for line, cells in numbered_rows(path, *columns).items():
            yield f"{path}:{line}", [cell.lower() for cell in cells]

    def _known(self, place: str, word: str, labels: Iterable[str]) -> frozenset[str]:
        senses = frozenset(labels) - NO_SENSE
        if unknown := senses - self.senses[word]:
            raise PolysynsetError(f"{place}: senses.tsv has no sense {min(unknown)!r} of {word!r}.")
        return senses


def _key(translation: str) -> str:
    """The task's gold is lower-case and, as scored, has no apostrophes."""
    return re.sub("['’]", "", unicodedata.normalize("NFC", translation.lower()))
