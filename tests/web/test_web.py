"""The concordancer as `polysynset serve` runs it, over HTTP and in Chromium."""

import csv
import html
import io
import json
import os
import random
import re
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright
from typer.testing import CliRunner

from spacy_polysynset import PolysynsetError, build
from spacy_polysynset.cli import app

MARKUP = '<img src=x onerror="alert(1)"> the door </p><script>alert(2)</script>'
FORMULA = "=1+1 the door"
ODD_ROWS = [
    ("the door", "الباب"),
    ("the door opens", "يفتح الباب"),
    ("the door closes", "يغلق الباب"),
    ("the window opens", "يفتح الشباك"),
    ("the window closes", "يغلق الشباك"),
    ("PDF of the door", "PDF عن الباب"),
    ("I don't know the well-known door, in 2004.", "لا أعرف الباب"),
    (MARKUP, "هذا الباب"),
    (FORMULA, "ذلك الباب"),
    # The words of a row have no tags, unless a tokeniser has escaped them.
    (MARKUP.replace("<", "&#60;").replace("door", "Donaudampfschifffahrtsgesellschaft"), "سفينة"),
]


@contextmanager
def serving(*arguments):
    command = [sys.executable, "-m", "spacy_polysynset", "serve", *arguments, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = server.stderr.readline()
            assert line.startswith("Serving at http://127.0.0.1:"), line + server.stderr.read()
            yield line.split()[2].rstrip("/")
        finally:
            server.terminate()
        # Neither a query nor a traceback may reach the log.
        assert server.stderr.read() == ""


@pytest.fixture(scope="module")
def site(example_table):
    with serving(example_table) as url:
        yield url


@pytest.fixture(scope="module")
def odd_table(tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd")
    lines = [json.dumps({"en": english, "ar": arabic}) for english, arabic in ODD_ROWS]
    corpus = folder / "\x1b[2J" / "<b>.jsonl"
    corpus.parent.mkdir()
    corpus.write_text("\n".join(lines))
    build(corpus, folder / "table")
    return folder / "table"


@pytest.fixture(scope="module")
def odd_site(odd_table):
    with serving(odd_table) as url:
        yield url


@pytest.fixture(scope="module")
def catalogue_site(root):
    with serving(root / "tests" / "data" / "catalogues") as url:
        yield url


def fetch(url, body=None, headers=None, **parameters):
    request = Request(f"{url}?{urlencode(parameters)}", body, headers or {})
    try:
        response = build_opener(ProxyHandler({})).open(request, timeout=60)
    except HTTPError as error:
        response = error
    with response:
        return response.status, response.headers, response.read()


def api(url, **parameters):
    return json.loads(fetch(url, **parameters)[2])


class TestApi:
    def test_search(self, site):
        found = api(f"{site}/api/search", q="rives", per_page=1)
        assert found["reading"] == {"language": "fr", "text": "rive", "count": 11}
        assert found["senses"][0]["members"]["de"] == [
            {"text": "Ufer", "count": 11, "with_query": 11}
        ]
        (example,) = found["examples"]
        start, end = example["highlights"]["de"][0]
        assert (example["line"], example["texts"]["de"][start:end]) == (14, "Ufer")

    def test_pages_hold_every_row_once(self, site):
        pages = [api(f"{site}/api/search", q="the", page=n, per_page=30) for n in range(1, 6)]
        rows = [example["row"] for page in pages for example in page["examples"]]
        assert rows == sorted(set(rows))
        assert len(rows) == pages[0]["total"] > 60

    def test_row(self, site):
        row = api(f"{site}/api/row/13", q="bank")
        links = {(row["tokens"]["en"][i], row["tokens"]["fr"][j]) for i, j in row["links"]["fr"]}
        assert {("bank", "rive"), ("river", "fleuve")} <= links
        assert row["highlights"]["en"] == [4]

    def test_tag_detects_the_language(self, site):
        body = json.dumps({"text": "😀 Das Ufer ist grün."}).encode()
        tagged = api(f"{site}/api/tag", body=body)
        unit = tagged["units"][0]
        assert (tagged["language"], tagged["text"][unit["start"] : unit["end"]]) == ("de", "Ufer")
        assert unit["candidates"][0]["label"] == "bank | Ufer | rive"

    @pytest.mark.parametrize(
        ("path", "parameters", "status", "message"),
        [
            ("search", {"q": "a" * 201}, 400, "may have 200 characters"),
            ("search", {"q": "bank", "page": "0"}, 400, "page: "),
            ("search", {"q": "bank", "per_page": "201"}, 400, "per_page: "),
            ("search", {"q": "bank", "lang": "ja"}, 400, "It has: en, de, fr"),
            ("search", {"q": "bank", "sense": "' OR 1=1 --"}, 400, "has no sense"),
            ("search", {"q": "bank", "translation": "rive"}, 400, "fr:rive"),
            ("tag", {"text": "語" * 20_000}, 400, "may have 5,000 characters"),
            ("tag", {"body": b" " * 70_000}, 413, "may have 5,000 characters"),
            ("tag", {"body": b"bank"}, 400, "Invalid JSON"),
            ("row/96", {}, 404, "The last row is 95"),
        ],
    )
    def test_mistakes_are_explained(self, site, path, parameters, status, message):
        found, _, body = fetch(f"{site}/api/{path}", **parameters)
        assert (found, message in json.loads(body)["error"]) == (status, True)

    @pytest.mark.parametrize(
        ("host", "status"),
        [
            ("localhost:1", 200),
            ("[::1]:1", 200),
            ("example.org", 400),
            ("localhost.example.org:1", 400),
            ("localhost:1@example.org", 400),
        ],
    )
    def test_only_local_host_names_are_answered(self, site, host, status):
        found, _, body = fetch(f"{site}/api/search", headers={"Host": host}, q="bank")
        assert (found, b"Ufer" in body) == (status, status == 200)

    def test_twenty_clients_get_the_answers_that_one_does(self, site):
        queries = ["bank", "the", "de la", "Ufer", "bnak"]
        alone = [fetch(f"{site}/", q=query)[2] for query in queries]
        with ThreadPoolExecutor(20) as clients:
            together = list(clients.map(lambda query: fetch(f"{site}/", q=query)[2], queries * 20))
        assert together == alone * 20

    @pytest.mark.parametrize(
        "query", ["don't", "well known", "well-known door in", "2004", "الْبَاب"]
    )
    def test_punctuation_and_vowel_marks_do_not_hide_a_row(self, odd_site, query):
        assert 7 in [e["line"] for e in api(f"{odd_site}/api/search", q=query)["examples"]]

    def test_numbers_are_told_apart(self, odd_site):
        assert api(f"{odd_site}/api/search", q="2005")["total"] == 0

    def test_downloads_keep_text_as_text(self, odd_site):
        _, headers, body = fetch(f"{odd_site}/download.csv", q='door"\r\n;')
        assert headers.get_filename() == "examples.csv"
        rows = list(csv.DictReader(io.StringIO(body.decode("utf-8-sig"))))
        assert [row["en"] for row in rows[-2:]] == [MARKUP, f"'{FORMULA}"]
        assert (rows[0]["en match"], rows[0]["line"]) == ("door", "1")
        memory = ElementTree.fromstring(fetch(f"{odd_site}/download.tmx", q="الباب")[2])
        assert MARKUP in [segment.text for segment in memory.iter("seg")]
        assert len(memory.findall("body/tu")) == len(rows) == 7


def test_downloads_have_placeholders_and_each_language_s_place(catalogue_site):
    body = fetch(f"{catalogue_site}/download.csv", q="delet*")[2].decode("utf-8-sig")
    first, *_, last = rows = list(csv.DictReader(io.StringIO(body)))
    assert (first["fr"], first["fr match"]) == ("Supprimer le fichier %s", "Supprimer")
    assert (first["fr file"], first["fr line"], last["fr"]) == ("po/fr/app.po", "6", "")
    body = fetch(f"{catalogue_site}/download.tmx", q="delet*", hide="de")[2]
    units = ElementTree.fromstring(body).findall("body/tu")
    assert [len(unit.findall("tuv")) for unit in units] == [2] * (len(rows) - 1)
    assert units[0].findtext("tuv/seg") == "Delete the file %s"
    assert units[0].findtext("prop[@type='x-file-fr']") == "po/fr/app.po"
    assert b"without a translation: 1 -->" in body


def crawl(site, paths, count):
    """Follow links at random, and fail at any that leads to an error."""
    chance, waiting, seen = random.Random(0), list(paths), set(paths)
    for turn in range(count):
        path = waiting.pop(0 if turn < len(paths) else chance.randrange(len(waiting)))
        with build_opener(ProxyHandler({})).open(site + path, timeout=60) as response:
            links = re.findall(r'href="(/[^"#]*)', response.read().decode())
        waiting += sorted(set(map(html.unescape, links)) - seen)
        seen.update(waiting)


def test_no_link_leads_to_an_error(catalogue_site):
    queries = "file", "war", "delet*", "fiel", "purple charts", "Datei %s"
    paths = ["/", "/tag?text=Open+files", *(f"/?{urlencode({'q': q})}" for q in queries)]
    crawl(catalogue_site, paths, 150)


def test_a_sense_that_a_word_has_only_in_a_text_leads_to_its_own_word(site):
    (sense,) = api(f"{site}/api/search", q="central bank")["senses"]
    status, _, body = fetch(f"{site}/", q="central", lang="en", sense=sense["id"])
    assert (status, b'value="central bank"' in body) == (200, True)


def test_a_file_name_does_not_drive_the_terminal(odd_table):
    result = CliRunner().invoke(
        app, ["lookup", "door", "--table", str(odd_table), "--examples", "9"]
    )
    assert "\ufffd[2J/<b>.jsonl:1" in result.stdout


def test_the_bundled_table_is_served_by_default():
    with serving() as url:
        found = api(f"{url}/api/search", q="banks")
        french = [m["text"] for sense in found["senses"][:2] for m in sense["members"]["fr"]]
        assert "banque" in french
        assert found["examples"] == []
        assert b"https://en-word.net/ili/i" in fetch(f"{url}/", q="banks")[2]


def test_a_busy_port_is_named(example_table):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        arguments = ["serve", str(example_table), "--port", str(busy.getsockname()[1])]
        with pytest.raises(PolysynsetError, match="Choose another --port"):
            CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A tab that fails its test if it loads from another host, or if the browser complains."""
    page, hosts, complaints = browser.new_page(), set(), []
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
    yield page
    page.close()
    assert hosts == {"127.0.0.1"}
    assert [text for text in complaints if "status of 400" not in text] == []


class TestBrowser:
    def test_search_and_filter_by_keyboard(self, page, site):
        page.goto(site)
        expect(page.get_by_role("searchbox")).to_be_focused()
        page.keyboard.type("banks\n")
        expect(page.locator("#reading")).to_contain_text("“banks” as the English word bank")
        expect(page.locator(".card .share")).to_have_text(["58%", "42%"])
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.locator(":focus").inner_text() == "bank | Ufer | rive":
                break
        page.keyboard.press("Enter")
        expect(page.locator("#examples h2")).to_have_text("11 uses in 11 sentences")
        page.reload()
        first = page.locator(".examples > li").first
        expect(first.locator("mark")).to_have_text(["bank", "Ufer", "rive"])
        expect(first.locator(".source")).to_have_text(
            ["example.en:14", "example.de:14", "example.fr:14"]
        )

    def test_a_translation_filters_examples_and_downloads(self, page, site):
        page.goto(f"{site}/?q=bank")
        page.get_by_role("link", name="rive 11").click()
        page.get_by_role("link", name="Hide German").click()
        expect(page.locator(".examples > li").first.locator("mark")).to_have_text(["bank", "rive"])
        with page.expect_download() as started:
            page.get_by_role("link", name="CSV").click()
        assert started.value.suggested_filename == "bank.csv"
        header, *rows = started.value.path().read_text("utf-8-sig").splitlines()
        assert header == "en,fr,en match,fr match,sense,file,line,fr file,fr line"
        assert len(rows) == 11
        page.get_by_title("Remove this filter").first.click()
        expect(page.locator("#examples h2")).to_have_text("32 uses in 31 sentences")

    def test_paging_and_the_alignment_of_a_row(self, page, site):
        page.goto(f"{site}/?q=bank&per_page=13")
        page.get_by_role("link", name="Next").click()
        page.get_by_role("link", name="Alignment").first.click()
        french = page.locator("figure").last
        expect(french.locator("mark")).to_have_text(["bank", "rive"])
        # The marked line runs from the middle of one word to the middle of the other.
        line = french.locator("path.marked").evaluate("path => path.getBoundingClientRect()")
        words = [mark.bounding_box() for mark in french.locator("mark").all()]
        middles = [word["y"] + word["height"] / 2 for word in words]
        assert [line["top"], line["bottom"]] == pytest.approx(middles, abs=3)
        page.get_by_role("link", name="Back to").click()
        page.get_by_role("spinbutton").fill("3")
        page.keyboard.press("Enter")
        expect(page.locator(".examples > li")).to_have_count(5)

    def test_suggestions_and_other_readings_are_links(self, page, site):
        page.goto(f"{site}/?q=bnak")
        page.locator("#suggestions a").first.click()
        page.locator("#readings a").click()
        expect(page.locator("#reading")).to_contain_text("German word Bank")

    def test_a_chosen_and_a_hidden_language_last(self, page, catalogue_site):
        page.goto(f"{catalogue_site}/?q=war")
        page.locator("#readings a").click()
        page.get_by_role("link", name="Hide French").click()
        page.get_by_role("link", name="Tag a text").click()
        for query, language in ("folder", "English"), ("war", "German"):
            page.get_by_role("searchbox").fill(query)
            page.keyboard.press("Enter")
            expect(page.locator("#reading")).to_contain_text(f"“{query}” as the {language}")
            expect(page.locator(".examples p[lang=fr]")).to_have_count(0)

    def test_a_link_skips_to_the_examples(self, page, catalogue_site):
        page.set_viewport_size({"width": 400, "height": 400})
        page.goto(f"{catalogue_site}/?q=file")
        first = page.locator(".examples > li").first
        expect(first).not_to_be_in_viewport()
        page.get_by_role("link", name="6 uses in 6 sentences").click()
        expect(first).to_be_in_viewport()
        expect(first.locator(".source")).to_have_text(["de/app.po:5", "de/app.po:5", "fr/app.po:6"])

    def test_an_alignment_shows_whole_words(self, page, odd_site):
        page.set_viewport_size({"width": 340, "height": 700})
        page.goto(f"{odd_site}/row/9")
        word = page.locator(".alignment li", has_text="Donau")
        assert word.evaluate("word => word.scrollWidth <= word.clientWidth")
        page.goto(f"{odd_site}/row/6")
        expect(page.locator(".alignment li").nth(1)).to_have_text("don't")

    def test_pasted_text_without_a_concordance(self, page, example_table):
        text = "The ducks sleep on the bank of the river.\n<b>Money</b>"
        with serving(example_table, "--no-concordance") as url:
            page.goto(f"{url}/tag")
            page.get_by_role("textbox").fill(text)
            page.get_by_role("button", name="Tag").click()
            assert page.locator(".tagged").text_content() == text
            assert "ducks" not in page.url
            page.get_by_role("button", name="bank").click()
            candidates = page.locator(":popover-open li")
            expect(candidates).to_contain_text([re.compile(r"rive\s+\d+%"), "banque"])
            candidates.first.get_by_role("link").click()
            expect(page.locator(".card.chosen h3")).to_have_text("bank | Ufer | rive")
            expect(page.locator("#examples")).to_have_count(0)
            assert fetch(f"{url}/api/row/0")[0] == fetch(f"{url}/download.csv", q="bank")[0] == 404

    def test_a_table_on_a_base_shows_its_corpus_first(self, page, based_table):
        with serving(based_table) as url:
            page.goto(f"{url}/?q=bank&lang=en")
            expect(page.get_by_text("that the corpus lacks").first).to_be_visible()
            page.goto(f"{url}/?q=money")
            card = page.locator(".card").first
            expect(card.locator(".gloss")).not_to_be_empty()
            expect(card.locator("dt:visible")).to_have_text(["en", "de", "fr"])
            expect(page.locator("main")).not_to_contain_text(re.compile(r"\b0 uses"))
            page.get_by_role("link", name="Labels with Spanish").click()
            expect(card.locator("h3")).to_contain_text("dinero")
            card.get_by_role("link", name="dinero", exact=True).click()
            expect(page.locator("#reading")).to_contain_text("Spanish")
            expect(page.locator(".examples mark").first).to_have_text("money")
            page.get_by_role("link", name="Tag a text").click()
            page.get_by_role("textbox").fill("У меня нет денег.")
            page.get_by_role("button", name="Tag", exact=True).click()
            expect(page.locator("#tagged h2")).to_have_text("Read as Russian")
            page.get_by_role("button", name="денег").click()
            candidate = page.locator(".candidates:popover-open li").first
            expect(candidate).to_contain_text("dinero")
            expect(candidate.locator(".gloss")).not_to_be_empty()
            page.goto(f"{url}/tag?text=Break+the+line+and+run+the+set,+or+take+a+good+look")
            for width in 800, 340:
                page.set_viewport_size({"width": width, "height": 480})
                for word in page.locator(".tagged button").all()[::2]:
                    word.click()
                    expect(page.locator(":popover-open")).to_be_in_viewport(ratio=0.99)
                    page.keyboard.press("Escape")
            crawl(url, ["/tag?text=Das+Krankenhausbett&lang=de", "/?q=state"], 25)
            assert fetch(f"{url}/download.csv", q="money")[2].startswith(b"\xef\xbb\xbfen,")
            assert fetch(f"{url}/")[0] == fetch(f"{url}/row/2", q="dinero")[0] == 200

    def test_a_text_that_is_too_long_is_kept(self, page, site):
        page.goto(f"{site}/tag?text={'a' * 5001}")
        expect(page.get_by_role("alert")).to_contain_text("this one has 5,001")
        expect(page.get_by_role("textbox")).to_have_value("a" * 5001)

    def test_markup_stays_text_and_arabic_runs_right_to_left(self, page, odd_site):
        page.goto(f"{odd_site}/?q=door")
        assert MARKUP in page.locator(".examples p[lang=en]").all_inner_texts()
        expect(page.locator(".source").first).to_have_text("<b>.jsonl:1")
        expect(page.locator(".examples p[lang=ar]", has_text="PDF")).to_have_css("direction", "rtl")
        for path in "/row/7?q=", "/row/9?q=", "/?q=", "/?q=door&lang=", "/tag?text=":
            page.goto(odd_site + path + urlencode({"": f'"></textarea>{MARKUP}'})[1:])
            expect(page.locator("main img, script")).to_have_count(0)

    def test_nothing_is_wider_than_a_phone(self, page, site):
        page.set_viewport_size({"width": 340, "height": 700})
        for path in "/", "/?q=bank", "/row/13", f"/?q={'w' * 150}", "/tag":
            page.goto(site + path)
            assert page.evaluate("document.documentElement.scrollWidth") <= 340, path
