import csv

import openpyxl
import pytest
from typer.testing import CliRunner

from spacy_polysynset import PolysynsetError, Table, build
from spacy_polysynset.cli import app

ROWS = [["English", "de-DE"], ["bank", "Ufer"], ["clamping foot", "Spannfuß"], ["crane", "Kran"]]


@pytest.fixture
def add(extend, tmp_path):
    """Builds with a glossary of the given text."""

    def add(text, name="terms.csv", corpus=(), output="table", **options):
        if text:
            (tmp_path / name).write_text(text, "utf-8")
        return extend(corpus, tmp_path / output, glossary=[tmp_path / name], **options)

    return add


def joined(separator, rows=ROWS):
    return "".join(separator.join(row) + "\n" for row in rows)


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.output


def test_an_entry_joins_a_synset_or_becomes_one(add, base, tags, translation):
    table = add(joined(","))
    foot, crane = list(table)[len(Table(base)) :]
    english = tags(table, "Bank. Clamping foot. Cranes.")
    assert list(english.values()) == ["bank.river", foot, crane]
    assert tags(table, "Spannfüße. Kran.", "de") == {"Spannfüße": foot, "Kran": crane}
    assert [synset.id for synset in table.lookup("crane", "en")] == [crane, "crane.bird"]
    assert tags(table, "bank loan coin wage")["bank"] == "bank.money"
    assert translation(table, "crane", "en", "de") == "Kran"


def test_every_format_gives_the_same_table(add, tmp_path):
    expected = add(joined(","), output="csv")
    assert add("\ufeffTerms\n\n" + joined(";"), output="semicolons") == expected
    assert add(joined("\t"), "terms.tsv", output="tsv") == expected
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(tmp_path / "terms.xlsx")
    assert add("", "terms.xlsx", output="xlsx") == expected
    old = "<termNote type='administrativeStatus'>deprecatedTerm-admn-sts</termNote>"
    for entry, section, group in [
        ("termEntry", "langSet", "tig"),
        ("conceptEntry", "langSec", "termSec"),
    ]:
        body = "".join(
            f"<{entry}><{section} xml:lang='en'><{group}><term>{en}</term></{group}></{section}>"
            f"<{section} xml:lang='de'><{group}><term>Altwort</term>{old}</{group}>"
            f"<{group}><term>{de}</term></{group}></{section}></{entry}>"
            for en, de in ROWS[1:]
        )
        table = add(f"<tbx><text><body>{body}</body></text></tbx>", "terms.tbx", output=entry)
        assert table == expected
        assert table.meta["report"]["glossary"]["skipped"] == {"deprecated terms": 3}


def test_long_terms_numbers_and_scripts_without_spaces(add, tags):
    long = "quick release cable hook with steel foot"
    table = add(
        f"en,zh,ja\n{long},带钢脚的快速释放缆钩,急速解放ケーブルフック\n"
        "ISO 9001,质量标准,品質規格\nISO 14001,环境标准,環境規格\n"
    )
    hook, quality, environment = list(table)[-3:]
    assert tags(table, f"A {long.replace('hook', 'hooks')}.").popitem()[1] == hook
    assert list(tags(table, "用带钢脚的快速释放缆钩和环境标准", "zh").values()) == [
        hook,
        environment,
    ]
    assert list(tags(table, "急速解放ケーブルフックの品質規格", "ja").values()) == [hook, quality]
    found = tags(table, "ISO 14001, ISO 9001, ISO 216")
    assert found == {"ISO 14001": environment, "ISO 9001": quality}
    assert [synset.id for synset in table.lookup(long, "en")] == [hook]
    assert [synset.id for synset in table.lookup("ISO 9001", "en")] == [quality]


def test_a_term_that_cannot_be_tagged_still_gets_in(add):
    table = add("en,de\nStop. Then go,Halt\nthe,Artikel\n")
    assert table.lookup("Stop. Then go", "en") == table.lookup("Halt", "de") != []
    assert table.meta["report"]["glossary"]["notes"] == {
        "terms that are looked up but not tagged": 2
    }


def test_a_term_is_never_taken_for_a_name(add, tagger):
    [token] = tagger(add("en,de\nspindle,Spindel\n"))("Spindles")
    assert token._.polysynset_score == 1


def test_a_new_language_is_inflected_and_joins_a_word_of_one_sense(add, tags):
    table = add("en,sv\nboat,båt\nbank,älvstrand\n")
    assert tags(table, "båtarna", "sv") == {"båtarna": "boat.1"}
    assert tags(table, "älvstrand", "sv")["älvstrand"] not in ("bank.money", "bank.river")


def test_with_a_corpus_its_senses_are_counted(add, manual, topical, write, tags, tmp_path):
    table = add("en,de,fr\ncrane,Kran,grue de levage\n", corpus=manual)
    crane = table.lookup("grue de levage", "fr")[0]
    assert tags(table, "crane cable hook")["crane"] == crane.id
    assert tags(table, "crane reed fish boat river")["crane"] == "crane.bird"
    assert crane.counts["de"]["Kran"] > 10
    swedish = write(tmp_path / "corpus", topical("river", ("en", "sv")))
    table = add("en,sv\nbank,älvstrand|flodbank\n", corpus=swedish, output="swedish")
    assert table["bank.river"].members["sv"] == ["älvstrand", "flodbank"]


def test_ids_outlast_a_further_language_and_a_newer_base(add, make_base, tags):
    before = tags(add("en,de\nspindle,Spindel\n"), "spindle")
    newer = make_base(["spindle.1 9 spindle Spindel broche"])
    assert tags(add("fr,en,de\nbroche,spindle,Spindel\n", base=newer), "spindle") == before


def test_corrections_add_prefer_and_remove(add, tags, translation):
    table = add(
        "synset,action,en,de\nloan.1,,loan,Darlehen\nbank.river,Prefer,bank,\nhoist.1,remove,,Kran\n"
    )
    assert table["loan.1"].members["de"] == ["Darlehen", "Kredit"]
    assert translation(table, "loan", "en", "de") == "Darlehen"
    assert tags(table, "banks coin")["banks"] == "bank.river"
    assert table["hoist.1"].members == {"en": ["hoist"], "de": [], "fr": ["palan"]}


@pytest.mark.parametrize("rebuilds", [False, True])
def test_an_edited_export_goes_back_in(rebuilds, add, field, manual, tags, translation, tmp_path):
    run("export", field, "-o", tmp_path / "terms.csv")
    rows = list(csv.DictReader((tmp_path / "terms.csv").read_text("utf-8-sig").splitlines()))
    [spindle] = [row for row in rows if row["en"] == "spindle"]
    spindle |= {"de": "Welle", "synonyms_de": "Spindel", "gloss": "a shaft that turns"}
    text = joined(";", [list(spindle), *(row.values() for row in rows)])
    table = add(text, **{"corpus": manual} if rebuilds else {"base": field})
    assert list(table) == list(Table(field))
    assert table.meta["report"]["glossary"]["skipped"] == {}
    assert translation(table, "spindle", "en", "de") == "Welle"
    assert table[spindle["synset"]].gloss == "a shaft that turns"
    assert table[spindle["synset"]].count == int(spindle["uses"])
    text = "crane reed. crane hook. bank loan. bank."
    assert tags(table, text) == tags(field, text)


def test_an_export_has_the_glossary_and_can_replace_it(add, base, tmp_path):
    first = add("de,fr\nSpindel,broche|arbre\n-Wert,valeur\n")
    said = run("export", tmp_path / "table", "--format", "csv")
    rows = list(csv.reader(said.removeprefix("\ufeff").splitlines()))
    assert [row[:4] for row in rows[1:3]] == [
        ["Spindel", "broche", "", "arbre"],
        ["'-Wert", "valeur", "", ""],
    ]
    for output in ("table", "elsewhere"):
        again = add(joined(",", rows[:3]), output=output)
        assert list(again) == list(first)
        assert again.lookup("valeur", "fr")[0].members["de"] == ["-Wert"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("bank,,bank.typo", r"terms\.csv:2: the base has no synset 'bank\.typo'"),
        ("bank,drop,bank.river", r"terms\.csv:2: the action is 'drop'"),
        ("bank,remove,", r"terms\.csv:2: to remove a member, name its synset"),
        (
            "banks,remove,bank.river\nbank,add,bank.river",
            r"terms\.csv:2: removes 'bank' from bank\.river, but \S+terms\.csv:3 lists it",
        ),
        (
            "bank,prefer,bank.river\nbank,prefer,bank.money",
            r"terms\.csv:3: prefers bank\.money for 'bank', but \S+csv:2 prefers bank\.river",
        ),
        ("", r"terms\.csv: the glossary has no entries"),
    ],
)
def test_a_wrong_row_is_refused_by_its_line(add, rows, message, tmp_path):
    with pytest.raises(PolysynsetError, match=message):
        add(f"en,action,synset\n{rows}\n")
    assert [path.name for path in tmp_path.iterdir()] == ["terms.csv"]


def test_the_command_needs_no_corpus_but_a_base(base, tmp_path):
    (terms := tmp_path / "terms.csv").write_text("en,de,note\nspindle,Spindel,new\n-,?,\n")
    said = run("build", "--base", base, "--glossary", terms, "-o", tmp_path / "table")
    assert "Glossary entries: 1, new synsets: 1" in said
    assert "left out, entries without a term: 1" in said
    for files, output, options, message in [
        (None, tmp_path / "other", {"glossary": terms}, "such as --base bundled"),
        ([], tmp_path / "other", {"base": base}, "nothing to build from"),
        ([], terms, {"base": base, "glossary": terms}, "holds something other than a table"),
    ]:
        with pytest.raises(PolysynsetError, match=message):
            build(files, output, **options)
