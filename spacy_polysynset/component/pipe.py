"""The "polysynset" pipeline component."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch
from spacy.vocab import Vocab

from spacy_polysynset.component.attributes import Attributes
from spacy_polysynset.component.batch import Batch, WordIds
from spacy_polysynset.table import Table
from spacy_polysynset.table.lexicon import Units
from spacy_polysynset.table.tagger import Tagger, Translation
from spacy_polysynset.tokenizers import shared_pipeline

DEFAULT_THRESHOLD = 0.4
# Tokens on each side that `translate` reads; the context models never look further.
_TRANSLATE_REACH = 100


@Language.factory(
    "polysynset",
    default_config={
        "table": None,
        "language": None,
        "threshold": DEFAULT_THRESHOLD,
        "context": True,
        "attribute": "polysynset",
    },
    assigns=[
        "token._.polysynset",
        "token._.polysynset_score",
        "token._.polysynset_candidates",
        "token._.polysynset_ili",
    ],
)
def make_polysynset(
    nlp: Language,
    name: str,
    table: str | None,
    language: str | None,
    threshold: float,
    context: bool,
    attribute: str,
) -> "PolySynset":
    return PolySynset(
        nlp.vocab,
        name,
        table=Table(table),
        language=language or str(nlp.lang),
        threshold=threshold,
        context=context,
        attribute=attribute,
    )


class PolySynset(Pipe):
    """Tags words and phrases with the synsets of a table."""

    def __init__(
        self,
        vocab: Vocab,
        name: str = "polysynset",
        *,
        table: Table,
        language: str,
        threshold: float = DEFAULT_THRESHOLD,
        context: bool = True,
        attribute: str = "polysynset",
    ) -> None:
        self.vocab = vocab
        self.name = name
        self.table = table
        self.threshold = threshold
        self._tagger = Tagger(table.part(language), context)
        self._attributes = Attributes(attribute)
        self._attributes.register()

    @cached_property
    def _word_ids(self) -> dict[str, WordIds]:
        return {}

    def __call__(self, doc: Doc) -> Doc:
        self._tag([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, min(batch_size, 128)):
            self._tag(docs)
            yield from docs

    def tag_parallel(self, doc: Doc, translations: Mapping[str, str | Doc]) -> Doc:
        """Tag `doc` again, favouring the senses whose members are in its translations."""
        texts = []
        for language, translation in translations.items():
            part = self.table.part(language)
            if isinstance(translation, str):
                translation = shared_pipeline(part.language).make_doc(translation)
            texts.append((part, self._batch([translation], part.language).text.words))
        self._tag([doc], texts)
        return doc

    def translate(self, item: Token | Span, language: str) -> list[tuple[str, float]]:
        """Rank a word's or a phrase's translations in its context, the likeliest first."""
        target = self.table.part(language)
        attributes = self._attributes
        if isinstance(item, Token):
            tries = [item.doc[item.i : item.i + 1], attributes.unit_of(item)]
        elif len(item) == 1:
            return self.translate(item[0], language)
        else:
            tries = [attributes.unit_for(item)]
        for span in tries:
            if span and (found := self._tagger.translate(*self._senses(span), target)):
                return found
        return []

    def _senses(self, span: Span) -> tuple[dict[int, float], object]:
        """Return the probability of each member that a word or phrase may be, and its context."""
        first = max(span.start - _TRANSLATE_REACH, 0)
        batch = self._batch([span.doc[first : span.end + _TRANSLATE_REACH]])
        start, end = batch.rows.searchsorted([span.start - first + 1, span.end - first + 1])
        lexicon = self._tagger.part.lexicon
        found = lexicon.segment(np.append(batch.text.words[start:end], 0))
        unit = Units(np.array([start]), np.array([start + found.end[0]]), found.unit[:1])
        _, ranking, context = self._tagger.rank(batch.text, unit)
        senses = dict(zip(ranking.options.tolist(), ranking.scores.tolist(), strict=True))
        # The stored candidates may know more, from `tag_parallel`.
        if len(self._attributes.unit_of(span[0])) == len(span):
            stored = dict(self._attributes.get(span[0], self._attributes.candidates))
            senses = {
                member: stored.get(self._tagger.ids[member], p) for member, p in senses.items()
            }
        return senses, context

    def _batch(self, docs: Sequence[Doc | Span], language: str | None = None) -> Batch:
        language = language or self._tagger.part.language
        if language not in self._word_ids:
            self._word_ids[language] = WordIds(self.table.part(language).lexicon)
        return Batch(docs, self._word_ids[language])

    def _tag(self, docs: Sequence[Doc], translations: Sequence[Translation] = ()) -> None:
        batch = self._batch(docs)
        tagging = self._tagger.tag(batch.text, translations)
        for doc in docs:
            self._attributes.reset(doc)
        self._attributes.write(batch.tags(self._tagger, tagging), self.threshold)
