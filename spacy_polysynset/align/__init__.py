"""Word alignment. Numba is imported only once `Aligner` is asked for."""

from typing import TYPE_CHECKING, Any

from spacy_polysynset.align.bitext import Bitext, Links
from spacy_polysynset.align.settings import AlignSettings

if TYPE_CHECKING:
    from spacy_polysynset.align.aligner import Aligner

__all__ = ["AlignSettings", "Aligner", "Bitext", "Links"]


def __getattr__(name: str) -> Any:
    if name == "Aligner":
        from spacy_polysynset.align.aligner import Aligner

        return Aligner
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
