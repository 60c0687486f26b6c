"""Fetching benchmark files, from a server on this machine."""

import io
import lzma
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from typer.testing import CliRunner

from spacy_polysynset.cli import app
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.evaluate.fetch import EUROPARL_LANGUAGES, fetch, fetch_europarl
from spacy_polysynset.evaluate.sources import Source, digest, pinned_sources

TEXT = b"The river bank.\nThe savings bank.\n"
URL_PATH = "/owner/repo/abc/texts/eng.txt"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if (body := self.server.files.get(self.path)) is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.promised_extra))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.promised_extra = {}, [], 0
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def source(tmp_path):
    (tmp_path / "pinned.txt").write_bytes(TEXT)
    checksum = digest(tmp_path / "pinned.txt")
    return Source("corpora/x/x.en.xz", "owner/repo", "abc", "texts/eng.txt", checksum)


def test_fetches_only_the_named_path_and_only_once(server, source, tmp_path):
    server.files[URL_PATH] = TEXT
    for _ in range(2):
        assert fetch(tmp_path, [source], server.url) == 1
    assert lzma.decompress((tmp_path / source.file).read_bytes()) == TEXT
    assert server.asked == [URL_PATH]


def test_stale_file_is_replaced_and_kept(server, source, tmp_path):
    server.files[URL_PATH] = TEXT
    target = tmp_path / source.file
    target.parent.mkdir(parents=True)
    target.write_bytes(b"not even xz")
    fetch(tmp_path, [source], server.url)
    assert digest(target) == source.digest
    assert target.with_name("x.en.xz.old").read_bytes() == b"not even xz"


@pytest.mark.parametrize(
    ("body", "promised_extra", "cause"),
    [(None, 0, "404"), (b"Other text.\n", 0, "wrong checksum"), (TEXT[:9], 20, "closed early")],
)
def test_failure_says_how_to_supply_the_file(
    server, source, tmp_path, capsys, body, promised_extra, cause
):
    server.files[URL_PATH], server.promised_extra = body, promised_extra
    with pytest.raises(PolysynsetError, match="1 of 1 benchmark files are missing"):
        fetch(tmp_path, [source], server.url)
    assert not (tmp_path / source.file).exists()

    by_hand = tmp_path / "downloads" / "owner_repo" / source.path
    message = capsys.readouterr().err
    assert all(str(part) in message for part in (cause, by_hand, server.url + URL_PATH))
    by_hand.write_bytes(TEXT)
    assert fetch(tmp_path, [source], server.url) == 1


def test_command_fetches_every_pinned_file(server, data, tmp_path):
    even_sentence = b"# sent_id = 2.en\n1\tNo\tno\tINTJ\t_\t_\t_\t_\t_\t_\n\n"
    for source in pinned_sources():
        body = (data / source.file).read_bytes()
        body = lzma.decompress(body) if source.file.endswith(".xz") else body
        body = even_sentence + body if source.file.endswith(".conllu") else body
        server.files[f"/{source.repository}/{source.commit}/{source.path}"] = body
    command = ["evaluate", "fetch", "--data", str(tmp_path), "--mirror", server.url]
    assert CliRunner().invoke(app, command).exit_code == 0
    assert sorted(server.asked) == sorted(server.files)
    assert all((tmp_path / source.file).is_file() for source in pinned_sources())


def serve_europarl(server, english):
    for lang in EUROPARL_LANGUAGES:
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:gz") as archive:
            for side, text in ((lang, b"a\nb\n"), ("en", english), ("unwanted", b"")):
                member = tarfile.TarInfo(f"europarl-v7.{lang}-en.{side}")
                member.size = len(text)
                archive.addfile(member, io.BytesIO(text))
        server.files[f"/{lang}-en.tgz"] = packed.getvalue()


def test_europarl_unpacks_to_six_bitexts(server, tmp_path):
    serve_europarl(server, TEXT)
    folder = fetch_europarl(tmp_path, server.url)
    assert len(list(folder.iterdir())) == 12
    assert (folder / "europarl-v7.el-en.en").read_bytes() == TEXT


def test_europarl_with_uneven_sides_is_refused(server, tmp_path):
    serve_europarl(server, b"One line.\n")
    with pytest.raises(PolysynsetError, match="differ in length"):
        fetch_europarl(tmp_path, server.url)
