"""The extension attributes. Tokens store the tags; spans and docs read them from the tokens."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, Span, Token

from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.table import Table

DEFAULT_ATTRIBUTE = "polysynset"
# `token._.name` is `doc.user_data[_EXTENSION, name, token.idx, None]`, at ten times the cost.
_EXTENSION = "._."
_SHARED_CHARACTERS = 5000
# How many tokens apart the parts of a split verb may be.
_MAX_SPLIT = 100
# An assigned ID's concept is looked up here. The attributes outlive a pipe, and its table must not.
_TABLES_IN_USE = WeakValueDictionary[int, Table]()

Candidates = tuple[tuple[str, float], ...]
# A tagged word or phrase: its first and end token, its first and end character, ID, score, ILI.
Unit = tuple[int, int, int, int, str, float, str]


class Tags(NamedTuple):
    """One item for each token that has candidates."""

    # The place of its doc in a batch, and its first character.
    docs: np.ndarray
    characters: np.ndarray
    candidates: list[Candidates]
    ilis: list[str]
    ili_scores: list[float]
    continues: np.ndarray
    is_partial: np.ndarray


def set_extensions(attribute: str = DEFAULT_ATTRIBUTE) -> None:
    """Register the attributes, to read saved docs in a process that has no pipe."""
    Attributes(attribute).register()


def note_table(table: Table) -> None:
    _TABLES_IN_USE[id(table)] = table


def _likeliest_concept(synset: str) -> tuple[str, float]:
    for table in reversed(list(_TABLES_IN_USE.values())):
        if synset in table:
            return next(iter(table.concepts_of(table.numbers[synset])[0]), ("", 0.0))
    return "", 0.0


class _TokenKeys(dict[int, tuple]):
    """The keys of a token's attributes, by its first character.

    Short docs share them, which saves memory and much work for the garbage collector.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._names = list(names)

    def __missing__(self, at: int) -> tuple:
        keys = tuple([(_EXTENSION, name, at, None) for name in self._names])
        if at < _SHARED_CHARACTERS:
            self[at] = keys
        return keys


class Attributes:
    """The names that one pipe writes: `name`, `name_score` and so on."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.score = f"{name}_score"
        self.candidates = f"{name}_candidates"
        self.ili = f"{name}_ili"
        self.ili_score = f"{name}_ili_score"
        # True on all but the first token of a phrase or a split verb.
        self.continues = f"{name}_continues"
        # True on a compound that the table lacks, and that has the tag of its head.
        self.partial = f"{name}_partial"
        self.all_spans = f"{name}s"
        # Not None, which Matcher cannot compare.
        self._shared = {
            name: "",
            self.score: 0.0,
            self.candidates: (),
            self.ili: "",
            self.ili_score: 0.0,
        }
        self._defaults = self._shared | {self.continues: False, self.partial: False}
        self._token_keys = _TokenKeys(self._shared)
        self._first_token = {(_EXTENSION, key, 0, None): v for key, v in self._defaults.items()}

    @property
    def assigns(self) -> list[str]:
        return [
            *(f"token._.{name}" for name in self._defaults),
            *(f"span._.{name}" for name in self._shared),
            f"doc._.{self.all_spans}",
        ]

    def register(self) -> None:
        if not self.name.isidentifier():
            raise PolysynsetError(f"The attribute must be a Python name, not '{self.name}'.")
        default, _, getter, _ = Token.get_extension(self.name) or ("", None, None, None)
        is_ours = isinstance(getattr(getter, "__self__", None), Attributes)
        if not is_ours and (getter or default not in ("", None)):
            raise PolysynsetError(
                f"Other code has registered token._.{self.name}. "
                'Choose another name, such as config={"attribute": "my_sense"}.'
            )
        for name, default in self._defaults.items():
            Token.set_extension(name, default=default, force=True)
        for name in self._shared:
            Span.set_extension(name, getter=partial(self._span_value, name), force=True)
        Token.set_extension(self.name, getter=self._synset, setter=self._assign, force=True)
        getter = partial(self._span_value, self.name)
        Span.set_extension(self.name, getter=getter, setter=self._assign_span, force=True)
        Doc.set_extension(self.all_spans, getter=self.spans, force=True)

    def _synset(self, token: Token) -> str:
        store: dict = token.doc.user_data
        return store.get((_EXTENSION, self.name, token.idx, None), "")

    def _assign(self, token: Token, synset: str | None) -> None:
        store: dict = token.doc.user_data
        key = _EXTENSION, self.name, token.idx, None
        # `Doc.from_json` assigns each saved attribute, and may have come to the score first.
        is_restored = key not in store and self.get(token, self.score)
        if is_restored or synset == self._synset(token):
            store[key] = synset
        else:
            self._assign_span(self.unit_of(token), synset)

    def _assign_span(self, span: Span, synset: str | None) -> None:
        """A correction to one part of a split verb holds for both."""
        other = self.other_part(span[0]) if len(span) == 1 else None
        self._fill(span, synset)
        if other is not None:
            self._fill(span.doc[other.i : other.i + 1], synset)
            second = max(span.start_char, other.idx)
            store: dict = span.doc.user_data
            store[_EXTENSION, self.continues, second, None] = bool(synset)

    def _fill(self, span: Span, synset: str | None) -> None:
        """Make the span one word or phrase that surely has this synset, or surely none."""
        if not isinstance(synset, str | None):
            raise PolysynsetError(f"{self.name} takes a synset's ID, not {type(synset).__name__}.")
        values = self._defaults.copy()
        if synset:
            values |= {self.name: synset, self.score: 1.0, self.candidates: ((synset, 1.0),)}
            values[self.ili], values[self.ili_score] = _likeliest_concept(synset)
        store: dict = span.doc.user_data
        for token in [token for token in span if not token.is_space] or span:
            store.update({(_EXTENSION, name, token.idx, None): v for name, v in values.items()})
            values[self.continues] = bool(synset)

    def get(self, token: Token, name: str) -> Any:
        store: dict = token.doc.user_data
        return store.get((_EXTENSION, name, token.idx, None), self._defaults[name])

    def column(self, doc: Doc | Span, name: str) -> list[Any]:
        """Return one attribute of every token."""
        store: dict = doc.doc.user_data
        default = self._defaults[name]
        return [store.get((_EXTENSION, name, at, None), default) for at in _characters(doc)]

    def has_tagged(self, doc: Doc | Span) -> bool:
        """Return whether the pipe has seen a doc, even if it found nothing."""
        return not len(doc) or any(self._keys(doc.doc.user_data))

    def unit_of(self, token: Token) -> Span:
        """Return the word or phrase that holds a token."""
        doc, start, end = token.doc, token.i, token.i + 1
        while (previous := self._continued(doc[start])) is not None:
            start = previous
        for i in range(end, len(doc)):
            if self._continued(doc[i]) == end - 1:
                end = i + 1
            elif not doc[i].is_space:
                break
        return Span(doc, start, end)

    def other_part(self, token: Token) -> Token | None:
        """Return the particle of a split verb, or the verb of its particle."""
        doc, own = token.doc, self.get(token, self.candidates)
        if not own or len(self.unit_of(token)) > 1:
            return None
        is_second = self.get(token, self.continues)
        before, after = (
            doc[max(token.i - _MAX_SPLIT, 0) : token.i],
            doc[token.i + 1 : token.i + _MAX_SPLIT],
        )
        alike = (
            other
            for other in (reversed(list(before)) if is_second else after)
            if self.get(other, self.candidates) == own
        )
        other = next(alike, None)
        return other if other is not None and self.get(other, self.continues) != is_second else None

    def unit_for(self, span: Span) -> Span | None:
        """Return the span if it is one unit, else the unit that holds its root, given a parse."""
        if not len(span):
            return None
        first = span[0]
        unit = self.unit_of(first)
        if (unit.start, unit.end) == (span.start, span.end):
            return unit
        return self.unit_of(span.root) if first.has_dep() else None

    def spans(self, doc: Doc) -> list[Span]:
        """Return one span for each tagged word or phrase, labelled with its synset's ID."""
        return [Span(doc, unit[0], unit[1], unit[4]) for unit in self.units(doc)]

    def units(self, text: Doc | Span) -> list[Unit]:
        """Return the tagged words and phrases that lie wholly in a doc or span."""
        if isinstance(text, Doc):
            return self._units(text, 0)
        if not len(text):
            return []
        start, end = self.unit_of(text[0]).start, self.unit_of(text[-1]).end
        units = self._units(text.doc[start:end], start)
        return [unit for unit in units if text.start <= unit[0] and unit[1] <= text.end]

    def _units(self, text: Doc | Span, first: int) -> list[Unit]:
        doc, units = text.doc, list[Unit]()
        get: Callable[..., Any] = doc.user_data.get
        for i, (at, length) in enumerate(token_columns(text, [IDX, LENGTH]).tolist(), first):
            if not (synset := get((_EXTENSION, self.name, at, None))):
                continue
            continues = get((_EXTENSION, self.continues, at, None))
            if continues and units and self._continued(doc[i]) == units[-1][1] - 1:
                start, _, start_char, _, _, score, ili = units.pop()
            else:
                start, start_char = i, at
                score = get((_EXTENSION, self.score, at, None), 0.0)
                ili = get((_EXTENSION, self.ili, at, None), "")
            units.append((start, i + 1, start_char, at + length, synset, score, ili))
        return units

    def _continued(self, token: Token) -> int | None:
        """Return the index of the word before a token in its phrase, if there is one."""
        if not self.get(token, self.continues):
            return None
        doc = token.doc
        i = next((i for i in reversed(range(token.i)) if not doc[i].is_space), None)
        # Cutting, joining or retokenising docs may have taken the start of the phrase away.
        if i is None or self.get(doc[i], self.candidates) != self.get(token, self.candidates):
            return None
        return i

    def _span_value(self, name: str, span: Span) -> Any:
        unit = self.unit_for(span)
        return self._defaults[name] if unit is None else self.get(unit[0], name)

    def _keys(self, store: dict) -> Iterator[tuple]:
        ours = {(_EXTENSION, name) for name in self._defaults}
        return (key for key in store if isinstance(key, tuple) and key[:2] in ours)

    def reset(self, doc: Doc) -> dict:
        """Remove earlier tags. The first token stores the defaults, which `Doc.to_json` needs."""
        store: dict = doc.user_data
        if store:
            for key in list(self._keys(store)):
                del store[key]
        if len(doc):
            store.update(self._first_token)
        return store

    def write(self, stores: list[dict], tags: Tags, threshold: float) -> None:
        """`stores` has the user data of each doc."""
        own, characters = [stores[doc] for doc in tags.docs.tolist()], tags.characters.tolist()
        keys = map(self._token_keys.__getitem__, characters)
        columns = zip(own, keys, tags.candidates, tags.ilis, tags.ili_scores, strict=True)
        for store, names, candidates, ili, ili_score in columns:
            synset_key, score_key, candidates_key, ili_key, ili_score_key = names
            store[candidates_key] = candidates
            if candidates[0][1] >= threshold:
                store[synset_key], store[score_key] = candidates[0]
            if ili:
                store[ili_key], store[ili_score_key] = ili, ili_score
        for name, marks in (self.continues, tags.continues), (self.partial, tags.is_partial):
            for token in marks.nonzero()[0].tolist():
                own[token][_EXTENSION, name, characters[token], None] = True


def token_columns(doc: Doc | Span, attributes: list[int]) -> np.ndarray:
    return doc.to_array(attributes)  # type: ignore[arg-type, union-attr]


def _characters(doc: Doc | Span) -> list[int]:
    return token_columns(doc, [IDX]).ravel().tolist()
