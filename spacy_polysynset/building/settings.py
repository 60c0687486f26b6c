"""Every setting of a build, with its default. Config files and options override these."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
)

from spacy_polysynset.align.settings import AlignSettings
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.errors import PolysynsetError


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class CorpusSettings(Section):
    pivot: str | None = None
    max_length: int = Field(default=150, ge=1)
    weights: dict[str, PositiveFloat] = {}
    max_rows: dict[str, PositiveInt] = {}
    seed_alignment: bool = True


class PhraseSettings(Section):
    min_count: int = Field(default=3, ge=1)
    min_share: float = Field(default=0.45, gt=0, le=1)


class MergeSettings(Section):
    inflections: bool = True
    paradigms: bool = True
    synonyms: bool = True
    across_pivots: bool = True
    max_senses: int = Field(default=10, ge=1)


class RankSettings(Section):
    dimensions: int = Field(default=96, ge=4, multiple_of=4)
    pretrained_vectors: str | None = None
    prior_power: float = Field(default=0.72, ge=0, le=1)
    max_weights: int = Field(default=1_000_000, ge=0)


class WordnetSettings(Section):
    lexicons: tuple[str, ...] = ()

    @field_validator("lexicons", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return (value,) if isinstance(value, str) else value


class EncoderSettings(Section):
    model: str | None = None
    # By default, the pivot.
    languages: tuple[str, ...] = ()
    sample_words: int = Field(default=600_000, ge=1000)


class BaseSettings(Section):
    # How much the corpus counts beside the base, in the pivot and in the other languages. One use
    # never counts more than `max_use_weight`, so a small corpus changes only what it has.
    pivot_share: PositiveFloat = 1
    corpus_share: PositiveFloat = 2
    max_use_weight: float = Field(default=20, ge=1)
    min_new_count: int = Field(default=2, ge=1)
    new_phrases: bool = True
    # Merge the base's concepts into synsets, and judge its function words and phrases again.
    revise: bool = False


class Sections(Section):
    """The sections of a config file."""

    @classmethod
    def load(
        cls, path: str | Path | None = None, overrides: Mapping[str, Any] | None = None
    ) -> Self:
        """Read a config file, if any, then apply overrides such as {"merge.synonyms": False}."""
        return cls._from_sections(_read_config(Path(path)) if path else {}, overrides or {}, path)

    def updated(self, overrides: Mapping[str, Any]) -> Self:
        """Return a copy with overrides such as {"corpus.pivot": "de"}. None changes nothing."""
        given = {name: value for name, value in overrides.items() if value is not None}
        return self._from_sections(self.model_dump(), given) if given else self

    @classmethod
    def _from_sections(
        cls, sections: dict[str, Any], overrides: Mapping[str, Any], path: str | Path | None = None
    ) -> Self:
        for name, value in overrides.items():
            section, _, key = name.partition(".")
            sections.setdefault(section, {})[key] = value
        try:
            return cls.model_validate(sections)
        except ValidationError as error:
            problem = error.errors()[0]
            name = ".".join(map(str, problem["loc"]))
            place = f"{path}: " if path and name not in overrides else ""
            cause = "no such setting" if problem["type"] == "extra_forbidden" else problem["msg"]
            raise PolysynsetError(f"{place}{name}: {cause}.") from error


class Settings(Sections):
    read: ReadOptions = ReadOptions()
    corpus: CorpusSettings = CorpusSettings()
    align: AlignSettings = AlignSettings()
    phrases: PhraseSettings = PhraseSettings()
    merge: MergeSettings = MergeSettings()
    rank: RankSettings = RankSettings()
    wordnet: WordnetSettings = WordnetSettings()
    encoder: EncoderSettings = EncoderSettings()
    base: BaseSettings = BaseSettings()
    # Corpus name -> the credit to store with the table.
    credits: dict[str, str] = {}


def _read_config(path: Path) -> dict[str, Any]:
    from configparser import Error

    from confection import Config, ConfigValidationError

    from spacy_polysynset.corpus.lines import read_lines

    try:
        return dict(Config().from_str("\n".join(read_lines(path))))
    except (ConfigValidationError, Error) as error:
        raise PolysynsetError(f"{path}: {' '.join(str(error).split())}") from error
