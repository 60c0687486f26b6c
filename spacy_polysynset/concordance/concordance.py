"""Finding rows by their words or by their senses."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Self

import numpy as np
from zlib_ng import zlib_ng

from spacy_polysynset._shared.table_files import concordance_path
from spacy_polysynset.concordance import postings
from spacy_polysynset.concordance.hits import Hits, Uses, WordHits, joined
from spacy_polysynset.concordance.marking import Marker
from spacy_polysynset.concordance.phrases import PhraseFinder, Slot
from spacy_polysynset.concordance.rows import Block, Example, StoredRow, StoredSentence
from spacy_polysynset.concordance.storage import Store, unpack
from spacy_polysynset.concordance.vocabulary import CorpusWords
from spacy_polysynset.errors import PolysynsetError, TableError
from spacy_polysynset.table import Table
from spacy_polysynset.table.language import LanguagePart

__all__ = ["Concordance", "Uses", "stored_members"]


def stored_members(part: LanguagePart, synset: int) -> np.ndarray:
    """Return a synset's members in the order by which the index numbers them from 1."""
    return np.sort(part.members_in(synset))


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
        self.files: list[str] = meta["files"]
        self._segments: dict[str, int] = meta["segments"]
        self._longest: int = meta["longest"]
        self._commonest: dict[str, list[int]] = meta.get("commonest", {})
        # In the order that numbers them here. A table on a base may have more, in another order.
        self.languages = [name for name in self._segments if name != postings.SENSES]
        # A language's tokens as they were written, by the numbers that `Columns.forms` has.
        self.forms = cache(lambda name: self._store.json(f"{name}/forms"))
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
        numbers = range(self._segments[postings.SENSES])
        segments = [postings.Segment(self._store, postings.SENSES, number) for number in numbers]
        for synset_id in synset_ids:
            if synset_id not in self.table:
                raise PolysynsetError(f"The table has no synset {synset_id!r}.")
            parts = [segment.read(self.table.numbers[synset_id]) for segment in segments]
            rows, anchors, *members = joined(parts, 2 + len(self.languages))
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

    def find(
        self,
        language: str,
        terms: Sequence[Sequence[int]],
        variants: Mapping[int, Mapping[int, Sequence[int]]] | None = None,
    ) -> Hits:
        """Find the runs of words that have one of the given terms in each place.

        `variants` narrows the terms of some places to some of their words.
        """
        counts = self._terms[language][2]
        commonest, variants = self._commonest.get(language, []), variants or {}
        slots = [Slot(at, own, variants.get(at, {}), commonest) for at, own in enumerate(terms)]
        slots.sort(key=lambda slot: counts[list(slot.terms)].sum())
        finder = PhraseFinder(slots, self._rows, self._longest)
        segment = partial(postings.Segment, self._store, language)
        return WordHits(
            language, len(terms), self._segments[language], lambda n: finder(segment(n))
        )

    def rows(self, numbers: Iterable[int]) -> Iterator[StoredRow]:
        for number, block in self._blocks(numbers):
            sentences, at = {}, number - block.rows.start
            for language, columns in block.row(number):
                name = self.languages[language]
                sentences[name] = StoredSentence(columns, at, self.forms(name), self.files)
            origins = {name: (own.file, own.line) for name, own in sentences.items()}
            file, line = next(iter(origins.values()))
            yield StoredRow(number, file, line, sentences, origins if self.has_origins else {})

    def origins(self, numbers: Iterable[int], language: str = "") -> Iterator[tuple[str, int]]:
        """Yield each row's file and line in a language, much sooner than `rows` does.

        Without a language, or without `has_origins`, they are those of `Example`.
        """
        wanted = self.languages.index(language) if language else 0
        for number, block in self._blocks(numbers):
            side, at = block.sides.get(wanted, block.sides[0]), number - block.rows.start
            yield self.files[side.files[at]], int(side.lines[at])

    @property
    def has_origins(self) -> bool:
        """Whether each language of a row has its own file and line."""
        return self._store.version > 1

    def blocks(self) -> Iterator[Block]:
        """Yield all rows in their stored blocks, whose sides are numbered as `languages` are."""
        row = 0
        while row < len(self):
            ((_, block),) = self._blocks([row])
            row = block.rows.stop
            yield block

    def _blocks(self, numbers: Iterable[int]) -> Iterator[tuple[int, Block]]:
        query = "SELECT * FROM sentences WHERE first_row <= ? ORDER BY first_row DESC LIMIT 1"
        block = None
        for row in map(int, numbers):
            if not 0 <= row < len(self):
                raise PolysynsetError(f"There is no row {row}. They run from 0 to {len(self) - 1}.")
            if block is None or row not in block.rows:
                start, content = self._store.first(query, row)
                try:
                    block = Block(start, content, self._store.version)
                except zlib_ng.error as error:  # type: ignore[misc]
                    raise self._store.damaged(error) from error
            yield row, block

    def marker(self, hits: Hits, synsets: Collection[int]) -> Marker:
        """`synsets` are the numbers of those whose members count as translations of the hits."""
        form_terms = {name: own[0] for name, own in self._terms.items()}
        return Marker(self.table, form_terms, hits, synsets)

    def highlighted(
        self, rows: Iterable[int], hits: Hits, senses: Sequence[Uses], synsets: Collection[int] = ()
    ) -> Iterator[Example]:
        """Yield rows with their hits marked, and with those of `senses` that the hits have."""
        mark = self.marker(hits, {*synsets, *(self.table.numbers[s.synset_id] for s in senses)})
        senses = [uses for uses in senses if uses.hits]
        for row in self.rows(rows):
            marked, anchors = mark(row)
            ids = [
                uses.synset_id
                for uses in (senses if anchors else ())
                if not anchors.isdisjoint(uses.hits.places_in(row.number))
            ]
            yield row.example(marked, ids)
