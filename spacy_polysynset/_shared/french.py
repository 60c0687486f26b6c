"""spaCy's French tokeniser without its three seconds of start-up.

They go on one pattern, which repeats a class of every letter in Unicode 200 times. Here the class
has only the letters that the pattern spells out, and a stand-in for the rest. The rules are kept on
disk, since reading them from spaCy compiles that pattern.
"""

import re
from functools import cache
from typing import Any

import spacy
from platformdirs import user_cache_path
from spacy.lang.char_classes import ALPHA, ALPHA_LOWER
from spacy.language import BaseDefaults, Language

from spacy_polysynset._shared.archive import kept_archive

# Raise it whenever `_read_rules` changes.
_LAYOUT = 1
_STAND_IN = "ŋ"
_PLAIN_RULES = "prefixes", "suffixes", "infixes"


@cache
def quick_french() -> type[Language]:
    """Return a class that tokenises as spaCy's does, and has its stop words."""
    path = user_cache_path("spacy-polysynset") / "french.zip"
    rules = kept_archive(path, f"{spacy.__version__} {_LAYOUT}", _read_rules)
    narrow = re.compile(rules["token_match"]).match
    other_letter = re.compile(f"(?i)(?![{rules['letters']}])[{ALPHA_LOWER}]")

    class Defaults(BaseDefaults):
        prefixes, suffixes, infixes = (rules[name] for name in _PLAIN_RULES)
        stop_words = set(rules["stop_words"])  # noqa: RUF012
        tokenizer_exceptions = {  # noqa: RUF012
            text: [dict(token) for token in tokens] for text, tokens in rules["exceptions"].items()
        }

        @staticmethod
        def token_match(text: str) -> Any:  # type: ignore[override]
            return narrow(text if text.isascii() else other_letter.sub(_STAND_IN, text))

    return type("French", (Language,), {"lang": "fr", "Defaults": Defaults})


def _read_rules() -> dict[str, Any]:
    from spacy.lang.fr import French

    defaults: Any = French.Defaults
    pattern = defaults.token_match.__self__.pattern
    pattern = pattern.replace(ALPHA, _STAND_IN).replace(ALPHA_LOWER, _STAND_IN)
    letters = "a-z" + "".join(sorted({c for c in pattern if c.isalpha() and not c.isascii()}))
    exceptions = defaults.tokenizer_exceptions.items()
    return {name: list(getattr(defaults, name)) for name in _PLAIN_RULES} | {
        "token_match": pattern.replace(_STAND_IN, letters),
        "letters": letters,
        "stop_words": sorted(defaults.stop_words),
        "exceptions": {text: [list(t.items()) for t in tokens] for text, tokens in exceptions},
    }
