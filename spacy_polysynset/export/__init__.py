"""Tables in the formats that other tools read, and the consistency report."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from spacy_polysynset.errors import PolysynsetError, TableError
from spacy_polysynset.export.defaults import MIN_CONFIDENCE, MIN_COUNT

if TYPE_CHECKING:
    from spacy_polysynset.export.termbase import Termbase
    from spacy_polysynset.table import Table

__all__ = ["export_table"]


def export_table(
    table: "Table | str | Path | None",
    path: str | Path | None,
    *,
    format: str | None = None,
    langs: str | Sequence[str] = (),
    min_count: int = MIN_COUNT,
    min_confidence: float = MIN_CONFIDENCE,
    examples: bool = False,
    untranslated: bool = False,
    synsets: bool = False,
) -> "Termbase":
    """Write a table's terms to a file, and return them.

    With None for `table`, the bundled table is written; with None for `path`, to stdout.
    A table of the user's own corpus is written as its glossary, unless `synsets` is set.
    """
    from spacy_polysynset._shared.output import write_chunks
    from spacy_polysynset._shared.overwriting import STANDARD, check_output
    from spacy_polysynset._shared.table_files import concordance_path, table_files
    from spacy_polysynset.concordance import Concordance
    from spacy_polysynset.export.exporters import exporters, format_for
    from spacy_polysynset.export.glossary import Glossary
    from spacy_polysynset.export.termbase import Termbase
    from spacy_polysynset.table import Table

    path = Path(path) if path else None
    format = format_for(path, format)
    table = table if isinstance(table, Table) else Table(table)
    origin = Path(table.archive.origin)
    check_output(path or STANDARD, table_files(origin.parent))
    # A wordnet lists synsets, and a general table has no corpus to be particular to.
    is_glossary = not (synsets or format == "lmf" or table.is_general)
    sentences = concordance_path(origin.parent)
    has_sentences = is_glossary and origin.is_file() and sentences.exists()
    if examples and not has_sentences:
        raise PolysynsetError(
            "Examples come only with a glossary, from the concordance that `polysynset build` "
            "writes beside a table. They do not go with --synsets, a wordnet or the bundled table."
        )
    termbase: Termbase
    if is_glossary:
        with Concordance(sentences, table) if has_sentences else nullcontext() as concordance:
            filters = langs, min_count, min_confidence
            termbase = Glossary(
                table, concordance, *filters, untranslated=untranslated, examples=examples
            )
    else:
        termbase = Termbase(table, langs, min_count, min_confidence)
    if not len(termbase) and termbase.left_out:
        raise TableError("Every entry is code or untranslated. --untranslated keeps those.")
    if not len(termbase):
        raise TableError(
            f"No entry has {min_count} uses and a confidence of {min_confidence}. "
            "Lower --min-count or --min-confidence."
        )
    write_chunks(exporters.get(format)(termbase), path)
    return termbase
