"""Settles what each language is called in one reading, and which are kept."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.corpus.rows import NOT_CHOSEN, Corpus, Row
from spacy_polysynset.errors import CorpusError


def name_languages(corpora: list[Corpus], merged: Sequence[str]) -> dict[str, str]:
    """Map each tag to its plain language, unless the input tells that language's varieties apart.

    Two varieties anywhere do that, and so do pt and pt-BR in one file or one product's files.
    Plain "en" in one corpus and en-US in an unrelated one do not.
    """
    tags = {tag for corpus in corpora for tag in corpus.languages}
    groups = [{tag for tag in tags if tag != base_language(tag)}]
    targets = defaultdict(set)
    for corpus in corpora:
        groups.append(set(corpus.languages))
        targets[corpus.name].update(set(corpus.languages) - {corpus.source_language})
    apart = {
        plain
        for group in [*groups, *targets.values()]
        for plain, count in Counter(map(base_language, group)).items()
        if count > 1
    }
    apart -= set(map(base_language, merged))
    return {tag: tag if base_language(tag) in apart else base_language(tag) for tag in tags}


def select_languages(wanted: Sequence[str], names: dict[str, str]) -> set[str]:
    """Return the names that `wanted` asks for. "pt" means all its varieties, if none is plain."""
    present = set(names.values())
    kept = set()
    for language in wanted:
        found = (
            {names.get(language, language)} & present
            or {name for name in present if base_language(name) == language}
            or {base_language(language)} & set(names)
        )
        if not found:
            raise CorpusError(
                f"--langs: there is no {language} in the input, only {', '.join(sorted(names))}."
            )
        kept |= found
    return kept


def relabel(corpus: Corpus, names: dict[str, str]) -> Corpus:
    """Return the corpus with its languages renamed, and without those that `names` lacks."""
    languages = list(dict.fromkeys(names[tag] for tag in corpus.languages if tag in names))
    if languages == corpus.languages:
        return corpus

    def renamed(by_language: dict, kept: dict[str, str]) -> dict:
        return by_language and {k: by_language[t] for k, t in kept.items() if t in by_language}

    def read(skipped: Counter[str]) -> Iterator[Row]:
        for row in corpus.read(skipped):
            # Of two varieties that merge, all that is kept comes from the one whose text is.
            kept = {names[tag]: tag for tag in row.texts if tag in names}
            if len(kept) < 2:
                skipped[NOT_CHOSEN] += 1
                continue
            if merges and (lost := sum(tag in names for tag in row.texts) - len(kept)):
                skipped["sides in a second variety of a merged language"] += lost
            row.texts, row.written = renamed(row.texts, kept), renamed(row.written, kept)
            if row.files or row.lines:
                row.files, row.lines = renamed(row.files, kept), renamed(row.lines, kept)
            if row.tokens:
                row.tokens, row.lemmas = renamed(row.tokens, kept), renamed(row.lemmas, kept)
                row.links = {
                    (names[first], names[second]): links
                    for (first, second), links in row.links.items()
                    if first in names and second in names
                }
            yield row

    merges = len(languages) < sum(tag in names for tag in corpus.languages)
    source = names.get(corpus.source_language or "")
    return replace(corpus, languages=languages, read=read, source_language=source)
