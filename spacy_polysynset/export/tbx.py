"""TBX as in ISO 30042:2008, the edition that translation tools import."""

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
    yield from map(_entry, termbase)
    yield "</body></text>\n</martif>\n"


def _entry(entry: Entry) -> str:
    lines = [f'<termEntry id="{identifier(entry.id)}">']
    if entry.gloss:
        lines.append(f'  <descrip type="definition" xml:lang="en">{escaped(entry.gloss)}</descrip>')
    if entry.ili:
        ili = escaped(entry.ili)
        lines.append(f'  <xref type="externalCrossReference" target="{ILI_URL}{ili}">{ili}</xref>')
    pos = entry.pos and f'<termNote type="partOfSpeech">{_PARTS_OF_SPEECH[entry.pos]}</termNote>'
    for language, terms in entry.terms.items():
        lines.append(f'  <langSet xml:lang="{escaped(language)}">')
        lines += [_term(term, pos) for term in terms]
        lines.append("  </langSet>")
    return "\n".join(lines) + "\n</termEntry>\n"


def _term(term: Term, pos: str) -> str:
    uses = f"uses: {term.uses}; " if term.uses else ""
    return (
        f"    <tig><term>{escaped(term.text)}</term>{pos}"
        f"<note>{uses}confidence: {term.confidence}</note></tig>"
    )
