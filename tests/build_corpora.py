"""Small corpora of made-up words, whose right translations are known."""

import random
from pathlib import Path

EXAMPLE = Path(__file__).parent.parent / "examples" / "corpus"


def word(concept, language):
    rng = random.Random(f"{concept} {language}")
    return "".join(rng.choice("bdfgklmpvz") + rng.choice("aiou") for _ in range(3)) + "k"


def made_up(count, languages=("en", "de", "es"), seed=0, concepts=range(40), special=()):
    """Rows translated word for word. Every third holds one of the `special` groups of words."""
    rng, rows = random.Random(seed), []
    for number in range(count):
        groups = [{k: word(c, k) for k in languages} for c in rng.sample(concepts, 5)]
        if special and number % 3 == 0:
            groups.insert(rng.randrange(6), rng.choice(special))
        rows.append({k: " ".join(group[k] for group in groups) + "." for k in languages})
    return rows


def write(folder, rows, name="corpus"):
    folder.mkdir(parents=True, exist_ok=True)
    for language in dict.fromkeys(language for row in rows for language in row):
        text = "".join(f"{row.get(language, '')}\n" for row in rows)
        (folder / f"{name}.{language}").write_text(text, "utf-8")
    return folder


def example_rows(*languages):
    sides = [(EXAMPLE / f"example.{k}").read_text("utf-8").splitlines() for k in languages]
    return [dict(zip(languages, lines, strict=True)) for lines in zip(*sides, strict=True)]


def translations(table, text, source, target):
    return {member for synset in table.lookup(text, source) for member in synset.members[target]}
