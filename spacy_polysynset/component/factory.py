"""From a pipeline's config to the pipe."""

import traceback
from collections.abc import Callable
from importlib.metadata import version

from spacy.language import Language
from spacy.util import get_minor_version_range

from spacy_polysynset.component.attributes import DEFAULT_ATTRIBUTE, Attributes
from spacy_polysynset.component.pipe import PolySynset
from spacy_polysynset.component.scoring import SCORER, score_names
from spacy_polysynset.errors import PolysynsetError

_PACKAGE = "spacy-polysynset"


@Language.factory(
    "polysynset",
    default_config={
        "table": None,
        "language": None,
        "threshold": None,
        "context": True,
        "encoder": False,
        "encoder_threads": 1,
        "attribute": DEFAULT_ATTRIBUTE,
        "spans_key": None,
        "scorer": {"@scorers": SCORER},
    },
    assigns=Attributes(DEFAULT_ATTRIBUTE).assigns,
    # The pipe does not learn in training, so its scores must not pick the best model.
    default_score_weights=dict.fromkeys(score_names(DEFAULT_ATTRIBUTE)),
)
def make_polysynset(
    nlp: Language,
    name: str,
    table: str | bool | None,
    language: str | None,
    threshold: float | None,
    context: bool,
    encoder: bool | str,
    encoder_threads: int,
    attribute: str,
    spans_key: str | None,
    scorer: Callable | None,
) -> PolySynset:
    for other_name, other in nlp.components:
        if isinstance(other, PolySynset) and other.attribute == attribute:
            raise PolysynsetError(
                f"The pipe '{other_name}' already writes token._.{attribute}. "
                f'Give \'{name}\' another name for its tags: config={{"attribute": "my_sense"}}.'
            )
    pipe = PolySynset(
        nlp.vocab,
        name,
        table=table,
        language=language or str(nlp.lang),
        threshold=threshold,
        context=context,
        encoder=encoder,
        encoder_threads=encoder_threads,
        attribute=attribute,
        spans_key=spans_key,
        scorer=scorer,
    )
    if table is not False and not _is_loading_pipeline():
        pipe.initialize()
    _require_this_package(nlp)
    return pipe


def _require_this_package(nlp: Language) -> None:
    """Make `spacy package` depend on us. By itself it finds only what setuptools has built."""
    requirements = nlp.meta.get("requirements", [])
    if not any(line.replace("_", "-").startswith(_PACKAGE) for line in requirements):
        ours = _PACKAGE + get_minor_version_range(version(_PACKAGE))
        nlp.meta["requirements"] = [*requirements, ours]


def _is_loading_pipeline() -> bool:
    """Tell `spacy.load` and its like from `add_pipe`, which hand a factory the same arguments.

    A pipeline that is being loaded gets its own table next, and the configured one may be gone.
    Only the caller tells: midway through `from_config`, `nlp` is just like a new `English()`.
    """
    loader = Language.from_config.__code__
    return any(frame.f_code is loader for frame, _ in traceback.walk_stack(None))
