"""What each language's terms look like, and how a glossary writes them."""

from spacy_polysynset._shared.words import base_language
from spacy_polysynset.export.grammars.chinese import Chinese
from spacy_polysynset.export.grammars.english import English
from spacy_polysynset.export.grammars.general import GeneralLanguage
from spacy_polysynset.export.grammars.german import German
from spacy_polysynset.export.grammars.grammar import Grammar
from spacy_polysynset.export.grammars.russian import Russian
from spacy_polysynset.table import Table

_GRAMMARS: dict[str, type[Grammar]] = {"de": German, "en": English, "ru": Russian, "zh": Chinese}


def grammars_for(table: Table, languages: list[str]) -> dict[str, Grammar]:
    bundled = Table()
    return {
        name: _GRAMMARS.get(base_language(name), Grammar)(
            table.part(name), GeneralLanguage(bundled, name)
        )
        for name in languages
    }
