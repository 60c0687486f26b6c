"""Naming synsets. An ID is a hash of a word and its translation, and stays with that meaning."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, product

import numpy as np

from spacy_polysynset._shared.words import normalise
from spacy_polysynset.building.senses.members import Members
from spacy_polysynset.building.senses.synsets import Synsets
from spacy_polysynset.building.senses.translations import Translations
from spacy_polysynset.table import Table
from spacy_polysynset.table.lexicon import UNKNOWN_ID, Lexicon

# The members that an ID keeps must have these shares of its new uses: in the first language, which
# IDs show, and in the other. Higher drops more IDs; lower lets a stray member carry one off.
_NEW_WORD_SHARE = 0.25
_NEW_TRANSLATION_SHARE = 0.15
# A name that is taken is hashed again, which is seldom needed more than once.
_LIKELY_ATTEMPTS = 4

# A member as both tables know it: its unit in the new lexicon or, failing that, its spelling.
_Word = int | str
# A synset's members by language, with their counts.
_Profile = dict[str, Counter[_Word]]


def name_synsets(
    synsets: Synsets,
    translations: Translations,
    lexicons: Mapping[str, Lexicon],
    members: Mapping[str, Members],
    previous: Table | None,
) -> list[str]:
    ids, taken = [""] * len(synsets.cores), set()
    if previous is not None:
        for number, name in _inherited(lexicons, members, previous).items():
            ids[number] = name
        # An ID that no synset inherits is not given out again. One without a core can only be
        # given to the pair of words that it was made from, which is how it lasts.
        taken = {*ids, *previous.ids[_languages_by_synset(previous) > 1]}
    pivot = translations.languages[0]
    for number, core in enumerate(synsets.cores.tolist()):
        if number and not ids[number]:
            language = translations.languages[translations.language[core]]
            word = _key(lexicons[pivot], translations.pivot[core])
            translation = _key(lexicons[language], translations.unit[core])
            names = (hashed_id(word, language, translation, attempt) for attempt in count())
            ids[number] = next(name for name in names if name not in taken)
            taken.add(ids[number])
    return ids


def gone_ids(previous: Table, table: Table) -> list[str]:
    """Return the IDs that a rebuild has dropped, the most used first."""
    uses = previous.part(previous.pivot).synset_counts
    return sorted(previous.keys() - table.keys(), key=lambda i: (-uses[previous.numbers[i]], i))


def _key(lexicon: Lexicon, unit: int) -> str:
    phrase = unit - len(lexicon.words)
    lemmas = lexicon.phrases[phrase] if phrase >= 0 else [unit]
    return " ".join(lexicon.words[lemma] for lemma in lemmas if lemma)


def readable(word: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", word))[:32]


def hashed_id(word: str, language: str, translation: str, attempt: int) -> str:
    pair = f"{word}\n{language} {translation} {attempt}"
    return f"{readable(word)}.{hashlib.sha256(pair.encode(errors='replace')).hexdigest()[:6]}"


def _languages_by_synset(table: Table) -> np.ndarray:
    return np.sum([table.part(language).synset_counts > 0 for language in table.languages], axis=0)


def _inherited(
    lexicons: Mapping[str, Lexicon], members: Mapping[str, Members], previous: Table
) -> dict[int, str]:
    """Pass each ID on to the synset that holds its core and most of its uses, one to one."""
    old: dict[int, _Profile] = defaultdict(dict)
    new: dict[int, _Profile] = defaultdict(dict)
    holders: dict[tuple[str, _Word], set[int]] = defaultdict(set)
    old_words = {}
    for language in filter(lexicons.__contains__, previous.languages):
        lexicon, before, now = lexicons[language], previous.part(language), members[language]
        old_words[language] = _words(lexicon, map(before.name, range(len(before.counts))))
        words = _words(lexicon, map(lexicon.spelling, now.shown.tolist()))
        _add_members(old, language, before.synsets, old_words[language], before.counts)
        _add_members(new, language, now.synset, words, now.count)
        for synset, word in zip(now.synset.tolist(), words, strict=True):
            holders[language, word].add(synset)

    claims = []
    for number, profile in old.items():
        if len(profile) < 2:
            continue
        # The pair that it was named for, or a chain of rebuilds could carry it anywhere.
        named = _named_members(previous, number)
        core = {(lang, old_words[lang][member]) for lang, member in named if lang in profile}
        if len(core) < 2:
            core |= _commonest_pair(profile)
        for heir in set.intersection(*(holders[member] for member in core)) - {0}:
            if _means_the_same(profile, new[heir], {language for language, _ in core}):
                pairs = [(words, new[heir].get(lang, Counter())) for lang, words in profile.items()]
                common = sum((before & after).total() for before, after in pairs)
                claims.append((-common, sum(after.total() for _, after in pairs), number, heir))
    return one_to_one((claim[-2:] for claim in sorted(claims)), previous)


def one_to_one(claims: Iterable[tuple[int, int]], previous: Table) -> dict[int, str]:
    """Give each heir the ID of an old synset. `claims` has old and new numbers, the best first."""
    inherited: dict[int, str] = {}
    passed_on = set()
    for number, heir in claims:
        if heir not in inherited and number not in passed_on:
            inherited[heir] = previous.ids[number]
            passed_on.add(number)
    return inherited


def _words(lexicon: Lexicon, names: Iterable[str]) -> list[_Word]:
    return [unit if (unit := lexicon.unit_id(n)) > UNKNOWN_ID else normalise(n) for n in names]


def _add_members(
    profiles: dict[int, _Profile],
    language: str,
    synsets: np.ndarray,
    words: list[_Word],
    counts: np.ndarray,
) -> None:
    for synset, word, uses in zip(synsets.tolist(), words, counts.tolist(), strict=True):
        if synset:
            profiles[synset].setdefault(language, Counter())[word] += int(uses)


def _commonest_pair(profile: _Profile) -> set[tuple[str, _Word]]:
    """Return the commonest member in the first language, and in the best attested other one."""
    first, *others = profile
    second = max(others, key=lambda language: profile[language].total())
    return {(language, profile[language].most_common(1)[0][0]) for language in (first, second)}


def _named_members(table: Table, number: int) -> list[tuple[str, int]]:
    """Find the two members whose hash is a synset's ID; none if their lemmas have changed."""

    def keyed(language: str) -> Iterator[tuple[str, int, str]]:
        part = table.part(language)
        for member in part.by_synset[number].tolist():
            yield language, member, _key(part.lexicon, part.units[member])

    name = table.ids[number]
    words = [word for word in keyed(table.pivot) if name.startswith(f"{readable(word[2])}.")]
    others = [other for language in table.languages[1:] for other in keyed(language)]
    for attempt, word, other in product(range(_LIKELY_ATTEMPTS), words, others):
        if hashed_id(word[2], other[0], other[2], attempt) == name:
            return [word[:2], other[:2]]
    return []


def _means_the_same(old: _Profile, new: _Profile, languages: set[str]) -> bool:
    """Whether the members that both have matter to both, in each of `languages`."""
    for language in languages:
        before, after = old[language], new[language]
        least = _NEW_WORD_SHARE if language == next(iter(old)) else _NEW_TRANSLATION_SHARE
        if sum(before[word] for word in after) < max(before.values()):
            return False
        if sum(after[word] for word in before) < least * after.total():
            return False
    return True
