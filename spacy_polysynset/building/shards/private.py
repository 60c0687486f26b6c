"""Finding what is no word and may be private: addresses, long numbers, keys and passwords.

A tokeniser cuts these into pieces that look like words, so they are found in the text.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

import numpy as np

from spacy_polysynset._shared.ragged import Ragged, offsets_of
from spacy_polysynset.building.shards.shard import written
from spacy_polysynset.corpus.chunks import split_chunks
from spacy_polysynset.corpus.tokens import unescape

# Scripts that put no space around a foreign word, and their punctuation.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\ud7ff\uf900-\ufaff！（），：；？"
_RUN = re.compile(rf"[^\s—…{_UNSPACED}]+|[{_UNSPACED}]+")
_UNSPACED_LETTER = re.compile(f"[{_UNSPACED}]")
_ODD_SPACE = re.compile(r"[^\S ]")
_AROUND = ".,;:!?¿¡\"'()[]{}<>«»“”„‘’"

_PRIVATE_RUN = re.compile(
    r"""
    [@＠](?!s$)\S*\w | \w[(\[]at[)\]]\w             # an e-mail address, but not "amig@s"
    | :// | \w::\w | [a-z]:\d{2,5}\b                # a URL, an IPv6 address, a port
    | \w\w\.(?!js\b)[a-zа-я]{2,}\b                  # a host, but not "Node.js" or "ASP.NET"
    | (?i: ^www\. | \w\.(?:com|org|gov|edu)\b | \w\.[a-z]{2,}/ )
    | ^~?/\w\S*/ | \w\\\w                           # a path
    | \w=\S                                         # a setting with its value
    | \d{6} | (?:\d\D*){7} | \d(?:\D+\d+){3}        # a long number, or one in four parts
    | \w[!?#$^~|]+\w | [^\W\d]%\w                   # symbols among letters
    | ^(?=.{6})(?=.*\d)(?=.*[^\W\d]).*[!?#$^&*~|]   # or beside letters and digits
    | ^(?=.{10})(?=.*\d).*_ | _[^\W_]{16}           # a key after its prefix
    | ^(?=.*\d)\w{4,6}(?:-[A-Z\d]{4,6}){2}          # a licence key
    """,
    re.VERBOSE,
)
# Terms that mix letters and digits are shorter than passwords: "IPv6", "H5N1", "float32".
_LONG_PART = re.compile(r"[^\W_]{8,}")
# These are not: "100prozentig", "ISO27001".
_LONG_TERM = re.compile(r"\D+|\d{1,4}\D{5,}|[A-Z]{2,5}\d{1,5}")
_DIGIT = re.compile(r"\d")
# Random letters change case far more often than a name in a program does.
_CASE_CHANGE = re.compile("[a-z][A-Z]")
_LETTERS_PER_CASE_CHANGE = 7

_PRIVATE_WITH_SPACES = re.compile(
    r"""
    (?<!\w)(?:
        [A-Z]{2}\d\d(?:\ [A-Z\d]{4}){2,}(?:\ [A-Z\d]{1,3})?     # an IBAN
        | (?=[A-Z]*\d)[A-Z\d]{4,5}(?:[ -][A-Z\d]{4,5}){3,}      # a key in groups
        | [A-Z]{4,5}(?:-[A-Z]{4,5}){3,}
        | (?:\+\ ?)?\(?\d(?:[ ().\-/–]{0,3}\d){6,}              # a phone or account number
    )(?!\w)
    | (?<!\S)\S+\ (?:@|[(\[]at[)\]])\ \S+\.\w+                  # tokenised text sets marks apart
    | \b[a-z]+\ ?:\ ?/\ ?/\ \S+(?:\ [/?=&#]\ \S+)*
    """,
    re.VERBOSE,
)
_MARKS_APART = {"@", "(at)", "[at]", "/", "//", "://"}
_GROUP = re.compile(r"[A-Z\d]{4}")
_LONG_NUMBER = 7
_MAX_CACHED_CHUNKS = 200_000

# Words that announce a password. One that looks like a word or a term is known only by these.
_CUE = re.compile(
    r"pass(?:wor|phrase|code|wd|ord)|kennwort|wachtwoord|contraseñ|contrasenya|lösenord|adgangskode"
    r"|salasan|парол|лозинк|κωδικ|şifre|密码|密碼|口令|パスワード|暗証番号|비밀번호"
    r"|(?<![a-z])(?:pin|pwd|passe|senha|clave|hasło|hasła|heslo|hesla|geslo|jelszó|parol[aăe]|parool"
    r"|lozinka|slaptažodis|secret|token|المرور|סיסמה)(?![a-zà-ž])",
)
# "Your password is now hunter2".
_CUE_REACH = 4
_SHORTEST_PIN = 4


def mark_private(
    texts: Sequence[str], sentences: Ragged, spaces: np.ndarray, forms: Sequence[str]
) -> np.ndarray:
    """Mark each token that is part of something private. `sentences` are the tokenised `texts`."""
    if _suspicion.cache_info().currsize > _MAX_CACHED_CHUNKS:
        _suspicion.cache_clear()
    marks = np.zeros(len(spaces), bool)
    distinct, chunks = split_chunks(
        [t if n else "" for t, n in zip(texts, sentences.lengths, strict=True)]
    )
    ratings = np.fromiter(map(_suspicion, distinct), np.int64)[chunks.values]
    for number in np.flatnonzero(Ragged(ratings, chunks.offsets).sums() >= _LONG_NUMBER).tolist():
        own = slice(*sentences.offsets[number : number + 2])
        ids, follows = sentences[number].tolist(), spaces[own].tolist()
        edges = offsets_of(len(forms[i]) + space for i, space in zip(ids, follows, strict=True))
        for start, end in private_spans(written(forms, ids, follows)):
            marks[own] |= (edges[:-1] < end) & (edges[1:] > start)
    return marks


@cache
def _suspicion(chunk: str) -> int:
    """Rate what stands between two spaces, so that most sentences need no closer look."""
    if chunk in _MARKS_APART or _CUE.search(chunk.lower()):
        return _LONG_NUMBER
    if (word := chunk.strip(_AROUND)).isalpha() and word[1:].islower():
        return 0
    if any(private_spans(unescape(chunk))):
        return _LONG_NUMBER
    # Three groups may be an IBAN.
    return max(len(_DIGIT.findall(chunk)), 3 * bool(_GROUP.search(chunk)))


def private_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each private thing. They may overlap."""
    # Phone numbers are often set with no-break spaces.
    plain = _UNSPACED_LETTER.sub("\n", _ODD_SPACE.sub(" ", text))
    yield from (match.span() for match in _PRIVATE_WITH_SPACES.finditer(plain))
    reach, is_announced = 0, False
    for match in _RUN.finditer(text):
        run, core = match[0], match[0].strip(_AROUND)
        is_private, is_cue = _judge(core)
        may_be_password = reach > 0 and len(core) >= _SHORTEST_PIN and _DIGIT.search(core)
        if core and (is_private or is_announced or may_be_password):
            start = match.start() + run.index(core)
            yield start, start + len(core)
        # French has a space before its colon.
        is_announced = run[-1] in ":：=" and (is_cue or (reach == _CUE_REACH and len(run) == 1))
        reach = _CUE_REACH if is_cue else reach - 1


@lru_cache(maxsize=10_000)
def _judge(run: str) -> tuple[bool, bool]:
    """Return whether a run of characters is private, and whether it announces a password."""
    cue = _CUE.search(run.lower())
    is_private = (
        bool(_PRIVATE_RUN.search(run))
        or not all(map(_LONG_TERM.fullmatch, _LONG_PART.findall(run)))
        or len(_CASE_CHANGE.findall(run)) >= max(4, len(run) / _LETTERS_PER_CASE_CHANGE)
        or bool(cue and ":" in run[cue.end() :])
    )
    return is_private, bool(cue)
