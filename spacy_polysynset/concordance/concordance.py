"""Finding rows by their words or by their senses."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from spacy_polysynset._shared.table_files import concordance_path
from spacy_polysynset.concordance import postings
from spacy_polysynset.concordance.rows import Block, Example, StoredRow, StoredSentence
from spacy_polysynset.concordance.storage import Store, unpack
from spacy_polysynset.concordance.vocabulary import NO_TERM, CorpusWords
from spacy_polysynset.errors import PolysynsetError, TableError
from spacy_polysynset.table import Table
from spacy_polysynset.table.language import LanguagePart

_NOTHING = np.zeros(0, np.uint32)
_MAX_BITS_EACH = 4096


def stored_members(part: LanguagePart, synset: int) -> np.ndarray:
    """Return a synset's members in the order by which the index numbers them from 1."""
    return np.sort(part.by_synset[synset])


@dataclass(frozen=True)
class Hits:
    """Occurrences in corpus order: of `length` words in `language`, or else of tagged units."""

    rows: np.ndarray
    # The place among the row's words; for a tagged unit, its anchor.
    places: np.ndarray
    language: str = ""
    length: int = 0

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def _opens_row(self) -> np.ndarray:
        return np.r_[True, self.rows[1:] != self.rows[:-1]][: len(self)]

    @property
    def row_count(self) -> int:
        return int(np.count_nonzero(self._opens_row))

    def distinct_rows(self) -> np.ndarray:
        return self.rows[np.flatnonzero(self._opens_row)]

    def places_in(self, row: int) -> list[int]:
        # A needle of another type would have the whole array converted.
        start, end = self.rows.searchsorted(np.array([row, row + 1], self.rows.dtype))
        return self.places[start:end].tolist()


class Uses(NamedTuple):
    """Where one synset is used, and by which member of each language (see `stored_members`)."""

    synset_id: str
    hits: Hits
    members: dict[str, np.ndarray]

    def where(self, language: str, members: Sequence[int]) -> "Uses":
        column = self.members.get(language, _NOTHING)
        keep = np.flatnonzero(np.isin(column, members, kind="sort"))
        hits = Hits(self.hits.rows[keep], self.hits.places[keep])
        return Uses(self.synset_id, hits, {k: column[keep] for k, column in self.members.items()})


def merged(parts: Sequence[Hits]) -> Hits:
    if len(parts) == 1:
        return parts[0]
    rows = np.concatenate([_NOTHING, *(part.rows for part in parts)])
    order = rows.argsort(kind="stable")
    return Hits(rows[order], np.concatenate([_NOTHING, *(part.places for part in parts)])[order])


class Concordance:
    """The rows that a table was built from. It is read-only, and may be shared by threads."""

    def __init__(self, path: str | Path, table: Table) -> None:
        self.table = table
        self._store = Store(Path(path).resolve())
        meta = self._store.json("meta")
        if meta["fingerprint"] != table.fingerprint:
            self.close()
            raise TableError(
                f"{path} belongs to another build of the table. Build the table again, or delete "
                "this file to do without examples."
            )
        self._rows: int = meta["rows"]
        self._files: list[str] = meta["files"]
        self._segments: dict[str, int] = meta["segments"]
        self._longest: int = meta["longest"]
        # In the order that numbers them here. A table on a base may have more, in another order.
        self.languages = [name for name in self._segments if name != postings.SENSES]
        self._forms = [self._store.json(f"{name}/forms") for name in self.languages]
        self._terms = {name: unpack(self._store.entry(f"{name}/terms")) for name in self.languages}

    @classmethod
    def for_table(cls, folder: str | Path) -> Self:
        """Open the table in `folder` and the concordance beside it."""
        return cls(concordance_path(folder), Table(folder))

    def __len__(self) -> int:
        return self._rows

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def examples(
        self,
        synset_id: str,
        member: tuple[str, str] | list[tuple[str, str]] | None = None,
        *,
        limit: int | None = 20,
        offset: int = 0,
    ) -> list[Example]:
        """Return the rows that use a synset, in corpus order.

        `member` is a language and one of `Synset.members`. It keeps the uses that have this
        member; a list keeps those that have all.
        """
        uses = self.uses(synset_id)
        for language, text in [member] if isinstance(member, tuple) else member or ():
            uses = self.with_member(uses, language, text)
        rows = uses.hits.distinct_rows()[offset:][:limit]
        return list(self.highlighted(rows, uses.hits, [uses]))

    def uses(self, synset_id: str) -> Uses:
        return next(self.uses_of([synset_id]))

    def uses_of(self, synset_ids: Iterable[str]) -> Iterator[Uses]:
        """Yield the uses of each synset; soonest if they come in the table's order."""
        segments = list(self._index(postings.SENSES))
        for synset_id in synset_ids:
            if synset_id not in self.table:
                raise PolysynsetError(f"The table has no synset {synset_id!r}.")
            parts = [segment.read(self.table.numbers[synset_id]) for segment in segments]
            rows, anchors, *members = _joined(parts, 2 + len(self.languages))
            by_language = dict(zip(self.languages, members, strict=True))
            yield Uses(synset_id, Hits(rows, anchors), by_language)

    def with_member(self, uses: Uses, language: str, text: str) -> Uses:
        part = self.table.part(language)
        members = stored_members(part, self.table.numbers[uses.synset_id]).tolist()
        wanted = [n for n, member in enumerate(members, 1) if part.name(member) == text]
        return uses.where(part.language, wanted)

    def corpus_words(self, language: str) -> CorpusWords | None:
        if language not in self.languages:
            return None
        return CorpusWords(self._store.json(f"{language}/rare_words"), *self._terms[language][1:])

    def find(self, language: str, terms: Sequence[Sequence[int]]) -> Hits:
        """Find the runs of words that have one of the given terms in each place."""
        counts = self._terms[language][2]
        rarest_first = sorted(enumerate(terms), key=lambda item: counts[list(item[1])].sum())
        parts = [self._find_in(segment, rarest_first) for segment in self._index(language)]
        rows, places = _joined(parts, 2)
        return Hits(rows, places, language, len(terms))

    def _find_in(
        self, segment: postings.Segment, terms: list[tuple[int, Sequence[int]]]
    ) -> list[np.ndarray]:
        if len(terms) == 1 and len(terms[0][1]) == 1:
            return segment.read(terms[0][1][0])
        # Each occurrence becomes one number: the row, then where the phrase would end in it.
        bits = (self._longest + len(terms)).bit_length()
        kind = np.uint32 if self._rows << bits < 1 << 32 else np.uint64
        ends: np.ndarray | None = None
        for place, options in terms:
            found = []
            for rows, places in filter(None, map(segment.read, options)):
                numbers: np.ndarray = rows.astype(kind, copy=False)
                numbers <<= bits
                numbers += places
                numbers += len(terms) - 1 - place
                found.append(numbers)
            if not found:
                return []
            ends = _in_order(found) if ends is None else _common(ends, found)
            if not len(ends):
                return []
        assert ends is not None
        return [ends >> bits, (ends & (1 << bits) - 1) - (len(terms) - 1)]

    def _index(self, name: str) -> Iterator[postings.Segment]:
        return (postings.Segment(self._store, name, n) for n in range(self._segments[name]))

    def rows(self, numbers: Iterable[int]) -> Iterator[StoredRow]:
        for number, block in self._blocks(numbers):
            at, sentences = number - block.rows.start, {}
            for language, side in block.sides.items():
                columns = side.between(at, at + 1)
                if len(columns.forms):
                    name = self.languages[language]
                    sentences[name] = StoredSentence(columns, self._forms[language])
            yield StoredRow(number, self._files[block.files[at]], int(block.lines[at]), sentences)

    def origins(self, numbers: Iterable[int]) -> Iterator[tuple[str, int]]:
        """Yield the file and line of each row, much sooner than `rows` does."""
        for number, block in self._blocks(numbers):
            at = number - block.rows.start
            yield self._files[block.files[at]], int(block.lines[at])

    def _blocks(self, numbers: Iterable[int]) -> Iterator[tuple[int, Block]]:
        query = "SELECT * FROM sentences WHERE first_row <= ? ORDER BY first_row DESC LIMIT 1"
        block = None
        for row in map(int, numbers):
            if not 0 <= row < len(self):
                raise PolysynsetError(f"There is no row {row}. They run from 0 to {len(self) - 1}.")
            if block is None or row not in block.rows:
                try:
                    block = Block(*self._store.first(query, row))
                except zlib.error as error:
                    raise self._store.damaged(error) from error
            yield row, block

    def marked(self, row: StoredRow, hits: Hits) -> tuple[dict[str, set[int]], list[int]]:
        """Return the places of a row's hits in each language, and the anchors of the tagged."""
        language, places = hits.language or self.table.pivot, hits.places_in(row.number)
        if not places:
            found = []
        elif hits.language:
            form_terms = self._terms[language][0]
            words = np.flatnonzero(form_terms[row.sentences[language].forms] != NO_TERM)
            found = [set(range(words[p], words[p + hits.length - 1] + 1)) for p in places]
        else:
            found = list(map(row.sentences[language].anchored_at, places))
        marked: dict[str, set[int]] = defaultdict(set)
        for tokens in found:
            for name, counterparts in row.counterparts(language, tokens).items():
                marked[name] |= counterparts
        anchors = [row.anchor_of(language, tokens) for tokens in found]
        return marked, [anchor for anchor in anchors if anchor is not None]

    def highlighted(
        self, rows: Iterable[int], hits: Hits, senses: Sequence[Uses]
    ) -> Iterator[Example]:
        """Yield rows with their hits marked, and with those of `senses` that the hits have."""
        for row in self.rows(rows):
            marked, anchors = self.marked(row, hits)
            ids = [
                uses.synset_id
                for uses in (senses if anchors else ())
                if not set(anchors).isdisjoint(uses.hits.places_in(row.number))
            ]
            yield row.example(marked, ids)


def _joined(segments: list[list[np.ndarray]], width: int) -> list[np.ndarray]:
    columns = zip(*filter(None, segments), strict=True)
    return list(map(np.concatenate, columns)) or [_NOTHING] * width


def _in_order(parts: list[np.ndarray]) -> np.ndarray:
    return parts[0] if len(parts) == 1 else np.sort(np.concatenate(parts), kind="stable")


def _common(few: np.ndarray, parts: list[np.ndarray]) -> np.ndarray:
    """Return those of `few` that one of `parts` has. Each is sorted, and no number repeats."""
    low, high = min(part[0] for part in [few, *parts]), max(part[-1] for part in [few, *parts])
    if high - low > _MAX_BITS_EACH * len(few):
        many = _in_order(parts)
        return few[many.take(many.searchsorted(few), mode="clip") == few]
    # Where both words are frequent, a set of bits is quicker than searching or merging.
    bitmap = np.zeros((high - low) // 8 + 1, np.uint8)
    for part in parts:
        np.add.at(bitmap, *_byte_and_bit(part - low))
    byte, bit = _byte_and_bit(few - low)
    return few[np.flatnonzero(bitmap.take(byte) & bit != 0)]


def _byte_and_bit(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return (numbers >> 3).astype(np.intp), np.uint8(1) << (numbers.astype(np.uint8) & 7)
