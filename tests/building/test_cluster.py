"""A real Dask scheduler and worker processes, all on loopback."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_polysynset import PolysynsetError, build
from spacy_polysynset._shared.scheduling import open_workers
from spacy_polysynset.building.shards import writing as sharding
from spacy_polysynset.cli import app
from spacy_polysynset.errors import CorpusError

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

CORPUS = Path(__file__).parents[2] / "examples" / "corpus"
GLOSSARY = CORPUS.with_name("glossary.csv")
BASE = Path(__file__).parents[1] / "data" / "format-3-dictionary"
# Dask's own command, kept from any address but loopback.
DASK = """
import sys
from dask.__main__ import main

def only_loopback(event, arguments):
    if event in ("socket.bind", "socket.connect") and arguments[1][0] != "127.0.0.1":
        raise RuntimeError(f"{event} {arguments[1]}")

sys.addaudithook(only_loopback)
main()
"""
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder, workers):
        self.folder, self.processes = folder, []
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", "address")
        self.address = self._wait_for_address()
        for _ in range(workers):
            self.add_worker()

    def add_worker(self):
        self._start("worker", self.address, "--no-nanny", "--nthreads=1", "--local-directory=.")

    def wait_for_workers(self, count):
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()

    def _start(self, *arguments):
        with (self.folder / f"{len(self.processes)}.log").open("w") as log:
            command = [sys.executable, "-c", DASK, *arguments, *LOOPBACK]
            self.processes.append(subprocess.Popen(command, cwd=self.folder, stderr=log))
        return self.processes[-1]

    def _wait_for_address(self):
        while self.scheduler.poll() is None:
            try:
                return json.loads((self.folder / "address").read_text())["address"]
            except (FileNotFoundError, ValueError):
                time.sleep(0.05)
        pytest.fail((self.folder / "0.log").read_text())


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"), workers=2)
    try:
        cluster.wait_for_workers(2)
        yield cluster
    finally:
        cluster.stop()


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(sharding, "SHARD_ROWS", 32)


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


@pytest.mark.parametrize("options", [[], ["--base", BASE, "--glossary", GLOSSARY]])
def test_the_table_and_concordance_equal_the_local_ones(cluster, tmp_path, small_shards, options):
    command = "build", CORPUS, *options, "-o"
    run(*command, tmp_path / "here" / "table")
    run(*command, tmp_path / "there" / "table", "--scheduler", cluster.address)
    here, there = (
        {path.name: path.read_bytes() for path in (tmp_path / name).rglob("*") if path.is_file()}
        for name in ("here", "there")
    )
    assert len(here) == 2
    assert here == there


def test_tagging_equals_local_tagging_also_after_a_rebuild(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text.en").write_text("".join(f"The bank lends money, {n}.\n" for n in range(2500)))
    from spacy_polysynset.file_tagging.tagging import load_tagger

    outputs = []
    for languages in ("en,de", "en,fr"):
        build(CORPUS, "table", langs=languages)
        load_tagger.cache_clear()
        command = "tag", "text.en", "--table", "table", "--format", "jsonl"
        outputs.append(run(*command, "--scheduler", cluster.address))
        assert outputs[-1] == run(*command)
    assert outputs[0].count("\n") == 2500
    assert outputs[0] != outputs[1]


def test_shared_arguments_are_packed_once_and_results_keep_their_order(cluster):
    class Offset:
        packed = 0

        def __reduce__(self):
            Offset.packed += 1
            return int, (100,)

    with open_workers(None, cluster.address) as workers:
        results = list(workers.map("", lambda n, k: (n + k, os.getpid()), range(20), Offset()))
    assert [number for number, _ in results] == list(range(100, 120))
    assert {pid for _, pid in results} <= {process.pid for process in cluster.processes[1:]}
    assert Offset.packed == 1


def test_errors_come_back_from_workers(cluster, tmp_path):
    def fail(item):
        raise CorpusError(f"bad {item}")

    with open_workers(None, cluster.address) as workers:
        with pytest.raises(CorpusError, match="bad 1"):
            list(workers.map("", fail, [1]))
        with pytest.raises(PolysynsetError, match="must be on shared storage"):
            workers.share(tmp_path / "elsewhere")


def test_an_address_without_a_scheduler_gets_one_line(tmp_path):
    with pytest.raises(PolysynsetError, match="No Dask scheduler answers at"):
        build(CORPUS, tmp_path / "table", scheduler="nonsense://127.0.0.1:1")
    assert not list(tmp_path.iterdir())


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "spacy_polysynset._shared.cluster", raising=False)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(PolysynsetError, match=r"pip install.*\[cluster\]"):
        build(CORPUS, tmp_path / "table", scheduler="tcp://127.0.0.1:1")


# The tests from here on break the cluster, so they come last.


def test_a_worker_killed_in_a_task_changes_nothing(cluster, tmp_path, small_shards, monkeypatch):
    from spacy_polysynset.building.senses import fanout

    expected = build(CORPUS, tmp_path / "here").to_bytes()
    victim = tmp_path / "victim"

    def die_once(shard, *shared):
        if shard.number == 1 and not victim.exists():
            victim.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        from spacy_polysynset.building.senses.fanout import fan_out

        return fan_out(shard, *shared)

    monkeypatch.setattr(fanout, "fan_out", die_once)
    table = build(CORPUS, tmp_path / "there", scheduler=cluster.address)
    [dead] = [process for process in cluster.processes if process.pid == int(victim.read_text())]
    assert dead.wait() == -signal.SIGKILL
    assert table.to_bytes() == expected


def test_a_build_resumes_after_losing_its_scheduler(cluster, example_table, tmp_path, monkeypatch):
    from spacy_polysynset.building import stages

    def lose_scheduler(*arguments):
        cluster.stop()
        return learn_phrases(*arguments)

    learn_phrases, messages = stages.learn_phrases, []
    with monkeypatch.context() as patch:
        patch.setattr(stages, "learn_phrases", lose_scheduler)
        with (
            dask.config.set({"distributed.comm.timeouts.connect": "2s"}),
            pytest.raises(PolysynsetError, match="has gone"),
        ):
            build(CORPUS, tmp_path / "table", scheduler=cluster.address)
    table = build(CORPUS, tmp_path / "table", log=messages.append)
    assert "lemmas" in messages[0]
    assert table.to_bytes() == (example_table / "table.zip").read_bytes()
