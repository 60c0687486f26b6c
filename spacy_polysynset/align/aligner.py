"""Two hidden Markov models, one per direction, trained to agree."""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np
from numba import njit
from scipy.sparse import coo_array, csr_array

from spacy_polysynset.align.links import Bitext, Links
from spacy_polysynset.align.settings import AlignSettings
from spacy_polysynset.files import replacing
from spacy_polysynset.ragged import Ragged, offsets_of

DEFAULTS = AlignSettings()


@lru_cache(maxsize=1 << 20)
def _code(word: str, length: int) -> int:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.casefold()))
    return zlib.crc32(plain[:4].encode()) << 31 | zlib.crc32(plain[:length].encode()) >> 1


def _codes(words: Sequence[str], ids: np.ndarray, length: int) -> np.ndarray:
    used = np.flatnonzero(np.bincount(ids))
    codes = np.zeros(len(words), np.int64)
    codes[used] = [_code(words[index], length) for index in used.tolist()]
    return codes


def _find(stems: np.ndarray, codes: np.ndarray) -> np.ndarray:
    at = np.searchsorted(stems, codes)
    return np.where(np.append(stems, -1)[at] == codes, at, len(stems)).astype(np.int32)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _posteriors(emit, null, hmm):  # type: ignore[no-untyped-def]
    steps, states = emit.shape
    out = np.zeros((steps, states), np.float32)
    if not hmm:
        for j in range(steps):
            for i in range(states):
                away = abs((i + 0.5) / states - (j + 0.5) / steps)
                out[j, i] = emit[j, i] / (1 + 30 * away * away)
            out[j] /= out[j].sum() + null[j] * states / 2
        return out
    move = np.empty((states + 1, states), np.float32)
    for k in range(states + 1):
        for i in range(states):
            move[k, i] = 1 / (0.4 + abs(i - k)) ** 1.6
        move[k] /= move[k].sum()
    mass = move[0].copy()
    for j in range(steps):
        for k in range(states):
            if mass[k] > 1e-4:
                for i in range(states):
                    out[j, i] += mass[k] * move[k + 1, i]
        if j == 0:
            out[0] = move[0]
        out[j] *= emit[j]
        scale = out[j].sum() + null[j]
        out[j] /= scale
        emit[j] /= scale
        null[j] /= scale
        mass = out[j] + mass * null[j]
    beta = np.ones(states, np.float32)
    back = move[1:].T.copy()
    for j in range(steps - 1, -1, -1):
        before = beta * null[j]
        for i in range(states):
            out[j, i] *= beta[i]
            if out[j, i] > 1e-5:
                weight = beta[i] * emit[j, i]
                for k in range(states):
                    before[k] += weight * back[i, k]
        beta = before
    return out


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _link(s, sp, so, t, tp, to, starts, keys, counts, sn, tn, sf, tf, hmm, floor):  # type: ignore[no-untyped-def]
    found = [(0, 0, 0, np.float32(0), np.float32(0))][:0]
    for n in range(len(so) - 1):
        a, b = s[so[n] : so[n + 1]], t[to[n] : to[n + 1]]
        if len(a) == 0 or len(b) == 0:
            continue
        by_source = np.empty((len(a), len(b)), np.float32)
        by_target = np.empty((len(b), len(a)), np.float32)
        for i in range(len(a)):
            for j in range(len(b)):
                at, size = starts[a[i]], starts[a[i] + 1] - starts[a[i]]
                while size > 1:
                    half = size >> 1
                    at += half * (keys[at + half] <= b[j])
                    size -= half
                count = counts[at] if size and keys[at] == b[j] else 0.0
                count += 1e-4 + (sp[so[n] + i] == tp[to[n] + j])
                by_source[i, j] = count / (tn[b[j]] + 2)
                by_target[j, i] = count / (sn[a[i]] + 2)
        p = _posteriors(by_source, sf[a], hmm)
        q = _posteriors(by_target, tf[b], hmm)
        for i in range(len(a)):
            for j in range(len(b)):
                if max(p[i, j], q[j, i]) > floor:
                    found.append(
                        (n, i, j, min(p[i, j], np.float32(1)), min(q[j, i], np.float32(1)))
                    )
    where = np.empty((3, len(found)), np.int32)
    odds = np.empty((2, len(found)), np.float32)
    for k, link in enumerate(found):
        where[0, k], where[1, k], where[2, k], odds[0, k], odds[1, k] = link
    return where, odds


@dataclass
class Aligner:
    """A trained word aligner."""

    settings: AlignSettings
    stems: list[np.ndarray]
    nulls: list[np.ndarray]
    counts: csr_array

    @classmethod
    def train(
        cls,
        source_words: Sequence[str],
        target_words: Sequence[str],
        bitexts: Sequence[Bitext],
        settings: AlignSettings = DEFAULTS,
        *,
        threads: int = 1,
        known: Iterable[tuple[str, str, float]] = (),
    ) -> Self:
        length = settings.stem_length
        words = source_words, target_words
        totals = [np.zeros(len(side)) for side in words]
        for index in range(len(bitexts)):
            for total, side in zip(totals, bitexts[index], strict=True):
                total += np.bincount(side.values, minlength=len(total))
        codes = [_codes(w, np.flatnonzero(n), length) for w, n in zip(words, totals, strict=True)]
        stems = [np.unique(side) for side in codes]
        ids = [_find(*pair) for pair in zip(stems, codes, strict=True)]
        nulls = [
            (0.1 * (np.append(np.bincount(i, n), 0) + 1) / (n.sum() + 1)).astype(np.float32)
            for i, n in zip(ids, totals, strict=True)
        ]
        shape = len(nulls[0]), len(nulls[1])
        seeds = list(known)
        rows, columns = (
            _find(stems[k], np.array([_code(str(x[k]), length) for x in seeds], np.int64))
            for k in (0, 1)
        )
        weights = np.array([x[2] for x in seeds]) * (rows < shape[0] - 1) * (columns < shape[1] - 1)
        prior = coo_array((weights.astype(np.float32), (rows, columns)), shape).tocsr()
        aligner = cls(settings, stems, nulls, prior * 0)
        every = max(1, round(sum(n.sum() for n in totals) / settings.sample_tokens))

        def count(index: int) -> csr_array:
            rows = np.arange(0, len((bitext := bitexts[index])[0]), every)
            source, target = (side.take(rows) for side in bitext)
            links = aligner._links(words, (source, target), step >= 2, 0.02)
            pairs = np.repeat(np.arange(len(links)), np.diff(links.offsets))
            a = ids[0][source.values[source.offsets[pairs] + links.source]]
            b = ids[1][target.values[target.offsets[pairs] + links.target]]
            agreed = links.source_posterior * links.target_posterior
            return coo_array((agreed, (a, b)), shape).tocsr()

        with ThreadPoolExecutor(threads) as pool:
            for step in range(2 + settings.passes):
                counts = sum(pool.map(count, range(len(bitexts))), prior * 0)
                aligner.counts = counts * (20 if step == 0 else 1) + prior
        return aligner

    def _links(
        self, words: Sequence[Sequence[str]], text: Bitext, hmm: bool, floor: float
    ) -> Links:
        sides: list[np.ndarray] = []
        side: Ragged
        for names, side, stems in zip(words, text, self.stems, strict=True):
            codes = _codes(names, side.values, self.settings.stem_length)
            sides += [_find(stems, codes)[side.values], (codes >> 31)[side.values], side.offsets]
        c = self.counts
        nulls = self.nulls if hmm else [null * 0 for null in self.nulls]
        where, odds = _link(
            *sides, c.indptr, c.indices, c.data, c.sum(1), c.sum(0), *nulls, hmm, floor
        )
        return Links(offsets_of(np.bincount(where[0], minlength=len(text[0]))), *where[1:], *odds)

    def align(
        self,
        source_words: Sequence[str],
        target_words: Sequence[str],
        bitext: Bitext,
        *,
        threads: int = 1,
    ) -> Links:
        return self._links((source_words, target_words), bitext, True, 0.25)

    def save(self, path: str | Path) -> None:
        c = self.counts
        with replacing(Path(path)) as scratch, scratch.open("wb") as file:
            settings = self.settings.model_dump_json()
            np.savez(file, settings, *self.stems, *self.nulls, c.data, c.indices, c.indptr)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        with np.load(path) as file:
            settings, *arrays = file.values()
        counts = csr_array(tuple(arrays[4:]), (len(arrays[2]), len(arrays[3])))
        return cls(
            AlignSettings.model_validate_json(str(settings)), arrays[:2], arrays[2:4], counts
        )
