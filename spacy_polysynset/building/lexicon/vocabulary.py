"""From the corpus's tokens to each language's words and lemmas."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from spacy_polysynset._shared.archive import prefixed
from spacy_polysynset._shared.tally import Tally, key_pairs, pair_keys
from spacy_polysynset._shared.words import BOUNDARY, base_language, is_chinese, normalise
from spacy_polysynset._shared.workers import Workers
from spacy_polysynset.building.lexicon.function_words import function_words, suspects
from spacy_polysynset.building.lexicon.judging import Usage, judged_lemmas, roots, with_seen_lemmas
from spacy_polysynset.building.lexicon.lemmatiser import listed_lemma
from spacy_polysynset.building.lexicon.paradigms import (
    learn_endings,
    learn_paradigms,
    translation_profiles,
    usual_endings,
)
from spacy_polysynset.building.lexicon.parameters import LEMMAS
from spacy_polysynset.building.settings import MergeSettings
from spacy_polysynset.building.shards.links import ShardLinks
from spacy_polysynset.building.shards.shard import Shard, ShardedCorpus, separated
from spacy_polysynset.table.lexicon import BOUNDARY_ID, UNKNOWN_ID, Lexicon, guess_lemma
from spacy_polysynset.tagging.grammar.kinds import Profile
from spacy_polysynset.tagging.grammar.languages import language_named
from spacy_polysynset.tagging.grammar.parser import Parser
from spacy_polysynset.tagging.text import TITLE, RunningText

_STEM_LENGTH = 5
# So many endings are tried on a word to see whether it has forms of its own.
_TRIED_ENDINGS = 3
_SIDE_ARRAYS = "word_of_form", "capital_forms", "word_counts", "is_stop", "insisted"


@dataclass(frozen=True)
class Side:
    """One language of the corpus."""

    language: str
    lexicon: Lexicon
    word_of_form: np.ndarray
    capital_forms: np.ndarray
    word_counts: np.ndarray
    # Per word: whether spaCy lists it as a stop word.
    is_stop: np.ndarray
    # Per word: the lemma that the corpus shows where a dictionary lists another; otherwise 0.
    insisted: np.ndarray
    # What a base knows of its words.
    profile: Profile | None = None

    @cached_property
    def parser(self) -> Parser:
        return Parser(self.profile or Profile.without_dictionary(self.lexicon), self.language)

    def text(self, shard: Shard) -> RunningText:
        """Rows need not follow each other, so each sentence is a doc of its own."""
        words = self.words(shard)
        is_boundary = words == BOUNDARY_ID
        return RunningText(words, is_boundary.cumsum() - is_boundary, TITLE * self.capitals(shard))

    def words(self, shard: Shard) -> np.ndarray:
        return _words(shard, self.language, self.word_of_form)

    def lemmas(self, shard: Shard) -> np.ndarray:
        return self.lexicon.lemma_of[self.words(shard)]

    def find_phrases(self, lemmas: np.ndarray) -> np.ndarray:
        """Return three rows: the start, end and number of each phrase among the lemmas."""
        return np.array(self.lexicon.finder.longest(lemmas), np.int64).reshape(-1, 3).T

    def capitals(self, shard: Shard) -> np.ndarray:
        sentences = shard.sentences(self.language)
        return separated(sentences, self.capital_forms[sentences.values])

    @property
    def lemma_counts(self) -> np.ndarray:
        return np.bincount(self.lexicon.lemma_of, self.word_counts, len(self.word_counts))

    @property
    def unit_is_content(self) -> np.ndarray:
        return self.lexicon.unit_is_content

    def with_phrases(self, phrases: np.ndarray, spellings: list[str]) -> "Side":
        spellings = self.lexicon.spellings[: len(self.lexicon.words)] + spellings
        return replace(self, lexicon=replace(self.lexicon, phrases=phrases, spellings=spellings))

    def pack(self) -> dict[str, Any]:
        own = {name: getattr(self, name) for name in _SIDE_ARRAYS}
        return prefixed(self.language, self.lexicon.pack() | own)

    @classmethod
    def unpack(cls, language: str, entries: dict[str, Any]) -> "Side":
        own = [entries.pop(name) for name in _SIDE_ARRAYS]
        return cls(language, Lexicon.unpack(entries), *own)


class Words:
    """All of a language's words, while their lemmas are being decided."""

    def __init__(
        self, language: str, forms: list[str], form_counts: np.ndarray, stop_words: list[str]
    ) -> None:
        """`form_counts` has two rows: everywhere, and where capitals are not forced."""
        self.language = language
        self.stop_words = set(map(normalise, stop_words))
        self.ids = {BOUNDARY: BOUNDARY_ID, "": UNKNOWN_ID}
        self.of_form = np.array([self.ids.setdefault(normalise(f), len(self.ids)) for f in forms])
        self.counts = np.bincount(self.of_form, form_counts[0], len(self.ids))
        self.spellings = list(self.ids)
        capital_nouns = language_named(language).capitalises_nouns
        self.capitals = np.array([form[0].isupper() for form in forms])
        # A word that is fairly often in lower case is no name, even if "Member States" is commoner.
        votes = form_counts[1] * np.where(self.capitals | capital_nouns, 1, LEMMAS.lower_case_votes)
        for form in np.lexsort((form_counts[0], votes)).tolist():
            # Nor need it be one if it is only seen at the start of sentences.
            is_forced = not votes[form] and forms[form].istitle() and not capital_nouns
            self.spellings[self.of_form[form]] = forms[form].lower() if is_forced else forms[form]
        self.lemma_of = np.arange(len(self.ids))
        self.in_dictionary = np.zeros(len(self.ids), bool)
        self.listed = self.lemma_of

    def look_up_lemmas(self, given: dict[str, str]) -> None:
        """Take each word's lemma from the corpus files, or else from simplemma."""
        given = {normalise(form): lemma for form, lemma in given.items() if lemma not in ("", "_")}
        found = {}
        for word, number in list(self.ids.items())[UNKNOWN_ID + 1 :]:
            # Otherwise it was only private, or only in rows that were left out.
            if self.counts[number] and (word in given or word[0].isalpha()):
                lemma = given.get(word) or listed_lemma(self.spellings[number], self.language)
                if lemma:
                    found[number] = lemma
        self._take_lemmas(found)

    def join_scripts(self, dictionary: Lexicon) -> None:
        """File a Chinese character's simplified and traditional forms under the commonest."""
        variants = defaultdict(list)
        for word, lemma in zip(dictionary.words, dictionary.lemma_of.tolist(), strict=True):
            variants[lemma].append(word)
        uses, found = dict(zip(self.ids, self.counts.tolist(), strict=True)), dict[int, str]()
        for words in variants.values():
            usual = max(words, key=lambda word: uses.get(word, 0))
            if uses.get(usual) and not usual.isascii():
                found |= dict.fromkeys(map(self._number, words), usual)
                if self.stop_words.intersection(words):
                    self.stop_words.update(words)
        self._take_lemmas(found)

    def _number(self, spelling: str) -> int:
        number = self.ids.setdefault(normalise(spelling), len(self.ids))
        if number == len(self.spellings):
            self.spellings.append(spelling)
        return number

    def _take_lemmas(self, found: dict[int, str]) -> None:
        lemmas = list(map(self._number, found.values()))
        self.counts = np.pad(self.counts, (0, len(self.ids) - len(self.counts)))
        self.lemma_of = np.arange(len(self.ids))
        self.lemma_of[list(found)] = lemmas
        self.listed = roots(self.lemma_of)
        self.in_dictionary = np.zeros(len(self.ids), bool)
        self.in_dictionary[[*found, *lemmas]] = True

    @cached_property
    def suspected(self) -> np.ndarray:
        """Ask only once the lemmas have been looked up, which adds words."""
        return suspects(self.language, list(self.ids), self.stop_words)

    def rough_lemmas(self) -> csr_array:
        """Map words to lemmas or, failing those, to stems: enough to compare translations by."""
        words = list(self.ids)
        keys: dict[str, int] = {}
        stem = None if self.in_dictionary.any() else _STEM_LENGTH
        columns = [keys.setdefault(words[lemma][:stem], len(keys)) for lemma in self.lemma_of]
        return csr_array((np.ones(len(words)), columns, np.arange(len(words) + 1)))

    def settle_lemmas(self, links: csr_array, is_pivot: bool, learn: bool) -> None:
        """Undo the lemmas that the corpus contradicts, then learn those of unlisted words."""
        if is_chinese(self.language):
            return
        words, own = list(self.ids), np.arange(len(self.ids))
        usage = Usage(words, self.counts, links)
        lemma_of = judged_lemmas(usage, self.lemma_of, self._lemmas(), ~self.suspected, is_pivot)
        if learn:
            free = ~self.in_dictionary & (lemma_of == own)
            # A lemma that the corpus lacks may be the dictionary's slip: "thanke" for "thanked".
            free |= (self.counts[lemma_of] == 0) & (base_language(self.language) == "en")
            profiles = translation_profiles(links)
            lemma_of = learn_paradigms(
                words, self.counts, profiles, lemma_of, free, self.in_dictionary
            )
        self.lemma_of = with_seen_lemmas(usage, lemma_of)

    def _lemmas(self) -> np.ndarray:
        """Mark the words that have forms: in the corpus, or, if their lemma is in doubt, at all."""
        words, listed = list(self.ids), self.lemma_of
        is_lemma = np.bincount(listed, minlength=len(words)) > 0
        endings = usual_endings({word: words[i] for word, i in zip(words, listed, strict=True)})
        is_alone = np.bincount(listed, self.counts)[listed] == self.counts
        for number in np.flatnonzero(is_alone & ~is_lemma & (self.counts > 1)).tolist():
            word = self.spellings[number]
            forms = (word.removesuffix(old) + new for new, old in endings if word.endswith(old))
            lemmas = (listed_lemma(form, self.language) for form in islice(forms, _TRIED_ENDINGS))
            is_lemma[number] = word in lemmas
        return is_lemma

    def side(self, is_function: np.ndarray, learn: bool) -> Side:
        """Keep the words that recur or that a dictionary knows, in alphabetical order."""
        words = list(self.ids)
        kept = self.in_dictionary | (np.bincount(self.lemma_of, self.counts, len(words)) > 1)
        kept = kept[self.lemma_of]
        kept[: UNKNOWN_ID + 1] = False
        order: list[int] = [BOUNDARY_ID, UNKNOWN_ID]
        order += sorted(np.flatnonzero(kept).tolist(), key=words.__getitem__)
        new_ids = np.full(len(words), UNKNOWN_ID, np.int32)
        new_ids[order] = np.arange(len(order))
        lemmas = {words[i]: words[self.lemma_of[i]] for i in order}
        endings = learn_endings(lemmas) if learn else {}
        # What is left out must be to the build what it will be to the pipe.
        for word in np.flatnonzero(~kept)[UNKNOWN_ID + 1 :].tolist():
            new_ids[word] = new_ids[self.ids[guess_lemma(words[word], endings, lemmas)]]
        lexicon = Lexicon(
            words=list(lemmas),
            lemma_of=new_ids[self.lemma_of[order]],
            is_content=~is_function[order],
            spellings=[self.spellings[i] if self.spellings[i] != words[i] else "" for i in order],
            endings=endings,
        )
        counts = np.bincount(new_ids, self.counts, len(order))
        is_stop = np.array([word in self.stop_words for word in lemmas])
        insisted = lexicon.lemma_of * (self.in_dictionary & (self.lemma_of != self.listed))[order]
        own = new_ids[self.of_form], self.capitals, counts, is_stop, insisted
        return Side(self.language, lexicon, *own)


def look_up_words(
    corpus: ShardedCorpus, inflections: bool, chinese: Lexicon | None, workers: Workers
) -> dict[str, Words]:
    """Do what needs no links. `chinese` is that language's dictionary."""
    vocabularies = {}
    for language, forms in corpus.forms.items():
        shards = corpus.shards_with(language)
        counts = sum(workers.stream(_count_forms, shards, language, len(forms)))
        vocabularies[language] = Words(
            language, forms, np.asarray(counts), corpus.stop_words[language]
        )
        if chinese and is_chinese(language):
            vocabularies[language].join_scripts(chinese)
        elif inflections:
            vocabularies[language].look_up_lemmas(corpus.given_lemmas.get(language, {}))
    return vocabularies


def learn_vocabulary(
    corpus: ShardedCorpus, vocabularies: dict[str, Words], settings: MergeSettings, workers: Workers
) -> dict[str, Any]:
    """Return every language's packed `Side`, and a report."""
    pivot = vocabularies[corpus.pivot]
    links = {
        lang: _count_links(corpus, pivot, vocabularies[lang], workers) for lang in corpus.others
    }
    rough = {lang: words.rough_lemmas() for lang, words in vocabularies.items()}

    entries: dict[str, Any] = {"report": {}}
    for language, words in vocabularies.items():
        partners = links if words is pivot else {corpus.pivot: links[language].T.tocsr()}
        seen = words.counts > 0
        sizes = {"forms": int(seen.sum()), "inflections": len(np.unique(words.lemma_of[seen]))}
        by_lemma = hstack([matrix @ rough[lang] for lang, matrix in partners.items()], "csr")
        words.settle_lemmas(by_lemma, words is pivot, settings.paradigms)
        entries["report"][language] = sizes | {"paradigms": len(np.unique(words.lemma_of[seen]))}
        is_function = function_words(
            language,
            list(words.ids),
            words.counts,
            words.suspected,
            hstack(list(partners.values()), "csr"),
            np.concatenate([vocabularies[lang].suspected for lang in partners]),
        )
        entries |= words.side(is_function, settings.paradigms).pack()
    return entries


def _words(shard: Shard, language: str, word_of_form: np.ndarray) -> np.ndarray:
    """Return a shard's words, `separated`. Every later stage sees private tokens as unknown."""
    sentences = shard.sentences(language)
    words = word_of_form[sentences.values]
    words[shard.private(language)] = UNKNOWN_ID
    return separated(sentences, words)


def _count_forms(shard: Shard, language: str, size: int) -> np.ndarray:
    """Count the uses that are not private: all, and those after a sentence's first token."""
    sentences = shard.sentences(language)
    is_counted = np.ones(len(sentences.values), bool)
    is_counted[shard.private(language)] = False
    everywhere = np.bincount(sentences.values[is_counted], minlength=size)
    is_counted[sentences.offsets[:-1][sentences.lengths > 0]] = False
    return np.stack([everywhere, np.bincount(sentences.values[is_counted], minlength=size)])


def _count_links(corpus: ShardedCorpus, pivot: Words, other: Words, workers: Workers) -> csr_array:
    shards = corpus.shards_with(other.language)
    word_of_form = {words.language: words.of_form for words in (pivot, other)}
    tally = Tally.total(workers.map("Counting links", _link_tally, shards, word_of_form))
    return csr_array((tally.sums, key_pairs(tally.keys)), shape=(len(pivot.ids), len(other.ids)))


def _link_tally(shard: Shard, word_of_form: dict[str, np.ndarray]) -> Tally:
    texts = [_words(shard, language, words) for language, words in word_of_form.items()]
    links = ShardLinks.load(shard, list(word_of_form)[1]).confident()
    return Tally.of(pair_keys(texts[0][links.source], texts[1][links.target]))
