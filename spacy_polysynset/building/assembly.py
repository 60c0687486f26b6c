"""From the results of a build's steps to what its table stores."""

from collections import Counter
from dataclasses import asdict
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np

from spacy_polysynset._shared.tally import Tally
from spacy_polysynset.building.lexicon.vocabulary import Side
from spacy_polysynset.building.senses.ids import name_synsets
from spacy_polysynset.building.senses.members import Members
from spacy_polysynset.building.shards.shard import ShardedCorpus
from spacy_polysynset.building.stages import AlignedCorpus, FoundSenses, Job, LinearModels
from spacy_polysynset.table import Table
from spacy_polysynset.table.schema import Contents, LanguageContents, Usage, WordClues


class Built(NamedTuple):
    """A table's entries and its `meta`, and what its concordance needs."""

    entries: dict[str, Any]
    meta: dict[str, Any]
    corpus: ShardedCorpus | None
    sides: dict[str, Side]
    # By language: each member's unit and synset.
    members: dict[str, tuple[np.ndarray, np.ndarray]]


def table_contents(
    aligned: AlignedCorpus, found: FoundSenses, models: LinearModels, previous: Table | None
) -> Contents:
    """Synsets that persist keep their IDs from the `previous` table."""
    lexicons = {language: side.lexicon for language, side in aligned.sides.items()}
    languages = {
        language: LanguageContents(
            own.lexicon,
            models.senses.choices[language],
            WordClues(own.vector_rows, own.pos_after, own.pos_before),
            _usage(found.members[language], aligned.units[language], own.lexicon.unit_count),
        )
        for language, own in models.describers.items()
    }
    return Contents(
        ids=name_synsets(found.synsets, found.translations, lexicons, found.members, previous),
        synset_vectors=models.senses.synset_vectors,
        word_vectors=found.pivot_describer.vectors,
        languages=languages,
        translations=models.translations,
        loose_translations=models.loose_translations,
        concepts=models.concepts,
        listed_concepts=models.listed_concepts,
    )


def _usage(members: Members, uses: Tally, unit_count: int) -> Usage:
    has_members = np.bincount(members.unit, minlength=unit_count) > 0
    return Usage(
        counts=members.count.astype(np.int32),
        uses=(uses.get(np.arange(unit_count))[:, 0] * has_members).astype(np.int32),
        shown=(members.shown - members.unit).astype(np.int32),
        case=np.sign(members.case).astype(np.int8),
    )


def linear_report(
    aligned: AlignedCorpus, found: FoundSenses, models: LinearModels
) -> dict[str, Any]:
    report = dict(found.synsets.report)
    report["noise"] += sum(len(t.keys) for t in aligned.pairs.values()) - len(found.translations)
    report["calibration"] = {
        language: own and asdict(own) for language, own in models.senses.calibrations.items()
    }
    return report


def table_meta(job: Job, aligned: AlignedCorpus, report: dict[str, Any]) -> dict[str, Any]:
    corpus = aligned.corpus
    rows: Counter[str] = Counter()
    for shard in corpus.shards:
        rows[shard.corpus] += shard.rows
    report = {"rows": corpus.rows, "skipped": corpus.skipped} | aligned.report | report
    return plain_meta(job, corpus.languages, rows, report)


def plain_meta(
    job: Job, languages: list[str], rows: dict[str, int], report: dict[str, Any]
) -> dict[str, Any]:
    """`rows` has the size of each source, by its name."""
    credits = job.settings.credits
    return {
        "version": version("spacy-polysynset"),
        "languages": languages,
        "sources": [{"name": n, "rows": r, "credit": credits.get(n, "")} for n, r in rows.items()],
        "wordnets": [wordnet.about for wordnet in job.wordnets],
        # A table is passed around; the path of a links file is no one else's business.
        "settings": job.settings.model_dump(
            mode="json", exclude={"credits": True, "read": {"links"}}
        ),
        "report": report,
    }
