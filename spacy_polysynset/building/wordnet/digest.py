"""What the build needs of a wordnet, read through `wn` once and then cached beside its database."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from spacy_polysynset._shared.archive import kept_archive
from spacy_polysynset._shared.progress import track
from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset.building.fingerprints import file_fingerprint

if TYPE_CHECKING:
    import wn

# Places in `PARTS_OF_SPEECH`; satellites are adjectives.
POS_NUMBERS = {"n": 0, "v": 1, "a": 2, "s": 2, "r": 3}


@dataclass(frozen=True)
class Digest:
    # Its specifier, language, label, licence and citation.
    about: dict[str, Any]
    # Changes with wn's database, and with this file.
    fingerprint: str
    # Per synset.
    ilis: list[str]
    pos: np.ndarray
    glosses: list[str]
    examples: list[list[str]]
    related_values: np.ndarray
    related_offsets: np.ndarray
    # Per word: its lemma, then its irregular forms.
    forms: list[list[str]]
    # Per sense; a word's senses are in the wordnet's order.
    sense_words: np.ndarray
    sense_synsets: np.ndarray
    sense_counts: np.ndarray

    @property
    def related(self) -> Ragged:
        return Ragged(self.related_values, self.related_offsets)


def read_wordnet(specifier: str) -> Digest:
    # Most builds have no wordnet, and wn is slow to import.
    import wn

    from spacy_polysynset.building.wordnet.lexicons import open_wordnet

    wordnet = open_wordnet(specifier)
    lexicon = wordnet.lexicons()[0]
    about = {name: getattr(lexicon, name) for name in ("language", "label", "license", "citation")}
    about["specifier"] = lexicon.specifier()
    # wn cannot tell whether one wordnet was replaced by an edited copy under the same name.
    fingerprint = file_fingerprint(wn.config.database_path) + file_fingerprint(Path(__file__))
    name = hashlib.sha256(about["specifier"].encode()).hexdigest()[:16]
    cache = wn.config.data_directory / "polysynset" / f"{name}.zip"
    kept = kept_archive(cache, fingerprint, lambda: vars(_query(wordnet, about, fingerprint)))
    return Digest(**kept.section())


def _query(wordnet: "wn.Wordnet", about: dict[str, Any], fingerprint: str) -> Digest:
    synsets = [synset for synset in wordnet.synsets() if synset.pos in POS_NUMBERS]
    numbers = {synset.id: number for number, synset in enumerate(synsets)}
    glosses, examples, related = [], [], []
    for synset in track(synsets, f"Reading the synsets of {about['specifier']}"):
        glosses.append(synset.definition() or "")
        examples.append(synset.examples())
        related.append([numbers[s.id] for s in synset.get_related() if s.id in numbers])
    forms: list[list[str]] = []
    senses = []
    for word in track(wordnet.words(), f"Reading the words of {about['specifier']}"):
        for sense in word.senses():
            number = numbers.get(sense.synset().id)
            if number is not None:
                senses.append((len(forms), number, sum(sense.counts())))
                derived = [s.synset().id for s in sense.get_related("derivation", "pertainym")]
                related[number] += [numbers[name] for name in derived if name in numbers]
        forms.append([str(form) for form in word.forms()])
    neighbours = Ragged.from_lists([sorted(set(others)) for others in related])
    return Digest(
        about,
        fingerprint,
        [synset.ili or "" for synset in synsets],
        np.array([POS_NUMBERS[synset.pos] for synset in synsets], np.int8),
        glosses,
        examples,
        neighbours.values,
        neighbours.offsets,
        forms,
        *np.array(senses, np.int32).reshape(-1, 3).T,
    )
