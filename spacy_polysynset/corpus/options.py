"""The settings for reading, shared by the commands, the API and the build config."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, field_validator


class ReadOptions(BaseModel):
    """How to read corpus files. The defaults suit files that name their own languages."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    # The languages to keep; for files that name none, those of the columns or sides in order.
    langs: tuple[str, ...] = ()
    # Languages whose varieties are read as one: "en" for en-GB and en-US.
    merge_varieties: tuple[str, ...] = ()
    # The language of PO msgids, and of XLIFF sources and resource files that declare none.
    source_lang: str | None = None
    format: str | None = None
    encoding: str | None = None
    # Whether plain texts are to be aligned by sentence, and not by line.
    documents: bool = False
    # Another aligner's Pharaoh file, and whether it counts words from 0 or 1.
    links: Path | None = None
    links_base: int | None = None

    @field_validator("langs", "merge_varieties", mode="before")
    @classmethod
    def _split_at_commas(cls, value: object) -> object:
        if isinstance(value, str):
            return [part.strip() for part in value.split(",") if part.strip()]
        return value or ()
