"""A glossary's way through a build: its words, then its synsets, and at the end its weights."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.building.base.draft import Draft
from spacy_polysynset.building.base.stock import Stock
from spacy_polysynset.building.glossary import members
from spacy_polysynset.building.glossary.members import Member
from spacy_polysynset.building.glossary.placing import Placed, Placer
from spacy_polysynset.building.glossary.vocabulary import Vocabulary, with_terms
from spacy_polysynset.corpus.glossary.entries import (
    PREFER,
    REMOVE,
    Entry,
    Glossary,
    terms_by_language,
)
from spacy_polysynset.errors import CorpusError
from spacy_polysynset.table import Table

Drafts = dict[str, Draft]


class GlossaryWork:
    def __init__(
        self, glossary: Glossary, base: Table, previous: Table | None, corpus_languages: list[str]
    ) -> None:
        self._glossary, self._base, self._previous = glossary, base, previous
        known = [*base.languages, *corpus_languages]
        self._waiting = [_in_languages(entry, known) for entry in glossary.entries]
        self.languages = list(dict.fromkeys(k for entry in self._waiting for k in entry.terms))
        terms = repr([entry.terms for entry in self._waiting])
        self.fingerprint = hashlib.sha256(terms.encode()).hexdigest()
        self._vocabularies: dict[str, Vocabulary] = {}
        self._placed: list[Placed] = []
        # The members that the glossary brought: each one's language, term and synset.
        self._brought: set[tuple[str, str, int]] = set()
        self._notes = Counter[str]()

    def with_terms(self, draft: Draft) -> Draft:
        language = draft.language
        texts = [text for entry in self._waiting for text in entry.terms.get(language, ())]
        if texts:
            arguments = list(dict.fromkeys(texts)), language not in self._base.languages
            draft, self._vocabularies[language] = with_terms(draft, *arguments)
        return draft

    def place_before_corpus(self, stock: Stock, drafts: Drafts) -> Stock:
        """Let the corpus show new senses in use. What only it can settle waits for `finish`."""
        base = self._base

        def is_ready(entry: Entry) -> bool:
            if entry.synset or entry.name in (self._previous or ()):
                return (entry.synset or entry.name) in base
            return all(language in base.languages for language in entry.terms)

        return self._place(stock, drafts, is_ready)

    def finish(self, stock: Stock, drafts: Drafts) -> Stock:
        """The glossary has the last word, whatever the corpus made of its terms."""
        stock = self._place(stock, drafts, lambda entry: True)
        for language in self.languages:
            drafts[language] = self._settled(stock, drafts[language])
        for first, second in combinations(self.languages, 2):
            pairs = [
                tuple(next(self._members(each, stock, drafts[k]))[1] for k in (second, first))
                for each in self._placed
                if each.entry.action != REMOVE and {first, second} <= each.entry.terms.keys()
            ]
            if pairs:
                drafts[second] = members.with_translations(drafts[second], drafts[first], pairs)  # type: ignore[arg-type]
        return self._with_glosses(stock)

    @property
    def sources(self) -> dict[str, int]:
        return self._glossary.sizes

    @property
    def report(self) -> dict[str, Any]:
        if not self._placed:
            return {}
        new = sum(each.is_new for each in self._placed)
        sizes = {"entries": len(self._placed), "new_synsets": new}
        return {"glossary": sizes | {"skipped": self._glossary.skipped, "notes": +self._notes}}

    def _place(self, stock: Stock, drafts: Drafts, is_ready: Callable[[Entry], bool]) -> Stock:
        entries = list(filter(is_ready, self._waiting))
        if not entries:
            return stock
        self._waiting = [entry for entry in self._waiting if not is_ready(entry)]
        placer = Placer(stock, drafts, self._vocabularies, self._base, self._previous)
        # A row may name the synset that a later one makes.
        placed = list(map(placer.place, sorted(entries, key=lambda entry: bool(entry.synset))))
        self._placed += placed
        stock = placer.extended()
        for language in self.languages:
            draft, lacking = drafts[language], []
            for each in (each for each in placed if each.entry.action != REMOVE):
                for text, member, is_member in self._members(each, stock, draft):
                    if not is_member:
                        lacking.append(member._replace(is_main=False))
                        self._brought.add((language, text, member.synset))
            if lacking:
                drafts[language] = members.with_members(draft, lacking, stock.dictionary)
        return stock

    def _members(
        self, placed: Placed, stock: Stock, draft: Draft
    ) -> Iterator[tuple[str, Member, bool]]:
        """Yield each term as a member, and whether it is one already. A form may stand for one."""
        vocabulary, synset = self._vocabularies[draft.language], placed.synsets[0]
        for number, text in enumerate(placed.entry.terms.get(draft.language, ())):
            own = vocabulary.unit(text, draft)
            found = [
                unit
                for unit in (own, *draft.lemmas_of(own))
                for row in draft.rows_of(unit)
                if stock.dictionary.synsets[draft.meanings.concept[row]] == synset
            ]
            member = Member([*found, own][0], synset, vocabulary.case(text), number == 0)
            yield text, member, bool(found)

    def _settled(self, stock: Stock, draft: Draft) -> Draft:
        dictionary, claims = stock.dictionary, _Claims(stock)
        listed, removed, terms = [], [], []
        favoured, preferred = defaultdict(set), {}
        for each in self._placed:
            entry = each.entry
            for text, member, is_member in self._members(each, stock, draft):
                claims.note(entry, text, member)
                if entry.action == REMOVE:
                    removed.append(member)
                    self._notes["terms to remove that were no members"] += not is_member
                    continue
                listed.append(member)
                is_term = each.is_new or stock.ids[member.synset] not in (entry.synset, entry.name)
                if is_term:
                    favoured[member.unit].update(each.synsets)
                if entry.action == PREFER:
                    preferred[member.unit] = {member.synset}
                elif is_term or (draft.language, text, member.synset) in self._brought:
                    terms.append(member.unit)
                    is_grammar = draft.senses.senseless[member.unit] == 1
                    is_lost = text in self._vocabularies[draft.language].unmatched
                    self._notes["terms that are looked up but not tagged"] += bool(
                        is_grammar or is_lost
                    )
        draft = members.without_members(draft, removed, dictionary)
        draft = members.favouring(draft, favoured, members.TERM_SHARE, dictionary)
        draft = members.favouring(draft, preferred, members.PREFERRED_SHARE, dictionary)
        draft = members.always_found(members.always_found(draft, terms), list(preferred), 1)
        return members.with_listed(draft, listed)

    def _with_glosses(self, stock: Stock) -> Stock:
        """Only a row that names a synset replaces the gloss that it has."""
        glosses = stock.definitions.glosses.copy()
        for entry, (synset, *_), _ in self._placed:
            first = stock.dictionary.offsets[synset]
            if entry.gloss and entry.action != REMOVE and (entry.synset or not glosses[first]):
                glosses[first] = entry.gloss
        return replace(stock, definitions=replace(stock.definitions, glosses=glosses))


class _Claims:
    """Refuses rows of one language that contradict each other."""

    def __init__(self, stock: Stock) -> None:
        self._ids = stock.ids
        self._members: dict[tuple[int, int], Entry] = {}
        self._preferred: dict[int, tuple[int, Entry]] = {}

    def note(self, entry: Entry, text: str, member: Member) -> None:
        first, name = self._members.setdefault(member[:2], entry), self._ids[member.synset]
        if (first.action == REMOVE) != (entry.action == REMOVE):
            removing, adding = (first, entry) if first.action == REMOVE else (entry, first)
            raise CorpusError(
                f"{removing.place}: removes {text!r} from {name}, "
                f"but {adding.place} lists it there."
            )
        if entry.action == PREFER:
            synset, first = self._preferred.setdefault(member.unit, (member.synset, entry))
            if synset != member.synset:
                raise CorpusError(
                    f"{entry.place}: prefers {name} for {text!r}, but {first.place} prefers "
                    f"{self._ids[synset]}."
                )


def _in_languages(entry: Entry, known: list[str]) -> Entry:
    """Call each language as the base or the corpus does: "de" for "de-DE"."""

    def name(tag: str) -> str:
        plain = base_language(tag)
        if tag in known or plain in known:
            return tag if tag in known else plain
        varieties = [language for language in known if base_language(language) == plain]
        if len(varieties) > 1:
            raise CorpusError(f"{entry.place}: {tag} may be {' or '.join(varieties)}. Name one.")
        return varieties[0] if varieties else plain

    pairs = ((name(tag), text) for tag, texts in entry.terms.items() for text in texts)
    return replace(entry, terms=terms_by_language(pairs))
