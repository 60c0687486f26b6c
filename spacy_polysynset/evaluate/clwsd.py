"""Cross-lingual WSD: translate an English noun in its sentence, as translators did."""

from spacy_polysynset.evaluate import semeval
from spacy_polysynset.evaluate.figures import Result, measure
from spacy_polysynset.evaluate.run import NO_CONTEXT, Pipeline, Run
from spacy_polysynset.evaluate.semeval import Item, NounInContext

# Van Gompel and van den Bosch (2013), on the test set.
WSD2 = {
    "best": {"es": 21.88, "fr": 23.93, "it": 19.90, "nl": 18.61, "de": 16.43},
    "oof": {"es": 49.91, "fr": 50.65, "it": 42.41, "nl": 41.83, "de": 36.45},
}
MEASURES = [("best", "best", semeval.best, 1), ("oof", "out-of-five", semeval.out_of_five, 5)]


def evaluate(run: Run) -> Result:
    """Score `pipe.translate` on Trial1 (dev) or Trial2 (test)."""
    test = run.split == "test"
    trial = f"{semeval.FOLDER}/Trial{2 if test else 1}"
    sentences = semeval.read_sentences(run.file(f"{trial}_input.zip"))
    gold = semeval.read_gold(run.file(f"{trial}_gold.zip"))
    langs = run.languages(semeval.LANGUAGES)
    answers = _translate(run.tagger("en"), sentences, langs)
    if test:
        archive = run.file(f"{trial}_baselines.zip")
        baselines = {kind: semeval.read_answers(archive, kind) for kind in WSD2}
    else:
        plain = _translate(run.tagger("en", context=False), sentences, langs)
        baselines = dict.fromkeys(WSD2, plain)

    figures = []
    for lang in langs:
        for kind, name, score, count in MEASURES:
            ours, theirs = (
                [score(given.get(item, [])[:count], gold[lang][item]) for item in sentences]
                for given in (answers[lang], baselines[kind][lang])
            )
            against = "organisers" if test else NO_CONTEXT
            published = {"WSD2": WSD2[kind][lang]} if test else {}
            figures.append(measure(f"{lang} {name}", ours, theirs, against, references=published))
    misses = [
        f"{lang} {sentence}\n   ours: {', '.join(answers[lang][item])}\n   gold: {gold[lang][item]}"
        for lang in langs
        for item, sentence in sentences.items()
        if not semeval.best(answers[lang][item][:1], gold[lang][item])
    ]
    sizes = (f"{lang} {int(run.table.part(lang).counts.sum()):,}" for lang in langs)
    notes = [f"Tagged words and phrases in the table's corpus: {'; '.join(sizes)}."]
    if test:
        notes.append("WSD2 (van Gompel and van den Bosch 2013) trained on the whole of Europarl.")
    return run.result("clwsd", figures, notes, misses)


def _translate(
    tagger: Pipeline, sentences: dict[Item, NounInContext], langs: list[str]
) -> dict[str, dict[Item, list[str]]]:
    answers: dict[str, dict[Item, list[str]]] = {lang: {} for lang in langs}
    for item, sentence in sentences.items():
        token = tagger.token_at(sentence.text, sentence.head)
        for lang in langs:
            ranked = (lemma.lower() for lemma, _ in tagger.pipe.translate(token, lang))
            answers[lang][item] = list(dict.fromkeys(ranked))[:5]
    return answers
