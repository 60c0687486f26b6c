"""TBX as in ISO 30042:2008, the edition that translation tools import."""

from collections import Counter
from collections.abc import Iterator

from spacy_polysynset.export.termbase import Entry, Term, Termbase
from spacy_polysynset.export.xml import DECLARATION, escaped, identifier

_PARTS_OF_SPEECH = {"NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}
ILI_URL = "http://globalwordnet.org/ili/"


def write_tbx(termbase: Termbase) -> Iterator[str]:
    about = ["Learned from translations by spacy-polysynset.", *termbase.notes]
    paragraphs = "".join(f"<p>{escaped(text)}</p>" for text in about)
    yield (
        f'{DECLARATION}<martif type="TBX" xml:lang="{escaped(termbase.languages[0])}">\n'
        f"<martifHeader><fileDesc><sourceDesc>{paragraphs}</sourceDesc></fileDesc>\n"
        '<encodingDesc><p type="XCSURI">TBXXCSV02.xcs</p></encodingDesc></martifHeader>\n'
        "<text><body>\n"
    )
    taken = Counter[str]()
    for entry in termbase:
        # Synonyms may have an entry each, and some terms have no synset.
        name = entry.id or "-".join(terms[0].text for terms in entry.terms.values())
        taken[name] += 1
        yield _entry(entry, name if taken[name] == 1 else f"{name}.{taken[name]}")
    yield "</body></text>\n</martif>\n"


def _entry(entry: Entry, name: str) -> str:
    lines = [f'<termEntry id="{identifier(name)}">']
    if entry.gloss:
        lines.append(f'  <descrip type="definition" xml:lang="en">{escaped(entry.gloss)}</descrip>')
    if entry.ili:
        ili = escaped(entry.ili)
        lines.append(f'  <xref type="externalCrossReference" target="{ILI_URL}{ili}">{ili}</xref>')
    pos = entry.pos and f'<termNote type="partOfSpeech">{_PARTS_OF_SPEECH[entry.pos]}</termNote>'
    for language, terms in entry.terms.items():
        lines.append(f'  <langSet xml:lang="{escaped(language)}">')
        lines.append(_term(terms[0], pos, entry.example.get(language, "")))
        lines += [_term(term, pos, "") for term in terms[1:]]
        lines.append("  </langSet>")
    return "\n".join(lines) + "\n</termEntry>\n"


def _term(term: Term, pos: str, example: str) -> str:
    context = example and f'<descrip type="context">{escaped(example)}</descrip>'
    uses = f"uses: {term.uses}; " if term.uses else ""
    return (
        f"    <tig><term>{escaped(term.text)}</term>{pos}{context}"
        f"<note>{uses}confidence: {term.confidence}</note></tig>"
    )
