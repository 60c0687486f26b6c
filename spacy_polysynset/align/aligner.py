"""Training, applying and storing a word aligner."""

import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from spacy_polysynset._shared.files import replacing
from spacy_polysynset._shared.ragged import Ragged, offsets_of
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.align.bitext import Bitext, Links
from spacy_polysynset.align.model import Language, Model, Stems, batches, check_bitext
from spacy_polysynset.align.sample import draw_sample
from spacy_polysynset.align.settings import AlignSettings
from spacy_polysynset.align.sparse import Affinities, Entries
from spacy_polysynset.align.training import train_model
from spacy_polysynset.align.words import find_stems, spell, used_words
from spacy_polysynset.errors import PolysynsetError

FORMAT = 1
LEAST_POSTERIOR = 0.25
_DEFAULTS = AlignSettings()


@dataclass(frozen=True, eq=False, repr=False)
class Aligner:
    """Links the words of sentences to those of their translations. Safe to share among threads."""

    settings: AlignSettings
    vocabularies: tuple[np.ndarray, ...]
    model: Model
    # The source and target language, where whoever trained it recorded them.
    languages: tuple[str, ...] = ()

    @classmethod
    def train(
        cls,
        source_words: Sequence[str],
        target_words: Sequence[str],
        bitexts: Sequence[Bitext],
        settings: AlignSettings = _DEFAULTS,
        *,
        threads: int = 1,
        known: Iterable[tuple[str, str, float]] = (),
    ) -> Self:
        """Learn from sentence pairs. The result is the same on any number of threads.

        `bitexts` is read twice, an item at a time, so it may load its items on demand. `known`
        holds translations to start from: source word, target word, and a weight from 0 to 1.
        """
        spellings = [spell(words, settings.stem_length) for words in (source_words, target_words)]
        vocabularies, stems = zip(
            *(np.unique(side.stems, return_inverse=True) for side in spellings), strict=True
        )
        mapper = _mapper(threads)
        sample = draw_sample(bitexts, stems, settings.sample_tokens, mapper)
        source, target = (
            Stems(sample[side], stems[side].astype(np.int32), spellings[side].letter_pairs)
            for side in (0, 1)
        )
        shape = len(vocabularies[0]) + 1, len(vocabularies[1]) + 1
        seeds = _known_entries(list(known), vocabularies, settings.stem_length)
        model = train_model(source, target, shape, seeds, settings.passes, mapper)
        return cls(settings, vocabularies, model)

    def align(
        self,
        source_words: Sequence[str],
        target_words: Sequence[str],
        bitext: Bitext,
        *,
        threads: int = 1,
    ) -> Links:
        """Every link for which either direction's posterior passes 0.25.

        The word lists need not be those of training, and only the words in use are looked at.
        """
        texts = []
        for side, words in enumerate((source_words, target_words)):
            used, ids = used_words(words, bitext[side].values)
            sentences = Ragged(ids, bitext[side].offsets)
            texts.append(self.describe(used, side)._replace(sentences=sentences))
        return self.link(*texts, threads=threads)

    def describe(self, words: Sequence[str], side: int) -> Stems:
        """Return a `Stems` of no sentences, to be shared by all that use one list of words."""
        spellings = spell(words, self.settings.stem_length)
        stems = find_stems(self.vocabularies[side], spellings.stems)
        return Stems(Ragged.from_lists([]), stems, spellings.letter_pairs)

    def link(self, source: Stems, target: Stems, *, threads: int = 1) -> Links:
        """Like `align`, for words that have been described already."""
        check_bitext((source.sentences, target.sentences))
        parts = zip(*_mapper(threads)(self._link, batches(source, target)), strict=True)
        counts, *columns = map(np.concatenate, parts)
        return Links(offsets_of(counts), *columns)

    def _link(self, batch: tuple[Stems, Stems]) -> tuple[np.ndarray, ...]:
        _, ends, posteriors = self.model.link(*batch, True, either=LEAST_POSTERIOR, both=1.0)
        source, target = (text.sentences for text in batch)
        pairs = source.owners.take(ends[:, 0])
        return (
            np.bincount(pairs, minlength=len(source)),
            (ends[:, 0] - source.offsets.take(pairs)).astype(np.int32),
            (ends[:, 1] - target.offsets.take(pairs)).astype(np.int32),
            *np.minimum(posteriors, 1).T,
        )

    def save(self, path: str | Path) -> None:
        """Write one file, replacing nothing but another aligner. It holds no sentence."""
        check_replaceable(Path(path))
        arrays = *self.vocabularies, *self.model.source, *self.model.target, *self.model.lexicon
        settings, languages = self.settings.model_dump_json(), np.array(self.languages, str)
        with replacing(Path(path)) as scratch, scratch.open("wb") as file:
            np.savez(file, *arrays, aligner_format=FORMAT, settings=settings, languages=languages)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        with Path(path).open("rb") as file:
            try:
                return cls._read(np.lib.npyio.NpzFile(file))
            # zipfile and numpy have no one exception for a damaged file.
            except Exception as error:
                raise PolysynsetError(
                    f"{path} is damaged, or is not an aligner that this version can read."
                ) from error

    @classmethod
    def _read(cls, stored: Mapping[str, np.ndarray]) -> Self:
        arrays = [stored[f"arr_{index}"] for index in range(13)]
        model = Model(Language(*arrays[2:6]), Language(*arrays[6:10]), Affinities(*arrays[10:]))
        if stored["aligner_format"] != FORMAT or not model.is_sound():
            raise ValueError("unknown format")
        settings = AlignSettings.model_validate_json(str(stored["settings"]))
        return cls(settings, tuple(arrays[:2]), model, tuple(stored["languages"].tolist()))


def check_replaceable(path: Path) -> None:
    """Refuse a path that holds something other than a saved aligner."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    if path.is_file() and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if "aligner_format.npy" in archive.namelist():
                return
    raise PolysynsetError(
        f"{path} exists and is not an aligner. Choose another name, or remove it."
    )


def _known_entries(
    known: Sequence[tuple[str, str, float]], vocabularies: Sequence[np.ndarray], stem_length: int
) -> Entries:
    source, target = (
        find_stems(vocabulary, spell([str(row[side]) for row in known], stem_length).stems)
        for side, vocabulary in enumerate(vocabularies)
    )
    weights = np.array([row[2] for row in known], np.float32)
    keep = (source < len(vocabularies[0])) & (target < len(vocabularies[1])) & (weights > 0)
    return Entries(source[keep], target[keep], weights[keep])


def _mapper(threads: int) -> Callable:
    """A `map` that runs on so many threads."""
    return Workers(threads).stream if threads > 1 else map
