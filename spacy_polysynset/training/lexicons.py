"""A language of the base: its dictionaries' words, their forms in running text, and its phrases."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain

import numpy as np

from spacy_polysynset._shared.pipelines import blank_pipeline, language_class
from spacy_polysynset._shared.tally import rank_within, shares_within
from spacy_polysynset._shared.words import has_letter, normalise
from spacy_polysynset.building.base.draft import Draft, NewWord, case_of
from spacy_polysynset.building.base.terms import Terms
from spacy_polysynset.building.lexicon.lemmatiser import dictionary_forms
from spacy_polysynset.building.lexicon.paradigms import learn_endings
from spacy_polysynset.corpus.tokens import Tokenizer
from spacy_polysynset.table.dictionary import ANY_POS, Inflections, Meanings
from spacy_polysynset.tagging.readers.options import NAME_SHARE
from spacy_polysynset.training.analogy import missing_forms
from spacy_polysynset.training.dictionaries import WORDNET_TRUST, simplifier
from spacy_polysynset.training.lessons import INFLECTED_SHARE

UNSPACED = "zh", "ja"
# A word with no sense is kept only if it is common enough to serve as a clue.
_MIN_CLUE_COUNT = 25
# Forms that the text lacks come from the lemmatiser, for its commonest lemmas.
_UNSEEN_FORMS = 90_000
_JAPANESE_SAMPLE = 20_000
_STOP_WORD_SENSELESS = 0.6
# The bits of nouns, verbs and adjectives.
_INFLECTING = 1, 2, 4
_MAX_WEAK_MEMBERS, _STRONG_TRUST = 4, 1.0
_FREQUENCY_POWER, _CONCEPT_POWER = 0.4, 0.85


@dataclass(frozen=True)
class Morphology:
    # The other lemmas that a normalised word may have, each with a bit for its parts of speech.
    lemmas_of: Callable[[str], Mapping[str, int]]
    # Forms beyond those of the text, each with its normalised lemma.
    forms: Iterable[tuple[str, str]]
    # The share of each grammatical word's uses that have no sense.
    senseless: Mapping[str, float]
    function_words: frozenset[str]


def count_forms(language: str, lines: Sequence[str]) -> Counter[str]:
    tokenizer = Tokenizer(language)
    sample = lines[:: len(lines) // _JAPANESE_SAMPLE + 1] if language == "ja" else lines
    counts = np.bincount(tokenizer.encode(sample).values)
    return Counter(dict(zip(tokenizer.forms, counts.tolist(), strict=True)))


def foreign_morphology(
    language: str, lines: Sequence[str], counts: Counter[str], parts: Mapping[str, int]
) -> Morphology:
    """`parts` has a bit for each part of speech of the dictionaries' normalised words."""
    pairs: Iterable[tuple[str, str]]
    if language == "zh":
        pairs = [(form, simplifier().convert(form)) for form in map(chr, range(0x4E00, 0xA000))]
    elif language == "ja":
        nlp = blank_pipeline(language)
        docs = nlp.pipe(lines[:: len(lines) // _JAPANESE_SAMPLE + 1])
        seen = Counter((token.text, token.lemma_) for doc in docs for token in doc)
        pairs = [pair for pair, _ in seen.most_common()]
    else:
        pairs = dictionary_forms(language)
    lemmas: dict[str, dict[str, int]] = defaultdict(dict)
    key = cache(normalise)
    spelled = [(form, key(lemma)) for form, lemma in pairs if form != lemma]
    for form, lemma in spelled:
        lemmas[normalise(form)][lemma] = ANY_POS
    stops = frozenset(map(normalise, language_class(language).Defaults.stop_words))
    if language not in UNSPACED:
        words = (parts.keys() | lemmas.keys() | set(map(normalise, counts))) - stops
        _add_missing_lemmas(lemmas, parts, words)
    senseless = dict.fromkeys(stops, _STOP_WORD_SENSELESS)
    return Morphology(lambda word: lemmas.get(word, {}), spelled, senseless, stops)


def _add_missing_lemmas(
    lemmas: dict[str, dict[str, int]], parts: Mapping[str, int], words: set[str]
) -> None:
    paradigms = {lemma: {lemma} for lemma in parts}
    for form, own in lemmas.items():
        for lemma in filter(paradigms.__contains__, own):
            paradigms[lemma].add(form)
    for bit in _INFLECTING:
        own_paradigms = {lemma: forms for lemma, forms in paradigms.items() if parts[lemma] & bit}
        typical = [k for k, forms in own_paradigms.items() if parts[k] == bit and len(forms) > 1]
        for form, lemma in missing_forms(own_paradigms, typical, words):
            lemmas[form][lemma] = lemmas[form].get(lemma, 0) | bit


def attested(
    entries: Sequence[tuple[str, int, float]], language: str, counts: Counter[str]
) -> list[tuple[str, int, float]]:
    """Drop the plain words that only one wordnet lists, and neither the text nor the lemmatiser."""
    known = {*counts, *chain.from_iterable(dictionary_forms(language))}
    return [
        (text, concept, trust)
        for text, concept, trust in entries
        if trust > WORDNET_TRUST or text in known or not (text.isalpha() and text.islower())
    ]


def language_draft(
    language: str,
    entries: Sequence[tuple[str, int, float]],
    grammar: Sequence[str],
    counts: Counter[str],
    morphology: Morphology,
    concept_counts: np.ndarray | None,
) -> Draft:
    """Entries have counts, or else trust, which `concept_counts` turn into weights."""
    texts: dict[str, float] = defaultdict(float)
    for text, _, weight in entries:
        texts[text] += weight
    # Of two spellings of one phrase the first is kept: the lower-case one, then the commoner.
    ordered = sorted(texts, key=lambda text: (not text.islower(), -texts[text]))
    # Without spaces, a function word must be a unit too, or its characters would be tagged.
    blocking = sorted({*grammar, *morphology.function_words} if language in UNSPACED else ())
    terms = Terms(language, ordered + [text for text in blocking if has_letter(text)])
    draft, uses = _with_forms(Draft.empty(language), terms, counts, morphology)
    draft, units = terms.add_to(draft, NAME_SHARE)
    unit_of = dict(zip(terms.texts, units.tolist(), strict=True))
    meanings = Meanings(
        unit=np.array([unit_of[text] for text, _, _ in entries]),
        concept=np.array([concept for _, concept, _ in entries]),
        weight=np.array([weight for _, _, weight in entries]),
        case=np.array([case_of(text) for text, _, _ in entries]),
    )
    draft = draft.with_only(meanings.take(meanings.unit > 1))
    if concept_counts is not None:
        uses = np.pad(uses, (0, draft.lexicon.unit_count - len(uses)))
        draft = draft.with_only(_weighed(draft.meanings, uses, concept_counts))
    draft.senses.senseless[[unit_of[text] for text in blocking if unit_of.get(text, 0) > 1]] = (
        _STOP_WORD_SENSELESS
    )
    lexicon = draft.lexicon
    content = (lexicon.is_content[lexicon.phrases] & (lexicon.phrases > 0)).sum(axis=1)
    is_joined = np.array(
        [" " not in text for text in lexicon.spellings[len(lexicon.words) :]], bool
    )
    return replace(draft, lexicon=replace(lexicon, is_matched=(content > 1) | is_joined))


def _weighed(meanings: Meanings, uses: np.ndarray, concept_counts: np.ndarray) -> Meanings:
    """Share each concept's uses among its words, by their trust and their frequency."""
    trust = meanings.weight
    merit = trust * (uses[meanings.unit] + 1) ** _FREQUENCY_POWER
    keep = (rank_within(meanings.concept, merit) < _MAX_WEAK_MEMBERS) | (trust >= _STRONG_TRUST)
    weight = concept_counts[meanings.concept] ** _CONCEPT_POWER * trust.clip(max=1.5)
    weight *= shares_within(meanings.concept, merit * keep)
    return replace(meanings, weight=weight)


def _with_forms(
    draft: Draft, terms: Terms, counts: Counter[str], morphology: Morphology
) -> tuple[Draft, np.ndarray]:
    """Add the terms' words and their forms. Return each word's uses, its forms' included."""
    spellings, seen = terms.spellings(), Counter[str]()
    heads = {_folded(word): word for word in sorted(spellings) if has_letter(word)}

    def lemmas_of(word: str) -> dict[str, int]:
        found = {word: ANY_POS, **morphology.lemmas_of(word)}
        return {heads[_folded(k)]: pos for k, pos in found.items() if _folded(k) in heads}

    for form, count in counts.most_common():
        word = normalise(form)
        seen[word] += count
        if word and (lemmas_of(word) or count >= _MIN_CLUE_COUNT):
            spellings.setdefault(word, form.lower() if counts[form.lower()] else form)
    uses = Counter[str]()
    for word, count in seen.items():
        uses.update(dict.fromkeys(lemmas_of(word), count))
    unseen = [(f, lemma) for f, lemma in morphology.forms if _folded(lemma) in heads]
    unseen.sort(key=lambda pair: -uses[pair[1]])
    for form, _ in [pair for pair in unseen if normalise(pair[0]) not in spellings][:_UNSEEN_FORMS]:
        spellings.setdefault(normalise(form), form)

    lemmas = {word: lemmas_of(word) for word in sorted(spellings.keys() - draft.lexicon.ids.keys())}
    roots = _roots(lemmas, uses)
    draft = draft.with_words(
        [
            NewWord(
                word,
                spellings[word],
                roots[word],
                has_letter(word) and word not in morphology.function_words,
                morphology.senseless.get(word, NAME_SHARE if re.search(r"[^\W\d]", word) else 1),
            )
            for word in lemmas
        ]
    )
    ids = draft.lexicon.ids
    rows = [
        (ids[word], ids[lemma], pos, 1 if lemma == word else INFLECTED_SHARE)
        for word, own in lemmas.items()
        if own and own != {roots[word]: ANY_POS}
        for lemma, pos in own.items()
    ]
    word, unit, pos, share = np.array(rows).reshape(-1, 4).T
    word, unit, pos = (column.astype(np.int32) for column in (word, unit, pos))
    draft = draft.with_inflections(Inflections(word, unit, pos, share))
    lexicon = replace(draft.lexicon, endings=learn_endings(roots))
    return replace(draft, lexicon=lexicon), np.array([uses[word] for word in lexicon.words])


def _roots(lemmas: Mapping[str, Mapping[str, int]], uses: Counter[str]) -> dict[str, str]:
    """Give each word one lemma to match phrases by: "buildings" and "building" both get "build"."""
    parents = {
        word: max(sorted(own.keys() - {word}), key=uses.__getitem__, default=word)
        for word, own in lemmas.items()
    }
    roots = {}
    for word in parents:
        path = [word]
        while (parent := parents[path[-1]]) not in path:
            path.append(parent)
        roots[word] = min(path[path.index(parent) :])
    return roots


def _folded(word: str) -> str:
    """Russian is mostly written without the dots of "ё"."""
    return word.replace("ё", "е")
