"""Naming synsets: by a hash of their core, or by the name that an earlier table gave them."""

import hashlib
import re
from collections.abc import Mapping
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from spacy_polysynset._shared.tally import row_dots, shares_within
from spacy_polysynset._shared.words import normalise
from spacy_polysynset.building.senses.members import Members
from spacy_polysynset.building.senses.synsets import Synsets
from spacy_polysynset.building.senses.translations import Translations
from spacy_polysynset.table import Table
from spacy_polysynset.table.lexicon import Lexicon

# Sharing the pivot's word and nothing else scores one half.
_SAME_SENSE_ABOVE = 0.6


def name_synsets(
    synsets: Synsets,
    translations: Translations,
    lexicons: Mapping[str, Lexicon],
    members: Mapping[str, Members],
    previous: Table | None,
) -> list[str]:
    ids = [""] * len(synsets.cores)
    if previous is not None:
        for number, name in _inherited(lexicons, members, len(ids), previous).items():
            ids[number] = name
    taken, pivot = set(ids), translations.languages[0]
    for number, core in enumerate(synsets.cores.tolist()):
        if number and not ids[number]:
            language = translations.languages[translations.language[core]]
            word = _key(lexicons[pivot], translations.pivot[core])
            translation = _key(lexicons[language], translations.unit[core])
            names = (_hashed(word, f"{language} {translation} {attempt}") for attempt in count())
            ids[number] = next(name for name in names if name not in taken)
            taken.add(ids[number])
    return ids


def _key(lexicon: Lexicon, unit: int) -> str:
    phrase = unit - len(lexicon.words)
    lemmas = lexicon.phrases[phrase] if phrase >= 0 else [unit]
    return " ".join(lexicon.words[lemma] for lemma in lemmas if lemma)


def _hashed(word: str, translation: str) -> str:
    digest = hashlib.sha256(f"{word}\n{translation}".encode(errors="replace")).hexdigest()
    readable = "_".join(re.findall(r"[^\W_]+", word))[:32]
    return f"{readable}.{digest[:6]}"


def _inherited(
    lexicons: Mapping[str, Lexicon], members: Mapping[str, Members], size: int, previous: Table
) -> dict[int, str]:
    """Pair new synsets with old ones, one to one, by the overlap of their members."""
    columns: dict[tuple[str, str], int] = {}
    sides: list[list[np.ndarray]] = [[], []]
    shared = [language for language in lexicons if language in previous.languages]
    present = [np.zeros((n, len(shared)), np.float32) for n in (size, len(previous.ids))]
    for number, language in enumerate(shared):
        new, old = members[language], previous.part(language)
        views = [
            (new.synset, new.count, map(lexicons[language].spelling, new.shown)),
            (old.synsets, old.counts, map(old.name, range(len(old.counts)))),
        ]
        for side, has, (synset, counts, names) in zip(sides, present, views, strict=True):
            column = [columns.setdefault((language, normalise(n)), len(columns)) for n in names]
            trust = np.sqrt(np.log1p(np.bincount(synset, counts)))[synset]
            side.append(np.stack([synset, column, np.sqrt(shares_within(synset, counts)) * trust]))
            has[synset, number] = trust
    if len(shared) < 2:
        return {}
    profiles = []
    for side, has in zip(sides, present, strict=True):
        synset, column, value = np.hstack(side)
        places = synset.astype(int), column.astype(int)
        profiles.append(csr_array((value, places), (len(has), len(columns))))
    overlap = (profiles[0] @ profiles[1].T).tocoo()
    new_number, old_number = overlap.coords
    score = overlap.data / row_dots(present[0], new_number, present[1], old_number).clip(1e-9)
    languages = row_dots(np.sign(present[0]), new_number, np.sign(present[1]), old_number)
    # Of two close matches, the better attested should keep the name.
    order = np.argsort(-overlap.data * score, kind="stable")
    order = order[(score[order] > _SAME_SENSE_ABOVE) & (languages[order] > 1)]
    inherited: dict[int, str] = {}
    taken = {0}
    for new_one, old_one in zip(
        new_number[order].tolist(), old_number[order].tolist(), strict=True
    ):
        if new_one and new_one not in inherited and old_one not in taken:
            inherited[new_one] = previous.ids[old_one]
            taken.add(old_one)
    return inherited
