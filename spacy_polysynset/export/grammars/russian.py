"""Russian, which pymorphy3 analyses and inflects."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

from rapidfuzz.distance import Indel

from spacy_polysynset.export.grammars.general import (
    ADJ,
    ADV,
    NOUN,
    VERB,
    GeneralLanguage,
    Reading,
    Readings,
)
from spacy_polysynset.export.grammars.grammar import Grammar, Phrase, is_acronym
from spacy_polysynset.table.language import LanguagePart

_POS = {
    "NOUN": NOUN,
    **dict.fromkeys(["VERB", "INFN", "PRTS", "GRND"], VERB),
    **dict.fromkeys(["ADJF", "ADJS", "PRTF"], ADJ),
    "ADVB": ADV,
}
_NAMES = {"Name", "Surn", "Patr"}
# Of the letters of a perfective verb and its imperfective partner.
_MIN_LIKENESS = 0.55


class Russian(Grammar):
    has_articles = False

    def __init__(self, part: LanguagePart, general: GeneralLanguage) -> None:
        from pymorphy3 import MorphAnalyzer

        super().__init__(part, general)
        self._analyser = MorphAnalyzer()
        self._parses = cache(self._parse)
        self._nominative = cache(_nominative)

    def _parse(self, word: str) -> list[Any]:
        """Return the likeliest first. An unknown word, such as "коммита", is no one's name."""
        found = self._analyser.parse(word)
        parses = [parse for parse in found if not _NAMES & parse.tag.grammemes] or found
        nouns = {parse.normal_form: parse for parse in parses if parse.tag.POS == "NOUN"}
        if len(nouns) < 2:
            return parses
        # "динамики" is of "динамика" or "динамик", and the corpus's other forms tell which.
        seen = {k: len({f.word for f in noun.lexeme} & self._forms) for k, noun in nouns.items()}
        return sorted(parses, key=lambda parse: -seen.get(parse.normal_form, len(self._forms)))

    @cached_property
    def _forms(self) -> set[str]:
        return set(map(str.lower, self._seen))

    def _readings(self, word: str) -> Readings:
        if _is_foreign(word):
            return {NOUN: Reading(word, 1)}
        found: Readings = {}
        for parse in self._parses(word):
            pos = _POS.get(parse.tag.POS)
            if pos in found:
                found[pos] = Reading(found[pos].lemma, found[pos].weight + parse.score)
            elif pos:
                is_participle = parse.tag.POS == "PRTF"
                form = is_participle and self._nominative(parse, "sing", "masc")
                found[pos] = Reading(self._written(form or parse.normal_form, word), parse.score)
        return found

    def _written(self, form: str, word: str) -> str:
        """Give a new form of `word` its capitals, as in "URL-адрес"."""
        start, hyphen, last = word.rpartition("-")
        if start.isascii() and hyphen:
            return start + hyphen + form.rpartition("-")[2]
        return form.title() if last.istitle() and "Geox" in self._parses(word)[0].tag else form

    def _cite(self, phrase: Phrase, pos: str) -> str:
        return " ".join(self._cite_phrase(phrase)) if pos == NOUN else super()._cite(phrase, pos)

    def _cite_phrase(self, phrase: Phrase) -> Sequence[str]:
        if all(map(_is_foreign, phrase)):
            return phrase
        if self._parses(phrase[0])[0].tag.POS == "PREP":
            return ()
        # Many adjectives are nouns too, so the longest run of agreeing ones is tried first.
        for head in reversed(range(len(phrase))):
            rest = phrase[head + 1 :]
            for noun in self._nouns(phrase[head]) if self._may_follow(rest) else ():
                adjectives = [self._agreeing(word, noun) for word in phrase[:head]]
                if all(adjectives):
                    if head and noun.tag.number == "plur" and self._may_be_genitive(phrase, head):
                        return ()
                    number = "plur" if "Pltm" in noun.tag else "sing"
                    gender = noun.tag.gender if number == "sing" else None
                    forms = [self._nominative(parse, number, gender) for parse in adjectives]
                    forms.append(self._nominative(noun, number, None))
                    if not all(forms):
                        return ()
                    forms += [word.lower() for word in rest]
                    pairs = zip(forms, phrase, strict=True)
                    return [w if _is_foreign(w) else self._written(form, w) for form, w in pairs]
        return ()

    def _nouns(self, word: str) -> list[Any]:
        return [parse for parse in self._parses(word) if parse.tag.POS == "NOUN"]

    def _may_be_genitive(self, phrase: Phrase, head: int) -> bool:
        """A plural such as "переменные окружения" may also be a noun with its genitive."""
        cases = {
            parse.tag.case for parse in self._nouns(phrase[head]) if parse.tag.number == "sing"
        }
        return "gent" in cases and bool(self._nouns(phrase[head - 1]))

    def _agreeing(self, word: str, noun: Any) -> Any:
        """Return the parse of a word as an adjective that agrees with a noun, if it has one."""
        for parse in self._parses(word):
            tag = parse.tag
            is_adjective = tag.POS in ("ADJF", "PRTF") and "Apro" not in tag
            fits = (tag.case, tag.number) == (noun.tag.case, noun.tag.number)
            if is_adjective and fits and tag.gender in (None, noun.tag.gender):
                return parse
        return None

    def _may_follow(self, rest: Phrase) -> bool:
        """After a noun may come a genitive, an instrumental, a name or a preposition's phrase."""
        if not rest:
            return True
        tags = [parse.tag for parse in self._parses(rest[0])]
        opens = any(tag.case in ("gent", "ablt") or tag.POS == "PREP" for tag in tags)
        has_verb = any(self.share(word, VERB) > 0.5 for word in rest)
        return (opens or _is_foreign(rest[0])) and not has_verb and self.share(rest[-1], NOUN) > 0

    def are_forms(self, one: str, other: str, pos: str) -> bool:
        """The aspects of a verb are, and so is its reflexive."""
        if pos != VERB:
            return one.casefold().replace("ё", "е") == other.casefold().replace("ё", "е")
        one, other = (verb.removesuffix("ся") for verb in (one, other))
        aspects = {self._parses(verb)[0].tag.aspect for verb in (one, other)}
        is_like = Indel.normalized_similarity(one[:-2], other[:-2]) >= _MIN_LIKENESS
        is_partner = len(aspects) > 1 and is_like and one[:2] == other[:2]
        return is_partner or one.endswith(other) or other.endswith(one)


def _is_foreign(word: str) -> bool:
    return word.isascii() or is_acronym(word)


def _nominative(parse: Any, number: str, gender: str | None) -> str:
    """Return nothing if the word has no such form."""
    wanted = {"nomn", number, *([gender] if gender else [])}
    if wanted <= parse.tag.grammemes:
        return parse.word
    if parse.tag.POS == "NOUN" and number == "sing":
        return parse.normal_form
    form = parse.inflect(wanted)
    return form.word if form else ""
