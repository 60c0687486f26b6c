"""Verbs whose particle stands apart: in a search, on the tag page and in a glossary."""

import html
import re
from itertools import product

import pytest
from starlette.testclient import TestClient

from spacy_polysynset import build
from spacy_polysynset.concordance import Concordancer
from spacy_polysynset.export import export_table
from spacy_polysynset.export.consistency import find_rivals
from spacy_polysynset.web import create_app

SUBJECTS = [("She", "Sie"), ("He", "Er"), ("The doctor", "Der Arzt"), ("The boss", "Der Chef")]
OBJECTS = [("the meeting", "das Treffen"), ("the trip", "die Reise"), ("the date", "den Termin")]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """It has "absagen" 24 times apart and 4 times whole."""
    rows = []
    for (who, wer), (what, was) in product(SUBJECTS, OBJECTS):
        rows.append((f"{who} cancelled {what}.", f"{wer} sagte {was} ab."))
        rows.append((f"{who} calls {what} off today.", f"{wer} sagt {was} heute ab."))
    for who, wer in SUBJECTS:
        rows.append((f"{who} wants to cancel the trip.", f"{wer} will die Reise absagen."))
        rows.append((f"{who} told the truth.", f"{wer} sagte die Wahrheit."))
        rows.append((f"{who} works from Monday.", f"{wer} arbeitet ab Montag."))
        rows.append((f"{who} has something to say.", f"{wer} hat etwas zu sagen."))
    # A repeat has no tags, and is still the same string.
    rows.append(rows[0])
    folder = tmp_path_factory.mktemp("split")
    for language, lines in zip(("en", "de"), zip(*rows, strict=True), strict=True):
        (folder / f"text.{language}").write_text("\n".join(lines) + "\n", "utf-8")
    build([folder / "text.en", folder / "text.de"], folder / "table", base="bundled")
    return folder / "table"


@pytest.fixture(scope="module")
def source(table):
    return Concordancer.open(table)


def marked(example, language):
    return [text for text, is_marked in example.pieces(language) if is_marked]


@pytest.mark.parametrize("query", ["absagen", "abgesagt", "sagte ab"])
def test_a_verb_is_found_whole_and_apart(source, query):
    search = source.search(query, "de")
    assert (search.reading.text, search.hits.summary) == ("absagen", "28 uses in 28 sentences")
    first, second, *_, last = search.examples()
    assert (marked(first, "de"), marked(first, "en")) == (["sagte", "ab"], ["cancelled"])
    assert (marked(second, "en"), marked(last, "de")) == (["calls", "off"], ["absagen"])
    assert first.senses == second.senses != []


def test_so_is_one_that_the_corpus_never_has_whole(source):
    search = source.search("call off")
    assert (len(search.hits), search.single_words) == (12, [])
    assert marked(next(search.examples()), "de") == ["sagt", "ab"]


def test_a_part_alone_is_found_as_written_and_leads_to_the_whole(source):
    assert source.search("sagte", "de").phrases[0] == {"text": "absagen"}
    assert {own for e in source.search("ab", "de").examples() for own in marked(e, "de")} == {"ab"}


def test_two_words_that_the_corpus_has_together_stay_two(source):
    search = source.search("zu sagen", "de")
    assert (search.reading.text, len(search.hits)) == ("zu sagen", 4)


def test_the_tag_page_leads_from_either_part_to_the_verb(table):
    client = TestClient(create_app(table), base_url="http://localhost")
    page = client.post("/tag", data={"text": "Sie sagte den Termin ab.", "lang": "de"}).text
    verb, _, particle = re.findall(r'href="([^"]*)">All its senses', page)
    assert verb == particle
    assert "28 uses in 28 sentences" in client.get(html.unescape(verb)).text


def test_the_glossary_has_the_whole_verbs(table, tmp_path):
    entries = export_table(table, tmp_path / "terms.csv", langs="de,en")
    terms = {entry.terms["de"][0].text: entry.terms["en"] for entry in entries}
    assert {term.text for term in terms["absagen"]} == {"cancel", "call off"}
    assert min(term.uses for term in terms["absagen"]) >= 12


def test_a_repeated_sentence_is_no_rival_of_itself(source):
    assert not [own for own in find_rivals(source.table, source.concordance) if own.is_string]
