"""TMX 1.4b."""

from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import version

from spacy_polysynset.export.xml import DECLARATION, escaped

# The text in each language, and properties such as {"file": "menu.po"}.
Unit = tuple[Mapping[str, str], Mapping[str, object]]


def tmx_chunks(
    units: Iterable[Unit], source: str, segment: str = "sentence", notes: Iterable[str] = ()
) -> Iterator[str]:
    """Yield the text of a TMX file, to be saved as UTF-8. `source` is a language or "*all*"."""
    inside = "".join(f"<note>{escaped(note)}</note>" for note in notes)
    ending = f">{inside}</header>" if inside else "/>"
    yield (
        f'{DECLARATION}<tmx version="1.4">\n<header creationtool="spacy-polysynset" '
        f'creationtoolversion="{version("spacy-polysynset")}" segtype="{segment}" '
        f'o-tmf="polysynset" adminlang="en" srclang="{escaped(source)}" datatype="plaintext"'
        f"{ending}\n<body>\n"
    )
    for texts, properties in units:
        lines = [
            f'  <prop type="x-{escaped(name)}">{escaped(str(value))}</prop>\n'
            for name, value in properties.items()
        ]
        # Many readers take the first variant for the source, whatever the header says.
        lines += [
            f'  <tuv xml:lang="{escaped(language)}"><seg>{escaped(texts[language])}</seg></tuv>\n'
            for language in sorted(texts, key=source.__ne__)
        ]
        yield f"<tu>\n{''.join(lines)}</tu>\n"
    yield "</body>\n</tmx>\n"
