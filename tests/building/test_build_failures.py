"""A build that is interrupted, killed, short of disk, or aimed at the wrong place."""

import multiprocessing
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_polysynset import PolysynsetError, Settings, Table, build
from spacy_polysynset.building import builder, stages
from spacy_polysynset.concordance import Concordance

resource = pytest.importorskip("resource")

TWO = "en", "de"
OUTPUTS = ["table", "table.concordance.sqlite", "table/table.zip"]


@pytest.fixture(scope="module")
def built(made_up, write, tmp_path_factory):
    """An old output, a new corpus, and the table that a build of it over the old one gives."""
    folder = tmp_path_factory.mktemp("built")
    build(write(folder / "old", made_up(60, TWO)), folder / "table")
    old = {name: (folder / name).read_bytes() for name in OUTPUTS[1:]}
    corpus = write(folder / "new", made_up(120, TWO, concepts=range(50)))
    return old, corpus, build(corpus, folder / "table").to_bytes()


@pytest.fixture
def corpus(built, tmp_path, monkeypatch):
    """The new corpus, with the old output in the working folder."""
    monkeypatch.chdir(tmp_path)
    Path("table").mkdir()
    for name, content in built[0].items():
        Path(name).write_bytes(content)
    return built[1]


def files():
    return sorted(path.as_posix() for path in Path().rglob("*"))


def outputs():
    return {name: Path(name).read_bytes() for name in OUTPUTS[1:]}


def in_child(function, *arguments):
    child = multiprocessing.get_context("fork").Process(target=function, args=arguments)
    child.start()
    child.join()
    return child.exitcode


def interrupt(*arguments):
    raise KeyboardInterrupt


def build_until(monkeypatch, stage, *arguments, **options):
    with monkeypatch.context() as patch:
        patch.setattr(stages, stage, interrupt)
        with pytest.raises(KeyboardInterrupt):
            build(*arguments, **options)


def test_an_interrupted_build_resumes(corpus, built, monkeypatch):
    build_until(monkeypatch, "count_proto_synsets", corpus, "table")
    assert outputs() == built[0]
    assert Path(".table.work").stat().st_mode & 0o077 == 0
    for finished in ("write_shards", "align_language", "learn_phrases"):
        monkeypatch.setattr(stages, finished, None)
    assert build(corpus, "table").to_bytes() == built[2]
    assert files() == OUTPUTS


def test_changed_input_is_read_again(made_up, write, corpus, tmp_path_factory, monkeypatch):
    changing = write(tmp_path_factory.mktemp("changing"), made_up(70, TWO))
    build_until(monkeypatch, "count_proto_synsets", changing, "table")
    write(changing, made_up(80, TWO))
    assert build(changing, "table").meta["report"]["rows"] == 80


def test_a_damaged_stage_is_run_again(corpus, built, monkeypatch):
    build_until(monkeypatch, "count_proto_synsets", corpus, "table")
    stage = Path(".table.work/lemmas.zip")
    content = stage.read_bytes()
    middle = len(content) // 2
    stage.write_bytes(content[:middle] + b"\xff" * 200 + content[middle + 200 :])
    assert build(corpus, "table").to_bytes() == built[2]


def test_a_work_folder_repeats_only_what_a_setting_affects(corpus, monkeypatch):
    build(corpus, "table", work="work")
    monkeypatch.setattr(stages, "align_language", None)
    settings = Settings.load(None, {"phrases.min_count": 4})
    messages = []
    build(corpus, "table", work="work", settings=settings, log=messages.append)
    assert messages[0] == "Resumed after: reading, aligning-de, lemmas"


def test_stages_of_other_settings_are_not_mixed_in(corpus, built, monkeypatch):
    build_until(monkeypatch, "count_proto_synsets", corpus, "table")
    other = Settings.load(None, {"corpus.max_length": 99})
    build_until(monkeypatch, "align_language", corpus, "table", settings=other)
    assert build(corpus, "table").to_bytes() == built[2]


def test_a_kill_at_any_write_leaves_a_whole_table_and_the_next_build_cleans_up(corpus, built):
    def build_and_die(fatal):
        def hook(event, arguments):
            if event == "os.rename" and Path(arguments[1]).name == fatal:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(hook)
        build(corpus, "table")

    stages = [f"{name}.zip" for name in ("reading", "aligning-de", "lemmas", "phrases", "fanout")]
    for fatal in ["text.de.forms.npy", *stages, "table.zip"]:
        assert in_child(build_and_die, fatal) == -signal.SIGKILL
        assert outputs() == built[0]
    assert any(name.endswith(".partial") for name in files())

    # Between the two renames, the old concordance must not pass for the new table's.
    assert in_child(build_and_die, "table.concordance.sqlite") == -signal.SIGKILL
    assert Table("table").to_bytes() == built[2]
    with pytest.raises(PolysynsetError):
        Concordance.for_table("table")

    assert build(corpus, "table").to_bytes() == built[2]
    assert files() == OUTPUTS


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_no_process_outlives_an_unguarded_script(corpus, ending):
    Path("script.py").write_text(f"""
import os
from spacy_polysynset import build
from spacy_polysynset.building.shards import shard, writing

def end(*arguments, **arrays):
    os.kill(os.getpid(), {int(ending)})

writing.SHARD_ROWS, shard.Shard.save = 10, end
print("started", flush=True)
build({str(corpus)!r}, "table", threads=2)
""")
    # The second process shares stderr, so this returns only when both have ended.
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, timeout=120)
    assert (done.returncode, done.stdout) == (-ending, b"started\n")
    assert done.stderr.count(b"Traceback") == (ending == signal.SIGINT)


@pytest.mark.parametrize("stage", ["write_shards", "learn_phrases", "table_bytes", "write_table"])
def test_a_full_disk_leaves_the_old_table_and_no_temporary_file(corpus, built, stage):
    def build_until_full():
        module = builder if hasattr(builder, stage) else stages
        original = getattr(module, stage)

        def fill_disk(*arguments):
            resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))
            return original(*arguments)

        setattr(module, stage, fill_disk)
        try:
            build(corpus, "table")
        except (OSError, PolysynsetError) as error:
            os._exit(7 if str(Path.cwd()) in str(error) else 8)

    assert in_child(build_until_full) == 7
    assert outputs() == built[0]
    assert files() == OUTPUTS


@pytest.mark.parametrize("second", ["table", "other/table"])
def test_a_second_build_at_one_output_or_work_folder_is_refused(corpus, built, second, monkeypatch):
    learn_phrases = stages.learn_phrases

    def meanwhile(*arguments):
        for _ in range(2):
            with pytest.raises(PolysynsetError, match="another build"):
                build(corpus, second, work="work")
        return learn_phrases(*arguments)

    monkeypatch.setattr(stages, "learn_phrases", meanwhile)
    assert build(corpus, "table", work="work").to_bytes() == built[2]


@pytest.mark.parametrize(
    "name", ["out", "out/notes.txt", "out/film.partial", "out/table.zip", "out.concordance.sqlite"]
)
def test_nothing_but_a_table_is_overwritten(corpus, name):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("mine")
    before = files()
    with pytest.raises(PolysynsetError, match="out"):
        build(corpus, "out")
    assert Path(name).read_text() == "mine"
    assert files() == before


def test_a_rebuild_keeps_the_users_files_in_the_folder(corpus, built):
    Path("table/NOTICE").write_text("mine")
    assert build(corpus, "table").to_bytes() == built[2]
    assert Path("table/NOTICE").read_text() == "mine"
