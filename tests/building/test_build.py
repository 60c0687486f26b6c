"""What a build makes of its input and settings."""

import os
import random
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_polysynset import PolysynsetError, Settings, Table, build
from spacy_polysynset.building.context import contexts
from spacy_polysynset.building.shards import writing as sharding
from spacy_polysynset.building.shards.repeats import SeenPairs
from spacy_polysynset.cli import main
from spacy_polysynset.corpus.chunks import split_chunks
from spacy_polysynset.corpus.tokens import Tokenizer
from spacy_polysynset.tagging.context import ContextDescriber

TWO = "en", "de"


def translations(table, text, source, target):
    return {member for synset in table.lookup(text, source) for member in synset.members[target]}


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(monkeypatch, capsys):
    """Run `polysynset build`, and return its exit status and messages."""

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["polysynset", "build", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        assert not out
        return stop.value.code, err

    return command


def test_the_command_builds_reports_and_leaves_only_its_outputs(example_corpus, command):
    status, messages = command(example_corpus, "-o", "table", "--pivot", "de", "--langs", "en,de")
    assert status == 0
    assert "Rows: 96" in messages
    assert re.search(r"[\d.]+% hold a phrase", messages)
    assert Table("table").languages == ["de", "en"]
    left = sorted(path.as_posix() for path in Path().rglob("*"))
    assert left == ["table", "table.concordance.sqlite", "table/table.zip"]


def test_raw_and_tokenised_corpora_give_the_same_table(example_rows, table_of):
    extra = {"en": "The bank's money isn't here.", "fr": "L'argent qu'il a n'est pas ici."}
    raw = [*example_rows("en", "fr"), extra]
    expected = table_of(raw)
    for apostrophe in ("' ", " ' ", "&apos; ", " &apos;"):
        rows = [
            {k: re.sub(r"([.,?!])", r" \1", v).replace("'", apostrophe) for k, v in row.items()}
            for row in raw
        ]
        assert table_of(rows).fingerprint == expected.fingerprint, apostrophe


@pytest.mark.parametrize("language", ["en", "de", "fr", "el"])
def test_the_words_are_those_that_spacy_sees(language):
    tokenizer, nlp = Tokenizer(language), spacy.blank(language)
    pieces = "can't l'eau peut-être z.B. U.S. (a) 3,5km e-mail : ) - . ; x σ'αυτό a.org/b «ja» 10%"
    chunks = st.lists(st.sampled_from(pieces.split()), min_size=1, max_size=2).map("".join)

    @given(st.lists(st.lists(chunks, max_size=6).map(" ".join), max_size=4))
    def check(texts):
        sentences = tokenizer.encode(texts)
        for number, text in enumerate(texts):
            expected = [token.text for chunk in text.split() for token in nlp.make_doc(chunk)]
            assert [tokenizer.forms[i] for i in sentences[number]] == expected

    check()


@pytest.mark.parametrize("language", ["en", "de", "fr", "it", "hu", "ar", "xx"])
def test_plain_words_are_cut_as_spacy_cuts_them(language):
    tokenizer, nlp = Tokenizer(language), spacy.blank(language)
    words = ["bank", "Été", "größer", "kmh", *(rule.rstrip(".") for rule in nlp.tokenizer.rules)]
    chunks = [word + mark for word in words if word.isalpha() for mark in ("", *",.;:?")]
    sentences = tokenizer.encode(chunks)
    for number, chunk in enumerate(chunks):
        assert [tokenizer.forms[i] for i in sentences[number]] == [t.text for t in nlp(chunk)]


def test_contexts_read_in_pieces_equal_those_read_at_once(example_table, monkeypatch):
    monkeypatch.setattr(contexts, "_WORDS_AT_ONCE", 50)
    describer, random = (
        ContextDescriber.of(Table(example_table).part("en")),
        np.random.default_rng(0),
    )
    words = random.integers(len(describer.lexicon.words), size=2000) * (random.random(2000) > 0.1)
    words[[0, -1]] = 0
    units = describer.lexicon.segment(words)
    units = units.take(random.permutation(np.flatnonzero(units.unit))[:150])
    pieces = contexts.read_contexts(describer, words, units)
    for found, expected in zip(pieces, describer.describe(words, units), strict=True):
        np.testing.assert_array_equal(found, expected)


def test_a_second_process_changes_nothing(made_up, write, tmp_path, monkeypatch):
    monkeypatch.setattr(sharding, "SHARD_ROWS", 20)
    corpus = write(tmp_path / "corpus", made_up(150, ("en", "de", "fr")))
    one, two = (build(corpus, tmp_path / str(n), threads=n).to_bytes() for n in (1, 2))
    assert one == two


def test_a_repeated_pair_counts_once_whatever_its_case_or_shard(made_up, table_of, monkeypatch):
    monkeypatch.setattr(sharding, "SHARD_ROWS", 100)
    rows = made_up(100, TWO)
    loud = [{k: text.upper().replace(".", "!") for k, text in row.items()} for row in rows[:30]]
    table = table_of([*rows, *rows, *loud])
    assert table.meta["report"]["skipped"] == {"repeated sentence pairs": 130}
    counts = {synset.id: synset.counts for synset in table.values()}
    assert counts == {synset.id: synset.counts for synset in table_of(rows).values()}


@given(st.lists(st.lists(st.integers(0, 60), max_size=25), max_size=12))
def test_a_pair_is_new_exactly_once(batches):
    pairs, seen = SeenPairs(), set()
    for batch in batches:
        for pair, is_new in zip(batch, pairs.admit(np.array(batch, np.uint64)), strict=True):
            assert is_new == (pair not in seen)
            seen.add(pair)


@given(st.lists(st.text(st.sampled_from("ab \n\xa0\u3000\x1f\0😀\ud800"))))
def test_chunks_are_split_as_python_splits_them(texts):
    distinct, chunks = split_chunks(texts)
    assert distinct == list(dict.fromkeys(" ".join(texts).split()))
    assert [[distinct[i] for i in chunks[n]] for n in range(len(chunks))] == [
        text.split() for text in texts
    ]


def test_empty_sides_and_long_sentences_are_skipped_and_counted(made_up, table_of):
    odd = [{"en": "alone"}, {"en": "a " * 151, "de": "b"}, {"en": "x" * 9000, "de": "c"}]
    report = table_of([*odd, *made_up(60, TWO)]).meta["report"]
    assert report["rows"] == 60
    assert report["skipped"] == {
        "rows without text in two languages": 1,
        "sentences of over 150 tokens": 2,
    }


@pytest.mark.parametrize("seed", range(3))
def test_any_pivot_finds_the_translations_when_rows_lack_languages(
    made_up, word, table_of, seed, monkeypatch
):
    monkeypatch.setattr(sharding, "SHARD_ROWS", 130)
    rng, languages = random.Random(seed), ["en", "de", "es"]
    rows = made_up(400, seed=seed)
    for row in rows:
        row.pop(rng.choice([*languages, None]), None)
    pivot = languages[seed]
    table = table_of(rows, pivot=pivot)
    assert table.pivot == pivot
    skipped = table.meta["report"]["skipped"][f"rows without the pivot ({pivot})"]
    assert skipped == sum(pivot not in row for row in rows)
    for concept in range(40):
        [synset] = table.lookup(word(concept, "en"), "en")
        assert synset.members == {k: [word(concept, k)] for k in languages}


def test_several_corpora_with_different_languages_make_one_table(made_up, word, write):
    write(Path("a"), made_up(150, TWO), "manual")
    write(Path("b"), made_up(120, ("en", "es"), seed=1), "shop")
    table = build(["a", "b/shop.en", "b/shop.es"], "table")
    assert {s["name"]: s["rows"] for s in table.meta["sources"]} == {"manual": 150, "shop": 120}
    for language in ("de", "es"):
        assert translations(table, word(3, "en"), "en", language) == {word(3, language)}
    assert translations(table, word(3, "de"), "de", "es") == {word(3, "es")}
    assert len(table) == len({synset.members["en"][0] for synset in table.values()})


def test_a_name_s_acronym_is_no_translation_of_one_of_its_words(made_up, table_of):
    usual, named = ({"en": "agency", "de": german} for german in ("Behörde", "EBWE"))
    rows = made_up(1500, TWO, special=[usual] * 39 + [named])
    assert sum("EBWE" in row["de"] for row in rows) >= 8
    assert translations(table_of(rows), "agency", "en", "de") == {"Behörde"}


def test_a_corpus_in_an_archive_builds(made_up, write):
    with zipfile.ZipFile("corpus.zip", "w") as archive:
        for path in write(Path("in"), made_up(80, TWO)).iterdir():
            archive.write(path)
    assert build("corpus.zip", "packed") == build("in", "plain")


def test_two_languages_are_enough_to_tell_senses_apart(example_rows, table_of):
    table = table_of(example_rows("en", "de"))
    assert {synset.members["de"][0] for synset in table.lookup("bank", "en")} == {"Bank", "Ufer"}


def test_given_links_replace_the_aligner(made_up, word, table_of):
    # These links swap two words, which no aligner would do.
    pair, rows = [word(0, "en"), word(1, "en")], made_up(200, TWO)
    with Path("links").open("w") as links:
        for row in rows:
            words = row["en"].rstrip(".").split()
            if (pair[0] in words) != (pair[1] in words):
                row["de"] = row["de"].replace(word(1, "de"), word(0, "de"))
            print(*(f"{i}-{i}" for i, w in enumerate(words) if w != pair[0]), file=links)
    assert translations(table_of(rows), pair[0], "en", "de") == {word(0, "de")}
    table = table_of(rows, {"read.links": "links"})
    assert not table.lookup(pair[0], "en")
    assert translations(table, word(2, "en"), "en", "de") == {word(2, "de")}


def test_conllu_lemmas_are_used(made_up):
    special = [{"en": "wug", "de": "gorp"}, {"en": "blicket", "de": "gorp"}]
    rows = made_up(200, TWO, special=special)
    for language in TWO:
        with Path(f"bank.{language}.conllu").open("w") as file:
            for row in rows:
                for n, form in enumerate(row[language].rstrip(".").split(), 1):
                    lemma = "wug" if form == "blicket" else form
                    print(n, form, lemma, *"_" * 7, sep="\t", file=file)
                print(file=file)
    assert build(list(Path().glob("*.conllu")), "table").lemma("blicket", "en") == "wug"


@pytest.fixture
def switched(made_up, table_of):
    def switched(name, special, **others):
        groups = [dict(zip(("en", "de", "es"), words, strict=True)) for words in special]
        rows = made_up(400, special=groups)
        others = {f"merge.{key}": value for key, value in others.items()}
        return [table_of(rows, {f"merge.{name}": value, **others}) for value in (True, False)]

    return switched


def test_the_inflections_switch(switched):
    special = [("mouse", "Maus", "ratón"), ("mice", "Mäuse", "ratones")]
    on, off = switched("inflections", special)
    assert (on.lemma("mice", "en"), off.lemma("mice", "en")) == ("mouse", "mice")


@pytest.mark.parametrize(
    ("language", "form", "lemma"),
    [("hr", "kućama", "kuća"), ("no", "bilene", "bil"), ("tl", "kumain", "kain")],
)
def test_a_dictionary_is_found_under_another_code(made_up, table_of, language, form, lemma):
    table = table_of(made_up(30, ("en", language), special=[{"en": "wug", language: form}]))
    assert table.lemma(form, table.languages[1]) == lemma


def test_too_many_languages_are_refused_before_any_work(made_up, write, command):
    codes = """en de fr es it nl el pt ru pl sv da fi cs sk hu ro bg hr sl et lv lt ga mt tr uk
        ar he hi ur fa id ms sw af sq hy az eu ca""".split()  # noqa: SIM905
    status, messages = command(write(Path("in"), made_up(3, codes)), "-o", "table")
    assert status == 1
    assert re.fullmatch("Error: .*at most 40 languages.* has 41.*--langs.*\n", messages)


def test_the_paradigms_switch(word, switched):
    stems = [(word(n, "en"), word(n, "de"), word(n, "es")) for n in range(100, 108)]
    special = [*stems, *((en, de + "en", es) for en, de, es in stems)]
    tables = switched("paradigms", special, inflections=False)
    merged = [
        sum(t.lemma(de, "de") == t.lemma(de + "en", "de") for _, de, _ in stems) for t in tables
    ]
    assert merged == [8, 0]


def test_the_synonyms_switch(switched):
    on, off = switched("synonyms", [("wug", "gorp", "fep"), ("wug", "blick", "fep")])
    assert on.lookup("gorp", "de") == on.lookup("blick", "de") != []
    assert off.lookup("gorp", "de")[0] != off.lookup("blick", "de")[0]


def test_the_across_pivots_switch(switched):
    on, off = switched("across_pivots", [("wug", "gorp", "fep"), ("dax", "gorp", "fep")])
    assert on.lookup("wug", "en") == on.lookup("dax", "en") != []
    assert off.lookup("wug", "en")[0] != off.lookup("dax", "en")[0]


def test_the_bytes_depend_on_neither_threads_nor_hash_seed_nor_place(example_rows, made_up, write):
    script = (
        "import sys, spacy_polysynset.building.shards.writing as e, spacy_polysynset.cli as c;"
        "e.SHARD_ROWS = 100; c.main()"
    )
    contents = []
    for number in "13":
        write(Path(number), [*example_rows(*TWO), *made_up(600, concepts=range(300))])
        variables = dict.fromkeys(["PYTHONHASHSEED", "OPENBLAS_NUM_THREADS"], number)
        arguments = ["build", number, "-o", f"table{number}", "--threads", number]
        subprocess.run(
            [sys.executable, "-c", script, *arguments], env=os.environ | variables, check=True
        )
        contents.append(Table(f"table{number}").to_bytes())
    assert contents[0] == contents[1]


def test_ids_follow_content_and_not_frequency_or_order(made_up, table_of):
    first, second = (table_of(made_up(150, seed=seed)) for seed in (1, 2))
    assert len(first) == 40
    for synset in first.values():
        assert second[synset.id].members == synset.members


def test_a_rebuild_with_other_data_keeps_the_ids(made_up, word, write):
    old, new = ({"en": "wug", "de": de, "es": "fep"} for de in ("gorp", "blick"))
    write(Path("in"), made_up(200, special=[old, old, new]))
    before = build("in", "table")
    write(Path("in"), made_up(400, ("en", "de", "es"), 1, range(5, 60), [old, new, new]))
    after = build("in", "table")
    for text in ["wug", *(word(concept, "en") for concept in range(5, 40))]:
        assert after.lookup(text, "en")[0].id == before.lookup(text, "en")[0].id
    assert len(after) == 56
    assert before.lookup(word(0, "en"), "en")[0].id not in after


DEGENERATE = {
    "one row": [{"en": "Good morning, friends.", "de": "Guten Morgen, Freunde."}],
    "one word": [{"en": "house", "de": "Haus"}],
    "punctuation": [{"en": "." * n, "de": "!" * n} for n in range(1, 9)],
    "numbers": [{"en": f"{n} {n + 1}", "de": f"{n + 1} {n}"} for n in range(20)],
    "identical rows": [{"en": "The bank opens.", "de": "Die Bank öffnet."}] * 50,
    "one translation": [{"en": f"house {n}", "de": f"Haus {n}"} for n in range(30)],
    "function words": [{"en": "the of " * n, "de": "der von " * n} for n in range(1, 20)],
    "invisible text": [{"en": "\u200b \u00ad", "de": f"\ufeff {n}"} for n in range(9)],
}
# Each changes 60 rows of made-up words.
SPOILT = {
    "one word a row": lambda rows: [{k: row[k].split()[0] for k in TWO} for row in rows],
    "identical sides": lambda rows: [{"en": row["en"], "de": row["en"]} for row in rows],
    "a language without a pair": lambda rows: [{"es": "solo"}, *rows],
    "a language of one row": lambda rows: [{"en": "hello", "es": "hola"}, *rows],
    "a language of punctuation": lambda rows: [row | {"es": "?"} for row in rows],
    "a pivot of punctuation": lambda rows: [row | {"en": "?"} for row in rows],
}


def assert_table_or_one_line(command, folder, rows):
    status, messages = command(folder, "-o", "table")
    if status:
        assert re.fullmatch(r"Error: .+\.\n", messages)
        assert [path.name for path in Path().iterdir()] == ["in"]
        return
    for language in Table("table").languages:
        nlp = spacy.blank(language)
        pipe = nlp.add_pipe("polysynset", config={"table": "table"})
        for doc in nlp.pipe(row.get(language, "") for row in rows):
            assert all(span._.polysynset in pipe.table for span in doc._.polysynsets)


@pytest.mark.parametrize("name", [*DEGENERATE, *SPOILT])
def test_a_degenerate_corpus_gives_a_table_or_one_line(made_up, write, command, name):
    rows = DEGENERATE[name] if name in DEGENERATE else SPOILT[name](made_up(60, TWO))
    assert_table_or_one_line(command, write(Path("in"), rows), rows)


@pytest.mark.parametrize("seed", range(8))
def test_a_random_corpus_gives_a_table_or_one_line(write, command, seed):
    rng = random.Random(seed)
    known = "house Haus bank the der a 7 . , 's é 😀 x-y NATO go went"
    words = rng.sample(known.split(), 3 + seed)
    rows = [
        {k: " ".join(rng.choices(words, k=rng.randrange(5))) for k in ("en", "de", "es")}
        for _ in range(rng.choice([3, 10, 40, 150]))
    ]
    assert_table_or_one_line(command, write(Path("in"), rows), rows)


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"c.en": "a\nb\nc\n", "c.de": "a\nb\n"}, [], "c.en:3: this line has no partner"),
        ({"c.en": "", "c.de": ""}, [], "c.en.* empty"),
        ({"c.en": "a\n", "c.side2": "b\n"}, [], "c.side2: the name holds no known language"),
        ({"c.en": "a\n", "c.de": "b\n"}, ["--pivot", "fr"], "'fr' is not among .*en, de"),
        ({}, ["missing.en", "missing.de"], "missing.en"),
        ({}, ["EXAMPLE", "--set", "merge.sinonyms=false"], "merge.sinonyms: no such setting"),
        ({}, ["EXAMPLE", "--set", "merge.max_senses=0"], "merge.max_senses: "),
        ({}, ["EXAMPLE", "--set", "synonyms"], "expected the form"),
        ({}, ["EXAMPLE", "--config", "missing.cfg"], "missing.cfg"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(
    example_corpus, command, files, options, message
):
    for name, text in files.items():
        Path(name).write_text(text)
    options = [example_corpus if option == "EXAMPLE" else option for option in options]
    status, messages = command(*files, *options, "-o", "table")
    assert status == 1
    assert re.fullmatch(f"Error: .*{message}.*\n", messages)
    assert {path.name for path in Path().iterdir()} == set(files)


def test_options_override_a_config_file_as_windows_saves_it(made_up, write, command):
    Path("my.cfg").write_bytes('\ufeff[corpus]\r\npivot = "es"\r\nmax_length = 9\r\n'.encode())
    folder = write(Path("in"), made_up(60))
    assert command(folder, "-o", "table", "--config", "my.cfg", "--pivot", "de")[0] == 0
    stored = Table("table").meta["settings"]["corpus"]
    assert (stored["pivot"], stored["max_length"]) == ("de", 9)


def test_a_weight_for_no_corpus_is_pointed_out(made_up, write, command):
    folder = write(Path("in"), made_up(60, TWO), "manual")
    _, messages = command(folder, "-o", "table", "--set", 'corpus.weights={"manuel": 2}')
    assert "'manuel' is unused. The corpora are: manual." in messages


def test_keywords_override_settings_and_are_checked(example_corpus):
    settings = Settings.load(None, {"corpus.pivot": "fr", "merge.max_senses": 3})
    table = build(example_corpus, "table", pivot="de", langs=["en", "de"], settings=settings)
    assert table.languages == ["de", "en"]
    assert table.meta["settings"]["merge"]["max_senses"] == 3
    with pytest.raises(PolysynsetError, match="threads"):
        build(example_corpus, "table", threads=-1)


def test_europarl_in_four_languages(data):
    table = build(data / "corpora" / "europarl7", "table", langs="en,de,fr,el", concordance=False)
    for members in [
        ("thank you", "vielen Dank", "merci"),
        ("session", "Sitzungsperiode", "session"),
    ]:
        wanted = dict(zip(("en", "de", "fr"), members, strict=True))
        found = [synset.members for synset in table.lookup(members[0], "en")]
        assert any(all(text in one[k] for k, text in wanted.items()) for one in found), found
    tags = set()
    for language, text in {
        "en": "Our village needs a new report.",
        "de": "Unser Dorf braucht einen neuen Bericht.",
        "fr": "Notre village attend un nouveau rapport.",
        "el": "Το χωριό μας χρειάζεται μια νέα έκθεση.",
    }.items():
        nlp = spacy.blank(language)
        nlp.add_pipe("polysynset", config={"table": "table"})
        tags.add(nlp(text)[-2]._.polysynset)
    assert tags == {table.lookup("report", "en")[0].id}
