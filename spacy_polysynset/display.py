"""A tagged Doc in displaCy, for notebooks."""

import zlib
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from spacy import displacy
from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_polysynset.component import PolySynset
from spacy_polysynset.component.attributes import DEFAULT_ATTRIBUTE, Attributes
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.table import Table

# As displaCy draws entities, but with a tooltip, and with labels that keep their direction.
_TEMPLATE = (
    '<mark class="entity" title="{title}" style="background: {colour}; color: #111; '
    'padding: 0.35em 0.5em; margin: 0 0.15em; line-height: 1; border-radius: 0.35em">{text}'
    '<bdi style="font-size: 0.75em; font-weight: bold; margin-inline-start: 0.5rem">{label}</bdi>'
    "</mark>"
)


def render(
    docs: Doc | Span | Iterable[Doc | Span],
    table: Table | Language | None = None,
    *,
    attribute: str = DEFAULT_ATTRIBUTE,
    label_languages: str | Sequence[str] = (),
    page: bool = False,
    jupyter: bool | None = None,
) -> str | None:
    """Show each tagged word with its sense. Outside a notebook, return the HTML.

    `table` is the table that tagged the docs, or their pipeline; by default, the bundled table.
    `label_languages` replace the table's. A word's tooltip has its gloss, ID and probability.
    """
    if isinstance(table, Language):
        tables = [pipe.table for _, pipe in table.components if isinstance(pipe, PolySynset)]
    else:
        tables = [Table() if table is None else table]
    attributes = Attributes(attribute)
    docs = [docs] if isinstance(docs, Doc | Span) else docs
    parsed = [_parse(doc[:], tables, attributes, label_languages) for doc in docs]
    options = {"template": _TEMPLATE}
    return displacy.render(parsed, "ent", page, jupyter=jupyter, options=options, manual=True)


def _parse(
    text: Span, tables: list[Table], attributes: Attributes, languages: str | Sequence[str]
) -> dict[str, Any]:
    entities = []
    for _, _, start, end, synset_id, score, _ in attributes.units(text):
        table = _table_with(synset_id, tables)
        title = f"{table.gloss(synset_id)}\n{synset_id} ({score:.0%})".lstrip()
        colour = f"hsl({zlib.crc32(synset_id.encode()) % 360}, 70%, 86%)"
        # displaCy escapes the text, but nothing else.
        entities.append(
            {
                "start": start - text.start_char,
                "end": end - text.start_char,
                "label": escape(table.label(synset_id, languages)),
                "params": {"title": escape(title).replace("\n", "&#10;"), "colour": colour},
            }
        )
    settings = {"lang": text.doc.lang_, "direction": text.vocab.writing_system["direction"]}
    return {"text": text.text, "ents": entities, "settings": settings}


def _table_with(synset_id: str, tables: list[Table]) -> Table:
    for table in tables:
        if synset_id in table:
            return table
    raise PolysynsetError(
        f"The table has no synset {synset_id!r}. Pass the pipeline that tagged the text: "
        "render(doc, nlp)."
    )
