"""Opening a build's base, and checking that it and the corpus fit together."""

from collections.abc import Sequence
from pathlib import Path

from spacy_polysynset._shared.table_files import TABLE_FILE
from spacy_polysynset._shared.words import base_language
from spacy_polysynset.building.settings import Settings
from spacy_polysynset.corpus.rows import Corpus
from spacy_polysynset.errors import CorpusError, PolysynsetError, TableError
from spacy_polysynset.table import Table
from spacy_polysynset.table.storage import BUNDLED


def check_inputs(
    files: Sequence[str | Path], has_base: bool, has_glossary: bool, has_wordnet: bool
) -> None:
    for file in files:
        path = Path(file).expanduser()
        folder = path.parent if path.name == TABLE_FILE else path
        if (folder / TABLE_FILE).is_file() or (str(file) == "bundled" and not path.exists()):
            raise CorpusError(f"{file} is a table, not a corpus. To add to it: --base {folder}")
    if has_glossary and not has_base:
        raise PolysynsetError("A glossary is added to a table. Name one, such as --base bundled.")
    if not (files or has_glossary or (has_base and has_wordnet)):
        raise CorpusError(
            "There is nothing to build from. Give a corpus, or --glossary with --base."
        )


def open_base(base: str | Path, output: Path, settings: Settings) -> Table:
    folder = BUNDLED if base == "bundled" else Path(base).expanduser()
    table = Table(folder)
    if (output / TABLE_FILE).exists() and (output / TABLE_FILE).samefile(folder / TABLE_FILE):
        raise TableError(
            f"{output} is the base, which a build never changes. Choose another output."
        )
    if not table.dictionary:
        raise TableError(
            f"{folder} was built from translations alone, and cannot be a base. "
            "Give its corpus together with the new one, or build on 'bundled'."
        )
    if settings.encoder.model:
        raise PolysynsetError(
            "A table built on a base has the base's encoder: leave out --encoder, and tag with "
            'config={"encoder": True}.'
        )
    return table


def with_base_varieties(settings: Settings, base: Table) -> Settings:
    """Read "de-DE" and "de-AT" as the base's "de"."""
    plain = [language for language in base.languages if language == base_language(language)]
    merged = dict.fromkeys([*settings.read.merge_varieties, *plain])
    return settings.updated({"read.merge_varieties": list(merged)})


def pivot_in_base(corpora: Sequence[Corpus], usual: str, base: Table, wanted: str | None) -> str:
    """The base must be able to tag the pivot, so another language may have to take its place."""
    languages = dict.fromkeys(language for corpus in corpora for language in corpus.languages)
    choices = (
        [usual] if wanted else [usual, *(name for name in base.languages if name in languages)]
    )
    if pivot := next((name for name in choices if name in base.languages), None):
        return pivot
    cause = (
        f"lacks the pivot, {usual}"
        if wanted
        else f"has none of its languages, {', '.join(languages)}"
    )
    raise CorpusError(
        f"{corpora[0].files[0]}: the base {cause}. It has: {', '.join(base.languages)}."
    )
