"""Tables in the formats that other tools read, and the consistency report."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from spacy_polysynset.errors import TableError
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
) -> "Termbase":
    """Write a table's terms to a file, and return them.

    With None for `table`, the bundled table is written; with None for `path`, to stdout.
    """
    from spacy_polysynset._shared.output import write_chunks
    from spacy_polysynset._shared.overwriting import STANDARD, check_output
    from spacy_polysynset._shared.table_files import table_files
    from spacy_polysynset.export.exporters import exporters, format_for
    from spacy_polysynset.export.termbase import Termbase
    from spacy_polysynset.table import Table

    path = Path(path) if path else None
    exporter = exporters.get(format_for(path, format))
    table = table if isinstance(table, Table) else Table(table)
    check_output(path or STANDARD, table_files(Path(table.archive.origin).parent))
    termbase = Termbase(table, langs, min_count, min_confidence)
    if not len(termbase):
        raise TableError(
            f"No entry has {min_count} uses and a confidence of {min_confidence}. "
            "Lower --min-count or --min-confidence."
        )
    write_chunks(exporter(termbase), path)
    return termbase
