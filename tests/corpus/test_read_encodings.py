"""Encodings, declared and detected."""

import pytest
from typer.testing import CliRunner

from spacy_polysynset.cli import app
from spacy_polysynset.corpus.lines import read_lines

SENTENCES = {
    "pl": "Żółty żółw śpi głęboko na łące, a pies już się obudził.",
    "el": "Άνοιξε την πόρτα και μπήκε στο σπίτι.",
    "ru": "Мы долго шли по берегу реки.",
    "ja": "川の岸をゆっくり歩いた。",
    "zh": "他们沿着河岸走。",
    "ko": "우리는 강둑을 따라 걸었다.",
    "es": "El niño está aquí. ¿Qué año es?",
}


@pytest.mark.parametrize(
    ("language", "encoding"),
    [
        *[("pl", encoding) for encoding in ("cp1250", "iso8859-2")],
        *[("el", encoding) for encoding in ("cp1253", "iso8859-7")],
        *[("ru", encoding) for encoding in ("cp1251", "koi8-r", "cp866", "iso8859-5")],
        *[("ja", encoding) for encoding in ("cp932", "euc-jp", "iso2022-jp")],
        *[("zh", "gbk"), ("ko", "euc-kr"), ("es", "mac_roman"), ("es", "cp1252")],
    ],
)
def test_legacy_encodings_are_detected_even_after_much_ascii(saved, language, encoding):
    text = SENTENCES[language]
    assert list(read_lines(saved("c.txt", "ok\n" * 100_000 + text, encoding)))[-1] == text


def catalogue(charset, translation, comments=""):
    header = f'"Language: ru\\n"\n"Content-Type: text/plain; char"\n"set={charset}\\n"'
    return f'{comments}msgid ""\nmsgstr ""\n{header}\n\nmsgid "word"\nmsgstr "{translation}"\n'


@pytest.mark.parametrize(
    ("charset", "encoding", "text"),
    [
        ("KOI8-R", "koi8-r", "Да"),
        # Both are also sound UTF-8.
        ("CP1251", "cp1251", "Её"),
        ("GB2312", "gb2312", "模式"),
        ("Shift_JIS", "cp932", "①表"),
        ("ISO-8859-1", "cp1252", "œuf"),
        # Saved again by an editor.
        ("ISO-8859-1", "utf-8", "Grüße"),
        ("KOI8-R", "utf-8", SENTENCES["ru"]),
        ("KOI8-R", "utf-8-sig", "Да"),
        ("CHARSET", "cp1251", SENTENCES["ru"]),
    ],
)
def test_declaration_anywhere_in_a_po_header(read_saved, charset, encoding, text):
    rows, _ = read_saved("m.po", catalogue(charset, text, "# A translator\n" * 999), encoding)
    assert rows == [{"en": "word", "ru": text}]


def test_xml_declaration(read_saved):
    unit = '<tu><tuv lang="en"><seg>they</seg></tuv><tuv lang="pl"><seg>są</seg></tuv></tu>'
    text = f"<?xml version='1.0' encoding = 'ISO-8859-2'?><tmx>{unit}</tmx>"
    assert read_saved("m.tmx", text, "iso8859-2")[0] == [{"en": "they", "pl": "są"}]


def test_a_sentence_about_encodings_declares_none(saved):
    lines = ["Content-Type: text/plain; charset=koi8-r", "Grüße"]
    assert list(read_lines(saved("c.de", "\n".join(lines)))) == lines


def test_report_names_a_detected_encoding_other_than_utf8(saved):
    paths = [saved("c.ru", SENTENCES["ru"], "koi8-r"), saved("c.es", SENTENCES["es"])]
    report = CliRunner().invoke(app, ["read", *paths]).stderr
    assert "encoding KOI8-R in c.ru. " in report
    assert "c.es" not in report
    assert "KOI8" not in CliRunner().invoke(app, ["read", paths[1], saved("c.en", "Hi")]).stderr
