"""Small tables built for one experiment each."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, Self

import wn

from spacy_polysynset.building.builder import build
from spacy_polysynset.building.settings import Settings
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.evaluate.run import Run

# Small enough to build a dozen times. Of these, `fetch` can get only ntrex.
REDUCED_CORPUS = ("europarl7", "ntrex", "pud")


class Variants:
    """Builds tables from one corpus and config, with some settings changed."""

    def __init__(self, data: Path, corpus: Sequence[Path] = (), config: Path | None = None) -> None:
        reduced = (data / "corpora" / name for name in REDUCED_CORPUS)
        self.corpus = list(corpus) or [folder for folder in reduced if folder.is_dir()]
        if not self.corpus:
            raise PolysynsetError(
                f"{data} holds no corpus. Pass --corpus, or run: polysynset evaluate fetch"
            )
        self.config = config
        installed = {lexicon.specifier(): lexicon.language for lexicon in wn.lexicons()}
        wanted = Settings.load(config).wordnet.lexicons
        # Specifier -> language.
        self.wordnets = {name: installed[name] for name in wanted if name in installed}
        self.corpus_names = ", ".join(path.name for path in self.corpus)
        self.note = (
            f"Built from {self.corpus_names}, with {', '.join(self.wordnets) or 'no wordnet'}."
        )
        if absent := [name for name in wanted if name not in installed]:
            self.note += f" Left out, as not installed: {', '.join(absent)}."
        # Builds share a work folder, so each repeats only the stages that its settings affect.
        self._scratch = TemporaryDirectory(prefix="polysynset-")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._scratch.cleanup()

    def built(self, run: Run, overrides: dict[str, Any]) -> Run:
        """Return `run` on a new table, which lasts until the block that opened `self` ends."""
        settings = Settings.load(self.config, {"wordnet.lexicons": list(self.wordnets)} | overrides)
        table = Path(mkdtemp(dir=self._scratch.name)) / "table"
        work = Path(self._scratch.name) / "work"
        build(self.corpus, table, settings=settings, concordance=False, work=work)
        return replace(run, table_path=table)
