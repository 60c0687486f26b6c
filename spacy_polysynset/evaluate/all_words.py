"""English all-words WSD, in the framework of Raganato, Camacho-Collados and Navigli (2017)."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.evaluate.figures import Result, f1, measure
from spacy_polysynset.evaluate.first_sense import PRINCETON, WORDNET_POS
from spacy_polysynset.evaluate.inventory import WordNetSenses, describe_miss, tagged_sense
from spacy_polysynset.evaluate.run import Run, Word

UNIVERSAL_POS = {".": "PUNCT", "PRT": "PART", "CONJ": "CCONJ"}
PUBLISHED = {"UKB": 67.3, "IMS": 68.5, "GlossBERT": 77.0, "ConSeC": 82.0}


@dataclass
class MarkedWord:
    id: str
    lemma: str
    pos: str
    tokens: slice


def evaluate(run: Run) -> Result:
    """Score `polysynset_ili` on semeval2007 (dev) or ALL (test), analysed and blank."""
    name = "ALL" if run.split == "test" else "semeval2007"
    lines = read_lines(run.file(f"wsd/all-words/{name}.gold.key.txt"))
    keys = {fields[0]: fields[1:] for line in lines if (fields := line.split())}
    inventory, tagger = WordNetSenses(), run.tagger("en")
    words, marked = zip(*read_sentences(run.file(f"wsd/all-words/{name}.data.xml")), strict=True)
    docs, blank_docs = (
        list(tagger.pipe.pipe(tagger.make_docs(words, analysed=analysed)))
        for analysed in (True, False)
    )
    rows, blank_rows, misses = [], [], []
    for instances, doc, blank_doc in zip(marked, docs, blank_docs, strict=True):
        for instance in instances:
            senses = inventory[instance.lemma, instance.pos]
            gold = [sense for sense in senses if sense.key in keys[instance.id]]
            first = senses[0] if senses else None
            linked = tagged_sense(doc[instance.tokens], senses)
            given = linked or first
            rows.append((given in gold, first in gold, bool(linked), instance.id, instance.pos))
            if given and given not in gold:
                misses.append(describe_miss(doc[instance.tokens], given, gold, bool(linked)))
            ilis = (token._.polysynset_ili for token in blank_doc[instance.tokens])
            ili = next(filter(None, ilis), None)
            blank_rows.append((any(sense.ili == ili for sense in gold), bool(ili), True))

    ours, theirs, covered, ids, pos = map(np.array, zip(*rows, strict=True))
    parts = {f"F1, {tag}": pos == tag for tag in WORDNET_POS if tag in pos}
    sets = {"F1": np.ones(len(ids), bool)}
    if name == "ALL":
        sets["F1 without semeval2007"] = ~np.char.startswith(ids, "semeval2007")
    figures = [
        measure(part, ours[kept], theirs[kept], "first sense")
        for part, kept in (sets | parts).items()
    ]
    figures[0].references = PUBLISHED if name == "ALL" else {}
    blank = np.array(blank_rows)
    always = np.column_stack([theirs, np.ones((len(ids), 2))])
    figures += [
        measure("coverage", covered),
        *(
            measure(f"{part}, blank", blank[kept], always[kept], "first sense", statistic=f1)
            for part, kept in sets.items()
        ),
        measure("answered, blank", blank[:, 1]),
    ]
    notes = [
        "A word that the table links to none of its senses falls back to the first sense.",
        "Blank: the pipe sees the tokens alone, and nothing falls back. A word without an ILI is "
        "unanswered, which lowers recall but not precision; any ILI but a gold one is wrong. The "
        "first sense still knows the lemma and part of speech.",
    ]
    if name == "ALL":
        notes.append("IMS, GlossBERT and ConSeC train on SemCor; semeval2007 is our tuning set.")
    return run.result("all-words", figures, notes, misses, pipeline="gold", wordnet=PRINCETON)


def read_sentences(path: Path) -> Iterator[tuple[list[Word], list[MarkedWord]]]:
    """Yield each sentence's words and instances, with "old age" as two words."""
    try:
        corpus = ElementTree.parse(path)
    except ElementTree.ParseError as error:
        raise PolysynsetError(f"{path}: {error}. Run: polysynset evaluate fetch") from None
    for sentence in corpus.iter("sentence"):
        words: list[Word] = []
        instances = []
        for element in sentence:
            lemma, pos = element.attrib["lemma"], element.attrib["pos"]
            texts = (element.text or lemma).split()
            lemmas = lemma.split("_") if len(texts) > 1 else [lemma.replace("_", " ")]
            if element.tag == "instance":
                tokens = slice(len(words), len(words) + len(texts))
                instances.append(MarkedWord(element.attrib["id"], lemma, pos, tokens))
            for text, part in zip(
                texts, lemmas if len(lemmas) == len(texts) else texts, strict=True
            ):
                words.append((text, part, UNIVERSAL_POS.get(pos, pos)))
        yield words, instances
