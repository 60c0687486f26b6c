"""What training reads, and what it derives from that once and keeps in its work folder."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from spacy_polysynset._shared.archive import Archive, write_archive
from spacy_polysynset.building.fingerprints import file_fingerprint
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.training.annotated import FILES, Annotated, read_annotated
from spacy_polysynset.training.dictionaries import Dictionaries, join_dictionaries
from spacy_polysynset.training.english import English
from spacy_polysynset.training.glosses import gloss_vectors
from spacy_polysynset.training.records import Records
from spacy_polysynset.training.settings import TrainingSettings
from spacy_polysynset.training.wiktionary import Sense, read_senses
from spacy_polysynset.training.wordnets import WordNet, listed_words, read_english

_ANNOTATED = [f"annotated/{name}" for name in FILES]
# The teacher's settings that play no part in its training.
_AFTER_TEACHER = "pieces", "prior_power", "temperature"


@dataclass
class Sources:
    """What is named `inputs` stands for the settings and data that a kept file depends on."""

    settings: TrainingSettings
    data: Path
    work: Path
    threads: int

    @property
    def records(self) -> Records:
        return Records(self.work)

    def file(self, name: str) -> Path:
        if not (self.data / name).is_file():
            raise PolysynsetError(f"{self.data / name} is missing. See docs/training.md.")
        return self.data / name

    def kept(
        self, name: str, inputs: object, compute: Callable[[], Mapping[str, Any]]
    ) -> dict[str, Any]:
        file = self.records.renew(f"{name}.zip", inputs)
        if not file.exists():
            write_archive(file, compute())
        return Archive.open(file).section()

    def lines(self, language: str) -> list[str]:
        files = self._text_files(language)
        return list(dict.fromkeys(line for file in files for line in read_lines(file) if line))

    def _text_files(self, language: str) -> list[Path]:
        patterns = (pattern.format(language) for pattern in self.settings.data.texts)
        files = [file for pattern in patterns for file in sorted(self.data.glob(pattern))]
        if not files:
            raise PolysynsetError(f"{self.data} has no text in '{language}'. See docs/training.md.")
        return files

    @cached_property
    def english(self) -> English:
        file = self.file(self.settings.data.wordnet)
        entries = self.kept("wordnet", file_fingerprint(file), lambda: vars(read_english(file)))
        return English(WordNet(**entries))

    @cached_property
    def annotated(self) -> Annotated:
        return read_annotated(map(self.file, _ANNOTATED), self.english)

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
        model = self.settings.teacher.gloss_model
        inputs, arguments = (model_inputs(model), lemmas, glosses), (model, lemmas, glosses)
        found = self.kept(
            name, inputs, lambda: {"vectors": gloss_vectors(*arguments, self.threads)}
        )
        return found["vectors"]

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

        return Dictionaries(**self.kept("dictionaries", self._dictionary_inputs, join))

    @cached_property
    def _dictionary_inputs(self) -> object:
        data = self.settings.data
        files = self._fingerprints(data.wordnet, data.wiktionary, *chain(*data.wordnets.values()))
        model = model_inputs(self.settings.teacher.gloss_model)
        return files, model, data.languages, data.wordnets, data.evidence_only

    @cached_property
    def words_inputs(self) -> object:
        data = self.settings.data
        texts = list(map(self.text_inputs, data.languages))
        credits = self.settings.credits, data.license, data.attested_only
        return self._dictionary_inputs, self._fingerprints(*_ANNOTATED), texts, credits

    @cached_property
    def teacher_inputs(self) -> object:
        settings = self.settings.teacher
        return (
            settings.model_dump(exclude={"model", "gloss_model", *_AFTER_TEACHER}),
            [model_inputs(settings.model), model_inputs(settings.gloss_model)],
            self._fingerprints(self.settings.data.wordnet, *_ANNOTATED),
        )

    def text_inputs(self, language: str) -> object:
        return list(map(file_fingerprint, self._text_files(language)))

    def _fingerprints(self, *names: str) -> list[str]:
        return [file_fingerprint(self.file(name)) for name in names]


def model_inputs(model: str) -> object:
    """A folder is known by its content, and a model on the hub by its name."""
    return [file_fingerprint(f) for f in sorted(Path(model).glob("*")) if f.is_file()] or model
