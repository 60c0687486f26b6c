"""Each format, as tools and people save it."""

import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_polysynset.corpus import read
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.reading import read_corpora
from spacy_polysynset.errors import CorpusError


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return name


def pairs(paths, **options):
    return [(row.texts["en"], row.texts["de"]) for row in read(paths, **options)]


def rows_and_skips(path, **options):
    (corpus,) = read_corpora([path], ReadOptions(**options))
    return [tuple(row.texts.values()) for row in corpus.rows()], corpus.skipped


def tmx(*units, start=""):
    body = "".join(
        f'<tu>\n<tuv xml:lang="EN-US"><seg>{en}</seg></tuv>\n'
        f'<tuv lang="de"><seg>{de}</seg></tuv></tu>\n'
        for en, de in units
    )
    return f'{start}<tmx version="1.4"><header srclang="en-GB"/><body>\n{body}</body></tmx>'


def po(language, body):
    return f'msgid ""\nmsgstr "Language: {language}\\n"\n\n{body}'


@pytest.mark.parametrize(
    ("start", "encoding"),
    [
        ('<?xml version="1.0" encoding="UTF-16"?>', "utf-16"),
        ('<?xml version="1.0" encoding="UTF-16"?>', "utf-8"),
        ('<?xml version="1.0" encoding="ISO-8859-1"?>', "cp1252"),
        ('\n<?xml version="1.0"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">', "utf-8-sig"),
    ],
)
def test_tmx(start, encoding):
    units = [
        ('<bpt i="1">{\\b </bpt>Too<ept i="1">}</ept> <hi>late</hi>', "„Zu&nbsp;spät“&#x1F;"),
        ("one<ph>&lt;br></ph>two", "<![CDATA[eins & zwei]]>"),
        ("%s", "%s"),
        ("alone", ""),
    ]
    rows, skipped = rows_and_skips(save("m.tmx", tmx(*units, start=start), encoding))
    assert rows == [("Too late", "„Zu spät“"), ("one two", "eins & zwei")]
    assert skipped == {"entries that are only markup": 1, "rows without text in two languages": 1}
    assert read_corpora(["m.tmx"])[0].source_language == "en"


_PIECES = ["a", "ö", " ", "\n", "&amp;", "&amp;lt;", "&#233;", "<ph/>", "<hi>b</hi>", "<ut>c</ut>"]
_PIECES += ["<ut>\\line </ut>", "<ept>&lt;/td&gt;</ept>", "<ph>\\-</ph>", '<it type="lb"/>']
_SEGMENT = st.lists(st.sampled_from([*_PIECES, '<ph x="1">d<sub>e</sub></ph>'])).map("".join)


@given(st.lists(st.tuples(_SEGMENT, _SEGMENT), max_size=5))
def test_tmx_shortcut_agrees_with_the_parser(tmp_path_factory, units):
    path = tmp_path_factory.mktemp("tmx") / "m.tmx"
    ordinary = tmx(("a", "b"), *units, ("c", "d"))
    commented = ordinary.replace("<tu>", "<!-- <tu></tu> --><tu>")
    assert list(read(save(path, ordinary))) == list(read(save(path, commented)))


@pytest.mark.parametrize("comment", ["", "<!-- a note -->", "<!-- </tu> -->"])
def test_tmx_in_a_folder_gives_the_chosen_languages(comment):
    sides = '<tuv lang="en"><seg>dog</seg></tuv><tuv lang="fr-FR"><seg>chien</seg></tuv>'
    german = "".join(f'<tuv lang="de"><seg>{text}</seg></tuv>' for text in ("Hund", "Köter"))
    units = [sides + german, german + comment + sides, sides.replace("fr-FR", "de"), sides]
    save("folder/m.tmx", f"<tmx><body><tu>{'</tu><tu>'.join(units)}</tu></body></tmx>")
    rows, skipped = rows_and_skips("folder", langs="en,fr")
    assert rows == [("dog", "chien")] * 3
    assert skipped == {"rows without two of the chosen languages": 1}


@pytest.mark.parametrize(
    ("code", "gap"),
    [
        (r"<ut>\par </ut>", " "),
        (r"<ut>\pard\b </ut>", ""),
        ('<ept i="1">&lt;/li></ept><bpt i="2">&lt;li></bpt>', " "),
        ('<bpt i="1">&lt;w:tab/&gt;</bpt>', " "),
        ('<bpt i="1" type="x-html-h2"/>', " "),
        ('<bpt i="1">&lt;b></bpt>', ""),
        (r"<ph>\-</ph>", ""),
    ],
)
def test_tmx_codes_part_words_only_where_they_break_the_text(code, gap):
    unit = (f"sun{code}light", "Licht")
    assert pairs(save("m.tmx", tmx(unit, unit))) == [(f"sun{gap}light", "Licht")] * 2


def test_no_pattern_is_possessive_or_atomic(capsys):
    """Python 3.11.2, which Debian 12 ships, matches those wrongly."""
    modules = [m for name, m in sys.modules.items() if name.startswith("spacy_polysynset.")]
    for value in (value for module in modules for value in vars(module).values()):
        if isinstance(value, re.Pattern):
            re.compile(value.pattern, value.flags | re.DEBUG)
    assert set(re.findall("MAX_REPEAT|POSSESSIVE|ATOMIC", capsys.readouterr().out)) == {
        "MAX_REPEAT"
    }


def test_tmx_over_many_blocks_keeps_its_lines():
    units = [(f"word {n}", f"Wort {n}" + "<!-- -->" * (n == 5000)) for n in range(10_000)]
    rows = list(read(save("m.tmx", tmx(*units).replace("\n", "\r\n"), "utf-16")))
    assert [(row.line, row.texts["de"]) for row in rows] == [
        (2 + 3 * n, f"Wort {n}") for n in range(10_000)
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tmx(("a", "&x;"), start='<!DOCTYPE tmx [<!ENTITY x SYSTEM "own.txt">]>'), "an entity"),
        (tmx(("a", "b"), ("a", "<hi>" * 200 + "</hi>" * 200)), "m.tmx:5: .*nested over 100"),
        (tmx(("a", "b"), start="<a>" * 200), "nested over 100"),
        (tmx(("a", "b" * 3_000_000)), "larger than 2,000,000"),
        (tmx(("a", "b"), ("a", "b & c")), "m.tmx:7: the XML is broken"),
        (tmx(("a", "b"), ("c", "d"))[:-14], "m.tmx:7: the XML is broken or cut short"),
    ],
    ids=["entity", "deep segment", "deep file", "huge unit", "ampersand", "cut short"],
)
def test_bad_xml(text, message):
    with pytest.raises(CorpusError, match=message):
        pairs(save("m.tmx", text))


def test_outside_dtd_is_not_loaded():
    save("own.dtd", '<!ENTITY x "loaded">')
    text = tmx(("a", "b &x;"), start='<!DOCTYPE tmx SYSTEM "own.dtd">')
    assert "loaded" not in pairs(save("m.tmx", text))[0][1]


def test_xliff_1():
    text = """<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:1.2" xmlns:sdl="sdl">
    <x:file source-language="en-US" target-language="de-DE"><x:body>
    <x:trans-unit id="1"><x:source><x:g id="1">Open</x:g><x:x id="2"/>it</x:source>
      <x:target>Öffnen</x:target><x:alt-trans><x:target>Auf</x:target></x:alt-trans></x:trans-unit>
    <x:trans-unit id="2"><x:source>a</x:source><x:target state="new">a</x:target></x:trans-unit>
    <x:trans-unit id="3"><x:source>b</x:source></x:trans-unit>
    <x:group translate="no">
      <x:trans-unit id="4"><x:source>c</x:source><x:target>c</x:target></x:trans-unit></x:group>
    <x:trans-unit id="5"><x:source>Yes. No.</x:source>
      <x:seg-source><x:mrk mtype="seg" mid="1">Yes.</x:mrk> <x:mrk mtype="seg" mid="2">No.</x:mrk>
      </x:seg-source><x:target><x:mrk mtype="seg" mid="1">Ja.<x:mrk mtype="x-sdl-deleted">Jo</x:mrk>
      </x:mrk><x:mrk mtype="seg" mid="2">Nie.</x:mrk></x:target>
      <sdl:seg-defs><sdl:seg id="2" conf="Draft"/></sdl:seg-defs></x:trans-unit>
    </x:body></x:file></x:xliff>"""
    rows, skipped = rows_and_skips(save("m.sdlxliff", text))
    assert rows == [("Open it", "Öffnen"), ("Yes.", "Ja.")]
    assert skipped == {
        "untranslated entries": 2,
        "entries marked as not to be translated": 1,
        "fuzzy or draft entries": 1,
    }


def xliff_2(units, languages='srcLang="en"'):
    body = "".join(
        f'<unit id="{key}"><segment><source>{source}</source><target>{target}</target></segment>'
        "</unit>"
        for key, source, target in units
    )
    return f'<xliff version="2.1" {languages}><file id="f">{body}</file></xliff>'


def test_xliff_2_without_a_target_language():
    text = xliff_2([("a", '<pc id="1">Dog</pc><ph id="2"/>', "Hund")])
    with pytest.raises(CorpusError, match="--langs en,LANGUAGE"):
        pairs(save("m.xlf", text))
    assert pairs("m.xlf", langs="en,de") == pairs(save("m_de.xml", text)) == [("Dog", "Hund")]


def test_xliff_files_join_by_id_where_a_source_repeats():
    save("app/de.xlf", xliff_2([("verb", "Open", "Öffnen"), ("state", "Open", "Offen")]))
    save("app/fr.xlf", xliff_2([("state", "Open", "Ouvert")]))
    assert rows_and_skips("app")[0] == [("Open", "Öffnen"), ("Open", "Offen", "Ouvert")]


def test_po():
    body = r"""
#, python-format
msgid ""
"Say \"hi\"\n"
"to %s"
msgstr "Grüße %s"
#, fuzzy, c-format
msgid "a"
msgstr "b"

#, fuzzy
#~ msgid "old"
#~ msgstr "alt"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d Datei"
msgstr[1] "%d Dateien"

msgid "c"
msgstr ""
"""
    rows, skipped = rows_and_skips(save("m.po", po("de_DE", body), "cp1252"))
    assert rows == [('Say "hi" to', "Grüße"), ("file", "Datei"), ("files", "Dateien")]
    assert skipped == {
        "fuzzy or draft entries": 1,
        "obsolete entries": 1,
        "untranslated entries": 1,
    }


def test_po_plural_rule_picks_the_forms():
    rule = "de\\nPlural-Forms: nplurals=3; plural=n==0 ? 0 : n==1 ? 1 : 2;"
    body = 'msgid "day"\nmsgid_plural "days"\nmsgstr[0] "nie"\nmsgstr[1] "Tag"\nmsgstr[2] "Tage"'
    assert pairs(save("m.po", po(rule, body))) == [("day", "Tag"), ("days", "Tage")]


def test_a_products_catalogues_join_within_contexts():
    entry = 'msgctxt "{}"\nmsgid "May"\nmsgstr "{}"\n'.format
    save("locale/de/LC_MESSAGES/app.po", entry("month", "Mai") + entry("verb", "Darf"))
    save("locale/pt/LC_MESSAGES/app.po", po("pt", entry("verb", "Pode")))
    save("locale/pt_BR/LC_MESSAGES/app.po", po("pt", entry("month", "Maio")))
    save("locale/en/LC_MESSAGES/app.po", po("en", entry("month", "")))
    save("locale/de/LC_MESSAGES/app.mo", "\0")
    save("locale/sizes.csv", "small,large\nfew,many")
    assert [row.texts for row in read("locale")] == [
        {"en": "May", "de": "Mai", "pt-BR": "Maio"},
        {"en": "May", "de": "Darf", "pt": "Pode"},
    ]
    assert pairs("locale", langs="en,de") == [("May", "Mai"), ("May", "Darf")]


@pytest.mark.parametrize(
    ("text", "langs"),
    [
        ('English,German\n"Late, again",Zu spät\nNo,Nein\n', ""),
        ("sep=;\r\nExport;2024\r\n\r\nen_US ;DE\r\nLate, again;Zu spät\r\n;\r\nNo;Nein", ""),
        ("ID;Spanisch;Englisch;Deutsch;Note\nk1;;Late, again;Zu spät\nk2;;No;Nein;x", ""),
        ('key\ttext_de\tSource (en)\n1\tZu spät\t"Late,\nagain"\n2\tNein\tNo\t', ""),
        ('target,id,source\nZu spät,a,"Late, again"\nNein,b,No', "en,de"),
        ("7\tLate, again\tZu spät\tCC-BY\n8\tNo\tNein\tCC-BY", "en,de"),
        ('key,Original,Ziel\nmenu.a,"Late, again",Zu spät\nmenu.b,No,Nein', "en,de"),
        ("x\tLate, again\tZu spät\ny\tNo\tNein", "-,en,de"),
        ("en;de;de\nLate, again;Spät;Zu spät\nNo;Nie;Nein", "en,-,de"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16", "mac_roman"])
def test_tables_as_people_save_them(text, langs, encoding):
    rows = [row.texts for row in read(save("m.csv", text, encoding), langs=langs)]
    assert rows == [{"en": "Late, again", "de": "Zu spät"}, {"en": "No", "de": "Nein"}]


def test_bare_quotes_in_tsv_swallow_nothing():
    rows = [
        ('"Hi," I said.', "Hallo"),
        ('"It opens', '"Es beginnt'),
        ("b", "c"),
        ('ends"', "endet"),
    ]
    rows += [("d", '"offen'), ("e", 'zu"')]
    assert pairs(save("m.txt", "\n".join(map("\t".join, rows))), langs="en,de") == rows


def test_indonesian_column_is_told_from_identifiers():
    assert read_corpora([save("m.csv", "en,id\nThe dog,Anjing itu")])[0].languages == ["en", "id"]


def test_pair_in_the_name_is_ordered_by_the_text():
    text = "It is the end of the day ||| Es ist das Ende des Tages\n" * 3
    for name in ("train.de-en", "train.en-de"):
        assert pairs(save(name, text))[0] == (
            "It is the end of the day",
            "Es ist das Ende des Tages",
        )


def test_tables_named_after_their_second_language():
    paths = [save("deu.txt", "Go.\tGeh."), save("fra.txt", "Go.\tVa.")]
    assert [row.texts for row in read(paths, langs="en,de,fr")] == [
        {"en": "Go.", "de": "Geh.", "fr": "Va."}
    ]
    with pytest.raises(CorpusError, match=r"fra\.txt: the name says fr"):
        pairs(paths, langs="en,de")


def test_reader_from_an_entry_point():
    save("demo-1.dist-info/METADATA", "Name: demo\nVersion: 1\n")
    save(
        "demo-1.dist-info/entry_points.txt",
        "[spacy_polysynset_readers]\ndemo = spacy_polysynset.corpus.formats.jsonl:read_jsonl\n",
    )
    save("m.demo", '// not told by its content\n{"en": "dog", "de": "Hund"}')
    command = [sys.executable, "-m", "spacy_polysynset", "read", "m.demo"]
    assert json.loads(subprocess.check_output(command)) == {"en": "dog", "de": "Hund"}


def test_xlsx():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for title, row in {"Menus": ["Open_x000D_", "Öffnen"], "Help": ["Page", 7]}.items():
        sheet = book.create_sheet(title)
        for cells in (["Glossary"], [], [None, "English", "Deutsch"], [None, *row]):
            sheet.append(cells)
    book.save("m.xlsx")
    assert [(row.file, row.line, row.texts) for row in read("m.xlsx")] == [
        ("m.xlsx[Menus]", 4, {"en": "Open", "de": "Öffnen"}),
        ("m.xlsx[Help]", 4, {"en": "Page", "de": "7"}),
    ]


@pytest.mark.parametrize(
    "text",
    [
        '{"id": 1, "translation": {"en": "dog", "de": "Hund"}}\n\n',
        '[\n {\n  "id": "a1",\n  "eng": "dog",\n  "deu": "Hund",\n  "fra": null\n }\n]',
        '```json\n// pasted\n{"en": "dog", "de": "Hund\\ud83d"}\n```',
    ],
)
def test_json(text):
    assert [row.texts for row in read(save("m.jsonl", text))] == [{"en": "dog", "de": "Hund"}]


def _table(rows, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([("en", "de"), *rows])
    return out.getvalue()


def _quote(text):
    return json.dumps(text, ensure_ascii=False)


_WRITERS = {
    "csv": lambda rows: _table(rows, ","),
    "tsv": lambda rows: _table(rows, "\t"),
    "jsonl": lambda rows: "\n".join(json.dumps({"en": en, "de": de}) for en, de in rows),
    "po": lambda rows: po(
        "de", "".join(f"msgid {_quote(a)}\nmsgstr {_quote(b)}\n" for a, b in rows)
    ),
    "tmx": lambda rows: tmx(*(map(escape, row) for row in rows)),
    "xlf": lambda rows: xliff_2([(1, *map(escape, r)) for r in rows], 'srcLang="en" trgLang="de"'),
}
_TEXT = st.text("abß岸 \n,;|\"'>#=", min_size=1).filter(str.strip)


@pytest.mark.parametrize("suffix", _WRITERS)
@given(rows=st.lists(st.tuples(_TEXT, _TEXT), min_size=1, max_size=4))
def test_round_trip(tmp_path_factory, suffix, rows):
    path = save(tmp_path_factory.mktemp("trip") / f"m.{suffix}", _WRITERS[suffix](rows))
    assert pairs(path) == [tuple(" ".join(text.split()) for text in row) for row in rows]


@pytest.mark.parametrize("suffix", _WRITERS)
@given(at=st.integers(0, 200), gap=st.integers(0, 9), junk=st.binary(max_size=3))
def test_damage_never_crashes(tmp_path_factory, suffix, at, gap, junk):
    data = _WRITERS[suffix]([("a dog", "ein Hund"), ('"late"', "spät")]).encode()
    path = tmp_path_factory.mktemp("damage") / f"m.{suffix}"
    at %= len(data)
    path.write_bytes(data[:at] + junk + data[at + gap :])
    try:
        outcome = all(len(row.texts) > 1 and all(row.texts.values()) for row in read(path))
    except CorpusError as error:
        outcome = str(path) in str(error) and "\n" not in str(error)
    assert outcome


def conllu(*sentences):
    return "\n".join(
        f"# sent_id = {key}\n" + "".join("\t".join([*w.split(), *"_______"]) + "\n" for w in words)
        for key, words in sentences
    )


def test_conllu():
    english = ("s1", ["1-2 Dogs' _", "1 Dogs dog", "2 ' 's", "2.1 gone _", "3 home _"])
    german = ("s1", ["1-2 Im _", "1 In in", "2 dem der", "3 Hause Haus"])
    save("ud/en_x-test.conllu", conllu(english))
    save("ud/de_x-test.conllu", conllu(german))
    (row,) = read("ud")
    assert row.tokens == {"de": ["Im", "Hause"], "en": ["Dogs", "'", "home"]}
    assert row.lemmas == {"de": ["Im", "Haus"], "en": ["dog", "'s", "home"]}
    save("ud/en_x-test.conllu", conllu(("s0", ["1 Hi hi"]), english))
    with pytest.raises(CorpusError, match=r"de_x-test\.conllu:1: .* has s0 there"):
        list(read("ud"))


def test_giza():
    text = "# Sentence pair (1)\ndie Haustür \nNULL ({ 1 }) front ({ 2 }) door ({ 2 }) ( ({ }) \n"
    (row,) = read(save("m.A3.final", text), langs="en,de")
    assert row.tokens == {"en": ["front", "door", "("], "de": ["die", "Haustür"]}
    assert row.links == {("en", "de"): [(0, 1), (1, 1)]}
    with pytest.raises(CorpusError, match="final:3: a link points outside"):
        pairs(save("m.A3.final", text.replace("2", "3")), langs="en,de")


def linked(links, **options):
    save("m.txt", "a  b|||x\ty z\nonly ||| \n1\xa0000 c ||| v w\n")
    return list(read("m.txt", langs="en,de", links=save("m.align", links), **options))


@pytest.mark.parametrize("links", ["0-0 1-2\n\n1-1\n", "1-1 2-3 1p2\n\n2-2\n\n"])
def test_pharaoh_links_from_zero_or_one(links):
    first, last = linked(links)
    assert (first.links, last.links) == ({("en", "de"): [(0, 0), (1, 2)]}, {("en", "de"): [(1, 1)]})
    assert last.tokens["en"] == ["1\xa0000", "c"]


def test_pharaoh_links_that_split_at_a_no_break_space():
    assert linked("0-0\n\n2-1")[1].tokens["en"] == ["1", "000", "c"]


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ("1-1\n\n1-1", "--links-base"),
        ("0-0\n\n0-2", r"m\.align:3: a link points outside"),
        ("0-0\n", r"no line for m\.txt:3"),
        ("0-0\n\n\n0-0", r"m\.align:4: .*no sentence pair"),
        ("0:0", r"m\.align:1: '0:0' is not a link"),
    ],
)
def test_bad_links(links, message):
    with pytest.raises(CorpusError, match=message):
        linked(links)


def test_links_base_settles_a_doubt():
    assert linked("1-1\n\n1-1", links_base=1)[0].links == {("en", "de"): [(0, 0)]}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("m.tsv", "dog\tHund\ncat\tKatze", "does not name its languages.*--langs"),
        ("m.csv", "en,de\na,b\nLate, again,Zu spät", r"m\.csv:3: found 3 cells"),
        ("m.csv", "en,de,German\na,b,c", "two columns are de.*--langs"),
        ("m.jsonl", '{"en": "a", "de": "b"}\n{"en": ', r"m\.jsonl:2: .*not a valid JSON"),
        ("m.jsonl", '{"en": ' + "[" * 100_000, r"m\.jsonl:1: .*not a valid JSON"),
        ("m.po", po("de", 'msgid "a"\nmsgstr "b'), r"m\.po:5: expected a PO line"),
        ("m.po", po("en", 'msgid "Hund"\nmsgstr "dog"'), "--source-lang"),
        ("m.xlsx", "en,de", r"m\.xlsx: .*damaged"),
    ],
    ids=lambda value: value[:20],
)
def test_messages_name_the_cause(name, text, message):
    with pytest.raises(CorpusError, match=message):
        pairs(save(name, text))


@pytest.mark.parametrize(
    ("sample", "langs", "rows", "languages"),
    [
        ("tmx/compliance-ImportTest2A.tmx", "", 7, 2),
        ("tmx/dgt-22019D0391.tmx", "", 25, 23),
        ("tmx/omegat-en-ca.tmx", "", 259, 2),
        ("tmx/omegat-project_save.tmx", "", 5, 2),
        ("tmx/opus-en-es.tmx", "", 300, 2),
        ("tmx/trados-master-en-de.tmx", "", 111, 2),
        ("xliff/focus-ios.*", "", 258, 4),
        ("xliff/trados-quickplace.sdlxliff", "", 5, 2),
        ("xliff/xliff2-ex.9.5.xlf", "en,fr", 1, 2),
        ("po/*.el.po", "", 44, 2),
        ("po/*.po", "", 52 + 2, 4),  # two entries have a plural
        ("tatoeba/*deu*", "en,de", 1692, 2),
        ("tatoeba/*nld*", "en,nl", 527, 2),
        ("bitext/enfr.src-tgt", "en,fr", 447, 2),
        ("giza/en-sv.A3.final", "", 10, 2),
    ],
)
def test_real_samples(data, sample, langs, rows, languages):
    (corpus,) = read_corpora(sorted((data / "formats").glob(sample)), ReadOptions(langs=langs))
    count = len(list(corpus.rows())) + corpus.skipped["entries that are only markup"]
    assert (count, len(corpus.languages)) == (rows, languages)


@pytest.mark.parametrize("name", ["enfr.awesome-align.out", "enfr.fast_align.talp", "enfr.gold"])
def test_real_links(data, name):
    folder = data / "formats"
    rows = list(read(folder / "bitext", langs="en,fr", links=folder / "pharaoh" / name))
    assert (len(rows), rows[0].links) == (447, {("en", "fr"): [(0, 0), (1, 1)]})
