"""The "polysynset" pipeline component."""

# No `from __future__ import annotations` here: spaCy reads those of `initialize`.

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.strings import get_string_id
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from spacy_polysynset._shared.collector import collecting_rarely
from spacy_polysynset._shared.files import replacing
from spacy_polysynset._shared.pipelines import shared_pipeline
from spacy_polysynset.component.attributes import DEFAULT_ATTRIBUTE, Attributes, note_table
from spacy_polysynset.component.batch import BATCH_WORDS, Batch
from spacy_polysynset.component.scoring import score_synsets
from spacy_polysynset.component.spelling import Speller
from spacy_polysynset.component.translation import Translator
from spacy_polysynset.errors import PolysynsetError, TableError
from spacy_polysynset.table import Table
from spacy_polysynset.table.language import LanguagePart
from spacy_polysynset.table.storage import write_table
from spacy_polysynset.tagging.parallel import Translation
from spacy_polysynset.tagging.readers.choosing import choose_reader
from spacy_polysynset.tagging.tagger import Tagger
from spacy_polysynset.tagging.translating import Ranked

# Saved beside the table: a hash of the `table` setting, which shows when a user overrides it.
_SETTING_FILE = "setting"

Translations = Mapping[str, str | Doc | Span | None]
Item = TypeVar("Item")


class PolySynset(Pipe):
    """Tags words and phrases with the synsets of a table.

    `table` is a folder, None for the bundled table, or False for none yet. It is opened on first
    use, unless `initialize`, `from_disk` or `from_bytes` has brought another by then.
    """

    def __init__(
        self,
        vocab: Vocab,
        name: str = "polysynset",
        *,
        table: Table | str | Path | bool | None = None,
        language: str,
        threshold: float | None = None,
        context: bool = True,
        encoder: bool | str | Path = False,
        encoder_threads: int = 1,
        attribute: str = DEFAULT_ATTRIBUTE,
        spans_key: str | None = None,
        scorer: Callable | None = score_synsets,
    ) -> None:
        if not 0 <= (threshold or 0) <= 1:
            raise PolysynsetError(f"The threshold must be from 0 to 1, not {threshold}.")
        if encoder_threads < 1:
            raise PolysynsetError(f"encoder_threads must be at least 1, not {encoder_threads}.")
        self.vocab = vocab
        self.name = name
        self.language = language
        self._threshold = threshold
        self._context = context
        self._encoder, self._encoder_threads = encoder, encoder_threads
        self.spans_key = spans_key
        self.scorer = scorer
        self._attributes = Attributes(attribute)
        self._attributes.register()
        self._source = table
        self._setting = str(get_string_id(str(table))) if isinstance(table, str | Path) else ""
        self._tagger: Tagger | None = None
        self._translators: dict[str, Translator] = {}
        self._spellers: dict[LanguagePart, Speller] = {}

    @property
    def table(self) -> Table:
        """The table in use. Assign another to replace it."""
        return self._ready().part.table

    @table.setter
    def table(self, table: Table | str | Path) -> None:
        part = (table if isinstance(table, Table) else Table(Path(table))).part(self.language)
        reader = choose_reader(part, self._context, self._encoder, self._encoder_threads)
        self._tagger, self._translators = Tagger(part, reader), {}
        note_table(part.table)
        self._spellers = {}

    @property
    def threshold(self) -> float:
        """The probability below which the pipe abstains. The default depends on the table."""
        return self._ready().reader.threshold if self._threshold is None else self._threshold

    @threshold.setter
    def threshold(self, threshold: float | None) -> None:
        self._threshold = threshold

    @property
    def context(self) -> bool:
        return self._context

    @context.setter
    def context(self, context: bool) -> None:
        self._context = context
        if self._tagger:
            self.table = self.table

    @property
    def attribute(self) -> str:
        return self._attributes.name

    @property
    def cfg(self) -> dict[str, Any]:
        """The settings that `Pipe.score` hands to the scorer."""
        return {"attribute": self.attribute, "spans_key": self.spans_key}

    def __call__(self, doc: Doc) -> Doc:
        self._tag([_checked(doc)])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for docs in _batches(stream, batch_size, len):
            try:
                with collecting_rarely():
                    self._tag(docs)
            except Exception:
                # One by one, so that the error handler gets only the docs at fault.
                yield from super().pipe(docs)
            else:
                yield from docs

    def tag_parallel(self, doc: Doc, translations: Translations) -> Doc:
        """Tag `doc` again, favouring the senses whose members are in its translations."""
        self._tag([_checked(doc)], self._read_translations([translations]))
        return doc

    def pipe_parallel(
        self, pairs: Iterable[tuple[Doc, Translations]], *, batch_size: int = 256
    ) -> Iterator[Doc]:
        """Do as `tag_parallel` for many docs, each with its translations, several times as fast."""
        for batch in _batches(pairs, batch_size, _paired_length):
            docs, translations = zip(*batch, strict=True)
            self._tag(docs, self._read_translations(translations))
            yield from docs

    def _read_translations(self, rows: Sequence[Translations]) -> list[Translation]:
        """Gather each language's translations of consecutive docs."""
        texts: dict[str, dict[int, Doc | Span]] = defaultdict(dict)
        for number, row in enumerate(rows):
            if not isinstance(row, Mapping):
                raise PolysynsetError('Give translations by language, such as {"fr": "La rive."}.')
            for language, text in row.items():
                found = texts[language]
                if isinstance(text, str):
                    text = shared_pipeline(self.table.part(language).language).make_doc(text)
                if not isinstance(text, Doc | Span | None):
                    raise PolysynsetError(
                        f"The '{language}' translation must be a string or a Doc."
                    )
                if text:
                    found[number] = text
        translations = []
        for language, found in texts.items():
            part = self.table.part(language)
            if found:
                joined = Batch(list(found.values()), self._speller(part), numbers=list(found)).text
                translations.append(Translation(part, joined.words, joined.docs))
        return translations

    def translate(self, item: Token | Span, language: str) -> Ranked:
        """Rank a word's or a phrase's translations in its context, the likeliest first."""
        if not isinstance(item, Token | Span):
            raise PolysynsetError(
                "translate takes a token or a span, such as doc[4] or doc[4:6]. "
                "For a whole doc, use translate_words."
            )
        return self._translator(language).translate(item)

    def translate_words(self, doc: Doc, language: str) -> list[Ranked]:
        """Do as `translate` for every token of a doc that has candidates. The rest get []."""
        if not self._attributes.has_tagged(_checked(doc)):
            self(doc)
        return self._translator(language).translate_words(doc)

    def _translator(self, language: str) -> Translator:
        tagger, translators = self._ready(), self._translators
        if language not in translators:
            target, speller = self.table.part(language), self._speller(tagger.part)
            translators[language] = Translator(tagger, target, speller, self._attributes)
        return translators[language]

    def _tag(self, docs: Sequence[Doc], translations: Sequence[Translation] = ()) -> None:
        tagger, attributes = self._ready(), self._attributes
        batch = Batch(docs, self._speller(tagger.part), tagger.reader.reads_text)
        stores = list(map(attributes.reset, docs))
        # Places in a translation are relative to the whole doc.
        for offset, text in [(0, batch.text)] if translations else batch.stretches():
            tagging = tagger.tag(text, translations)
            attributes.write(stores, batch.tags(tagger, tagging, offset), self.threshold)
        if self.spans_key is not None:
            for doc in docs:
                doc.spans[self.spans_key] = attributes.spans(doc)

    def _speller(self, part: LanguagePart) -> Speller:
        spellers = self._spellers
        if part not in spellers:
            spellers[part] = Speller(part)
        return spellers[part]

    def _ready(self) -> Tagger:
        if self._tagger is None:
            if self._source is False:
                raise TableError(
                    f"The pipe '{self.name}' has no table yet. "
                    "Give it one with initialize(table=...), from_disk or from_bytes."
                )
            source = self._source
            self.table = Table() if source is None or source is True else source
        assert self._tagger is not None
        return self._tagger

    def initialize(
        self,
        get_examples: Callable | None = None,
        *,
        nlp: Language | None = None,
        table: Table | str | Path | None = None,
    ) -> None:
        """Take `table`, or else keep the present one. Nothing is learned from the examples."""
        if table is not None:
            self.table = table
        self._ready()

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save a copy of the table; `path` then serves wherever a table's folder does."""
        write_table(Path(path), self.table.to_bytes())
        with replacing(Path(path) / _SETTING_FILE) as scratch:
            scratch.write_text(self._setting, "ascii")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        file = Path(path) / _SETTING_FILE
        setting = file.read_text("ascii") if file.exists() else self._setting
        return self._restore(setting, partial(Table, path))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps({"setting": self._setting, "table": self.table.to_bytes()})

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> Self:
        try:
            saved = srsly.msgpack_loads(content)
            setting, table = saved["setting"], saved["table"]
        except (ValueError, KeyError, TypeError) as error:
            raise TableError("These bytes are not a saved polysynset pipe.") from error
        return self._restore(setting, partial(Table.from_bytes, table))

    def _restore(self, setting: str, saved_table: Callable[[], Table]) -> Self:
        """Take the saved table, unless the pipeline is being loaded with another in its config."""
        is_overridden = self._tagger is None and self._setting not in ("", setting)
        self.initialize(table=None if is_overridden else saved_table())
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        state: dict = vars(self) | {
            "_source": False,
            "_tagger": None,
            "_translators": {},
            "_spellers": {},
        }
        table = self.table.to_bytes() if self._tagger or self._source is not False else None
        return _unpickle, (type(self), self.name, state, table)


def _unpickle(cls: type[PolySynset], name: str, state: dict, table: bytes | None) -> PolySynset:
    pipe = cls.__new__(cls)
    pipe.name = name
    vars(pipe).update(state)
    pipe._attributes.register()
    if table:
        pipe.table = Table.from_bytes(table)
    return pipe


def _checked(doc: Doc) -> Doc:
    if not isinstance(doc, Doc):
        raise PolysynsetError(f"The pipe takes a Doc, not {type(doc).__name__}: use nlp(text).")
    return doc


def _paired_length(pair: tuple[Doc, Translations]) -> int:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise PolysynsetError('pipe_parallel takes pairs, such as (doc, {"fr": "La rive."}).')
    return len(_checked(pair[0]))


def _batches(
    items: Iterable[Item], max_items: int, length: Callable[[Item], int]
) -> Iterator[list[Item]]:
    batch, words = [], 0
    for item in items:
        batch.append(item)
        words += length(item)
        if words >= BATCH_WORDS or len(batch) >= max_items:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch
