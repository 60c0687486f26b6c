"""New senses of words that the base has: the corpus translates them as no dictionary does."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from spacy_polysynset._shared.tally import Tally, key_pairs, pair_keys, shares_within
from spacy_polysynset._shared.vectors import unit_rows
from spacy_polysynset.building.base.draft import Draft, heaviest
from spacy_polysynset.building.base.new_senses import SEED_WEIGHT, blended, induced_key
from spacy_polysynset.building.base.stock import Stock, stored_vectors
from spacy_polysynset.table.dictionary import VECTOR_STEP, Dictionary


@dataclass(frozen=True)
class UnlistedParameters:
    # The cosine from which two concepts are near. A translation with a sense so near one of the
    # word's is only another member. Higher finds more new senses, and more that are none.
    near: float = 0.35
    # The uses of the pair, and its share of each of its words' links. Less is an aligner's slip.
    min_count: float = 4
    min_share: float = 0.25
    # The cosine by which a new sense leads the word's others in the middle of its own contexts.
    lead: float = 0.05
    # The share of its score that it loses in the word's usual contexts.
    lag: float = 0.25


UNLISTED = UnlistedParameters()
_GRAMMAR_SHARE = 0.3


class _Pair(NamedTuple):
    uses: float
    key: str
    source: int
    language: str
    target: int
    pos: int
    # The mean of the concepts of each of the two words.
    means: np.ndarray


def add_unlisted(
    stock: Stock,
    drafts: dict[str, Draft],
    links: Mapping[str, Tally],
    judged: Container[str],
    earlier: Container[str],
) -> Stock:
    """Add the senses to `drafts`, whose first is the pivot's. `links` come from `guess_shard`.

    Only in the `judged` languages do dictionaries tell what is new. A sense whose key is among
    the `earlier` ones stays in any case, so that its ID outlasts a newer base.
    """
    pivot, dictionary = next(iter(drafts.values())), stock.dictionary
    pairs = [
        pair
        for language, own in links.items()
        for pair in _pairs(own, pivot, drafts[language], dictionary, language in judged, earlier)
    ]
    senses: list[list[_Pair]] = []
    for pair in sorted(pairs, key=lambda pair: (pair.key not in earlier, -pair.uses)):
        same = (own for own in senses if pair.key not in earlier and _belongs(pair, own))
        if sense := next(same, None):
            sense.append(pair)
        elif all(pair.key != own[0].key for own in senses):
            senses.append([pair])
    if not senses:
        return stock
    rows = [
        (language, unit, concept)
        for concept, sense in enumerate(senses, len(dictionary.keys))
        for pair in sense
        for language, unit in [(pivot.language, pair.source), (pair.language, pair.target)]
    ]
    for language in dict.fromkeys(row[0] for row in rows):
        units, concepts = np.array([row[1:] for row in rows if row[0] == language]).T
        drafts[language] = drafts[language].with_uses(units, concepts, 0 * units + SEED_WEIGHT)
    first = [sense[0] for sense in senses]
    vectors = np.array([blended(pair.means) for pair in first])
    return stock.with_concepts([p.key for p in first], vectors, pos=[p.pos for p in first])


def _belongs(pair: _Pair, sense: list[_Pair]) -> bool:
    """Translations of one word share a sense, unless they are unlike and of one language."""
    rivals = (unit_rows(own.means)[1] for own in sense if own.language == pair.language)
    return pair.source == sense[0].source and all(
        rival @ unit_rows(pair.means)[1] >= UNLISTED.near for rival in rivals
    )


def _pairs(
    links: Tally,
    pivot: Draft,
    draft: Draft,
    dictionary: Dictionary,
    is_judged: bool,
    earlier: Container[str],
) -> Iterator[_Pair]:
    links = links.where(links.keys >> 32 > 0)
    meaning, surface = key_pairs(links.keys)
    guessed = pivot.meanings.take(meaning - 1)
    keys = pair_keys(guessed.unit, draft.lexicon.unit_of[surface])
    totals = Tally.of(keys, links.sums[:, 0])
    sources, roots = key_pairs(totals.keys)
    shares = np.minimum(shares_within(sources, totals.sums), shares_within(roots, totals.sums))
    is_sure = (totals.sums >= UNLISTED.min_count) & (shares >= UNLISTED.min_share) & is_judged
    # For each pair, its commonest form and meaning.
    usual = heaviest(keys, links.sums[:, 0])
    usual = usual[keys[usual].argsort()]
    for i in np.flatnonzero((is_sure | bool(earlier)) & (totals.sums >= 1)).tolist():
        source, form, root = int(sources[i]), int(surface[usual[i]]), int(roots[i])
        key = induced_key(pivot, pivot.lexicon.unit_of[source], draft, root)
        if key in dictionary.numbers or not (is_sure[i] or key in earlier):
            continue
        pos = int(dictionary.pos[guessed.concept[usual[i]]])
        ours, theirs = pivot.concepts_of(source), draft.concepts_of(form)
        senseless = max(pivot.senses.senseless[source], draft.senses.senseless[form])
        related = np.r_[theirs[0], draft.concepts_of(root)[0]]
        is_new = senseless < _GRAMMAR_SHARE and _is_unrelated(ours[0], related, pos, dictionary)
        if is_new or key in earlier:
            means = [
                weights @ dictionary.vectors[concepts] / max(weights.sum(), 1e-30)
                for concepts, weights in (ours, theirs)
            ]
            lemmas, weights = draft.lemmas_of(form), draft.meanings.weight
            target = max(lemmas, key=lambda k: lemmas[k] * weights[draft.rows_of(k)].sum())
            yield _Pair(totals.sums[i], key, source, draft.language, target, pos, np.array(means))


def _is_unrelated(ours: np.ndarray, theirs: np.ndarray, pos: int, dictionary: Dictionary) -> bool:
    """An unknown word, or one of another part of speech, proves nothing."""
    if pos < 0 or pos not in dictionary.pos[theirs] or np.isin(ours, theirs).any():
        return False
    first, second = (unit_rows(dictionary.vectors[own]) for own in (ours, theirs))
    return (first @ second.T).max() < UNLISTED.near


def as_rivals(draft: Draft, first_new: int) -> Draft:
    """Make each new sense as likely as all of its word's others, until the corpus is counted."""
    own = draft.meanings
    known = np.bincount(own.unit, own.weight * (own.concept < first_new))[own.unit]
    return draft.with_weights(np.maximum(own.weight, known * (own.concept >= first_new)))


def with_contrasts(
    stock: Stock, contexts: Tally, pivot: Draft, first_new: int
) -> tuple[Stock, Tally]:
    """Let each new sense beat its word's others where it was used. Return the other contexts."""
    own, vectors = pivot.meanings, stock.dictionary.vectors.copy()
    new, is_left = own.take(own.concept >= first_new), np.ones(len(contexts.keys), bool)
    for i, (concept, context) in enumerate(zip(contexts.keys, contexts.sums, strict=True)):
        rows = [row for unit in new.unit[new.concept == concept] for row in pivot.rows_of(unit)]
        rivals = own.take(np.array(rows, int))
        rivals = rivals.take(rivals.concept < first_new)
        if len(rivals.concept):
            others = vectors[rivals.concept].astype(np.float32)
            both = unit_rows(np.array([context, rivals.weight @ others]))
            here, usual = both @ vectors[concept]
            gap = (others @ both[0]).max() + UNLISTED.lead / VECTOR_STEP - here
            # The ridge settles for less where the two kinds of context are alike.
            steps = np.linalg.solve(
                both @ both.T + 0.1 * np.eye(2), [max(gap, 0), -UNLISTED.lag * usual]
            )
            vectors[concept], is_left[i] = stored_vectors(vectors[concept] + steps @ both), False
    stock = replace(stock, dictionary=replace(stock.dictionary, vectors=vectors))
    return stock, contexts.where(is_left)
