"""The extension attributes. Tokens store the tags; spans and docs read them from the tokens."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, Token

_EXTENSION = "._."

# A doc's user data, a token's first character, whether it continues a phrase, candidates, ILI.
Tag = tuple[dict, int, bool, tuple[tuple[str, float], ...], str]


class Attributes:
    """The names that one pipe writes: `name`, `name_score` and so on."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.score = f"{name}_score"
        self.candidates = f"{name}_candidates"
        self.ili = f"{name}_ili"
        # True on all but the first token of a phrase.
        self.continues = f"{name}_continues"
        self.defaults = {name: "", self.score: 0.0, self.candidates: (), self.ili: ""}

    def register(self) -> None:
        for name, default in self.defaults.items():
            Token.set_extension(name, default=default, force=True)
            Span.set_extension(name, getter=partial(self._span_value, name), force=True)
        Token.set_extension(self.continues, default=False, force=True)
        Doc.set_extension(f"{self.name}s", getter=self.spans, force=True)

    def get(self, token: Token, name: str) -> Any:
        return token.doc.user_data.get((_EXTENSION, name, token.idx, None), self.defaults.get(name))

    def unit_of(self, token: Token) -> Span:
        """Return the word or phrase that holds a token."""
        doc, start, end = token.doc, token.i, token.i + 1
        while start and self.get(doc[start], self.continues):
            start -= 1
        while end < len(doc) and self.get(doc[end], self.continues):
            end += 1
        return doc[start:end]

    def unit_for(self, span: Span) -> Span | None:
        """Return the span if it is one unit, else the unit that holds its root, if it has a parse."""
        if not len(span):
            return None
        unit = self.unit_of(span[0])
        if (unit.start, unit.end) == (span.start, span.end):
            return unit
        return self.unit_of(span.root) if span.doc.has_annotation("DEP") else None

    def spans(self, doc: Doc) -> list[Span]:
        """Return one span for each tagged word or phrase."""
        stored = doc.user_data.get
        bounds: list[list[int]] = []
        for i, character in enumerate(doc.to_array("IDX").tolist()):
            if stored((_EXTENSION, self.name, character, None)):
                if (
                    bounds
                    and bounds[-1][1] == i
                    and stored((_EXTENSION, self.continues, character, None))
                ):
                    bounds[-1][1] += 1
                else:
                    bounds.append([i, i + 1])
        return [Span(doc, start, end) for start, end in bounds]

    def _span_value(self, name: str, span: Span) -> Any:
        unit = self.unit_for(span)
        return self.defaults[name] if unit is None else self.get(unit[0], name)

    def reset(self, doc: Doc) -> None:
        """Remove earlier tags. The first token stores the defaults, which `Doc.to_json` needs."""
        store = doc.user_data
        if store:
            names = {*self.defaults, self.continues}
            ours = {(_EXTENSION, name) for name in names}
            for key in [key for key in store if isinstance(key, tuple) and key[:2] in ours]:
                del store[key]
        if len(doc):
            for name, default in self.defaults.items():
                store[_EXTENSION, name, 0, None] = default

    def write(self, tags: Iterable[Tag], threshold: float) -> None:
        """Store values where `token._` would, at a tenth of its cost."""
        name, score_name, candidates_name, ili_name = self.defaults
        for store, character, continues, candidates, ili in tags:
            store[_EXTENSION, candidates_name, character, None] = candidates
            synset, score = candidates[0]
            if score >= threshold:
                store[_EXTENSION, name, character, None] = synset
                store[_EXTENSION, score_name, character, None] = score
            if ili:
                store[_EXTENSION, ili_name, character, None] = ili
            if continues:
                store[_EXTENSION, self.continues, character, None] = True
