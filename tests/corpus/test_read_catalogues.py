"""PO syntax, unfinished XLIFF, and the formats that have no reader."""

import gettext
import shutil
import subprocess

import pytest

from spacy_polysynset.corpus import read
from spacy_polysynset.errors import CorpusError

HEADER = 'msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"\n'
ENTRY = 'msgid "Big door"\nmsgstr "Große Tür"\n'
LAYOUTS = {
    "one line": HEADER + 'msgid"Big ""door"msgstr"Große Tür"# checked',
    "keywords alone": HEADER + 'msgid\n\n  "Big door"\n\tmsgstr\n"Große " "Tür"\n',
    "escaped bytes": HEADER
    + 'msgid "B\\151g\\x20" "door"\nmsgstr "Gro\\303" "\\237e T\\xc3\\xbcr"',
    "continued line": HEADER + 'msgid "Big do\\\nor"\nmsgstr "Große Tür"',
    "domain": 'domain "messages"\n' + HEADER + ENTRY,
    "header last": '#~ msgid "a"\n#~ msgstr "b"\n' + ENTRY + HEADER,
    "previous source": HEADER + '#, no-wrap\n#| msgid "fuzzy"\n' + ENTRY,
    "flag after an entry": HEADER + ENTRY.strip() + ' #,fuzzy\nmsgid "a"\nmsgstr "b"',
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_po_layouts(read_saved, layout):
    assert read_saved("m.po", LAYOUTS[layout])[0] == [{"en": "Big door", "de": "Große Tür"}]


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_msgfmt_reads_those_layouts_alike(saved, tmp_path, layout):
    subprocess.run(["msgfmt", saved("m.po", LAYOUTS[layout]), "-o", "m.mo"], check=True)
    with (tmp_path / "m.mo").open("rb") as compiled:
        translate = gettext.GNUTranslations(compiled).gettext
    assert [row.texts["de"] for row in read("m.po")] == [translate("Big door")]


def test_po_plural_with_spaces_and_bytes_in_a_legacy_charset(read_saved):
    text = HEADER.replace("UTF-8", "ISO-8859-1") + (
        'msgid "One door" msgid_plural "{n} doors"\n'
        'msgstr [ 0 ] "{n} T\\374r" msgstr\n[1]\n"{n} T\\374ren"'
    )
    rows, _ = read_saved("m.po", text)
    assert rows == [{"en": "One door", "de": "Tür"}, {"en": "doors", "de": "Türen"}]


def test_po_entries_that_are_no_translations(read_saved):
    text = (
        'msgid "translator-credits"\nmsgstr "Das Team"\n'
        'msgctxt "NAME OF TRANSLATORS"\nmsgid "Your names"\nmsgstr "Das Team"\n'
        'msgid "menu.quit"\nmsgstr "Beenden"\nmsgid "setup.cfg"\nmsgstr "setup.cfg"\n'
    )
    rows, skipped = read_saved("m.po", HEADER + ENTRY + text)
    assert [row["en"] for row in rows] == ["Big door", "setup.cfg"]
    assert skipped == {
        "translators' credits": 2,
        "entries with a key in place of the source text": 1,
    }


def test_msgids_that_are_not_english_need_naming(read_saved):
    entries = (f'msgid "Il y a {n} portes ici"\nmsgstr "Hier sind {n} Türen"\n' for n in range(12))
    text = HEADER + "".join(entries)
    with pytest.raises(CorpusError, match=r"m\.po: .*not look English.*--source-lang"):
        read_saved("m.po", text)
    assert list(read_saved("m.po", text, source_lang="fr")[0][0]) == ["fr", "de"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + ENTRY + HEADER.replace(": de", ": fr"), r"m\.po:5: a second header names fr"),
        (HEADER + 'msgid "a"\nmsgstr "\\374"', r"m\.po:3: the escaped bytes are not utf-8"),
        (HEADER + ENTRY + 'msgstr "b"', r"m\.po:5: expected a PO line"),
        (HEADER + 'msgid "a"\nmsgstr "say "b" now"', r"m\.po:4: expected a PO line"),
    ],
    ids=["two languages", "bytes", "two translations", "bare quotes"],
)
def test_bad_po(read_saved, text, message):
    with pytest.raises(CorpusError, match=message):
        read_saved("m.po", text)


def xliff(body, target='target-language="de"'):
    return f'<xliff version="1.2"><file source-language="en" {target}>{body}</file></xliff>'


def unit(source, target, on_unit="", on_target="", more=""):
    sides = f"<source>{source}</source><target {on_target}>{target}</target>"
    return f"<trans-unit {on_unit}>{sides}{more}</trans-unit>"


@pytest.mark.parametrize(
    ("on_unit", "on_target", "reason"),
    [
        ('mq:status="Reviewer1Confirmed"', "", None),
        ('mq:status="PartiallyEdited"', "", "draft"),
        ('mq:status="AssembledFromFragments"', "", "draft"),
        ('memoq:status="MachineTranslated"', "", "machine"),
        ('mq:status="Rejected"', 'state="translated"', "rejected"),
        ('m:confirmed="0"', "", "draft"),
        ('m:confirmed="2"', "", None),
        ("", 'state="translated" state-qualifier="leveraged-mt"', "machine"),
        ("", 'state="final" state-qualifier="mt-suggestion"', None),
        ("", 'state="translated" state-qualifier="fuzzy-match"', None),
        ("", 'state-qualifier="exact-match"', None),
        ("", 'state-qualifier="tm-suggestion"', "draft"),
        ("", 'state-qualifier="rejected-grammar"', "rejected"),
        ("", 'state="x-rejected"', "rejected"),
        ("", 'equiv-trans="no"', "no direct translation"),
        ('approved="yes"', 'state="needs-review-translation"', None),
    ],
)
def test_xliff_states(read_saved, on_unit, on_target, reason):
    text = xliff(unit("cat", "Katze") + unit("dog", "Hund", on_unit, on_target))
    rows, skipped = read_saved("m.xlf", text)
    assert len(rows) == (1 if reason else 2)
    assert [reason in why for why in skipped] == [True] * bool(reason)


def test_xliff_merged_groups_are_one_row_each(read_saved):
    def group(state):
        parts = unit("Turn it", "Schalten Sie es aus.", "", state) + unit("off.", "")
        return f'<group merged-trans="yes">{parts}</group>'

    text = xliff(group("") + group('equiv-trans="no"') + group('state="needs-l10n"'))
    rows, skipped = read_saved("m.xlf", text)
    assert rows == [{"en": "Turn it off.", "de": "Schalten Sie es aus."}] * 2
    assert skipped == {"fuzzy or draft entries": 1}


def test_trados_split_and_merged_segments(read_saved):
    def marks(*texts):
        names = ["1_x0020_a", "1_x0020_b", "2", "3", "4"]
        marked = zip(names, texts, strict=True)
        return "".join(f'<mrk mtype="seg" mid="{name}">{text}</mrk>' for name, text in marked)

    levels = (
        '<sdl:seg id="1 a" conf="Translated"/><sdl:seg id="1 b" conf="Draft"/>'
        '<sdl:seg id="2" conf="Translated"/><sdl:seg id="3" conf="Translated"/>'
        '<sdl:seg id="4" origin="nmt"/>'
    )
    sources = marks("Yes.", "No.", "See fig.", "two.", "End.")
    more = f"<seg-source>{sources}</seg-source><sdl:seg-defs>{levels}</sdl:seg-defs>"
    text = xliff(unit("", marks("Ja.", "Nie.", "Siehe Bild zwei.", "", "Aus."), more=more))
    rows, skipped = read_saved("m.sdlxliff", text)
    assert rows == [{"en": "Yes. See fig. two.", "de": "Ja. Siehe Bild zwei."}]
    assert skipped.total() == 2


@pytest.mark.parametrize(
    ("name", "declared", "own"),
    [
        ("m.de.xlf", "", ""),
        ("m.xlf", "", 'xml:lang="de"'),
        ("m.xlf", 'target-language="de"', ""),
        ("m.xlf", 'target-language="de"', 'xml:lang="en"'),
    ],
)
def test_a_suggestion_gives_no_language(read_saved, name, declared, own):
    suggestion = '<alt-trans><target xml:lang="it">cane</target></alt-trans>'
    untranslated = f"<trans-unit><source>dog</source>{suggestion}</trans-unit>"
    text = xliff(untranslated + unit("dog", "Hund", "", own, suggestion), declared)
    assert read_saved(name, text)[0] == [{"en": "dog", "de": "Hund"}]


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("{}.lproj/Localizable.stringsdict", "<plist><dict/></plist>", "Apple"),
        ("app.{}.yml", "quit: Beenden\n", "YAML"),
        ("app_{}.ts", '<?xml version="1.0"?>\n<!DOCTYPE TS>\n<TS></TS>', "XML files other"),
    ],
)
def test_formats_without_a_reader_are_refused(saved, name, content, kind):
    paths = [saved("app/" + name.format(language), content) for language in ("de", "fr")]
    for given, options in (("app", {}), (paths, {}), (paths, {"langs": "de,fr"})):
        with pytest.raises(CorpusError, match=f"^app/.*{kind}.*cannot be read[^\n]*$"):
            list(read(given, **options))
