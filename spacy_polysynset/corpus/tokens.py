"""Raw or tokenised sentences to the tokens that spaCy gives for raw text."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable

import numpy as np

from spacy_polysynset.ragged import Ragged, offsets_of
from spacy_polysynset.tokenizers import blank_pipeline
from spacy_polysynset.words import base_language

_ELIDED = r"(?i)\b({}) ?(['’]) ?(?=\w)"
# Each pattern finds an apostrophe that some tokeniser has set apart; its groups are rejoined.
_SPLIT_APOSTROPHES = {
    "en": r"(?i)(?<=\w) ?(['’]) ?(s|t|d|m|re|ve|ll)\b(?!['’-])",
    "de": r"(?<=\w) ?(['’]) (s)\b",
    "nl": r"(?<=\w) ?(['’]) (s|n)\b",
    "fr": _ELIDED.format(r"[cdjlmnst]|\w*qu|aujourd"),
    "it": _ELIDED.format(r"[cdlmstv]|\w*(?:ll|st|nt|un)|com|dov|cos|senz|tutt|anch|mezz"),
    "ca": _ELIDED.format("[dlmnst]"),
    "el": r"\b(\w{1,3}) (['’])(?= )",
}
_ENTITY = re.compile(r"&(?:apos|quot|amp|lt|gt|#\d{2,4});")
# Bounds the cache on corpora whose whitespace chunks rarely repeat.
_MAX_CACHED_CHUNKS = 1_000_000


def unescape(text: str) -> str:
    """Undo the escapes of the Moses tokeniser, and compose accents."""
    if "&" in text:
        text = _ENTITY.sub(lambda match: html.unescape(match[0]), text)
    return unicodedata.normalize("NFC", text.replace(" @-@ ", "-").replace("@-@", "-"))


class _Cache(dict[str, bytes]):
    """Quicker on a hit than `functools.lru_cache`."""

    def __init__(self, compute: Callable[[str], bytes]) -> None:
        self._compute = compute

    def __missing__(self, chunk: str) -> bytes:
        if len(self) > _MAX_CACHED_CHUNKS:
            self.clear()
        packed = self[chunk] = self._compute(chunk)
        return packed


class Tokenizer:
    """Turns sentences into ids in `forms`, the growing list of tokens as they are written."""

    def __init__(self, language: str) -> None:
        from spacy.tokenizer import Tokenizer as RuleTokenizer

        self.forms: list[str] = []
        self._form_ids: dict[str, int] = {}
        self._language = language
        self._spacy = blank_pipeline(language).tokenizer
        # spaCy's rules never look across a space, so each distinct chunk is tokenised once.
        self._by_chunk = isinstance(self._spacy, RuleTokenizer)
        self._chunks = _Cache(self._pack)
        pattern = _SPLIT_APOSTROPHES.get(base_language(language))
        self._split_apostrophe = re.compile(pattern) if pattern else None

    def encode(self, texts: Iterable[str]) -> Ragged:
        return self.encode_spaced(texts)[0]

    def encode_spaced(self, texts: Iterable[str]) -> tuple[Ragged, np.ndarray]:
        """Return the form ids of each text, and whether a space follows each token."""
        texts = map(self._detokenise, texts)
        if self._by_chunk:
            packed_chunk = self._chunks.__getitem__
            packed = [b"".join(map(packed_chunk, text.split())) for text in texts]
        else:
            packed = [self._pack(" ".join(text.split())) if text else b"" for text in texts]
        codes = np.frombuffer(b"".join(packed), np.int32)
        offsets = offsets_of(map(len, packed)) // codes.itemsize
        return Ragged(codes >> 1, offsets), (codes & 1).astype(bool)

    def _pack(self, text: str) -> bytes:
        """Tokenise into int32 codes: the form id, then one bit for a following space."""
        codes = []
        for token in self._spacy(text):
            form = token.text
            if form not in self._form_ids:
                self._form_ids[form] = len(self.forms)
                self.forms.append(form)
            codes.append(self._form_ids[form] << 1 | bool(token.whitespace_))
        codes[-1] |= 1
        return np.array(codes, np.int32).tobytes()

    def _detokenise(self, text: str) -> str:
        text = unescape(text).strip()
        if self._split_apostrophe and ("' " in text or " '" in text or "’ " in text):
            text = self._split_apostrophe.sub(r"\1\2", text)
        return text
