"""The user's wordnets in the corpus's terms: which senses each unit may have, and their words."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from spacy_polysynset._shared.ragged import Ragged
from spacy_polysynset._shared.tally import pair_keys, rank_within, shares_within
from spacy_polysynset._shared.words import base_language, normalise
from spacy_polysynset.building.wordnet.digest import POS_NUMBERS, Digest
from spacy_polysynset.corpus.languages import macrolanguage
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.table.choices import PARTS_OF_SPEECH
from spacy_polysynset.table.lexicon import UNKNOWN_ID, Lexicon

_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Inventory:
    """A concept is a synset of the pivot's wordnet."""

    ilis: list[str]
    pos: np.ndarray
    related: csr_array
    # Pivot units by concepts: how likely each concept is before any evidence.
    priors: csr_array
    # The pivot's words by parts of speech, likewise.
    word_pos: np.ndarray
    # Concepts by pivot units: those that name the concept, and those in its gloss and examples.
    names: csr_array
    glosses: csr_array
    # By language: sorted keys of the units and the concepts that its wordnets give them.
    senses: dict[str, np.ndarray]
    # By language, if it has a wordnet: words by parts of speech, true where they are lemmas there.
    lemmas: dict[str, np.ndarray]


def _in_language(digests: Sequence[Digest], language: str) -> list[Digest]:
    return [d for d in digests if macrolanguage(d.about["language"]) == macrolanguage(language)]


def pivot_wordnet(digests: Sequence[Digest], pivot: str) -> Digest:
    for digest in _in_language(digests, pivot):
        return digest
    raise PolysynsetError(
        f"None of the wordnets is in the pivot language ({pivot}). "
        "Add one with --wordnet, or choose another --pivot."
    )


def take_inventory(
    digests: Sequence[Digest], lexicons: Mapping[str, Lexicon], word_counts: np.ndarray
) -> Inventory:
    """`lexicons` begins with the pivot's, whose words `word_counts` counts."""
    pivot, lexicon = next(iter(lexicons.items()))
    main = pivot_wordnet(digests, pivot)
    concepts = {ili: number for number, ili in enumerate(main.ilis) if ili}
    senses = {}
    for language in list(lexicons)[1:]:
        keys = [np.zeros(0, np.int64)]
        for digest in _in_language(digests, language):
            concept = np.array([concepts.get(ili, -1) for ili in digest.ilis])[digest.sense_synsets]
            units = _sense_units(digest, lexicons[language])
            keys.append(pair_keys(units, concept)[(concept >= 0) & (units > UNKNOWN_ID)])
        senses[language] = np.unique(np.concatenate(keys))

    size = len(main.ilis), lexicon.unit_count
    units = _sense_units(main, lexicon)
    known = units > UNKNOWN_ID
    by_form = _form_priors(main, lexicon, units, english=base_language(pivot) == "en")
    unit_of = lexicon.unit_of
    form_shares = shares_within(
        unit_of, np.sqrt(np.r_[word_counts, [0] * len(lexicon.phrases)] + 1)
    )
    forms = csr_array((form_shares, (unit_of, np.arange(len(unit_of)))), shape=(size[1], size[1]))
    return Inventory(
        ilis=main.ilis,
        pos=main.pos,
        related=_matrix(main.related, size[0]),
        priors=(forms @ by_form).sorted_indices(),
        word_pos=by_form @ np.eye(len(PARTS_OF_SPEECH), dtype=np.float32)[main.pos],
        names=csr_array((np.ones(known.sum()), (main.sense_synsets[known], units[known])), size),
        glosses=_matrix(_gloss_lemmas(main, lexicon), size[1]),
        senses=senses,
        lemmas={
            language: _listed_lemmas(own, lexicons[language])
            for language in lexicons
            if (own := _in_language(digests, language))
        },
    )


def _listed_lemmas(digests: Sequence[Digest], lexicon: Lexicon) -> np.ndarray:
    listed = np.zeros((len(lexicon.words), len(PARTS_OF_SPEECH)), bool)
    for digest in digests:
        words = np.array([lexicon.ids.get(normalise(f[0]), UNKNOWN_ID) for f in digest.forms])
        listed[words[digest.sense_words], digest.pos[digest.sense_synsets]] = True
    return listed


def _matrix(lists: Ragged, width: int) -> csr_array:
    ones = np.ones(len(lists.values), np.float32)
    return csr_array((ones, lists.values, lists.offsets), shape=(len(lists), width))


def _sense_units(digest: Digest, lexicon: Lexicon) -> np.ndarray:
    return np.array([lexicon.unit_id(forms[0]) for forms in digest.forms])[digest.sense_words]


def _gloss_lemmas(digest: Digest, lexicon: Lexicon) -> Ragged:
    word_id = cache(lexicon.word_id)
    texts = (" ".join([g, *e]) for g, e in zip(digest.glosses, digest.examples, strict=True))
    words = Ragged.from_lists([sorted(set(map(word_id, _WORD.findall(text)))) for text in texts])
    words = words.where(lexicon.is_content[words.values])
    return Ragged(lexicon.lemma_of[words.values], words.offsets)


def _form_priors(digest: Digest, lexicon: Lexicon, units: np.ndarray, english: bool) -> csr_array:
    """Return, for each word and phrase, the probability of each concept by the sense counts."""
    senses_by_form = defaultdict(list)
    sense_pos = digest.pos[digest.sense_synsets].tolist()
    for sense, word in enumerate(digest.sense_words.tolist()):
        for form in digest.forms[word]:
            senses_by_form[normalise(form), sense_pos[sense]].append(sense)
    pairs = [(unit, sense) for sense, unit in enumerate(units) if unit >= len(lexicon.words)]
    from wn.morphy import Morphy

    morphy = Morphy()
    for number, word in enumerate(lexicon.words):
        lemmas = morphy(word, None) if english else {}
        for letter in "nvar":
            # A rule can strip too much ("was" to "wa"), so it has to leave a real stem.
            stems = {stem for stem in lemmas.get(letter, ()) if len(stem) > 2 or letter == "v"}
            for form in {word, *stems} if english else {word, lexicon.lemma(word)}:
                pairs += [(number, s) for s in senses_by_form.get((form, POS_NUMBERS[letter]), ())]
    forms, senses = np.unique(np.array(pairs, np.int64).reshape(-1, 2), axis=0).T

    rank = rank_within(digest.sense_words, np.zeros(len(digest.sense_words)))
    is_name = np.array([lemma[:1].isupper() for lemma, *_ in digest.forms])[digest.sense_words]
    is_capital = np.array([spelling[:1].isupper() for spelling in lexicon.spellings])
    weights = (digest.sense_counts + 1.5 / (1 + rank) ** 0.7)[senses]
    weights *= np.where(is_name[senses] == is_capital[forms], 1, 0.2)
    shape = lexicon.unit_count, len(digest.ilis)
    return csr_array((shares_within(forms, weights), (forms, digest.sense_synsets[senses])), shape)
