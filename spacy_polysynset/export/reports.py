"""The consistency report as text, a spreadsheet or JSON Lines."""

from collections.abc import Iterator, Sequence

from spacy_polysynset._shared.output import json_line, printable
from spacy_polysynset.export.consistency import Finding
from spacy_polysynset.export.spreadsheet import csv_chunks


def as_text(findings: list[Finding]) -> Iterator[str]:
    for finding in findings:
        width = max(len(rival.text) for rival in finding.rivals)
        lines = [f"{finding.term} -> {finding.language}: {finding.verdict}"]
        for rival in finding.rivals:
            sense = "" if finding.is_string else f"sense {rival.sense}  "
            places = ", ".join(rival.locations)
            lines.append(f"  {sense}{rival.text:{width}}  {rival.uses:5,}  {places}".rstrip())
        glosses = {rival.sense: rival.gloss for rival in reversed(finding.rivals) if rival.gloss}
        lines += [f"  sense {sense}: {glosses[sense]}" for sense in sorted(glosses)]
        yield "\n".join(map(printable, lines)) + "\n\n"


def as_csv(findings: list[Finding]) -> Iterator[str]:
    header = ["term", "language", "verdict", "translation", "uses", "synset", "locations", "gloss"]
    width = len(header) - (not any(r.gloss for f in findings for r in f.rivals))
    rows: list[Sequence[object]] = [
        [f.term, f.language, f.verdict, r.text, r.uses, r.synset, " | ".join(r.locations), r.gloss]
        for f in findings
        for r in f.rivals
    ]
    return csv_chunks(row[:width] for row in [header, *rows])


def as_jsonl(findings: list[Finding]) -> Iterator[str]:
    for finding in findings:
        rivals = list(map(vars, finding.rivals))
        facts = {"term": finding.term, "language": finding.language, "rivals": rivals}
        yield json_line(facts | {"verdict": finding.verdict})


WRITERS = {"text": as_text, "csv": as_csv, "jsonl": as_jsonl}
