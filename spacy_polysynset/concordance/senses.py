"""A reading's senses as plain data, grouped by the lemma that has them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from spacy_polysynset.concordance.concordance import stored_members
from spacy_polysynset.concordance.hits import Uses
from spacy_polysynset.table import Table
from spacy_polysynset.table.language import LanguagePart


class Sense(NamedTuple):
    id: str
    # The word's uses in this sense, in the table's own corpus.
    uses: int
    share: float


class Lemma(NamedTuple):
    """One of the words that a query may be a form of, with its senses, the most frequent first."""

    text: str
    senses: list[Sense]
    # Whether the shares are of uses in the corpus. If not, they are general frequencies.
    is_counted: bool

    def leading(self, limit: int) -> int:
        """Return how many senses to show first: where the corpus has some, only those."""
        attested = sum(sense.uses > 0 for sense in self.senses) if self.is_counted else 0
        return min(attested or len(self.senses), limit)


def lemmas_of(part: LanguagePart, groups: Sequence[Sequence[int]]) -> list[Lemma]:
    """`groups` has each lemma's members. A synset that several have stays with the first."""
    table, lemmas, seen = part.table, [], {""}
    for members in groups:
        uses, weights = Counter[str](), dict[str, float]()
        for member in members:
            if (synset_id := table.ids[part.synsets[member]]) not in seen:
                uses[synset_id] += part.counts.item(member)
                weights[synset_id] = weights.get(synset_id, 0) + part.weights.item(member)
        seen |= weights.keys()
        is_counted = not table.is_general and uses.total() > 0
        sizes: Mapping[str, float] = uses if is_counted else weights
        total = sum(sizes.values()) or 1
        order = sorted(weights, key=lambda key: (-sizes[key], -weights[key]))
        if senses := [Sense(key, uses[key], round(sizes[key] / total, 4)) for key in order]:
            lemmas.append(Lemma(part.name(members[0]), senses, is_counted))
    return lemmas


def described(
    table: Table,
    lemma: Lemma,
    sense: Sense,
    uses: Uses | None,
    label_languages: Sequence[str],
    languages: Sequence[str],
) -> dict[str, Any]:
    """Return a sense with its members in `languages`. `uses` are those that have the query."""
    ilis, pos = table.concepts_of(table.numbers[sense.id])
    return {
        "id": sense.id,
        "label": table.label(sense.id, label_languages),
        "gloss": table.gloss(sense.id),
        "category": table.category(sense.id),
        "lemma": lemma.text,
        "pos": pos,
        "count": sense.uses,
        "share": sense.share,
        "share_of": "corpus" if lemma.is_counted else "general",
        "ilis": [{"ili": ili, "weight": weight} for ili, weight in ilis],
        "members": {name: _members(table.part(name), sense.id, uses) for name in languages},
    }


def _members(part: LanguagePart, synset_id: str, uses: Uses | None) -> list[dict]:
    counts = part.table.member_counts(synset_id, part.language)
    members: list[dict] = [{"text": text, "count": count} for text, count in counts.items()]
    if not members or not uses or part.language not in uses.members:
        return members
    together = dict.fromkeys(counts, 0)
    stored = stored_members(part, part.table.numbers[synset_id]).tolist()
    tally = np.bincount(uses.members[part.language], minlength=len(stored) + 1)
    for member, count in zip(stored, tally[1:].tolist(), strict=True):
        together[part.name(member)] += count
    members = [member | {"with_query": together[member["text"]]} for member in members]
    return sorted(members, key=lambda member: -member["with_query"])
