"""Resource files, paired by key."""

import json
import plistlib
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest

from spacy_polysynset.corpus import read
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.reading import read_corpora
from spacy_polysynset.errors import CorpusError

ENGLISH = {"door": "Lock the door", "lamp": "Dim the lamp"}
GERMAN = {"lamp": "Lampe dimmen", "door": "Tür abschließen"}
FRENCH = {"door": "Fermer la porte"}
PAIRS = [{"en": ENGLISH[key], "de": GERMAN[key]} for key in ENGLISH]


def android(body):
    return f'<?xml version="1.0" encoding="utf-8"?>\n<resources>\n{body}</resources>\n'


def written(name, messages):
    """The messages in the format of the file's extension, one to a line."""
    suffix = name.rpartition(".")[2]
    if suffix in ("json", "arb"):
        return json.dumps(messages, indent=1, ensure_ascii=False)
    entry = {
        "xml": '<string name="{}">{}</string>\n',
        "properties": "{} = {}\n",
        "strings": '"{}" = "{}";\n',
        "po": 'msgid "{}" msgstr "{}"\n',
    }[suffix]
    body = "".join(entry.format(*pair) for pair in messages.items())
    return android(body) if suffix == "xml" else body


@pytest.fixture
def project(saved):
    """Writes files in a folder, and returns its rows' texts and what was left out."""

    def project(files, encoding="utf-8", **options):
        for name, content in files.items():
            is_ready = isinstance(content, str | bytes)
            saved(f"app/{name}", content if is_ready else written(name, content), encoding)
        corpora = read_corpora(["app"], ReadOptions(**options))
        rows = [row.texts for corpus in corpora for row in corpus.rows()]
        return rows, sum((corpus.skipped for corpus in corpora), Counter())

    return project


LAYOUTS = [
    ("res/values/strings.xml", "res/values-de/strings.xml"),
    ("res/values/words.xml", "res/values-de-rAT/strings.xml"),
    ("res/values-land/strings.xml", "res/values-b+de+AT-land/strings.xml"),
    ("MR/base/strings.xml", "MR/de/strings.xml"),
    ("messages.properties", "messages_de_DE.properties"),
    ("nav.properties", "nav_de.properties"),
    ("ha/Texts_en_US.properties", "ha/Texts_de_CH.properties"),
    ("Base.lproj/Localizable.strings", "de.lproj/Localizable.strings"),
    ("English.lproj/Main.strings", "German.lproj/Main.strings"),
    ("locales/en-US/common.json", "locales/de/common.json"),
    ("locales/en/account/sign_in.json", "locales/de/account/sign_in.json"),
    ("locales/en/it.json", "locales/de/it.json"),
    ("en/texts_en.json", "de/texts_de.json"),
    ("i18n/en.json", "i18n/de-de.json"),
    ("strings.json", "translations/de.json"),
    ("package.nls.json", "package.nls.de.json"),
    ("l10n/app_en.arb", "l10n/app_de.arb"),
    ("intl_messages.arb", "intl_de.arb"),
    ("en.po", "de.po"),
    ("locale/en/LC_MESSAGES/app.po", "locale/de/LC_MESSAGES/app.po"),
]


@pytest.mark.parametrize(("source", "target"), LAYOUTS)
def test_layouts(project, source, target):
    strays = {"package.json": '{"name": "app", "door": "no"}', "tsconfig.json": "{ // none\n}"}
    assert project({source: ENGLISH, target: GERMAN} | strays)[0] == PAIRS
    assert [row.texts for row in read([f"app/{target}", f"app/{source}"])] == PAIRS
    assert [row.texts for row in read(shutil.make_archive("packed", "zip", "app"))] == PAIRS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("suffix", ["xml", "properties", "strings", "json", "po"])
def test_each_language_keeps_its_file_and_line(saved, suffix, encoding):
    rng = random.Random(suffix)
    texts = {}
    for language, word in (("en", "Shelf"), ("de", "Fach"), ("fr", "Étagère")):
        numbers = rng.sample(range(20), 20 if language == "en" else 15)
        name = f"app/{language}.{suffix}"
        texts[name] = written(name, {f"shelf.n{n}": f"{word} {n} %s." for n in numbers})
        saved(name, texts[name].replace("\n", "\r\n"), encoding)
    rows = list(read("app"))
    assert sum(len(row.texts) - 1 for row in rows) == 30
    for row in rows:
        assert len({text.split()[1] for text in row.texts.values()}) == 1
        for language in row.texts:
            file, line = row.origin(language)
            assert file == f"app/{language}.{suffix}"
            assert row.as_written(language).endswith("%s.")
            assert row.as_written(language) in texts[file].split("\n")[line - 1]


def test_android_folders_that_are_no_languages(project):
    folders = ["values-night", "values-v21", "values-car", "values-tv", "values-en-rXA"]
    files = {f"{folder}/strings.xml": {"door": "Other words"} for folder in folders}
    files |= {"values/strings.xml": ENGLISH, "values-it/strings.xml": {}}
    files |= {f"values-{k}/strings.xml": {"door": k} for k in ("zh-rCN", "zh-rTW", "iw")}
    rows, skipped = project(files)
    assert rows == [{"en": "Lock the door", "he": "iw", "zh-CN": "zh-rCN", "zh-TW": "zh-rTW"}]
    assert skipped == {
        "files of a pseudo-locale": 1,
        "files with no message in two languages (*.xml)": 5,
        "untranslated entries": 3,
    }


def test_android_strings_plurals_and_arrays(project):
    def plurals(**forms):
        items = "".join(f'<item quantity="{k}">%d {text}</item>\n' for k, text in forms.items())
        return f'<plurals name="cat">\n{items}</plurals>'

    def array(name, *items):
        return (
            f'<string-array name="{name}"><item>{"</item><item>".join(items)}</item></string-array>'
        )

    english = (
        plurals(one="cat", other="cats")
        + array("sizes", "Small", "@string/cat", "Large")
        + array("days", "Monday", "Friday")
        + r"""<string name="cat">"Don't" say \"<b>no</b>\"\nto <xliff:g>%1$s</xliff:g></string>
        <string name="brand" translatable="false">Lamp Works</string>
        <string name="off" product="tablet"><![CDATA[<i>Tablet</i> off]]></string>
        <string name="off">Phone<br/>off \uD83D\uDE00</string>"""
    )
    polish = (
        plurals(one="kot", few="koty", many="kotów")
        + array("sizes", "Mały", "@string/cat", "Duży")
        + array("days", "Piątek")
        + r"""<string name="cat">Nie m\u00f3w \'nie\' %1$s</string>
        <string name="brand">Fabryka lamp</string>
        <string name="off" product="default">Telefon</string>
        <string name="off" product="tablet">Tablet</string>"""
    )
    rows, skipped = project({"values/a.xml": android(english), "values-pl/a.xml": android(polish)})
    assert [tuple(row.values()) for row in rows] == [
        *(("cat", "kot"), ("cats", "kotów"), ("Small", "Mały"), ("Large", "Duży")),
        ('Don\'t say "no" to', "Nie mów 'nie'"),
        *(("Tablet off", "Tablet"), ("Phone off 😀", "Telefon")),
    ]
    assert skipped == {
        "references to other resources": 1,
        "untranslated entries": 2,
        "entries marked as not to be translated": 1,
        "plural forms that the source lacks": 1,
        "keys that the source lacks": 1,
    }
    assert [row.origin("pl")[1] for row in read("app")][:2] == [4, 6]


def test_properties_syntax(project):
    english = (
        "# a note\n! another\nlong\\ key : It''s a long \\\n    way to {0}\n"
        "n {0,choice,0#no maps|1#a map|1<{0,number} maps} left\nhome=https://example.org/?a=b\n"
    )
    french = (
        "n=Il reste {0} cartes\nlong\\ key=La route d''\\u00e9té vers {0}\nhome=https://example.fr"
    )
    rows, skipped = project({"m.properties": english, "m_fr.properties": french})
    assert rows == [
        {"en": "It's a long way to", "fr": "La route d'été vers"},
        {"en": "maps left", "fr": "Il reste cartes"},
    ]
    assert skipped == {"values that are not text": 1}
    assert [row.line for row in read("app")] == [3, 5]


def test_apple_syntax_and_compiled_files(project):
    english = (
        '/* "door" = "Old"; */\ndoor = "Say \\"hi\\"; // to %@"; "lamp"\n= "Two\nlines" // end\n'
        '"Same";;'
    )
    german = {"door": "Grüß %@", "lamp": "Zwei Zeilen", "Same": "Gleich"}
    files = {
        "en.lproj/a.strings": english,
        "de.lproj/a.strings": plistlib.dumps(german, fmt=plistlib.FMT_BINARY),
        "pseudo.lproj/a.strings": '"extra" = "Ëxtrà"; "Same" = "Sàmë";',
        "fr.lproj/a.strings": '"Same" = "M\\U00eame";',
    }
    assert project(files, "utf-16")[0] == [
        {"en": 'Say "hi"; // to', "de": "Grüß"},
        {"en": "Two lines", "de": "Zwei Zeilen"},
        {"en": "Same", "de": "Gleich", "fr": "Même"},
    ]


@pytest.mark.parametrize(
    "shape",
    [
        lambda texts, k: {"home": {"rooms": texts}},
        lambda texts, k: {"list": [texts["door"], texts["lamp"]], "count": 2},
        lambda texts, k: {k: texts},
        lambda texts, k: {"locale": k, "translations": texts},
        lambda texts, k: {"@@locale": k, "@door": {"description": f"A note in {k}"}} | texts,
        lambda texts, k: {n: {"message": v, "description": f"In {k}"} for n, v in texts.items()},
        lambda texts, k: {n: {"defaultMessage": v} if k == "en" else v for n, v in texts.items()},
        lambda texts, k: {"a": {"title": texts["door"], "description": texts["lamp"]}},
        lambda texts, k: {"no": texts["door"], "to": texts["lamp"]},
        lambda texts, k: [{"id": n, "translation": v} for n, v in texts.items()],
    ],
)
def test_json_dialects(project, shape):
    assert project({"en.json": shape(ENGLISH, "en"), "de.json": shape(GERMAN, "de")})[0] == PAIRS


def test_json_with_all_languages_in_one_file(project):
    assert project({"texts.json": {"de": GERMAN, "en": ENGLISH}})[0] == PAIRS


def test_json_as_people_type_it_with_plurals_and_placeholders(project):
    english = """// Texts
    {"cart": {"egg_one": "{{count}} egg", "egg_other": "{{count}} eggs", /* more */},
     "icu": "{n, plural, =0{No pears} one{A pear} other{# pears}} for {name}",
     "hi": "Hello $1 // and $2", "price": "Only $5",}"""
    japanese = {"cart.egg_other": "卵{{count}}", "icu": "{n, plural, other{梨#}}", "hi": "$2 やあ"}
    rows, _ = project({"en.json": english, "ja.json": japanese | {"price": "たった $5"}})
    assert [tuple(row.values()) for row in rows] == [
        *(("eggs", "卵"), ("pears for", "梨")),
        *(("Hello // and", "やあ"), ("Only $5", "たった $5")),
    ]


def test_gaps_that_tools_fill_are_no_translations(project):
    english = {"a": "Dim the lamp", "b": {"c": "Door"}, "d": "Wall", "e": "Roof", "f": "Hotel"}
    german = english | {"b": {"c": "b.c"}, "d": "", "e": "__STRING_NOT_TRANSLATED__"}
    rows, skipped = project({"en.json": english, "de.json": german})
    assert (rows, skipped) == ([{"en": "Hotel", "de": "Hotel"}], {"untranslated entries": 4})


@pytest.mark.parametrize("name", ["{}.json", "{}.lproj/Localizable.strings"])
@pytest.mark.parametrize("english", [None, {"Lock the door": ""}])
def test_keys_that_are_the_source_text(project, name, english):
    german = {row["en"]: row["de"] for row in PAIRS} | {"cart.title": "Korb"}
    files = {name.format("de"): german} | ({name.format("en"): english} if english else {})
    assert project(files) == (PAIRS, {"entries with a key in place of the source text": 1})


def test_the_file_without_a_language_is_the_source(project):
    files = {"m.properties": GERMAN, "m_en.properties": ENGLISH, "m_fr.properties": FRENCH}
    with pytest.raises(CorpusError, match=r"^app/m\.properties: .*not look English.*--source-lang"):
        project(files)
    assert project(files, source_lang="de", langs="de,en")[0] == PAIRS[::-1]
    assert project(files, source_lang="de", langs="en,fr")[0] == [
        {"en": "Lock the door", "fr": "Fermer la porte"}
    ]


def test_a_source_that_is_plainly_not_english_is_refused(project):
    french = {f"k{n}": f"Il y a {n} portes ici" for n in range(12)}
    with pytest.raises(CorpusError, match=r"^app/values/s\.xml: .*--source-lang"):
        project({"values/s.xml": french, "values-de/s.xml": {"k1": "Eine Tür"}})


def test_a_source_may_name_its_own_language(project):
    files = {"app.arb": {"@@locale": "de"} | GERMAN, "app_en.arb": ENGLISH}
    assert project(files)[0] == PAIRS[::-1]


def test_an_english_file_overrides_the_one_without_a_language(project):
    files = {"m.properties": ENGLISH | {"lamp": "Dim lamp"}, "m_de.properties": GERMAN}
    assert project(files | {"m_en.properties": {"lamp": "Dim the lamp"}})[0] == PAIRS
    project({"m.properties": ENGLISH, "m_en.properties": ""})
    assert [row.texts for row in read(sorted(Path("app").iterdir()))] == PAIRS


def test_bundles_keep_their_keys_apart_and_make_one_corpus(project):
    files = {"texts.properties": ENGLISH, "texts_de.properties": GERMAN}
    files |= {
        "ha/texts.properties": {"door": "Gate"},
        "ha/texts_fr.properties": {"door": "Portail"},
    }
    files |= {"application.properties": {"db": "main"}, "application-it.properties": {"db": "test"}}
    assert project(files)[0] == [{"en": "Gate", "fr": "Portail"}, *PAIRS]
    assert [(c.name, c.languages) for c in read_corpora(["app"])] == [("app", ["en", "fr", "de"])]


def test_names_that_only_resemble_languages(project):
    theme = {"colour": "dark blue"}
    files = {"themes/ace.json": theme, "themes/indicators.json": theme, "themes/night.json": theme}
    files |= {"i18n/en.json": ENGLISH, "i18n/de.json": GERMAN, "i18n/qqq.json": {"door": "A note"}}
    assert project(files | {"node_modules/x/de.json": {"Be quick": "Schnell"}})[0] == PAIRS


def test_translations_pair_without_their_source(project):
    rows, _ = project({"de.json": GERMAN, "fr.json": FRENCH})
    assert rows == [{"de": "Tür abschließen", "fr": "Fermer la porte"}]


def test_files_without_languages_take_those_of_the_option(saved):
    files = [saved(name, written(name, m)) for name, m in (("a.json", GERMAN), ("b.json", ENGLISH))]
    assert [row.texts for row in read(files, langs="de,en")] == PAIRS
    with pytest.raises(CorpusError, match=r"^a\.json: found no file in another language.*--langs"):
        read(files)


def test_keyed_catalogues_with_plurals_drafts_and_text_among_the_keys(project):
    plural = 'msgid "egg.count" msgid_plural "egg.count" msgstr[0] "{}" msgstr[1] "{}"\n'
    english = {"cart.title": "Basket", "Pay now": "", "Go back": "Go back", "cart.old": "Old"}
    german = {"cart.title": "Korb", "Pay now": "Zahlen", "Go back": "Zurück"}
    draft = '#, fuzzy\nmsgid "cart.old" msgstr "Neu"\n'
    files = {
        "en.po": plural.format("Egg", "Eggs") + written("en.po", english),
        "de.po": plural.format("Ei", "Eier") + written("de.po", german) + draft,
    }
    rows, skipped = project(files)
    assert {row["en"]: row["de"] for row in rows} == {
        **{"Egg": "Ei", "Eggs": "Eier", "Basket": "Korb"},
        **{"Pay now": "Zahlen", "Go back": "Zurück"},
    }
    assert skipped == {"fuzzy or draft entries": 1}


def test_respelled_english_does_not_make_keys_of_the_msgids(project):
    files = {"en_GB.po": {"Color": "Colour"}, "de.po": {"Color": "Farbe", "Size": "Größe"}}
    files["en@shaw.po"] = {"Color": "𐑒𐑳𐑤𐑼"}
    assert project(files)[0] == [
        {"en": "Color", "de": "Farbe", "en-GB": "Colour"},
        {"en": "Size", "de": "Größe"},
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("de.json", '{"door": "Tür",\n"lamp" "Lampe"}', r"de\.json:2: this is not valid JSON"),
        ("de.json", '{"a":' * 5000, r"de\.json: the JSON is nested too deep"),
        ("de.strings", '"door" = "Tür";\n"lamp" = "Die "Lampe"";', r"de\.strings:2: expected"),
        ("de.strings", b"bplist00", r"de\.strings: .*damaged"),
        ("de.properties", "door=Tür\nlamp=C:\\users", r"de\.properties:2: \\u needs"),
        ("de.xml", '<resources>\n<string name="a">A & B</string>', r"de\.xml:2: the XML is broken"),
    ],
    ids=["json", "deep", "strings", "compiled", "properties", "android"],
)
def test_broken_files_are_named_with_their_line(project, name, content, message):
    with pytest.raises(CorpusError, match=f"^app/{message}[^\n]*$"):
        project({name: content, name.replace("de", "en"): ENGLISH})


@pytest.mark.parametrize("name", ["values-de/strings.xml", "de.json", "m_de.properties", "de.po"])
def test_one_language_alone_is_refused(project, name):
    with pytest.raises(CorpusError, match=f"^app/{name}: .*another language"):
        project({name: {"cart.title": "Korb"}})
