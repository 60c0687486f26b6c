"""Fetching an encoder, from a mock hub on this machine."""

import hashlib
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from huggingface_hub import hf_hub_download

from spacy_polysynset import build

MODEL = "Xenova/all-MiniLM-L6-v2"
TOKENIZER, QUANTISED, EXACT = "tokenizer.json", "onnx/model_quantized.onnx", "onnx/model.onnx"
FIRST, SECOND = "a" * 40, "b" * 40
# The hub's library reads its address on import, so each use needs a process of its own.
SCRIPT = """
import sys, time
from spacy_polysynset import PolysynsetError, Table
from spacy_polysynset.tagging.readers.encoder import WordEncoder, encoder_reader
time.sleep = lambda seconds: None
try:
    print({})
except PolysynsetError as error:
    print("Error:", error)
"""
CHOICE = f"*map(WordEncoder({MODEL!r}).about.get, ['revision', 'network'])"


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        revision, _, name = self.path.removeprefix(f"/{MODEL}/resolve/").partition("/")
        commit = hub.main if revision == "main" else revision
        content = hub.commits.get(commit, {}).get(name)
        hub.asked.append(name)
        fault = hub.faults.get(name)
        self.send_response(503 if fault == 503 else 200 if content else 404)
        if fault != 503:
            self.send_header("X-Repo-Commit", commit)
        if content:
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
        else:
            self.send_header("X-Error-Code", "EntryNotFound")
        body = content if content and fault != 503 else b""
        self.send_header("Content-Length", len(body))
        self.end_headers()
        return b"" if fault == "dropped" else body

    def do_GET(self):
        body = self.do_HEAD()
        if self.path.endswith(TOKENIZER):
            self.server.main = self.server.next_main
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def files():
    found = {
        name: Path(hf_hub_download(MODEL, name)).read_bytes() for name in (TOKENIZER, QUANTISED)
    }
    return found | {EXACT: found[QUANTISED]}


@pytest.fixture
def hub(files):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.commits = {FIRST: files.copy(), SECOND: dict.fromkeys(files, b"changed")}
        server.main = server.next_main = FIRST
        server.faults, server.asked = {}, []
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def run(hub, tmp_path):
    variables = {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(tmp_path),
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "no_proxy": "127.0.0.1",
    }

    def run(expression):
        command = [sys.executable, "-c", SCRIPT.format(expression)]
        [line] = subprocess.check_output(
            command, env=os.environ | variables, text=True
        ).splitlines()
        return line

    return run


def test_a_table_fetches_the_revision_that_it_recorded(hub, run, example_corpus, tmp_path):
    table = build(example_corpus, tmp_path / "table", encoder=MODEL, concordance=False)
    hub.commits[table.meta["encoder"]["revision"]] = hub.commits.pop(FIRST)
    hub.main = hub.next_main = SECOND
    opened = f"type(encoder_reader(Table({str(tmp_path / 'table')!r}).part('en'), None)).__name__"
    assert run(opened) == "EncoderReader"


def test_all_files_come_from_one_revision(hub, run):
    hub.next_main = SECOND
    assert run(CHOICE) == f"{FIRST} {QUANTISED}"


def test_a_model_without_a_quantised_network_uses_the_exact_one_and_then_needs_no_hub(hub, run):
    del hub.commits[FIRST][QUANTISED]
    assert run(CHOICE) == f"{FIRST} {EXACT}"
    hub.asked.clear()
    assert run(CHOICE) == f"{FIRST} {EXACT}"
    assert not {TOKENIZER, QUANTISED, EXACT} & set(hub.asked)


@pytest.mark.parametrize("fault", [503, "dropped"])
def test_a_failed_download_is_one_line_and_picks_no_other_network(hub, run, fault):
    hub.faults[QUANTISED] = fault
    message = run(CHOICE)
    assert message.startswith("Error: ")
    assert f"{QUANTISED} cannot be fetched" in message
    assert EXACT not in hub.asked
    hub.faults.clear()
    assert run(CHOICE) == f"{FIRST} {QUANTISED}"
