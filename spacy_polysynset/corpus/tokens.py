"""Raw or tokenised sentences to the tokens that spaCy gives for raw text."""

import html
import re
import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse, pairwise

import numpy as np

from spacy_polysynset._shared.long_runs import composed
from spacy_polysynset._shared.pipelines import blank_pipeline, is_customised
from spacy_polysynset._shared.ragged import Ragged, offsets_of
from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus.chunks import split_chunks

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
_BACKTICK_APOSTROPHE = re.compile(r"(?<=\w)`(?=\w)")
_ENTITY = re.compile(r"&(?:apos|quot|amp|lt|gt|#\d{2,4});")
# Most chunks are a word of Latin letters, alone or before a mark. spaCy's languages cut such a
# word only if they list it as a special case, or after the "Rp" of Indonesian and Malay prices.
_PLAIN_CHUNK = re.compile(r"(?!Rp)([A-Za-zÀ-ÖØ-öø-ÿ][a-zß-öø-ÿ]{2,})([,.;:?]?)")
# Bounds the cache on corpora whose whitespace chunks rarely repeat.
_MAX_CACHED_CHUNKS = 1_000_000


def unescape(text: str) -> str:
    """Undo the escapes of the Moses tokeniser, and compose accents."""
    if "&" in text:
        text = _ENTITY.sub(lambda match: html.unescape(match[0]), text)
    return composed(text.replace(" @-@ ", "-").replace("@-@", "-"))


class Tokenizer:
    """Turns sentences into ids in `forms`, the growing list of tokens as they are written."""

    def __init__(self, language: str) -> None:
        from spacy.tokenizer import Tokenizer as RuleTokenizer

        self.forms: list[str] = []
        self._form_ids: dict[str, int] = {}
        nlp = blank_pipeline(language, only_tokenises=True)
        # The limit is there for a parser's memory.
        nlp.max_length = sys.maxsize
        self._spacy = nlp.make_doc
        # spaCy's rules never look across a space, so each distinct chunk is tokenised once.
        self._by_chunk = isinstance(nlp.tokenizer, RuleTokenizer)
        if isinstance(nlp.tokenizer, RuleTokenizer):
            # Shapes, norms and flags take as long as the tokenising, and are not needed.
            nlp.vocab.lex_attr_getters = {}  # type: ignore[attr-defined]
            self._has_own_rules = is_customised(language)
            self._special_cases = nlp.tokenizer.rules
            self._loose_marks = {mark for mark in ",.;:?" if len(self._spacy(f"xyzw{mark}")) == 2}
        # Tokens are kept as int32 codes: the form id, then one bit for a following space.
        self._chunk_codes: dict[str, bytes] = {}
        pattern = _SPLIT_APOSTROPHES.get(base_language(language))
        self._split_apostrophe = re.compile(pattern) if pattern else None

    def encode(self, texts: Iterable[str]) -> Ragged:
        return self.tokenise(texts)[0]

    def tokenise(self, texts: Iterable[str]) -> tuple[Ragged, np.ndarray]:
        """Return the form ids of each text, and whether a space follows each token."""
        texts = list(map(self._detokenise, texts))
        if self._by_chunk:
            codes = self._tokenise_chunks(texts)
        else:
            codes = Ragged.from_lists(list(map(self._tokenise_whole, texts)))
        return Ragged(codes.values >> 1, codes.offsets), (codes.values & 1).astype(bool)

    def _tokenise_chunks(self, texts: list[str]) -> Ragged:
        distinct, chunks = split_chunks(texts)
        known = self._chunk_codes
        if len(known) > _MAX_CACHED_CHUNKS:
            known.clear()
        self._learn(list(filterfalse(known.__contains__, distinct)))
        packed = list(map(known.__getitem__, distinct))
        codes = np.frombuffer(b"".join(packed), np.int32)
        tokens = Ragged(codes, offsets_of(map(len, packed)) // codes.itemsize).take(chunks.values)
        return Ragged(tokens.values, tokens.offsets[chunks.offsets])

    def _learn(self, chunks: list[str]) -> None:
        plain = list(map(self._cut_plain, chunks))
        others = self._cut([chunk for chunk, cut in zip(chunks, plain, strict=True) if not cut])
        for chunk, tokens in zip(chunks, plain, strict=True):
            codes = array("i", [self._form_id(token) << 1 for token in tokens or next(others)])
            codes[-1] |= 1
            self._chunk_codes[chunk] = codes.tobytes()

    def _cut_plain(self, chunk: str) -> Sequence[str]:
        """Return the tokens of a chunk that needs no tokeniser; otherwise none."""
        match = None if self._has_own_rules else _PLAIN_CHUNK.fullmatch(chunk)
        if not match or chunk in self._special_cases or match[1] in self._special_cases:
            return ()
        if not match[2]:
            return (chunk,)
        return match.groups() if match[2] in self._loose_marks else ()

    def _cut(self, chunks: list[str]) -> Iterator[list[str]]:
        """Tokenise chunks in one call. A line break is a token, so no rule reaches past it."""
        text = "\n".join([*chunks, ""])
        edges = offsets_of(self._spacy(text).to_array("LENGTH").astype(np.int64)).tolist()
        tokens: list[str] = []
        for start, end in pairwise(edges):
            if text[start] == "\n":
                yield tokens
                tokens = []
            else:
                tokens.append(text[start:end])

    def _tokenise_whole(self, text: str) -> list[int]:
        if not text:
            return []
        doc = self._spacy(" ".join(text.split()))
        return [
            self._form_id(token.text) << 1 | bool(token.whitespace_ or token.i == len(doc) - 1)
            for token in doc
        ]

    def _form_id(self, form: str) -> int:
        number = self._form_ids.setdefault(form, len(self.forms))
        if number == len(self.forms):
            self.forms.append(form)
        return number

    def _detokenise(self, text: str) -> str:
        text = unescape(text).strip()
        if "`" in text:
            text = _BACKTICK_APOSTROPHE.sub("'", text)
        if self._split_apostrophe and ("' " in text or " '" in text or "’ " in text):
            text = self._split_apostrophe.sub(r"\1\2", text)
        return text
