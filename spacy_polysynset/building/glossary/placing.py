"""Finding each glossary entry's synset: the one it names, one it fits, or a new one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations, count
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.words import normalise
from spacy_polysynset.building.base.draft import Draft
from spacy_polysynset.building.base.new_senses import blended, concept_key, is_own_key
from spacy_polysynset.building.base.stock import Stock
from spacy_polysynset.building.glossary.vocabulary import Vocabulary
from spacy_polysynset.building.senses.ids import hashed_id
from spacy_polysynset.corpus.glossary.entries import REMOVE, Entry
from spacy_polysynset.errors import CorpusError
from spacy_polysynset.table import Table
from spacy_polysynset.table.choices import PARTS_OF_SPEECH


class Placed(NamedTuple):
    entry: Entry
    # The first is the entry's own. It fits any others as well.
    synsets: list[int]
    is_new: bool = False


class _NewSynset(NamedTuple):
    key: str
    vector: np.ndarray
    id: str
    pos: int


@dataclass
class Placer:
    stock: Stock
    drafts: Mapping[str, Draft]
    vocabularies: Mapping[str, Vocabulary]
    base: Table
    # The table that the build replaces, whose own IDs last.
    previous: Table | None
    new: list[_NewSynset] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.numbers = dict(zip(self.stock.ids, count(), strict=False))
        self.numbers.pop("")
        self._new_keys: dict[str, int] = {}
        # What earlier entries have made of each language's units.
        self._added: dict[tuple[str, int], Counter[int]] = defaultdict(Counter)

    def extended(self) -> Stock:
        if not self.new:
            return self.stock
        keys, vectors, ids, pos = zip(*self.new, strict=True)
        return self.stock.with_concepts(keys, np.array(vectors), ids, pos)

    def place(self, entry: Entry) -> Placed:
        name = entry.synset or entry.name
        if name in self.numbers:
            placed = Placed(entry, [self.numbers[name]])
        else:
            placed = self._as_before(entry) or self._by_members(entry)
        for language, texts in entry.terms.items() if entry.action != REMOVE else ():
            for text in texts:
                self._added[language, self._unit(language, text)][placed.synsets[0]] += 1
        return placed

    def _as_before(self, entry: Entry) -> Placed | None:
        """Give the entry the ID that an earlier build made for it, whatever the base has now."""
        previous, keys = self.previous, list(_keys(entry))
        old = previous.dictionary if previous else None
        name = entry.synset or entry.name
        if previous and old:
            if name in previous:
                key = old.keys[old.offsets[previous.numbers[name]]]
                if is_own_key(key) and not self._has(key):
                    return self._create(entry, key, name)
            for key in [] if entry.synset else keys:
                if key in old.numbers and not self._has(key):
                    known = previous.ids[old.synsets[old.numbers[key]]]
                    if known not in self.numbers:
                        return self._create(entry, key, known)
        for key in keys if entry.synset else ():
            if name in (_name(texts[0], key, 0) for texts in entry.terms.values()):
                return self._create(entry, key, name)
        if entry.synset:
            raise CorpusError(
                f"{entry.place}: the base has no synset {name!r}. `polysynset lookup` shows IDs."
            )
        return None

    def _by_members(self, entry: Entry) -> Placed:
        senses = {
            language: sum((self._synsets(language, text) for text in texts), Counter[int]())
            for language, texts in entry.terms.items()
        }
        known = [own for own in senses.values() if own]
        shared = set.intersection(*map(set, known)) if known else set()
        # One word cannot show which of its senses is meant, nor that another word shares it.
        if len(known) == 1 < len(senses) and (
            len(shared) > 1 or any(k in self.base.languages for k in senses if not senses[k])
        ):
            shared = set()
        if shared:
            ranked = sorted(shared, key=lambda k: (-np.prod([own[k] for own in known]), k))
            return Placed(entry, ranked)
        key = next((key for key in _keys(entry) if not self._has(key)), "")
        key = key or concept_key("glossary", repr(entry.terms), str(len(self.numbers)))
        word = next(iter(entry.terms.values()))[0]
        names = (_name(word, key, attempt) for attempt in count())
        free = (k for k in names if k not in self.numbers and k not in (self.previous or ()))
        return self._create(entry, key, next(free))

    def _has(self, key: str) -> bool:
        return key in self._new_keys or key in self.stock.dictionary.numbers

    def _create(self, entry: Entry, key: str, name: str) -> Placed:
        dictionary, means, votes = self.stock.dictionary, [], np.ones(len(PARTS_OF_SPEECH))
        for language, texts in entry.terms.items():
            concepts, weights = self.drafts[language].concepts_of(self._unit(language, texts[0]))
            if weights.any():
                weights = weights / weights.sum()
                means.append(weights @ dictionary.vectors[concepts])
                votes *= np.bincount(dictionary.pos[concepts].clip(0), weights, len(votes)) + 0.05
        given = [i for i, pos in enumerate(PARTS_OF_SPEECH) if entry.pos.upper().startswith(pos)]
        # A concept without a part of speech is inflected as a noun, which most terms are.
        pos = given[0] if given else int(votes.argmax()) or -1
        vector = blended(np.reshape(means, (-1, dictionary.vectors.shape[1])))
        number = len(self.stock.ids) + len(self.new)
        self.numbers[name] = self._new_keys[key] = number
        self.new.append(_NewSynset(key, vector, name, pos))
        return Placed(entry, [number], is_new=True)

    def _unit(self, language: str, text: str) -> int:
        return self.vocabularies[language].unit(text, self.drafts[language])

    def _synsets(self, language: str, text: str) -> Counter[int]:
        unit = self._unit(language, text)
        concepts, weights = self.drafts[language].concepts_of(unit)
        found = self._added[language, unit].copy()
        synsets = self.stock.dictionary.synsets[concepts].tolist()
        for synset, weight in zip(synsets, weights.tolist(), strict=True):
            found[synset] += weight  # type: ignore[assignment]
        return +found


def _keys(entry: Entry) -> Iterator[str]:
    """Any two of its main terms may name an entry, so that a further language changes no ID."""
    mains = [f"{language} {normalise(texts[0])}" for language, texts in entry.terms.items()]
    for pair in combinations(mains, min(2, len(mains))):
        yield concept_key("glossary", *sorted(pair))


def _name(word: str, key: str, attempt: int) -> str:
    return hashed_id(normalise(word), "", key, attempt)
