"""The bulk work of `polysynset tag`: one batch of passages in, its records out."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any

import spacy
from spacy.language import Language
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc

from spacy_polysynset._shared.long_runs import composed
from spacy_polysynset._shared.pipelines import blank_pipeline, with_linear_tokenising
from spacy_polysynset._shared.words import base_language
from spacy_polysynset.component import PolySynset
from spacy_polysynset.corpus.formats.conllu import FORM, LEMMA, UPOS, Sentence
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.file_tagging.passages import Passage, Side
from spacy_polysynset.file_tagging.records import WRITERS, Describe
from spacy_polysynset.table import Table

_FACTORY = "polysynset"
# A vocabulary keeps every string that it has seen, so past this size its pipeline is loaded anew.
_MAX_NEW_WORDS = 300_000
_CACHED_WORDS = 100_000


@dataclass(frozen=True)
class Job:
    """The settings of a run. Only names and numbers, so that it can be sent to other machines."""

    table: str | None = None
    format: str = "text"
    # Trained pipelines, each for its own language.
    models: tuple[str, ...] = ()
    threshold: float | None = None
    # The one language of a parallel corpus to tag; by default, all.
    language: str | None = None
    encoder: bool = False
    # Such as "en,ja"; by default, the table's.
    label_languages: str = ""


def tag_batch(passages: list[Passage], job: Job) -> bytes:
    """Return the records of some passages."""
    tagger = load_tagger(job)
    return WRITERS[job.format](zip(passages, tagger.tag(passages), strict=True), tagger.describe)


class PassageTagger:
    """A pipeline for each language, made when it is first needed."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._trained = {}
        tables = []
        for name in job.models:
            nlp, table = _load_model(name)
            self._trained[str(nlp.lang)] = name, nlp
            tables += [table] if table is not None else []
        self.table: Table = tables[0] if tables and not job.table else Table(job.table)
        self.default_language: str = next(iter(self._trained), self.table.pivot)
        label = partial(self.table.label, languages=self.table.find_languages(job.label_languages))
        self.describe = Describe(cache(label), cache(self.table.gloss))
        self._pipelines: dict[str, tuple[Language, PolySynset, int]] = {}

    def tag(self, passages: list[Passage]) -> list[dict[str, Doc]]:
        """Return each passage's tagged docs by language."""
        rows: list[dict[str, Any]] = [dict(passage.sides) for passage in passages]
        if self.job.format == "conllu":
            # Composed after tokenising, an accent could join the token before its own.
            rows = [
                {k: composed(s) if isinstance(s, str) else s for k, s in r.items()} for r in rows
            ]
        languages = dict.fromkeys(language for row in rows for language in row)
        is_unused = self._trained.keys().isdisjoint(map(base_language, languages))
        if self._trained and is_unused and not passages[0].is_parallel:
            raise PolysynsetError(
                f"--model is for {', '.join(self._trained)}, "
                f"but {passages[0].file} is in {', '.join(languages)}."
            )
        pipes = {}
        for language in languages:
            nlp, pipes[language] = self._pipeline(language)
            having = [row for row in rows if language in row]
            docs = _analyse(nlp, [row[language] for row in having])
            for row, doc in zip(having, docs, strict=True):
                row[language] = doc
        only = self.job.language and self.table.part(self.job.language).language
        for language in pipes.keys() & {only} if only else pipes:
            pairs = (
                (row[language], {name: doc for name, doc in row.items() if name != language})
                for row in rows
                if language in row
            )
            deque(pipes[language].pipe_parallel(pairs), maxlen=0)
        return [{k: doc for k, doc in row.items() if not only or k == only} for row in rows]

    def _pipeline(self, language: str) -> tuple[Language, PolySynset]:
        """Return a pipeline that only analyses, and the pipe that tags."""
        known = self._pipelines.get(language)
        if known and len(known[0].vocab) < known[2]:
            return known[:2]
        if base_language(language) in self._trained:
            name, nlp = self._trained[base_language(language)]
            if known:
                nlp = _load_model(name)[0]
                self._trained[base_language(language)] = name, nlp
        else:
            nlp = blank_pipeline(language, only_tokenises=True)
        # spaCy's rules remember only the first 10,000 words. Other tokenisers have no such setting.
        with suppress(AttributeError):
            nlp.tokenizer.max_cache_size = _CACHED_WORDS  # type: ignore[union-attr]
        pipe = PolySynset(nlp.vocab, table=self.table, language=language, encoder=self.job.encoder)
        if self.job.threshold is not None:
            pipe.threshold = self.job.threshold
        self._pipelines[language] = nlp, pipe, len(nlp.vocab) + _MAX_NEW_WORDS
        return nlp, pipe


@lru_cache(maxsize=1)
def load_tagger(job: Job) -> PassageTagger:
    """Return this process's tagger."""
    return PassageTagger(job)


def _load_model(name: str) -> tuple[Language, Table | None]:
    """Load a trained pipeline without our pipe. If it had one, return its table too."""
    try:
        nlp = with_linear_tokenising(spacy.load(name))
    except OSError:
        raise PolysynsetError(
            f"--model: {name} is neither an installed spaCy pipeline nor the folder of one."
        ) from None
    ours = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory == _FACTORY]
    removed: list[Any] = [nlp.remove_pipe(name)[1] for name in ours]
    return nlp, removed[0].table if removed else None


def _analyse(nlp: Language, sides: list[Side]) -> Iterator[Doc]:
    """Tokenise and run any trained pipes. What CoNLL-U says of a word stands."""
    given = [list(side.surface()) if isinstance(side, Sentence) else [] for side in sides]
    docs = (
        nlp.make_doc(side)
        if isinstance(side, str)
        else Doc(nlp.vocab, [row[FORM] for row, _ in words], [space for _, space in words])
        for side, words in zip(sides, given, strict=True)
    )
    for doc, words in zip(nlp.pipe(docs, batch_size=128), given, strict=True):
        for i, (row, _) in enumerate(words):
            if row[LEMMA] != "_":
                doc[i].lemma_ = row[LEMMA]
            if row[UPOS] in IDS:
                doc[i].pos_ = row[UPOS]
        yield doc
