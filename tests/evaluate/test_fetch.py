"""Fetching benchmark files, from a server on this machine."""

import gzip
import io
import json
import lzma
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote

import pytest
import wn
from typer.testing import CliRunner

from spacy_polysynset.cli import app
from spacy_polysynset.errors import PolysynsetError
from spacy_polysynset.evaluate.fetch import EUROPARL_LANGUAGES, fetch, fetch_europarl
from spacy_polysynset.evaluate.fetch_training import GOOGLE_CORPORA, WSD_CORPORA, fetch_training
from spacy_polysynset.evaluate.first_sense import PRINCETON
from spacy_polysynset.evaluate.sources import Source, digest, pinned_sources

TEXT = b"The river bank.\nThe savings bank.\n"
URL_PATH = "/owner/repo/abc/texts/eng.txt"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(unquote(self.path))
        if (body := self.server.files.get(unquote(self.path))) is None:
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


def pinned(tmp_path, file, path, text):
    (tmp_path / "pinned.txt").write_text(text)
    return Source(file, "owner/repo", "abc", path, digest(tmp_path / "pinned.txt"))


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_mucow_is_joined_and_divided_by_word_without_tatoeba(server, tmp_path):
    words = [("ted", "atrium"), ("tatoeba", "atrium"), ("ted", "acre"), ("books", "ace")]
    keys = "".join(f"7\t{corpus}\t{word}\tgood\tbad worse\n" for corpus, word in words)
    server.files["/owner/repo/abc/a suite/key"] = keys.encode()
    server.files["/owner/repo/abc/a suite/text"] = b'"One.\nTwo.\nThree.\nFour.\n'
    rows = {"dev": 'atrium good bad worse ted "One.', "test": "acre good bad worse ted Three."}
    sources = [
        pinned(
            tmp_path,
            f"wsd/mucow/en-de.{part}.tsv",
            "a suite/key|a suite/text",
            f"word right wrong corpus sentence\n{row}",
        )
        for part, row in rows.items()
    ]
    assert fetch(tmp_path, sources, server.url) == 2
    assert '\tbad worse\tted\t"One.' in (tmp_path / sources[0].file).read_text()
    assert len(server.asked) == 2
    assert not [path for path in (tmp_path / "downloads").rglob("*") if path.is_file()]


@pytest.mark.parametrize("wrong", [b"no archive", zipped({"other": ""})], ids=["text", "zip"])
def test_a_file_is_taken_from_its_archive(server, tmp_path, capsys, wrong):
    source = pinned(tmp_path, "wsd/x/dev.gold", "all.zip", "[]")
    server.files["/owner/repo/abc/all.zip"] = wrong
    with pytest.raises(PolysynsetError, match="1 of 1"):
        fetch(tmp_path, [source], server.url)
    assert "wrong checksum" in capsys.readouterr().err

    right = zipped({"All/dev/dev.gold": "[]", "__MACOSX/All/dev/._dev.gold": "?"})
    (tmp_path / "downloads" / "owner_repo" / "all.zip").write_bytes(right)
    fetch(tmp_path, [source], server.url)
    assert (tmp_path / source.file).read_text() == "[]"


def as_published(data, source):
    """The files that a source is made from, made back from our copies."""
    copy = data / source.file
    if "mucow" in source.file:
        parts = copy.parent.glob(f"{copy.name[:5]}.*.tsv")
        rows = [row.split("\t") for part in parts for row in part.read_text().split("\n")[1:-1]]
        keys = ["\t".join(["1", corpus, *key]) for *key, corpus, _ in rows]
        return ["\n".join(lines).encode() for lines in (keys, [row[-1] for row in rows])]
    if "mcl-wic" in source.file:
        return [zipped({f"dev/{path.name}": path.read_bytes() for path in copy.parent.iterdir()})]
    if copy.suffix == ".conllu":
        return [b"# sent_id = 2.en\n1\tNo\tno\tINTJ\t_\t_\t_\t_\t_\t_\n\n" + copy.read_bytes()]
    return [lzma.decompress(copy.read_bytes()) if copy.suffix == ".xz" else copy.read_bytes()]


def test_command_fetches_every_pinned_file(server, data, tmp_path):
    for source in pinned_sources():
        for path, body in zip(source.paths, as_published(data, source), strict=True):
            server.files[f"/{source.repository}/{source.commit}/{path}"] = body
    command = ["evaluate", "fetch", "--data", str(tmp_path), "--mirror", server.url]
    assert CliRunner().invoke(app, command).exit_code == 0
    assert sorted(server.asked) == sorted(server.files)
    assert all((tmp_path / source.file).is_file() for source in pinned_sources())


def tarred(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def serve_europarl(server, english):
    for lang in EUROPARL_LANGUAGES:
        sides = {lang: b"a\nb\n", "en": english, "unwanted": b""}
        files = {f"europarl-v7.{lang}-en.{side}": text for side, text in sides.items()}
        server.files[f"/{lang}-en.tgz"] = tarred(files)


def test_europarl_unpacks_to_six_bitexts(server, tmp_path):
    serve_europarl(server, TEXT)
    folder = fetch_europarl(tmp_path, server.url)
    assert len(list(folder.iterdir())) == 12
    assert (folder / "europarl-v7.el-en.en").read_bytes() == TEXT


def test_europarl_with_uneven_sides_is_refused(server, tmp_path):
    serve_europarl(server, b"One line.\n")
    with pytest.raises(PolysynsetError, match="differ in length"):
        fetch_europarl(tmp_path, server.url)


def naf_term(number, lemma, pos, key):
    return (
        f'<term id="t{number}" pos="{pos}" lemma="{lemma}"><span><target id="w{number}"/></span>'
        f'<externalReferences><externalRef reference="1" reftype="sense_number"/>'
        f'<externalRef reference="{key}" reftype="lexical_key"/></externalReferences></term>'
    )


NAF = "".join(
    [
        '<NAF><text><wf id="w0" sent="1">Ada_Quill</wf><wf id="w1" sent="1">took_over</wf>',
        '<wf id="w2" sent="1">recent</wf><wf id="w3" sent="1">banks</wf>',
        '<wf id="w4" sent="2">Zzz</wf><wf id="w5" sent="2">!</wf></text><terms>',
        naf_term(0, "person", "NNP", "1:03:00::"),
        naf_term(1, "take_over", "VB", "2:40:07::"),
        naf_term(2, "recent", "JJ", "5:00:00:past:00"),
        naf_term(3, "bank", "NN", "1:14:00::;1:06:00::"),
        naf_term(4, "zzz", "NN", "1:10:00::"),
        "</terms></NAF>",
    ]
)
GLOSS = """<wordnet><synset ofs="00000042" pos="{}"><gloss desc="orig"><orig>x</orig></gloss>
<gloss desc="wsd"><def>
 <cf coll="a"><glob coll="a" tag="auto"><id sk="take_over%2:40:07::"/></glob>take</cf>
 <cf coll="a">over</cf><aux><wf tag="ignore">a</wf></aux>
 <wf tag="man"><id sk="bank%1:14:00::"/>
  bank</wf></def>
<ex><qf><cf coll="b"><glob coll="b" tag="man"><id sk="take_over%2:40:07::"/></glob>Take</cf>
 <wf tag="ignore">it</wf><cf coll="b">over</cf></qf></ex></gloss></synset></wordnet>"""
MASC = """<SimpleWsdDoc><word text="Café" break_level="NO_BREAK"/>
<word text="banks" lemma="bank" pos="NOUN" sense="/noad/m1.001" break_level="PARAGRAPH_BREAK"/>
<word text="Go" lemma="go" pos="VERB" sense="/noad/m2.001" break_level="SENTENCE_BREAK"/>
</SimpleWsdDoc>"""


@pytest.fixture
def annotated_server(server):
    if not wn.lexicons(lexicon=PRINCETON):
        pytest.skip(f"needs {PRINCETON}")
    glosses = "wordnet_gloss_corpus/original_files"
    repositories = {
        WSD_CORPORA: {
            "semcor3.0/brown2/br-x01.naf": NAF.encode(),
            "semcor1.6/brown2/br-x01.naf": b"unwanted",
            f"{glosses}/adv.xml.gz": gzip.compress(GLOSS.format("r").encode()),
            f"{glosses}/verb.xml.gz": gzip.compress(GLOSS.format("v").encode()),
        },
        GOOGLE_CORPORA: {
            "masc/written/note.xml": MASC.encode(),
            "semcor/br-x01.xml": b"unwanted",
            "manual_map.txt": b"/noad/m1.001\tbank%1:14:00::,bank%1:06:00::\n",
        },
    }
    for (repository, commit), files in repositories.items():
        in_folder = {f"repo-{commit}/{name}": content for name, content in files.items()}
        server.files[f"/{repository}/archive/{commit}.tar.gz"] = tarred(in_folder)
    return server


def test_training_text_is_converted_once(annotated_server, tmp_path):
    options = "--training", "--data", str(tmp_path), "--mirror", annotated_server.url
    first, again = (CliRunner().invoke(app, ["evaluate", "fetch", *options]) for _ in range(2))
    assert (first.exit_code, again.exit_code, len(annotated_server.asked)) == (0, 0, 2)
    assert "2 sentences. Tags left out, as they fit no WordNet 3.0 sense" in first.stderr
    assert "masc.jsonl.xz differs from the copy" in again.stderr
    assert not list((tmp_path / "downloads").iterdir())

    masc, semcor, glosses = (
        [json.loads(line) for line in lzma.decompress(path.read_bytes()).splitlines()]
        for path in sorted(tmp_path.glob("annotated/*/*.jsonl.xz"))
    )
    bank, take_over = ["bank", "n", "08420278-n"], ["take_over", "v", "02274482-v"]
    assert semcor[0] == {
        "doc": "brown2/br-x01",
        "tokens": ["Ada", "Quill", "took", "over", "recent", "banks"],
        "tags": [[2, 4, *take_over], [4, 5, "recent", "a", "01730444-a"], [5, 6, *bank]],
        "keys": [
            ["take_over%2:40:07::"],
            ["recent%5:00:00:past:00"],
            ["bank%1:14:00::", "bank%1:06:00::"],
        ],
        "ne": [[0, 2, "person", "n", "00007846-n"]],
    }
    assert (semcor[1]["tokens"], semcor[1]["tags"]) == (["Zzz", "!"], [])
    assert masc[0] == {
        "doc": "masc/written/note",
        "tokens": ["Café", "banks"],
        "tags": [[1, 2, *bank]],
        "gold": [["08420278-n", "02787772-n"]],
        "noad": [[1, 2, "bank", "n", "m1.001"]],
    }
    assert (masc[1]["tags"], masc[1]["noad"]) == ([], [[0, 1, "go", "v", "m2.001"]])
    assert glosses == [
        {
            "doc": f"00000042-{pos}",
            "part": "def",
            "tokens": ["take", "over", "a", "bank"],
            "tags": [[0, 2, *take_over], [3, 4, *bank]],
            "how": ["auto", "man"],
        }
        for pos in "vr"
    ]


@pytest.mark.parametrize("body", [b"no archive", tarred({"repo/README": b""})], ids=["text", "tar"])
def test_a_wrong_archive_gives_no_training_text(annotated_server, tmp_path, body):
    annotated_server.files = dict.fromkeys(annotated_server.files, body)
    with pytest.raises(PolysynsetError, match=r"cannot be made from .*wsd_corpora\.tar\.gz"):
        fetch_training(tmp_path, annotated_server.url)
    assert not (tmp_path / "annotated").exists()
