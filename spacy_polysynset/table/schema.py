"""What a table holds, as typed records, and where in its archive each one goes.

A build fills a `Contents`, and `pack` turns that into entries. `StoredContents` reads the same
records back one at a time, so that a pipeline unpacks only what it uses. A record's fields are
the names of its entries, in their stored order.
"""

from collections.abc import Iterator
from dataclasses import MISSING, dataclass, field, fields, replace
from typing import Any

import numpy as np

from spacy_polysynset._shared.archive import Archive, prefixed
from spacy_polysynset._shared.ragged import Ragged, offsets_of
from spacy_polysynset.table.choices import PARTS_OF_SPEECH, Choices
from spacy_polysynset.table.deferred import Record, deferred
from spacy_polysynset.table.lexicon import Lexicon

IDS, _SYNSET_VECTORS, _WORD_VECTORS = "synsets/ids", "synsets/vectors", "word_vectors"
_CONCEPTS, _BY_MEMBER, _BY_SYNSET = "concepts", "concepts/by_member", "concepts/by_synset"
# These take a language, and some a target language after it.
LEXICON, _SENSES, _LISTED = "{}/lexicon", "{}/senses", "{}/concepts"
_INTO, _LOOSE = "{}/into/{}", "{}/loose/{}"
_ENCODER, _ENCODER_INTO = "encoder/{}", "encoder/{}/into/{}"
_ENCODER_SENSES, _ENCODER_CONCEPTS = "encoder/{}/senses", "encoder/{}/concepts"


@dataclass(frozen=True)
class WordClues:
    """What each word of a language says as part of a context."""

    # Its row in the table's word vectors, which all languages share.
    vector_rows: np.ndarray
    # The stored log-odds that it adds to each part of speech of the word after it, and before it.
    pos_after: np.ndarray
    pos_before: np.ndarray


@dataclass(frozen=True)
class Usage:
    """How the corpus uses a language's members and units."""

    # How often it has each member; and each unit that has members, tagged or not.
    counts: np.ndarray
    uses: np.ndarray
    # Per member: the distance from its unit to the unit whose spelling stands for it.
    shown: np.ndarray
    # Per member: 1 if it has a capital in this sense ("Turkey"), -1 if not, 0 if unknown.
    case: np.ndarray


@dataclass(frozen=True)
class Concepts:
    """The WordNet concepts that a table's senses may stand for."""

    # Per concept: its interlingual index, its place in `PARTS_OF_SPEECH`, and its topics.
    ilis: list[str]
    pos: np.ndarray
    vectors: np.ndarray
    # The pivot's members choose among their own word's concepts; the rest among their synset's.
    # These two get their `pos` and `vectors` from the fields above when they are read.
    by_member: Choices
    by_synset: Choices


@dataclass(frozen=True)
class EncoderTerm:
    """What an encoder adds to the log-odds of the options of one `Choices`."""

    # In multiples of `step`. They meet a unit's vector from `first_column` on.
    directions: np.ndarray
    # Each option's row in `directions`, and in `shifts`, which are stored log-odds.
    rows: np.ndarray
    first_column: int
    step: float
    shifts: np.ndarray


@dataclass(frozen=True)
class EncoderPart:
    """All that one language needs to tag with an encoder, but for the network."""

    # A unit's vector is the network's output, less `centre`, times `projection`.
    centre: np.ndarray
    projection: np.ndarray
    senses: EncoderTerm
    concepts: EncoderTerm | None
    # By target language.
    translations: dict[str, EncoderTerm]


@dataclass(frozen=True)
class LanguageContents:
    lexicon: Lexicon
    # The groups are units, the options members, and the outcomes synsets.
    senses: Choices
    clues: WordClues
    usage: Usage


@dataclass(frozen=True)
class Contents:
    """A whole table, but for its `meta`."""

    # Per synset. Number 0 stands for no sense, and its ID is empty.
    ids: list[str]
    synset_vectors: np.ndarray
    word_vectors: np.ndarray
    # The pivot comes first.
    languages: dict[str, LanguageContents]
    # By source and target language: from members to members, and from units to rarer units.
    translations: dict[tuple[str, str], Choices]
    loose_translations: dict[tuple[str, str], Choices]
    concepts: Concepts | None = None
    # By language: the concepts that its own wordnets list for each unit.
    listed_concepts: dict[str, Ragged] = field(default_factory=dict)
    encoder: dict[str, EncoderPart] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class _PackedChoices:
    """A `Choices` without the vectors that it shares with others."""

    outcomes: np.ndarray
    bias: np.ndarray
    pos: np.ndarray | None = None
    # Only the slots whose bit is set in `filled`. Format 1 has every slot, and no `filled`.
    weights: np.ndarray | None = None
    own_vectors: np.ndarray | None = None
    topic_weight: float
    temperature: float
    limit: int
    filled: np.ndarray | None = None
    sizes: np.ndarray


@dataclass(frozen=True)
class _PackedLists:
    sizes: np.ndarray
    values: np.ndarray


def pack(contents: Contents) -> dict[str, Any]:
    """Return the entries by name. Their order counts towards the table's fingerprint."""
    entries: dict[str, Any] = {_SYNSET_VECTORS: contents.synset_vectors}
    for folder, choices in _models(contents):
        entries |= _pack_choices(folder, choices)
    if concepts := contents.concepts:
        entries |= prefixed(_CONCEPTS, vars(concepts) | {"by_member": None, "by_synset": None})
        entries |= _pack_choices(_BY_MEMBER, replace(concepts.by_member, pos=None))
        entries |= _pack_choices(_BY_SYNSET, replace(concepts.by_synset, pos=None))
    for language, lists in contents.listed_concepts.items():
        packed = _PackedLists(lists.lengths.astype(np.int32), lists.values)
        entries |= prefixed(_LISTED.format(language), vars(packed))
    entries |= {IDS: contents.ids, _WORD_VECTORS: contents.word_vectors}
    for language, own in contents.languages.items():
        entries |= prefixed(LEXICON.format(language), own.lexicon.pack())
        entries |= prefixed(language, vars(own.clues) | vars(own.usage))
    for language, part in contents.encoder.items():
        entries |= _pack_encoder(language, part)
    return entries


def _models(contents: Contents) -> Iterator[tuple[str, Choices]]:
    for language, own in contents.languages.items():
        yield _SENSES.format(language), own.senses
    for folder, models in ((_INTO, contents.translations), (_LOOSE, contents.loose_translations)):
        for pair, choices in models.items():
            yield folder.format(*pair), choices


def _pack_choices(folder: str, choices: Choices) -> dict[str, Any]:
    own = {part.name: getattr(choices, part.name) for part in fields(choices)}
    del own["offsets"], own["vectors"]
    packed = _PackedChoices(**own, sizes=np.diff(choices.offsets).astype(np.int32))
    if choices.weights is not None:
        is_filled = choices.weights != 0
        packed = replace(packed, weights=choices.weights[is_filled], filled=np.packbits(is_filled))
    return prefixed(folder, vars(packed))


def _pack_encoder(language: str, part: EncoderPart) -> dict[str, Any]:
    terms: dict[str, EncoderTerm | None] = {
        _ENCODER_INTO.format(language, target): term for target, term in part.translations.items()
    }
    terms[_ENCODER_CONCEPTS.format(language)] = part.concepts
    terms[_ENCODER_SENSES.format(language)] = part.senses
    entries: dict[str, Any] = {}
    for folder, term in terms.items():
        entries |= prefixed(folder, vars(term) if term else {})
    space = {"centre": part.centre, "projection": part.projection}
    return entries | prefixed(_ENCODER.format(language), space)


class StoredContents:
    """The records in an archive. Each call unpacks its own anew; None means that there is none."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive

    def ids(self) -> list[str]:
        return self.archive[IDS]

    def synset_vectors(self) -> np.ndarray:
        return self.archive[_SYNSET_VECTORS]

    def word_vectors(self) -> np.ndarray:
        return self.archive[_WORD_VECTORS]

    def lexicon(self, language: str) -> Lexicon:
        folder = LEXICON.format(language)
        known = {} if f"{folder}/is_matched" in self.archive else {"is_matched": None}

        def read(name: str) -> Any:
            value = self.archive[f"{folder}/{name}"]
            return Lexicon.unpack_lemmas(value) if name == "lemma_of" else value

        return deferred(Lexicon, read, **known)

    def clues(self, language: str) -> WordClues:
        return self.record(WordClues, language)

    def usage(self, language: str) -> Usage:
        return self.record(Usage, language)

    def senses(self, language: str) -> Choices:
        """The outcomes' vectors are left out: they are `synset_vectors`."""
        return self._choices(_SENSES.format(language))

    def member_synsets(self, language: str) -> np.ndarray:
        """The outcomes of `senses`, without unpacking its model."""
        return self.archive[f"{_SENSES.format(language)}/outcomes"]

    def unit_sizes(self, language: str) -> np.ndarray:
        """How many members each unit has, likewise."""
        return self.archive[f"{_SENSES.format(language)}/sizes"]

    def translations(self, source: str, target: str) -> Choices | None:
        folder = _INTO.format(source, target)
        return self._choices(folder) if self.has(folder) else None

    def loose_translations(self, source: str, target: str) -> Choices | None:
        folder = _LOOSE.format(source, target)
        return self._choices(folder) if self.has(folder) else None

    def concepts(self) -> Concepts | None:
        if not self.has(_CONCEPTS):
            return None
        by_member, by_synset = map(self._choices, (_BY_MEMBER, _BY_SYNSET))
        concepts = self.record(Concepts, _CONCEPTS, by_member=by_member, by_synset=by_synset)

        def completed(choices: Choices) -> Choices:
            pos = np.eye(len(PARTS_OF_SPEECH), dtype=np.uint8)[concepts.pos[choices.outcomes]]
            return replace(choices, pos=pos, vectors=concepts.vectors)

        return replace(concepts, by_member=completed(by_member), by_synset=completed(by_synset))

    def listed_concepts(self, language: str) -> Ragged | None:
        if not self.has(folder := _LISTED.format(language)):
            return None
        packed = self.record(_PackedLists, folder)
        return Ragged(packed.values, offsets_of(packed.sizes)) if len(packed.values) else None

    def encoder(self, language: str, targets: list[str]) -> EncoderPart:
        def term(folder: str) -> EncoderTerm | None:
            return self.record(EncoderTerm, folder) if self.has(folder) else None

        into = {target: term(_ENCODER_INTO.format(language, target)) for target in targets}
        return self.record(
            EncoderPart,
            _ENCODER.format(language),
            senses=self.record(EncoderTerm, _ENCODER_SENSES.format(language)),
            concepts=term(_ENCODER_CONCEPTS.format(language)),
            translations={target: found for target, found in into.items() if found},
        )

    def has(self, folder: str) -> bool:
        return bool(self.archive.names(f"{folder}/"))

    def record(self, kind: type[Record], folder: str, **known: Any) -> Record:
        """Read the fields that are not `known`. Only those with a default may be absent."""
        described: Any = kind
        for part in fields(described):
            name = f"{folder}/{part.name}"
            if part.name not in known and (part.default is MISSING or name in self.archive):
                known[part.name] = self.archive[name]
        return kind(**known)

    def deferred(self, kind: type[Record], folder: str, **known: Any) -> Record:
        """The same, with each field read when it is first used."""
        return deferred(kind, lambda name: self.archive[f"{folder}/{name}"], **known)

    def _choices(self, folder: str) -> Choices:
        packed = self.record(_PackedChoices, folder)
        own = vars(packed).copy()
        del own["sizes"], own["filled"]
        if packed.filled is not None:
            is_filled = np.unpackbits(packed.filled).view(bool)
            own["weights"] = np.zeros(len(is_filled), np.int16)
            own["weights"][is_filled.nonzero()] = packed.weights
        return Choices(offsets=offsets_of(packed.sizes), **own)
