"""Message keys, which some catalogues hold where the source text belongs."""

import re
from collections.abc import Sequence

KEYED = "entries with a key in place of the source text"

_KEY = re.compile(
    r"[A-Za-z][\w-]+(?:\.[A-Za-z_][\w-]+)+|[a-z]{2}[a-z\d]*(?:_[a-z\d]{2,})+|[A-Z]+(?:_[A-Z\d]+){2,}"
)
# A hash or a name in code. A few terms look the same: "IPv6", "PostScript".
_CODE = re.compile(
    r"(?=.*?(?:[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]|\w[_.]\w))[\w+/=.:-]{5,80}", re.ASCII
)


def is_key(source: str, translation: str) -> bool:
    """Whether a source is a key such as "cart.title", beside a translation that is text."""
    return " " not in source and _is_replaced(source, translation) and bool(_KEY.fullmatch(source))


def are_keyed(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether most sources of a catalogue are keys or hashes."""
    codes = [pair for pair in pairs if _CODE.fullmatch(pair[0]) and _is_replaced(*pair)]
    return len(codes) * 2 > len(pairs)


def _is_replaced(source: str, translation: str) -> bool:
    # A file's name, a term or an access key leaves its trace in the translation.
    return source not in translation and not re.search(r"_|\w\.\w", translation)
