"""What can be set about the aligner."""

from pydantic import BaseModel, ConfigDict, Field


class AlignSettings(BaseModel):
    """How an aligner is trained."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    stem_length: int = Field(default=5, ge=1, description="Words are cut to this many letters.")
    passes: int = Field(default=2, ge=1, description="Training passes that model word order.")
    sample_tokens: int = Field(
        default=20_000_000,
        ge=1,
        description="Train on about this many tokens at most, preferring rows with rare words.",
    )
