"""What training reads, and what it derives from that once and keeps in its work folder."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from spacy_polysynset._shared.archive import Archive, write_archive
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.training.annotated import FILES, Annotated, read_annotated
from spacy_polysynset.training.dictionaries import Dictionaries, join_dictionaries
from spacy_polysynset.training.english import English
from spacy_polysynset.training.glosses import gloss_vectors
from spacy_polysynset.training.settings import TrainingSettings
from spacy_polysynset.training.wiktionary import Sense, read_senses
from spacy_polysynset.training.wordnets import WordNet, listed_words, read_english


@dataclass
class Sources:
    """Delete a file of `work` to have it made again."""

    settings: TrainingSettings
    data: Path
    work: Path
    threads: int

    def file(self, name: str) -> Path:
        if not (self.data / name).is_file():
            raise PolysynsetError(f"{self.data / name} is missing. See docs/training.md.")
        return self.data / name

    def kept(self, name: str, compute: Callable[[], Mapping[str, Any]]) -> dict[str, Any]:
        file = self.work / f"{name}.zip"
        if not file.exists():
            write_archive(file, compute())
        return Archive.open(file).section()

    def lines(self, language: str) -> list[str]:
        patterns = (pattern.format(language) for pattern in self.settings.data.texts)
        files = [file for pattern in patterns for file in sorted(self.data.glob(pattern))]
        if not files:
            raise PolysynsetError(f"{self.data} has no text in '{language}'. See docs/training.md.")
        return list(dict.fromkeys(line for file in files for line in read_lines(file) if line))

    @cached_property
    def english(self) -> English:
        file = self.file(self.settings.data.wordnet)
        return English(WordNet(**self.kept("wordnet", lambda: vars(read_english(file)))))

    @cached_property
    def annotated(self) -> Annotated:
        return read_annotated([self.file(f"annotated/{name}") for name in FILES], self.english)

    @cached_property
    def senses(self) -> list[Sense]:
        return read_senses(self.file(self.settings.data.wiktionary))

    @cached_property
    def concept_glosses(self) -> np.ndarray:
        wordnet = self.english.wordnet
        return self._glosses("concept-glosses", wordnet.lemmas, wordnet.glosses)

    @cached_property
    def sense_glosses(self) -> np.ndarray:
        words = [[sense.word] for sense in self.senses]
        return self._glosses("sense-glosses", words, [sense.gloss for sense in self.senses])

    def _glosses(self, name: str, lemmas: list[list[str]], glosses: list[str]) -> np.ndarray:
        arguments = self.settings.teacher.gloss_model, lemmas, glosses, self.threads
        return self.kept(name, lambda: {"vectors": gloss_vectors(*arguments)})["vectors"]

    @cached_property
    def dictionaries(self) -> Dictionaries:
        def join() -> dict[str, Any]:
            data = self.settings.data
            wordnets = (
                (language, name not in data.evidence_only, listed_words(self.file(name)))
                for language, names in data.wordnets.items()
                for name in names
            )
            arguments = self.concept_glosses[:, 0], self.senses, self.sense_glosses[:, 0], wordnets
            return vars(join_dictionaries(self.english, *arguments, data.languages))

        return Dictionaries(**self.kept("dictionaries", join))
