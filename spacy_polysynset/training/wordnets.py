"""Wordnets, read whole from their WN-LMF files."""

import lzma
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wn import lmf

POS_NUMBERS = {"n": 0, "v": 1, "a": 2, "s": 2, "r": 3}
_BROADER = {"hypernym", "instance_hypernym"}
# An opposite's gloss would pull a concept the wrong way.
_UNRELATED = {"antonym"}


@dataclass(frozen=True)
class WordNet:
    """The English wordnet. A concept's number is its place in the first group of lists."""

    ilis: list[str]
    # Such as "02330245-n", as annotated corpora name them.
    offsets: list[str]
    pos: list[int]
    categories: list[str]
    glosses: list[str]
    examples: list[list[str]]
    lemmas: list[list[str]]
    hypernyms: list[list[int]]
    related: list[list[int]]
    # Each lemma's concepts with their counts in SemCor, in WordNet's order.
    senses: dict[str, list[tuple[int, int]]]
    # The lemmas and parts of speech of forms such as "mice".
    irregular: dict[str, list[tuple[str, int]]]


def read_english(file: Path) -> WordNet:
    lexicon = _lexicon(file)
    synsets = lexicon["synsets"]
    numbers = {synset["id"]: number for number, synset in enumerate(synsets)}
    related = [_targets(synset, numbers) for synset in synsets]
    entries = [(entry, sense) for entry in lexicon["entries"] for sense in entry["senses"]]
    concept_of = {sense["id"]: numbers[sense["synset"]] for _, sense in entries}
    lemma_of = {sense["id"]: entry["lemma"]["writtenForm"] for entry, sense in entries}
    senses, irregular = defaultdict(list), defaultdict(list)
    for _, sense in entries:
        count = sum(count["value"] for count in sense.get("counts", ()))
        senses[lemma_of[sense["id"]]].append((concept_of[sense["id"]], count))
        related[concept_of[sense["id"]]] += _targets(sense, concept_of)
    for entry in lexicon["entries"]:
        lemma = entry["lemma"]["writtenForm"], POS_NUMBERS[entry["lemma"]["partOfSpeech"]]
        for form in entry.get("forms", ()):
            irregular[form["writtenForm"]].append(lemma)
    return WordNet(
        ilis=[synset["ili"] for synset in synsets],
        offsets=[synset["id"][-10:].replace("-s", "-a") for synset in synsets],
        pos=[POS_NUMBERS[synset["partOfSpeech"]] for synset in synsets],
        categories=[synset["lexfile"] for synset in synsets],
        glosses=[synset["definitions"][0]["text"] for synset in synsets],
        examples=[[each["text"] for each in synset.get("examples", ())] for synset in synsets],
        lemmas=[[lemma_of[member] for member in synset["members"]] for synset in synsets],
        hypernyms=[_targets(synset, numbers, _BROADER) for synset in synsets],
        related=[sorted(set(others)) for others in related],
        senses=dict(senses),
        irregular=dict(irregular),
    )


def listed_words(file: Path) -> Iterator[tuple[str, str]]:
    """Yield each word of a wordnet with the interlingual index of each of its concepts."""
    lexicon = _lexicon(file)
    ilis = {synset["id"]: synset["ili"] for synset in lexicon["synsets"]}
    for entry in lexicon["entries"]:
        for sense in entry["senses"]:
            yield entry["lemma"]["writtenForm"], ilis[sense["synset"]]


def _targets(item: dict[str, Any], numbers: dict[str, int], kinds: set[str] | None = None) -> list:
    return [
        numbers[relation["target"]]
        for relation in item.get("relations", ())
        if (relation["relType"] in kinds if kinds else relation["relType"] not in _UNRELATED)
    ]


def _lexicon(file: Path) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, "wordnet.xml")
        plain.write_bytes(lzma.decompress(file.read_bytes()))
        return lmf.load(plain, progress_handler=None)["lexicons"][0]
