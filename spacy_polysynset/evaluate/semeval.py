"""The archives of SemEval-2010 Task 3 (Lefever and Hoste 2010), and its scorer."""

import html
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from spacy_polysynset.errors import PolysynsetError

FOLDER = "wsd/semeval2010-task3"
LANGUAGES = ("es", "fr", "it", "nl", "de")

Item = tuple[str, int]
"""A noun, and the number of one of its sentences."""

Gold = dict[str, int]
"""How many translators chose each translation; 0 for a part of a compound."""


@dataclass
class NounInContext:
    text: str
    # Where the first use of the noun starts.
    head: int

    def __str__(self) -> str:
        return f"{self.text[: self.head][-80:]}*{self.text[self.head :][:80]}"


def read_sentences(archive: Path) -> dict[Item, NounInContext]:
    # The files look like XML, but one has a bare ampersand.
    pattern = re.compile(r'<instance id="(\d+)">\s*<context>(.*?)</context>', re.DOTALL)
    sentences = {}
    for path, text in _members(archive):
        for number, context in pattern.findall(text):
            context = html.unescape(context)
            plain = re.sub("</?head>", "", context)
            sentences[path.stem, int(number)] = NounInContext(plain, context.index("<head>"))
    return dict(sorted(sentences.items()))


def read_gold(archive: Path) -> dict[str, dict[Item, Gold]]:
    """The translators' choices, by language."""
    gold: dict[str, dict[Item, Gold]] = {}
    for _, lang, item, entries in _lines(archive):
        pairs = (entry.replace("'", "").rsplit(" ", 1) for entry in entries)
        # Where an entry repeats, the last count stands, as in the published figures.
        gold.setdefault(lang, {})[item] = {translation: int(count) for translation, count in pairs}
    return gold


def read_answers(archive: Path, kind: str) -> dict[str, dict[Item, list[str]]]:
    """The organisers' baseline answers of one kind, "best" or "oof", by language."""
    answers: dict[str, dict[Item, list[str]]] = {}
    for path, lang, item, entries in _lines(archive):
        if kind in path.parts:
            answers.setdefault(lang, {})[item] = entries
    return answers


def best(answers: Sequence[str], gold: Gold) -> float:
    return _credit(answers, gold) / len(answers) if answers else 0.0


def out_of_five(answers: Sequence[str], gold: Gold) -> float:
    return _credit(answers[:5], gold)


def _credit(answers: Sequence[str], gold: Gold) -> float:
    return sum(gold[answer] or 1 for answer in answers if answer in gold) / sum(gold.values())


def _lines(archive: Path) -> Iterator[tuple[PurePosixPath, str, Item, list[str]]]:
    for path, text in _members(archive):
        # One baseline file labels its lines with the wrong noun, so the file's name decides.
        noun = path.stem.split("_")[0]
        for lang, number, rest in re.findall(r"\.n\.(\w+) (\d+) :::? ?(.*)", text.lower()):
            entries = [entry.strip() for entry in rest.split(";") if entry.strip()]
            yield path, lang, (noun, int(number)), entries


def _members(archive: Path) -> Iterator[tuple[PurePosixPath, str]]:
    try:
        with zipfile.ZipFile(archive) as members:
            for name in members.namelist():
                if not name.startswith("__MACOSX"):
                    # Two baseline files are not UTF-8; the published figures count that as misses.
                    yield PurePosixPath(name), members.read(name).decode("utf-8-sig", "replace")
    except zipfile.BadZipFile:
        raise PolysynsetError(f"{archive} is damaged. Run: polysynset evaluate fetch") from None
