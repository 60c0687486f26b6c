"""Tokenised text, with or without labels. It is independent of any table's words and phrases."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from spacy_polysynset._shared.archive import Archive, write_archive
from spacy_polysynset._shared.ragged import Ragged, expand, offsets_of
from spacy_polysynset.building.shards.shard import separated
from spacy_polysynset.corpus.tokens import Tokenizer
from spacy_polysynset.table.lexicon import BOUNDARY_ID, Lexicon, Units
from spacy_polysynset.tagging.readers.student import UnitSequence
from spacy_polysynset.training.annotated import Passage

# A teacher's vectors are stored in whole multiples of this.
CONTEXT_STEP = 1 / 16
UNLABELLED = -1
_MAX_RIGHT = 4


@dataclass(frozen=True)
class TokenisedText:
    # The first form is empty, and stands before, between and after the passages.
    forms: list[str]
    tokens: np.ndarray
    # Per token: the teacher's vector for its unit.
    contexts: np.ndarray | None = None
    # Or, on the first token of a tagged unit: its right concepts, and how many tokens it has.
    concepts: np.ndarray | None = None
    lengths: np.ndarray | None = None

    @classmethod
    def of(cls, forms: Sequence[str], passages: Ragged) -> Self:
        return cls(["", *forms], separated(passages, passages.values + 1))

    @classmethod
    def from_lines(cls, language: str, lines: Iterable[str]) -> Self:
        tokenizer = Tokenizer(language)
        passages = tokenizer.encode(lines)
        return cls.of(tokenizer.forms, passages)

    @classmethod
    def from_annotated(cls, passages: Sequence[Passage], numbers: np.ndarray) -> Self:
        """`numbers` has a table's number for each of WordNet's concepts."""
        ids: dict[str, int] = {}
        rows = [[ids.setdefault(token, len(ids)) for token in each.tokens] for each in passages]
        text = cls.of(list(ids), Ragged.from_lists(rows))
        concepts = np.full((len(text.tokens), _MAX_RIGHT), UNLABELLED, np.int32)
        lengths = np.zeros(len(text.tokens), np.int8)
        for first, passage in zip(np.flatnonzero(text.tokens == 0) + 1, passages, strict=False):
            for start, end, _, right in passage.targets:
                own = numbers[right[:_MAX_RIGHT]] if right else [0]
                concepts[first + start, : len(own)], lengths[first + start] = own, end - start
        return replace(text, concepts=concepts, lengths=lengths)

    @classmethod
    def joined(cls, texts: Sequence[Self]) -> Self:
        """Join texts that have the same forms and the same kind of labels."""
        labels = zip(*((text.contexts, text.concepts, text.lengths) for text in texts), strict=True)
        own = (parts[0] if parts[0] is None else np.concatenate(parts) for parts in labels)
        return cls(texts[0].forms, np.concatenate([text.tokens for text in texts]), *own)

    def parts(self, size: int) -> list[Self]:
        """Deal the passages into texts of about `size` tokens, each a fair sample of the whole."""
        edges, count = np.flatnonzero(self.tokens == 0), len(self.tokens) // size + 1
        return [self.passages(edges[:-1][i::count] + 1, edges[1:][i::count]) for i in range(count)]

    @classmethod
    def load(cls, file: Path) -> Self:
        return cls(**Archive.open(file).section())

    def save(self, file: Path) -> None:
        write_archive(file, {name: part for name, part in vars(self).items() if part is not None})

    def passages(self, starts: np.ndarray, ends: np.ndarray) -> Self:
        """Return some stretches of tokens, each as a passage."""
        places = expand(starts, ends)[0]
        # Place 0 holds the empty form, and no label.
        places = np.insert(places, offsets_of(ends - starts), 0)
        labels = self.contexts, self.concepts, self.lengths
        own = (part if part is None else part[places] for part in labels)
        return type(self)(self.forms, self.tokens[places], *own)

    def units(self, lexicon: Lexicon) -> tuple[UnitSequence, Units]:
        used = np.unique(self.tokens).tolist()
        word_of, capitals = np.zeros((2, len(self.forms)), np.int64)
        word_of[used] = [lexicon.word_id(self.forms[form]) for form in used]
        capitals[used] = [self.forms[form][:1].isupper() for form in used]
        word_of[0] = BOUNDARY_ID
        words = word_of[self.tokens]
        units = lexicon.segment(words)
        docs = (self.tokens == 0).cumsum() - (self.tokens == 0)
        first = self.tokens[units.start]
        return UnitSequence(
            lexicon.surfaces(units, words), capitals[first] > 0, docs[units.start]
        ), units
