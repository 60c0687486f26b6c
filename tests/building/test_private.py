"""Addresses, long numbers, keys and passwords stay out of everything but the concordance."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_polysynset import build
from spacy_polysynset.building.shards.private import mark_private
from spacy_polysynset.concordance import Concordance, Concordancer
from spacy_polysynset.corpus.tokens import Tokenizer

PRIVATE = [
    *("jo.walrus@example.net", "o'walrus+tag@example.net", "jo@intranet", "jo(at)example.net"),
    *("jo.walrus @ example.net", "mailto:jo@example.net", "иван@пример.рф", "@walrus"),
    *("https://example.net/walrus-puffin?id=x", "www.example.net", "wiki.example.invalid/puffin"),
    *("http : / / example.net / walrus", "EXAMPLE.COM", "192.0.2.7", "2001:db8::7", "host:8080"),
    *("+44 20 7946 0958", "(020) 7946-0958", "+33\xa01\xa099\xa000\xa012\xa034", "555-0142"),
    *("NL02 ABCD 0123 4567 89", "NL02ABCD0123456789", "5500 0000 0000 0004", "ACC-481516"),
    *("3f2a9c1e-7b4d-4e8a-9c3b-5d6e7f8a9b0c", "key_test_qwhfkzjdnvbxmsleo", "xKqPzRtLmNbVcWaE"),
    *("AB3DE-FGHJK-LMNPQ", "QWHF-KZJD-NVBX-MSLE", "dGhpcyBpcyBub3Q9", "user=walrus"),
    *("Walrus2031", "Wal!rus", "pa$$word", "W4l&rus", "password:walrus", "C:\\Users\\walrus"),
]
TERMS = """IPv6 MP3 A4 H2O H5N1 B2B 3D 1080p 21st COVID-19 UTF-8 ISO-8859-1 ISO27001 SHA-256 x86_64
    Base64 HTML5 float32 i18n 802.11ac 24-hour 100prozentig 20%iger CO2-Emissionen MP3-Player
    and/or TCP/IP km/h C++ C# .NET ASP.NET Node.js R&D e.g. U.S. z.B. PostgreSQL XMLHttpRequest
    amig@s Leser*innen Leser:innen mother-in-law 1999 3.5 10:30 Wi-Fi""".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def marked():
    """Returns a text's private tokens, joined."""
    tokenizers = {language: Tokenizer(language) for language in ("en", "de", "zh")}

    def marked(text, language="en"):
        tokenizer = tokenizers[language]
        sentences, spaces = tokenizer.tokenise(texts := ["", text, "Nothing here."])
        marks = mark_private(texts, sentences, spaces, tokenizer.forms)
        return "".join(tokenizer.forms[form] for form in sentences.values[marks])

    return marked


@pytest.mark.parametrize("text", PRIVATE)
def test_every_piece_is_marked_and_nothing_beside_it(marked, text):
    def letters(text):
        return re.sub(r"\W", "", text)

    for language, frame in [("en", "Use {}."), ("de", "Nimm „{}“, bitte."), ("zh", "请用{}。")]:
        assert letters(marked(frame.format(text), language)) == letters(text), language


def test_terms_are_words(marked):
    assert [term for term in TERMS if marked(f"Use {term}, or not.")] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Password: walrus", "walrus"),
        ("Mot de passe : walrus", "walrus"),
        ("Das Passwort lautet jetzt walrus7.", "walrus7"),
        ("Your PIN is 4821.", "4821"),
        ("The password is incorrect.", ""),
        ("Note: walrus", ""),
    ],
)
def test_a_password_is_known_by_what_announces_it(marked, text, expected):
    assert marked(text) == expected


def test_only_private_text_is_marked_in_any_mixture(marked):
    @given(st.lists(st.sampled_from(PRIVATE + TERMS), max_size=6))
    def check(parts):
        found = marked(" and then ".join(parts))
        assert re.sub(r"\W", "", found) == re.sub(r"\W", "", "".join(filter(PRIVATE.count, parts)))

    check()


SECRETS = ["jo.walrus@example.net", "+44 20 7946 0958", "NL02 ABCD 0123 4567 89", "river-puffin#77"]
PIECES = re.compile("walrus|example|puffin|7946|0958|nl02|abcd|0123|4567|\\+44", re.I)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, example_rows, write):
    folder = tmp_path_factory.mktemp("private")
    frames = [
        {"en": "The customer wants {} today.", "de": "Der Kunde will heute {}."},
        {"en": "We see {} in the house.", "de": "Wir sehen {} im Haus."},
        {"en": "{} opens the door.", "de": "{} öffnet die Tür."},
    ]
    rows = [
        {language: text.format(thing) for language, text in frame.items()}
        for thing in [*SECRETS, "IPv6", "MP3"]
        for frame in frames
    ]
    write(folder / "in", [*example_rows("en", "de"), *rows])
    return folder


@pytest.fixture(scope="module")
def table(folder):
    return build(folder / "in", folder / "table")


def test_a_table_holds_terms_and_no_piece_of_a_secret(table):
    texts = [value for value in table.archive.section().values() if isinstance(value, list | dict)]
    assert not PIECES.findall(
        re.sub(r"\.[0-9a-f]{6}\b", "", str(texts)).replace(table.fingerprint, "")
    )
    for term in "IPv6", "MP3":
        assert [synset.members["de"] for synset in table.lookup(term, "en")] == [[term]]
    assert table.lookup("river", "en")[0].members == {"en": ["river"], "de": ["Fluss"]}
    assert list(table.meta["report"]["skipped"].values()) == [len(SECRETS) * 3 * 2]


def test_the_concordance_finds_a_secret_but_never_suggests_one(folder, table):
    with Concordance.for_table(folder / "table") as sentences:
        concordance = Concordancer(table, sentences)
        for secret in SECRETS:
            assert len(concordance.search(secret, "en").hits) == 3
        assert concordance.search("custommer").suggestions
        for near_miss in "jo.walrus@example.nez", "7947", "ABCE", "puffin#78":
            assert not PIECES.findall(str(concordance.search(near_miss).suggestions))
        for pattern in "jo*", "*@*", "*a*", "79*", "*puf*":
            assert not PIECES.findall(str(concordance.search(pattern).fitting_words))
        assert concordance.search("cust*").fitting_words


def test_a_lemma_that_a_file_gives_does_not_bring_a_secret_in(tmp_path, made_up):
    rows = made_up(60, ("en", "de"), special=[dict.fromkeys(("en", "de"), SECRETS[0])])
    for language in "en", "de":
        with (tmp_path / f"mail.{language}.conllu").open("w") as file:
            for row in rows:
                for n, form in enumerate(row[language].rstrip(".").split(), 1):
                    print(n, form, form, *"_" * 7, sep="\t", file=file)
                print(file=file)
    table = build(list(tmp_path.glob("*.conllu")), tmp_path / "table")
    assert not PIECES.findall(str(table.part("en").lexicon.words))
