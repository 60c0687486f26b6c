"""What a benchmark is run on: a table, the pipe's settings and a folder of data."""

import hashlib
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Token

from spacy_polysynset._shared.pipelines import blank_pipeline
from spacy_polysynset.errors import PolysynsetError, TableError
from spacy_polysynset.evaluate.figures import SEED, Figure, Result
from spacy_polysynset.evaluate.sources import digest, pinned_sources
from spacy_polysynset.table import Table

NO_CONTEXT = "without context"

Word = tuple[str, str, str]
"""A token's text, lemma and part of speech."""


@dataclass
class Pipeline:
    """A pipeline that ends in the polysynset pipe."""

    nlp: Language
    pipe: Any
    config: dict[str, Any]

    def token_at(self, text: str, offset: int) -> Token:
        """Tag `text`, and return the token that holds the character at `offset`."""
        return token_at(self.nlp(text), offset)

    def make_docs(self, sentences: Iterable[list[Word]], *, analysed: bool = True) -> Iterator[Doc]:
        """Make untagged docs of tokenised sentences, with their lemmas and POS if `analysed`."""
        for words in sentences:
            texts, lemmas, pos = ([word[column] for word in words] for column in range(3))
            analysis: dict[str, Any] = {"lemmas": lemmas, "pos": pos} if analysed else {}
            yield Doc(self.nlp.vocab, texts, **analysis)

    def drop_context(self) -> None:
        """Swap the pipe for one that reads no context, which can tag the same docs again."""
        config = self.config | {"context": False, "encoder": False}
        self.pipe = self.nlp.replace_pipe("polysynset", "polysynset", config=config)


def token_at(doc: Doc, offset: int) -> Token:
    return next(token for token in doc if token.idx + len(token) > offset)


def best_candidate(token: Token) -> str:
    """A token's likeliest synset, even below the threshold; "" if it has none."""
    return next((synset for synset, _ in token._.polysynset_candidates), "")


@dataclass
class Run:
    """The settings of one evaluation. It remembers the files it hands out, for the signature."""

    table_path: Path | None = None
    data: Path = Path("assets")
    split: Literal["dev", "test"] = "test"
    langs: Sequence[str] = ()
    # Settings of the pipe, such as {"threshold": 0.5}.
    config: dict[str, Any] = field(default_factory=dict)
    # Whether raw text passes through a trained pipeline first.
    trained: bool = False
    _digests: dict[str, str] = field(default_factory=dict, init=False)

    def file(self, name: str | Path) -> Path:
        """A file of the data folder; an absolute path is taken as it is."""
        path = self.data / name
        if not path.is_file():
            mend = f"polysynset evaluate fetch --data {shlex.quote(str(self.data))}"
            pinned = any(source.file == name for source in pinned_sources())
            hint = f"Run: {mend}" if pinned else "It has no pinned source; put your copy there."
            raise PolysynsetError(f"{path} is missing. {hint}")
        self._digests[path.name] = digest(path)
        return path

    @property
    def data_hash(self) -> str:
        return hashlib.sha256("".join(sorted(self._digests.values())).encode()).hexdigest()[:12]

    @cached_property
    def table(self) -> Table:
        return Table(self.table_path)

    def tagger(self, lang: str, **config: Any) -> Pipeline:
        nlp = load_trained(lang) if self.trained else blank_pipeline(lang)
        table = {"table": str(self.table_path)} if self.table_path else {}
        config = table | self.config | config
        return Pipeline(nlp, nlp.add_pipe("polysynset", config=config), config)

    def languages(self, offered: Iterable[str]) -> list[str]:
        """The languages to score: those asked for, or all that benchmark and table share."""
        shared = [lang for lang in offered if lang in self.table.languages]
        if not shared or not set(self.langs) <= set(shared):
            raise TableError(
                f"This table can be scored here in: {', '.join(shared) or 'no language'}. "
                f"It has {', '.join(self.table.languages)}."
            )
        return [lang for lang in shared if lang in self.langs or not self.langs]

    def result(
        self,
        benchmark: str,
        figures: list[Figure],
        notes: Iterable[str] = (),
        misses: Iterable[str] = (),
        **settings: Any,
    ) -> Result:
        """Sign the figures. `settings` add to the signature, or remove a key when None."""
        if "table" not in settings:
            settings["table"] = self.table.fingerprint[:12]
        signature = {
            "split": self.split,
            "data": self.data_hash,
            "pipeline": "trained" if self.trained else "blank",
            **self.config,
            **settings,
            "seed": SEED,
            "version": version("spacy-polysynset"),
        }
        signature = {key: value for key, value in signature.items() if value is not None}
        return Result(benchmark, figures, signature, list(notes), list(misses))


def trained_name(lang: str) -> str:
    """The trained spaCy pipeline that decides what a content word is."""
    name = f"{lang}_core_{'web' if lang in ('en', 'zh') else 'news'}_md"
    if not spacy.util.is_package(name):
        raise PolysynsetError(f"{name} is not installed. Run: python -m spacy download {name}")
    return name


def load_trained(lang: str) -> Language:
    return spacy.load(trained_name(lang), exclude=["parser", "ner"])
