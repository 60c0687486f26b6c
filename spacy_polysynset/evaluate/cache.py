"""Keeping what is slow and does not depend on the table in the user's cache folder."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import srsly
from platformdirs import user_cache_path

from spacy_polysynset._shared.files import replacing


def cached(name: str, compute: Callable[[], Any], files: Sequence[Path], *keys: str) -> Any:
    """Return what `compute` gave, as JSON has it, until a file or a key changes."""
    key = hashlib.sha256(b"".join([*map(Path.read_bytes, files), *map(str.encode, keys)]))
    path = user_cache_path("spacy-polysynset") / f"{name}-{key.hexdigest()[:20]}.json"
    if not path.exists():
        with replacing(path) as scratch:
            srsly.write_json(scratch, compute(), indent=0)
    return srsly.read_json(path)
