"""Language tags as people write them, turned into BCP 47."""

import re
from functools import lru_cache
from pathlib import Path, PurePath

import langcodes


@lru_cache(maxsize=4096)
def parse_language(text: str) -> str | None:
    """Return the tag that `text` stands for: "en-US" for "EN_us", "de" for "deu" or "German"."""
    try:
        language = langcodes.get(text.strip())
    except ValueError:
        return None
    return language.to_tag() if language.language and language.is_valid() else None


def language_of_file(path: str | Path) -> str | None:
    """Return the language that a file's name ends in, as in corpus.de or corpus.de.txt.gz."""
    name = re.sub(r"(\.txt)?(\.gz|\.xz)?$", "", PurePath(path).name, flags=re.IGNORECASE)
    return parse_language(name.rpartition(".")[2])
