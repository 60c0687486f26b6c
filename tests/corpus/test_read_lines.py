"""Line-aligned files, archives, encodings, language names and joins."""

import bz2
import gzip
import json
import lzma
import tarfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from spacy_polysynset.cli import app
from spacy_polysynset.corpus import read
from spacy_polysynset.corpus.inputs import BLOCK
from spacy_polysynset.corpus.languages import language_of_file, parse_language
from spacy_polysynset.corpus.lines import read_lines
from spacy_polysynset.corpus.options import ReadOptions
from spacy_polysynset.corpus.reading import read_corpora
from spacy_polysynset.errors import CorpusError


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(files)


def texts(paths, **options):
    return [row.texts for row in read(paths, **options)]


@pytest.mark.parametrize(
    ("written", "tag"),
    [
        ("EN-US", "en-US"),
        ("en_GB", "en-GB"),
        ("deu", "de"),
        ("ger", "de"),
        (" French ", "fr"),
        ("Französisch", "fr"),
        ("BG-01", "bg"),
        ("sr@latin", "sr-Latn"),
        ("eng_Latn", "en"),
        ("English (US)", "en-US"),
        ("German (DE)", "de-DE"),
        ("German (de)", "de"),
        ("Portuguese (Brazil)", "pt-BR"),
        ("Chinese (Simplified)", "zh-Hans"),
        ("English notes", None),
        ("xx", None),
        ("x-private", None),
        ("", None),
    ],
)
def test_languages_as_people_write_them(written, tag):
    assert parse_language(written) == tag


@pytest.mark.parametrize(
    ("name", "tag"),
    [
        ("europarl-v7.de-en.de.gz", "de"),
        ("train.en.tok", "en"),
        ("corpus.quy", "quy"),
        ("messages_pt_BR.po", "pt-BR"),
        ("fr_pud-ud-test.conllu", "fr"),
        ("German.TXT", "de"),
        ("train.src", None),
        ("my-corpus.txt", None),
        ("SOURCE.txt", None),
    ],
)
def test_language_in_a_file_name(name, tag):
    assert language_of_file(name) == tag


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings_and_line_ends(encoding, line_end):
    lines = ["El niño está aquí.", "", "¿Qué año es?"]
    write({"c.es": line_end.join(lines).encode(encoding)})
    assert list(read_lines("c.es")) == lines


def test_first_accent_of_utf8_across_two_blocks():
    write({"c.fr": "\n" * (BLOCK - 1) + "été"})
    assert list(read_lines("c.fr"))[-1] == "été"


def test_bad_byte_in_utf8_is_an_error_at_its_line():
    write({"c.de": "Grüße\nschön\n".encode() + b"sp\xe4t\n"})
    with pytest.raises(CorpusError, match=r"c\.de:3: .*--encoding"):
        list(read_lines("c.de"))


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n\ufeff"))))
def test_lines_round_trip(tmp_path_factory, lines):
    lines = [*lines, "one\u2028line\x85and\x0cno\rmore"]
    path = tmp_path_factory.mktemp("lines") / "c.en"
    path.write_bytes("".join(line + "\r\n" for line in lines).encode())
    assert list(read_lines(path)) == lines


def test_rows_with_origins_and_counts():
    files = {
        "data/c.en.gz": gzip.compress(b"one\ntwo\nthree\n\n\n"),
        "data/c.de.xz": lzma.compress(b"eins\n \ndrei\n"),
        "data/c.fr.bz2": bz2.compress(b"\n\ntrois"),
        "data/README.md": "About",
    }
    write(files)
    (corpus,) = read_corpora(["data"])
    assert (corpus.name, corpus.languages) == ("c", ["de", "en", "fr"])
    assert [(row.line, row.texts) for row in corpus.rows()] == [
        (1, {"de": "eins", "en": "one"}),
        (3, {"de": "drei", "en": "three", "fr": "trois"}),
    ]
    assert corpus.skipped == {
        "empty sides": 1,
        "rows without text in two languages": 1,
        "files that are no corpus or name no languages (README.md)": 1,
    }


@pytest.mark.parametrize(
    ("names", "options"),
    [
        (["en/c.txt", "de/c.txt"], {}),
        (["English.txt", "German.txt"], {}),
        (["news-src.eng.txt", "news-ref.deu.txt"], {}),
        (["train.src", "train.tgt"], {"langs": "en,de"}),
        (["c.en", "c.de"], {"langs": ["German", "EN"]}),
    ],
)
def test_ways_to_name_the_sides(names, options):
    paths = write(dict(zip(names, ["a dog\n", "ein Hund\n"], strict=True)))
    assert texts(paths, **options) == [{"en": "a dog", "de": "ein Hund"}]


def test_archives():
    names = write({"v7.de-en.en": "dog\n", "v7.de-en.de": "Hund\n", "._v7.de-en.de": b"\0\5"})
    with zipfile.ZipFile("a.zip", "w") as zipped, tarfile.open("a.tgz", "w:gz") as tarred:
        for name in names:
            zipped.write(name)
            tarred.add(name)
    assert texts("a.zip") == texts("a.tgz") == [{"de": "Hund", "en": "dog"}]


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"c.en": "a\nb\nc\n", "c.de": "a\nb\n"}, {}, r"c\.en:3: .*c\.de has only 2 lines"),
        ({"c.en": "", "c.de": ""}, {}, r"c\.en: the file is empty"),
        ({"c.en": "a\n\n", "c.de": "\nb\n"}, {}, r"c\.en: the corpus is empty"),
        ({"c.en": "a", "c.xx": "b"}, {}, r"c\.xx: .*no known language"),
        ({"c.en": "a"}, {}, r"c\.en: found no translation"),
        ({"c.en": "a", "c.de": "b"}, {"langs": "en,fr"}, "no fr in the input, only de, en"),
        ({"c.en": "a", "c.de": "b"}, {"langs": "en,qq"}, "'qq' is not a language"),
        ({"c.en": "a", "c.de": "b"}, {"format": "doc"}, "Use one of: android, bitext"),
        ({"c.en": "a", "c.de": "b"}, {"encoding": "zip"}, "'zip' is unknown"),
        ({"c.en": "a", "c.de": "b", "c.deu": "b"}, {}, "are the same side"),
        ({"c.en": "a", "c.de.gz": gzip.compress(b"b" * 99)[:-9]}, {}, r"c\.de\.gz: .*damaged"),
        ({"c.zip": "PK"}, {}, r"c\.zip: the archive is damaged"),
        ({"c.en": "a\n" + "b" * 1_000_001, "c.de": "a\nb"}, {}, r"c\.en:2: .*longer than"),
    ],
)
def test_bad_input(files, options, message):
    with pytest.raises(CorpusError, match=message):
        texts(write(files), **options)


def test_expansion_is_limited():
    flood = (b"a" * 999 + b"\n") * 20_000
    write({"c.en.xz": lzma.compress(flood, preset=1)})
    with zipfile.ZipFile("c.zip", "w", zipfile.ZIP_BZIP2, compresslevel=1) as archive:
        archive.writestr("c.en", flood[:6_000_000])
    for attempt in (lambda: list(read_lines("c.en.xz")), lambda: texts("c.zip")):
        with pytest.raises(CorpusError, match="expands to over 500 times"):
            attempt()


PAIRS = {
    "v7.de-en.en": "Go!\nHello\nGo!\n",
    "v7.de-en.de": "Geh!\nHallo\nLos!\n",
    "v7.fr-en.en": "Bye\nGo!\n",
    "v7.fr-en.fr": "Salut\nVa !\n",
}


def test_bitexts_join_on_their_source_and_other_corpora_stay_apart():
    joined, other = read_corpora(write(PAIRS | {"other.en": "Go!", "other.es": "¡Ve!"}))
    assert (joined.name, other.name) == ("v7", "other")
    assert [(row.file, row.line, row.texts) for row in joined.rows()] == [
        ("v7.de-en.en", 1, {"en": "Go!", "de": "Geh!", "fr": "Va !"}),
        ("v7.de-en.en", 3, {"en": "Go!", "de": "Los!"}),
        ("v7.de-en.en", 2, {"en": "Hello", "de": "Hallo"}),
        ("v7.fr-en.en", 1, {"en": "Bye", "fr": "Salut"}),
    ]


def test_join_on_a_language_that_is_not_kept():
    assert texts(write(PAIRS), langs="de,fr") == [{"de": "Geh!", "fr": "Va !"}]


_BITEXT = st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("wxyz")), min_size=1)


@given(de=_BITEXT, fr=_BITEXT)
def test_join_loses_and_invents_nothing(tmp_path_factory, de, fr):
    folder = tmp_path_factory.mktemp("join")
    for language, pairs in {"de": de, "fr": fr}.items():
        for side, lines in zip(("en", language), zip(*pairs, strict=True), strict=True):
            (folder / f"c.en-{language}.{side}").write_text("\n".join(lines))
    rows = texts(folder)
    for language, pairs in {"de": de, "fr": fr}.items():
        assert sorted((r["en"], r[language]) for r in rows if language in r) == sorted(pairs)


@pytest.mark.parametrize(
    ("names", "options", "languages"),
    [
        ("a.en-US a.pt-BR b.en b.de", {}, [["en", "pt"], ["en", "de"]]),
        ("a.en a.pt-BR b.en b.pt-PT", {}, [["en", "pt-BR"], ["en", "pt-PT"]]),
        ("a.en a.pt a.pt-BR", {}, [["en", "pt", "pt-BR"]]),
        ("a.en a.pt a.pt-BR", {"langs": "en,pt_br"}, [["en", "pt-BR"]]),
        ("a.en a.pt-PT a.pt-BR a.de", {"langs": "en,pt"}, [["en", "pt-PT", "pt-BR"]]),
        ("a.en-GB a.de b.en-US b.de", {"merge_varieties": "en"}, [["en", "de"], ["en", "de"]]),
    ],
)
def test_varieties(names, options, languages):
    corpora = read_corpora(write(dict.fromkeys(names.split(), "x")), ReadOptions(**options))
    assert [corpus.languages for corpus in corpora] == languages
    assert [list(next(corpus.rows()).texts) for corpus in corpora] == languages


def test_command():
    paths = write({"c.en": "late\n\n", "c.de": "spät\nnie\n"})
    result = CliRunner().invoke(app, ["read", *paths, "--details"])
    origin = {"file": "c.en", "line": 1, "files": {"en": "c.en", "de": "c.de"}}
    assert json.loads(result.stdout) == {"en": "late", "de": "spät", **origin}
    assert "c: 1 row in en, de" in result.stderr
    assert "rows without text in two languages: 1" in result.stderr


def test_a_project_s_other_files_are_reported_in_one_line(saved):
    others = ["a.py", "b.py", "Makefile", *(f"c.{end}" for end in ("css", "md", "png", "js"))]
    others += [f"d.{end}" for end in ("html", "yml", "svg", "vue")]
    for name in ["c.en", "c.de", *others]:
        saved(f"app/{name}", name)
    (corpus,) = read_corpora(["app"])
    ((reason, count),) = corpus.passed_over.items()
    assert count == len(others)
    assert "(*.py, " in reason
    assert reason.endswith(", …)")
