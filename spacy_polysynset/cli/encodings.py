"""The end of a command's report: the encodings that had to be detected."""

import logging
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler

from spacy_polysynset._shared.progress import stderr

_FILES_NAMED = 3


@contextmanager
def naming_encodings() -> Iterator[None]:
    """After a command that succeeds, name each encoding that was detected, with its files."""
    # By its name, as importing the readers would slow the commands that need none.
    logger = logging.getLogger("spacy_polysynset.corpus.encodings")
    handler, level = BufferingHandler(sys.maxsize), logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
    files: dict[str, dict[str, None]] = defaultdict(dict)
    for record in handler.buffer:
        file, encoding = map(str, record.args or ())
        files[encoding][file] = None
    for encoding, names in files.items():
        more = f" and {len(names) - _FILES_NAMED:,} more" * (len(names) > _FILES_NAMED)
        stderr.print(
            f"Detected the encoding {encoding} in {', '.join([*names][:_FILES_NAMED])}{more}. "
            "If that is wrong, name the right one with --encoding."
        )
