import shutil

import pytest
import wn

from spacy_polysynset import PolysynsetError, Table, build


def entries(table, prefix):
    return {name: table.archive.copy(name).content for name in table.archive.names(prefix)}


def own_ids(table, base):
    return table.keys() - Table(base).keys()


def test_a_field_adds_its_terms_and_keeps_all_else(field, base, tags):
    table, before = Table(field), Table(base)
    assert list(table)[: len(before)] == list(before)
    [spindle] = table.lookup("spindle", "en")
    assert tags(table, "Spindel", "de") == {"Spindel": spindle.id}
    assert table["loan.1"].gloss == before["loan.1"].gloss
    assert (table.meta["license"], table.meta["sources"][-1]["credit"]) == ("CC0", "Made by hand")


def test_frequencies_shift_to_the_field(field, base, tags):
    assert tags(base, "bank") == {"bank": "bank.money"}
    assert tags(field, "bank") == {"bank": "bank.river"}


def test_a_new_sense_of_a_known_word_is_chosen_in_context(field, base, tags, translation):
    assert tags(field, "crane cable hook")["crane"] in own_ids(Table(field), base)
    assert tags(field, "crane reed fish")["crane"] == "crane.bird"
    assert translation(field, "crane cable hook", "en", "de") == "Kran"
    assert translation(field, "crane reed fish", "en", "de") == "Kranich"


def test_the_result_is_a_base_in_turn(field, extend, topical, write, tmp_path):
    corpus = write(tmp_path / "corpus", topical("money", ("en", "fr")))
    assert list(extend(corpus, tmp_path / "table", base=field)) == list(Table(field))


def test_a_newer_base_keeps_the_users_ids(field, base, make_base, extend, manual, tmp_path):
    newer = make_base(["spindle.1 9 spindle Spindel broche", "gear.1 9 gear Rad roue"])
    table = extend(manual, shutil.copytree(field, tmp_path / "table"), base=newer)
    assert len(own_ids(Table(field), base)) == 2
    assert own_ids(table, newer) == own_ids(Table(field), base)


@pytest.mark.parametrize("other", ["en", "de"])
def test_a_language_gets_the_ids_of_the_base(
    other, base, extend, topical, write, tags, translation, tmp_path
):
    rows = [row for topic in ("money", "river") for row in topical(topic, ("sv", other))]
    table = extend(write(tmp_path / "corpus", rows), tmp_path / "table")
    assert tags(table, "älvstrand flod", "sv") == {"älvstrand": "bank.river", "flod": "river.1"}
    assert tags(table, "båtarna", "sv") == {"båtarna": "boat.1"}
    assert translation(table, "lån", "sv", "fr") == "prêt"
    assert translation(table, "fleuve", "fr", "sv") == "flod"
    for prefix in {"en/", "de/", "fr/", "students/"} - {f"{other}/"}:
        assert entries(table, prefix) == entries(Table(base), prefix) != {}


def test_a_wordnet_adds_members(base, extend, topical, write, tags, tmp_path, monkeypatch):
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    (tmp_path / "sv.xml").write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE LexicalResource SYSTEM '
        '"http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">\n<LexicalResource>'
        '<Lexicon id="sv" label="S" language="sv" email="" license="CC0" version="1">'
        '<LexicalEntry id="w"><Lemma writtenForm="motor" partOfSpeech="n"/>'
        '<Sense id="s" synset="y"/></LexicalEntry>'
        f'<Synset id="y" ili="{Table(base)["engine.1"].ilis[0][0]}" partOfSpeech="n"/>'
        "</Lexicon></LexicalResource>"
    )
    wn.add(tmp_path / "sv.xml", progress_handler=None)
    corpus = write(tmp_path / "corpus", topical("money", ("en", "sv")))
    table = extend(corpus, tmp_path / "table", wordnets="sv:1")
    assert tags(table, "motor lån", "sv") == {"motor": "engine.1", "lån": "loan.1"}


def test_nothing_private_enters_the_table(extend, topical, write, tmp_path):
    secrets = "zorvath@quillmex.com", "Xk7qPz93mWv2", "4929173650281"
    special = [dict.fromkeys(("en", "de"), secret) for secret in secrets]
    corpus = write(tmp_path / "corpus", topical("money", ("en", "de"), 90, special))
    stored = str(extend(corpus, tmp_path / "table").archive.section()).lower()
    assert "kredit" in stored
    assert not [piece for piece in ("zorvath", "quillmex", "xk7q", "49291") if piece in stored]


def test_threads_and_a_rebuild_give_the_same_bytes(field, extend, manual, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_polysynset.building.shards.writing.SHARD_ROWS", 32)
    one, two = (extend(manual, tmp_path / "table", threads=n).to_bytes() for n in (1, 2))
    assert one == two


def test_kept_work_is_resumed_as_far_as_it_holds(extend, make_base, manual, tmp_path):
    (terms := tmp_path / "terms.csv").write_text("en,de\ncable hook,Seil Haken\n")
    newer, said = make_base(["gear.1 9 gear Rad roue"]), []
    changes = [{}, {}, {"glossary": terms}, {"base": newer}]
    for number, options in enumerate(changes):
        shutil.rmtree(tmp_path / "table", ignore_errors=True)
        work = {"work": tmp_path / "work", "log": said.append}
        kept = extend(manual, tmp_path / "table", **work, **options)
        if number:
            assert kept.to_bytes() == extend(manual, tmp_path / str(number), **options).to_bytes()
    resumed = [line for line in said if line.startswith("Resumed")]
    assert ["fanout" in line for line in resumed] == [True, False, False]
    assert all("aligning-de" in line for line in resumed)


def test_a_corpus_needs_a_language_of_the_base(extend, made_up, write, tmp_path):
    with pytest.raises(PolysynsetError, match=r"corpus\.\w+: the base has none of its languages"):
        extend(write(tmp_path / "corpus", made_up(9, ("fi", "sv"))), tmp_path / "table")


def test_the_base_is_never_the_output(extend, base, manual, tmp_path):
    (tmp_path / "linked").mkdir()
    (tmp_path / "linked" / "table.zip").symlink_to(base / "table.zip")
    for output in (base, tmp_path / "linked"):
        with pytest.raises(PolysynsetError, match="is the base, which a build never changes"):
            extend(manual, output)


def test_a_table_as_a_corpus_suggests_a_base(base, manual, tmp_path):
    for table in (base, base / "table.zip", "bundled"):
        with pytest.raises(PolysynsetError, match=r"is a table, not a corpus.* --base"):
            build([manual, table], tmp_path / "table")
