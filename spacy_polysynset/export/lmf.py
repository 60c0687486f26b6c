"""WN-LMF 1.1: a wordnet for each language, joined by their ILIs."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator

from spacy_polysynset.export.termbase import Entry, Term, Termbase
from spacy_polysynset.export.xml import DECLARATION, escaped, identifier

_PARTS_OF_SPEECH = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r", "": "u"}


def write_lmf(termbase: Termbase) -> Iterator[str]:
    entries = list(termbase)
    # A wordnet has one synset for an ILI, so the synset with the best claim keeps it.
    holders = {entry.ili: entry.id for entry in sorted(entries, key=_claim)}
    # `wn.add` skips a version that it already has, so other filters must give another version.
    settings = termbase.languages, termbase.min_count, termbase.min_confidence
    version = hashlib.sha256(f"{termbase.table.fingerprint}{settings}".encode()).hexdigest()[:8]
    yield (
        f"{DECLARATION}<!DOCTYPE LexicalResource SYSTEM "
        '"http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">\n'
        '<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">\n'
    )
    for language in termbase.languages:
        if having := [entry for entry in entries if language in entry.terms]:
            name = identifier(f"polysynset-{language}")
            yield (
                f'<Lexicon id="{name}" label="Learned from translations ({escaped(language)})" '
                f'language="{escaped(language)}" email="" version="{version}" '
                f'license="{escaped(termbase.licence or "unspecified")}" '
                f'dc:source="{escaped(termbase.credits)}">\n'
            )
            yield from _lexicon(name, language, having, holders)
            yield "</Lexicon>\n"
    yield "</LexicalResource>\n"


def _claim(entry: Entry) -> float:
    return entry.ili_score * max(terms[0].uses for terms in entry.terms.values())


def _lexicon(
    name: str, language: str, entries: list[Entry], holders: dict[str, str]
) -> Iterator[str]:
    words: dict[tuple[str, str], list[tuple[Term, str, str]]] = defaultdict(list)
    synsets = []
    for entry in entries:
        synset, pos = identifier(f"{name}-{entry.id}"), _PARTS_OF_SPEECH[entry.pos]
        senses = []
        for number, term in enumerate(entry.terms[language], 1):
            senses.append(f"{synset}-{number}")
            words[term.text, pos].append((term, senses[-1], synset))
        ili = escaped(entry.ili) if holders[entry.ili] == entry.id else ""
        definition = f'<Definition language="en">{escaped(entry.gloss)}</Definition>'
        ending = f">{definition}</Synset>" if entry.gloss else "/>"
        synsets.append(
            f'<Synset id="{synset}" ili="{ili}" partOfSpeech="{pos}" members="{" ".join(senses)}" '
            f'dc:identifier="{escaped(entry.id)}"{ending}\n'
        )
    for number, ((text, pos), found) in enumerate(words.items(), 1):
        lines = "".join(
            f'  <Sense id="{sense}" synset="{synset}" confidenceScore="{term.confidence}">'
            f"{f'<Count>{term.uses}</Count>' if term.uses else ''}</Sense>\n"
            for term, sense, synset in sorted(found, key=lambda sense: -sense[0].uses)
        )
        yield (
            f'<LexicalEntry id="{name}-w{number}">\n'
            f'  <Lemma writtenForm="{escaped(text)}" partOfSpeech="{pos}"/>\n'
            f"{lines}</LexicalEntry>\n"
        )
    yield from synsets
