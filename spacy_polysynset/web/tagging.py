"""Tagging pasted text."""

import threading
from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from spacy_polysynset._shared.pipelines import blank_pipeline
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.table import Table
from spacy_polysynset.table.familiarity import likeliest_language

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from spacy_polysynset.component import PolySynset

MAX_TEXT_LENGTH = 5000


class TextTagger:
    """Loads spaCy, and each language's pipeline, only when text comes."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._pipelines: dict[str, tuple[Language, PolySynset]] = {}
        self._lock = threading.Lock()

    def tag(self, text: str, language: str = "", labels: str = "") -> dict[str, Any]:
        if len(text) > MAX_TEXT_LENGTH:
            raise PolysynsetError(
                f"A text may have {MAX_TEXT_LENGTH:,} characters; this one has {len(text):,}. "
                "For longer ones, use `polysynset tag`."
            )
        language = self._table.part(language or likeliest_language(self._table, text)).language
        label_languages = self._table.find_languages(labels)
        with self._lock:
            nlp, pipe = self._pipeline(language)
            # Otherwise spaCy would keep every word that anyone has pasted.
            with nlp.memory_zone():
                units = list(self._units(pipe(nlp.make_doc(text)), label_languages))
        return {"text": text, "language": language, "units": units}

    def _pipeline(self, language: str) -> "tuple[Language, PolySynset]":
        from spacy_polysynset.component import PolySynset

        if language not in self._pipelines:
            nlp = blank_pipeline(language)
            pipe = PolySynset(nlp.vocab, table=self._table, language=language)
            self._pipelines[language] = nlp, pipe
        return self._pipelines[language]

    def _units(self, doc: "Doc", label_languages: list[str]) -> Iterator[dict[str, Any]]:
        """Yield the words and phrases that have candidates, whether or not one was chosen."""
        from spacy_polysynset.component.attributes import Attributes

        attributes, gloss = Attributes("polysynset"), self._table.gloss
        label = cache(partial(self._table.label, languages=label_languages))
        for token in doc:
            candidates = token._.polysynset_candidates
            if candidates and (span := attributes.unit_of(token)).start == token.i:
                # A split verb is looked up by both its parts.
                other = attributes.other_part(token)
                parts = [] if other is None else sorted([token, other], key=lambda part: part.i)
                yield {
                    "start": span.start_char,
                    "end": span.end_char,
                    "text": span.text,
                    "sense": token._.polysynset,
                    "ili": token._.polysynset_ili,
                    "ili_score": round(token._.polysynset_ili_score, 4),
                    "candidates": [
                        {
                            "id": id_,
                            "label": label(id_),
                            "gloss": gloss(id_),
                            "score": round(score, 4),
                        }
                        for id_, score in candidates
                    ],
                } | ({"whole": " ".join(part.text for part in parts)} if parts else {})
