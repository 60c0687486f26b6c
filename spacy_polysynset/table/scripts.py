"""Which languages a text's letters rule out, so that those need not be unpacked."""

import unicodedata
from collections import Counter

# By the first word of their letters' Unicode names. Any other language may be in any script.
_SCRIPTS = {
    **dict.fromkeys(["en", "de", "fr", "es", "it", "nl", "pt", "pl"], frozenset({"LATIN"})),
    "el": frozenset({"GREEK"}),
    "ru": frozenset({"CYRILLIC"}),
    "zh": frozenset({"CJK"}),
    "ja": frozenset({"CJK", "KANA"}),
}
_KANA = "HIRAGANA", "KATAKANA"
# A Chinese or Japanese character says about as much as this many letters.
_CHARACTER_WEIGHT = 3
# A script with less of the text is only quoted.
_MIN_SHARE = 0.2
_MIN_KANA_SHARE = 0.1
_SAMPLE = 1000


def fitting_script(text: str, languages: list[str]) -> list[str]:
    """Return those of `languages` that may be written as the start of `text` is."""
    sizes = Counter[str]()
    for letter in filter(str.isalpha, unicodedata.normalize("NFKC", text.lstrip()[:_SAMPLE])):
        name = unicodedata.name(letter, "")
        script = "KANA" if name.startswith(_KANA) else name.partition(" ")[0]
        sizes[script] += _CHARACTER_WEIGHT if script in ("CJK", "KANA") else 1
    if sizes["KANA"] > _MIN_KANA_SHARE * sizes["CJK"]:
        sizes["KANA"] += sizes.pop("CJK", 0)
    used = {script for script, size in sizes.items() if size >= _MIN_SHARE * sizes.total()}
    return [name for name in languages if not used or used & _SCRIPTS.get(name, used)]
