import pytest

from spacy_polysynset.corpus import read


def catalogue(language, *pairs):
    header = f'msgid ""\nmsgstr "Language: {language}\\n"\n'
    return header + "".join(f'\nmsgid "{text}"\nmsgstr "{own}"\n' for text, own in pairs)


def sides(row):
    return {language: (row.as_written(language), *row.origin(language)) for language in row.texts}


def test_joined_catalogues_keep_each_language_s_place_and_placeholders(saved):
    german = catalogue("de_DE", ("Delete %s?", "%s löschen?"), ("Delete %d?", "%d löschen?"))
    french = catalogue("fr_FR", ("Delete %d?", "Supprimer %d ?"))
    first, second = read([saved("de.po", german), saved("fr.po", french)])
    assert sides(first) == {"en": ("Delete %s?", "de.po", 4), "de": ("%s löschen?", "de.po", 4)}
    assert second.texts == {"en": "Delete ?", "de": "löschen?", "fr": "Supprimer ?"}
    assert sides(second) == {
        "en": ("Delete %d?", "de.po", 7),
        "de": ("%d löschen?", "de.po", 7),
        "fr": ("Supprimer %d ?", "fr.po", 4),
    }


def test_a_source_is_joined_however_its_translations_let_it_be_read(saved):
    translations = {"tr": "Tepsi:", "de": "_Papierfach:", "fr": "_Bac :"}
    alone = [
        saved(f"{k}.po", catalogue(k, ("Paper t_ray:", own))) for k, own in translations.items()
    ]
    assert {row.texts["en"] for file in alone for row in read(file)} == {
        "Paper t_ray:",
        "Paper tray:",
    }
    (row,) = read(alone)
    assert (row.texts["en"], row.as_written("en"), len(row.texts)) == (
        "Paper tray:",
        "Paper t_ray:",
        4,
    )


def test_a_source_is_joined_however_it_is_wrapped(saved):
    german = catalogue("de", (r"Delete\n%s?", "%s löschen?"))
    french = catalogue("fr", ("Delete %s?", "Supprimer %s ?"))
    (row,) = read([saved("de.po", german), saved("fr.po", french)])
    assert set(row.texts) == {"en", "de", "fr"}


def test_each_side_of_line_aligned_files_names_its_own(saved):
    (row,) = read([saved("a.en", "Yes\n"), saved("a.de", "Ja\n")])
    assert sides(row) == {"en": ("Yes", "a.en", 1), "de": ("Ja", "a.de", 1)}


@pytest.mark.parametrize(("american", "british"), [("Color %s", "Colour"), ("Color", "Colour %s")])
def test_merged_varieties_keep_the_markup_of_the_text_that_stays(saved, american, british):
    name = saved("a.tsv", f"en-US\ten-GB\tde\n{american}\t{british}\tFarbe\n")
    (row,) = read(name, merge_varieties="en")
    assert row.as_written("en") == british


@pytest.mark.parametrize(
    ("segment", "written"),
    [
        ('Delete <ph x="1">%s</ph> &amp; quit', "Delete %s & quit"),
        ('Delete <ph x="2"/> &amp; quit', "Delete {2} & quit"),
        (
            "<bpt>&lt;b></bpt>Delete<ept/> <ph>&lt;a&amp;lt;></ph> &amp; quit",
            "Delete <a&lt;> & quit",
        ),
        ("Delete <hi><ph>%d</ph></hi> &#38; quit", "Delete %d & quit"),
    ],
)
def test_a_memory_s_placeholders_are_kept(saved, segment, written):
    variants = [("en", segment), ("de", "Löschen")]
    unit = "".join(f'<tuv xml:lang="{name}"><seg>{text}</seg></tuv>' for name, text in variants)
    rows = list(read(saved("a.tmx", f"<tmx><body>{f'<tu>{unit}</tu>' * 3}</body></tmx>")))
    found = [(row.texts["en"], row.as_written("en")) for row in rows]
    assert found == [("Delete & quit", written)] * 3


def test_so_are_those_of_an_xliff_unit_s_segments(saved):
    segments = "".join(
        f'<segment><source>{text} <ph id="1" disp="{{name}}"/>.</source>'
        f'<target>{own} <ph id="1"/>.</target></segment>'
        for text, own in [("Hello", "Hallo"), ("Bye", "Tschüss")]
    )
    unit = f'<file id="f"><unit id="u">{segments}</unit></file>'
    (row,) = read(saved("a.xlf", f'<xliff version="2.0" srcLang="en" trgLang="de">{unit}</xliff>'))
    assert row.written == {"en": "Hello {name}. Bye {name}.", "de": "Hallo {1}. Tschüss {1}."}
