"""Sense-annotated English as it is published, turned into one JSON row per sentence.

A row has its `doc`, its `tokens` and its `tags`. A tag is a start, an exclusive end, a lemma, a
part of speech, and a WordNet 3.0 synset such as "08420278-n".
"""

import gzip
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any
from xml.etree import ElementTree

from spacy_polysynset.building.wordnet.lexicons import open_wordnet
from spacy_polysynset.evaluate.first_sense import PRINCETON, WORDNET_POS

Row = dict[str, Any]
Files = Mapping[str, bytes]
"""The content of a repository's files, by their paths."""

NOAD_MAP = "manual_map.txt"
GLOSS_FILES = tuple(f"wordnet_gloss_corpus/original_files/{pos}.xml.gz" for pos in ("verb", "adv"))
# SemCor tags a proper name with the sense of one of these.
_KINDS_OF_NAME = {"person", "group", "location"}


class SenseKeys:
    """Finds the synsets of sense keys, and counts the tags that have none."""

    def __init__(self) -> None:
        self._wordnet = open_wordnet(PRINCETON)
        self._by_lemma: dict[str, dict[str, str]] = {}
        self.dropped = 0

    def synsets(self, keys: Iterable[str]) -> dict[str, str]:
        """The synset of each key that WordNet 3.0 has. Satellites are written as adjectives."""
        found = {key: own[key] for key in keys if key in (own := self._senses(key.split("%")[0]))}
        self.dropped += not found
        return found

    def _senses(self, lemma: str) -> dict[str, str]:
        if lemma not in self._by_lemma:
            self._by_lemma[lemma] = {
                sense.metadata().get("identifier") or "": sense.synset().id[-10:].replace("s", "a")
                for sense in self._wordnet.senses(lemma.replace("_", " "))
            }
        return self._by_lemma[lemma]


def semcor(files: Files, senses: SenseKeys) -> Iterator[Row]:
    """From NAF. `keys` has each tag's sense keys, and `ne` the tags of proper names."""
    for path in sorted(files):
        doc = path.partition("/")[2].removesuffix(".naf")
        root = ElementTree.fromstring(files[path])
        terms = {t.attrib["id"]: term for term in root.iter("term") for t in term.iter("target")}
        for _, words in groupby(root.iter("wf"), lambda word: word.attrib["sent"]):
            row: Row = {"doc": doc, "tokens": [], "tags": [], "keys": [], "ne": []}
            for word in words:
                start = len(row["tokens"])
                row["tokens"] += (word.text or "").replace("_", " ").split()
                if (term := terms.get(word.attrib["id"])) is not None:
                    _add_term(row, start, term, senses)
            yield row


def _add_term(row: Row, start: int, term: ElementTree.Element, senses: SenseKeys) -> None:
    if (reference := term.find(".//externalRef[@reftype='lexical_key']")) is None:
        return
    lemma = term.attrib["lemma"]
    keys = (f"{lemma}%{key}" for key in reference.attrib["reference"].split(";"))
    if found := senses.synsets(keys):
        tag = _tag(start, len(row["tokens"]), lemma, found)
        if term.get("pos") == "NNP" and lemma in _KINDS_OF_NAME:
            row["ne"].append(tag)
        else:
            row["tags"].append(tag)
            row["keys"].append(list(found))


def masc(files: Files, senses: SenseKeys) -> Iterator[Row]:
    """From Google's XML. `noad` has its own tags, and `gold` all the synsets that each may be."""
    keys = {}
    for line in files[NOAD_MAP].decode().splitlines():
        sense, _, listed = line.partition("\t")
        keys[sense] = listed.split(",")
    for doc in sorted(path.removesuffix(".xml") for path in files if path != NOAD_MAP):
        for words in _sentences(ElementTree.fromstring(files[f"{doc}.xml"])):
            tokens = [word["text"] for word in words]
            row: Row = {"doc": doc, "tokens": tokens, "tags": [], "gold": [], "noad": []}
            for place, word in enumerate(words):
                if sense := word.get("sense", ""):
                    span = place, place + 1, word["lemma"]
                    pos = WORDNET_POS.get(word["pos"], [None])[0]
                    row["noad"].append([*span, pos, sense.rpartition("/")[2]])
                    if found := senses.synsets(keys.get(sense, ())):
                        row["tags"].append(_tag(*span, found))
                        row["gold"].append(list(dict.fromkeys(found.values())))
            yield row


def _sentences(document: ElementTree.Element) -> list[list[dict[str, str]]]:
    sentences: list[list[dict[str, str]]] = []
    for word in document.iter("word"):
        if not sentences or word.get("break_level") == "SENTENCE_BREAK":
            sentences.append([])
        sentences[-1].append(word.attrib)
    return sentences


def gloss_corpus(files: Files, senses: SenseKeys) -> Iterator[Row]:
    """From Princeton's XML. `part` is def or ex, and `how` is man or auto for each tag."""
    for path in GLOSS_FILES:
        for synset in ElementTree.fromstring(gzip.decompress(files[path])).iter("synset"):
            doc = f"{synset.attrib['ofs']}-{synset.attrib['pos']}"
            for part in synset.iterfind("gloss[@desc='wsd']/*"):
                if part.tag in ("def", "ex") and (tagged := _tagged_gloss(part, senses))["tags"]:
                    yield {"doc": doc, "part": part.tag} | tagged


def _tagged_gloss(part: ElementTree.Element, senses: SenseKeys) -> Row:
    words = [element for element in part.iter() if element.tag in ("wf", "cf")]
    collocations = defaultdict(list)
    for place, word in enumerate(words):
        for name in word.get("coll", "").split(","):
            collocations[name].append(place)
    tokens = ["".join(word.itertext()).strip() for word in words]
    row: Row = {"tokens": tokens, "tags": [], "how": []}
    for place, word in enumerate(words):
        for tagged in word.findall("glob") or [word]:
            places = collocations[tagged.attrib["coll"]] if tagged.tag == "glob" else [place]
            keys = [sense.attrib["sk"] for sense in tagged.findall("id")]
            if keys and (not places or places[-1] - places[0] >= len(places)):
                # Its words are apart, as in "pick it up".
                senses.dropped += 1
            elif keys and (found := senses.synsets(keys)):
                lemma = next(iter(found)).split("%")[0]
                row["tags"].append(_tag(places[0], places[-1] + 1, lemma, found))
                row["how"].append(tagged.get("tag"))
    return row


def _tag(start: int, end: int, lemma: str, synsets: dict[str, str]) -> list:
    first = next(iter(synsets.values()))
    return [start, end, lemma, first[-1], first]
