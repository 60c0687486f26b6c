"""Small corpora of made-up words, whose right translations are known."""

import random

import pytest

from spacy_polysynset import Settings, build


@pytest.fixture(scope="session")
def word():
    def word(concept, language):
        rng = random.Random(f"{concept} {language}")
        return "".join(rng.choice("bdfgklmpvz") + rng.choice("aiou") for _ in range(3)) + "k"

    return word


@pytest.fixture(scope="session")
def made_up(word):
    """Makes rows translated word for word. Every third holds one of the `special` groups."""

    def made_up(count, languages=("en", "de", "es"), seed=0, concepts=range(40), special=()):
        rng, rows = random.Random(seed), []
        for number in range(count):
            groups = [{k: word(c, k) for k in languages} for c in rng.sample(concepts, 5)]
            if special and number % 3 == 0:
                groups.insert(rng.randrange(6), rng.choice(special))
            rows.append({k: " ".join(group[k] for group in groups) + "." for k in languages})
        return rows

    return made_up


@pytest.fixture(scope="session")
def write():
    """Writes rows to a folder, as one file a language."""

    def write(folder, rows, name="corpus"):
        folder.mkdir(parents=True, exist_ok=True)
        for language in dict.fromkeys(language for row in rows for language in row):
            text = "".join(f"{row.get(language, '')}\n" for row in rows)
            (folder / f"{name}.{language}").write_text(text, "utf-8")
        return folder

    return write


@pytest.fixture
def table_of(write, tmp_path_factory):
    def table_of(rows, overrides=None, **options):
        folder = tmp_path_factory.mktemp("build")
        settings = Settings.load(None, {"corpus.seed_alignment": False} | (overrides or {}))
        return build(write(folder / "in", rows), folder / "table", settings=settings, **options)

    return table_of
