"""Which columns or keys hold a language. "MT" may be Maltese, or a column of yes and no."""

import re
from collections.abc import Callable, Mapping, Sequence

import langcodes

from spacy_polysynset._shared.words import base_language, has_letter
from spacy_polysynset.corpus.languages import guess_language, is_beyond_latin, parse_language
from spacy_polysynset.corpus.options import ReadOptions

# A sample of a column: the cells that are not empty, by row.
Column = Mapping[int, str]

_ROLE = re.compile(
    r"(?<![^\W_])(source|target|src|tgt|trg|text|sentence|segment|term|translation|original)"
    r"(?![^\W_])",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(r"(?=.*(?:[._]\w|\d))[\w.:/@+-]+", re.ASCII)
_FLAG = re.compile(r"(?i)yes|no|y|n|x|true|false|ok|pass|fail|done|todo|n/a")
# In a header, these codes seldom mean anything else.
_USUAL = {
    *("ar", "bg", "cs", "da", "de", "el", "en", "es", "fi", "fr", "he", "hu", "it"),
    *("ja", "ko", "nl", "pl", "pt", "ro", "ru", "sv", "tr", "uk", "zh"),
}
# Also "machine translation" and "human translation".
_VERSIONS = {"mt", "ht"}


def label_columns(
    names: Sequence[str], sample: Callable[[int], Column], options: ReadOptions
) -> dict[int, str]:
    """Return the language of each column whose name gives one and whose cells read like text."""
    found = _text_columns(names, sample, options)
    if not found and options.langs:
        roles = [k for k, name in enumerate(names) if is_role(name)]
        if len(roles) == len(options.langs):
            roles.sort(key=lambda k: not re.search("(?i)source|src|original", names[k]))
            return dict(zip(roles, options.langs, strict=True))
    return found


def _text_columns(
    names: Sequence[str], sample: Callable[[int], Column], options: ReadOptions
) -> dict[int, str]:
    found = named_languages(names, options)
    values = {k: sample(k) for k in found}
    codes = {k: _bare(names[k]) for k in found}
    clear = [k for k in found if len(codes[k]) > 3 or base_language(found[k]) in _USUAL]
    fullest = max(clear or found, key=lambda k: sum(map(len, {*values[k].values()})), default=0)
    kept = {}
    for k, language in found.items():
        if language in options.langs and any(map(has_letter, values[k].values())):
            is_language = True
        elif k in clear:
            is_language = _reads_like_text(values[k], values[fullest])
        else:
            is_odd = bool(clear) and _style(codes[k]) not in {_style(codes[j]) for j in clear}
            others = [values[j] for j in found if j != k]
            is_language = _translates(language, values[k], values[fullest], is_odd) and not (
                language in _VERSIONS and any(_shares_words(values[k], other) for other in others)
            )
        if is_language:
            kept[k] = language
    # A table that clearly names just two languages is taken at its word.
    return kept if len(kept) > 1 else {k: found[k] for k in found if k in kept or k in clear}


def named_languages(names: Sequence[str], options: ReadOptions) -> dict[int, str]:
    """Return the language that each name stands for, whatever its column holds."""
    found = {}
    for column, bare in enumerate(map(_bare, names)):
        language = parse_language(bare)
        if language and (language in options.langs or guess_language(bare)):
            found[column] = language
    return found


def is_role(name: str) -> bool:
    """Whether a name is one such as "source" or "target text"."""
    return bool(name.strip()) and not _ROLE.sub("", name).strip(" _-")


def is_worded(cell: str) -> bool:
    """Whether a cell holds words, rather than a number, date, key or address."""
    return has_letter(cell) and not _IDENTIFIER.fullmatch(cell)


def _bare(name: str) -> str:
    """Return "en" for "Source (en)" or "text_en"."""
    bare = _ROLE.sub("", name).strip(" _-:.")
    return bare[1:-1] if bare[:1] in ("(", "[") else bare


def _style(name: str) -> tuple[bool, bool, bool]:
    return len(name) > 3 and name[:4].isalpha(), name[:2].islower(), name[:2].isupper()


def _is_text(cell: str) -> bool:
    return is_worded(cell) and not _FLAG.fullmatch(cell)


def _beside(column: Column, model: Column) -> list[tuple[str, str]]:
    """Pair the cells with those of `model`, in the rows where that has text."""
    return [(cell, model[row]) for row, cell in column.items() if _is_text(model.get(row, ""))]


def _reads_like_text(column: Column, model: Column) -> bool:
    """Whether a column has words where `model` has, and is not a few values over and over."""
    pairs = _beside(column, model)
    variety, expected = len({cell for cell, _ in pairs}), len({text for _, text in pairs})
    is_repetitive = variety <= 5 and expected >= 3 * variety + 2
    return sum(_is_text(cell) for cell, _ in pairs) * 2 >= len(pairs) and not is_repetitive


def _translates(language: str, column: Column, model: Column, is_odd: bool) -> bool:
    """Whether a column could translate `model`. An odd name, unlike the others, needs phrases."""
    pairs = _beside(column, model) or [(cell, cell) for cell in column.values()]
    cells = [cell for cell, _ in pairs]
    phrases = [" " in cell or is_beyond_latin(cell) for cell in cells]
    if (is_odd or language == "id") and sum(phrases) * 4 <= len(cells):
        return False
    if not cells:
        return True
    # Serbian is as often in Latin letters.
    is_latin = language == "sr" or langcodes.get(language).maximize().script == "Latn"
    long = [phrase for phrase, (_, text) in zip(phrases, pairs, strict=True) if text.count(" ") > 1]
    return (
        sum(map(_is_text, cells)) * 2 > len(cells)
        and len(set(cells)) * 2 > len({text for _, text in pairs})
        and sum(long) * 4 >= len(long)
        # In bytes, by which a Chinese sentence is about as long as an English one.
        and len("".join(cells).encode(errors="replace")) * 2.5 >= sum(len(t) for _, t in pairs)
        and (is_latin or not "".join(cells).isascii())
    )


def _shares_words(column: Column, other: Column) -> bool:
    """Whether two columns are versions of one text."""
    pairs = [[set(text.lower().split()) for text in pair] for pair in _beside(column, other)]
    return sum(len(a & b) for a, b in pairs) * 5 > sum(len(a) for a, _ in pairs) * 2
