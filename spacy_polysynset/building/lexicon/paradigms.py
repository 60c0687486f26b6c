"""Learning inflection from translations: similar forms that translate alike are one word."""

from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from spacy_polysynset._shared.tally import rank_within, row_dots
from spacy_polysynset.building.lexicon.parameters import LEMMAS
from spacy_polysynset.table.lexicon import MAX_ENDING, MIN_STEM, possible_lemmas

_MAX_RIVAL_FORMS = 40


def translation_profiles(links: csr_array) -> csr_array:
    """Scale rows of link counts so that the dot product of two rows is their overlap, 0 to 1."""
    profiles = links.astype(np.float32)
    profiles.data /= np.repeat(links.sum(axis=1), np.diff(links.indptr))
    profiles.data[profiles.data < LEMMAS.min_translation_share] = 0
    profiles.eliminate_zeros()
    return profiles.sqrt()


def summed_by(groups: np.ndarray, links: csr_array) -> csr_array:
    """Add up each group's rows. A group is named by one of them."""
    size = len(groups)
    return csr_array((np.ones(size), (groups, np.arange(size))), (size, size)) @ links


def learn_paradigms(
    words: list[str],
    counts: np.ndarray,
    profiles: csr_array,
    lemma_of: np.ndarray,
    free: np.ndarray,
    in_dictionary: np.ndarray,
) -> np.ndarray:
    """Return `lemma_of` with each `free` word moved to the lemma of its likeliest other form.

    Where a dictionary knows the language, it tells which changes of ending are inflection.
    """
    changes = _similar_forms(words, counts, profiles)
    rarer, commoner = np.array(list(changes), np.int64).reshape(-1, 2).T
    numbers = {change: number for number, change in enumerate(dict.fromkeys(changes.values()))}
    kind = np.array([numbers[change] for change in changes.values()], np.int64)
    recurrence = np.bincount(kind)[kind]
    overlap = row_dots(profiles, rarer, profiles, commoner)
    plausible = (recurrence >= LEMMAS.min_pairs) & (overlap >= LEMMAS.paradigm_overlap)
    if in_dictionary.sum() >= LEMMAS.listed_words * np.count_nonzero(counts):
        is_listed = in_dictionary[rarer] & in_dictionary[commoner]
        agreed = np.bincount(kind, is_listed & (lemma_of[rarer] == lemma_of[commoner]))
        plausible &= (agreed > LEMMAS.listed_share * np.bincount(kind, is_listed))[kind]

    lemma_of = lemma_of.copy()
    paradigms: dict[int, list[int]] = defaultdict(list)
    for word in np.flatnonzero(free).tolist():
        paradigms[lemma_of[word]].append(word)
    anchored = set(lemma_of[~free].tolist())
    plausible &= lemma_of[rarer] != lemma_of[commoner]
    order = np.argsort(-overlap * np.log1p(recurrence), kind="stable")
    for pair in order[plausible[order]].tolist():
        moving, staying = lemma_of[rarer[pair]], lemma_of[commoner[pair]]
        if staying not in anchored and (
            moving in anchored or len(words[moving]) < len(words[staying])
        ):
            moving, staying = staying, moving
        # Comparing the lemmas themselves keeps chains of forms from drifting.
        if moving == staying or moving in anchored or not _change(words[moving], words[staying]):
            continue
        forms = paradigms.pop(moving)
        lemma_of[forms] = staying
        paradigms[staying] += forms
    return lemma_of


def _similar_forms(
    words: list[str], counts: np.ndarray, profiles: csr_array
) -> dict[tuple[int, int], frozenset[str]]:
    """Map pairs that begin alike and share a main translation, the rarer first, to their change."""
    entries = profiles.tocoo()
    main = rank_within(entries.row, entries.data) < 2
    order = np.argsort(-counts[entries.row[main]], kind="stable")
    rivals = defaultdict(list)
    for word, translation in np.c_[entries.row[main], entries.col[main]][order].tolist():
        if words[word].isalpha():
            rivals[translation, words[word][:MIN_STEM]].append(word)
    return {
        (rarer, commoner): change
        for forms in rivals.values()
        for commoner, rarer in combinations(forms[:_MAX_RIVAL_FORMS], 2)
        if (change := _change(words[rarer], words[commoner]))
    }


def stem_length(first: str, second: str) -> int:
    length = min(len(first), len(second))
    while not second.startswith(first[:length]):
        length -= 1
    return length


def _change(first: str, second: str) -> frozenset[str]:
    """Return the two endings after a shared stem, or nothing if the words differ by more."""
    stem = stem_length(first, second)
    if stem < max(MIN_STEM, len(first) - MAX_ENDING, len(second) - MAX_ENDING):
        return frozenset()
    return frozenset([first[stem:], second[stem:]])


def _changes(lemmas: dict[str, str]) -> Counter[tuple[str, str]]:
    """Count the changes of ending that lead from forms to their lemmas."""
    changes: Counter[tuple[str, str]] = Counter()
    for form, lemma in lemmas.items():
        if form != lemma and _change(form, lemma):
            stem = min(stem_length(form, lemma), len(form) - 1)
            changes[form[stem:], lemma[stem:]] += 1
    return changes


def _rules(changes: Counter[tuple[str, str]], min_count: int) -> dict[str, list[str]]:
    rules = defaultdict(list)
    for (ending, lemma_ending), count in changes.most_common():
        if count >= min_count:
            rules[ending].append(lemma_ending)
    return rules


def usual_endings(lemmas: dict[str, str]) -> list[tuple[str, str]]:
    """From forms and their lemmas, return the changes of ending, the commonest first."""
    return [change for change, _ in _changes(lemmas).most_common()]


def learn_endings(lemmas: dict[str, str]) -> dict[str, list[str]]:
    """From forms and their lemmas, learn rules that are usually right when they find a lemma."""
    right, known = _changes(lemmas), set(lemmas.values())
    rules = _rules(right, LEMMAS.min_pairs)
    applied = Counter(
        (form[cut:], lemma[cut:])
        for form in lemmas
        for cut, lemma in possible_lemmas(form, rules)
        if lemma in known
    )
    reliable = {r: n for r, n in right.items() if n >= LEMMAS.rule_precision * applied[r]}
    return dict(_rules(Counter(reliable), LEMMAS.min_pairs))
