"""The other taggers that `tagging.py` runs, their accuracy, and the plot of it against speed."""

from itertools import chain

LETTERS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
LESK, PYWSD = "NLTK's Lesk", "pywsd"


def choosers():
    """Each takes a sentence's words and lemmas, then a lemma and its part of speech.

    It returns a synset's offset in WordNet 3.0, or None.
    """
    import pywsd
    from nltk.wsd import lesk

    # By default it would download another wordnet than the one that ALL is tagged with.
    pywsd._wordnet.LEXICON = "omw-en:1.4"

    def with_lesk(words, lemmas, lemma, pos):
        synset = lesk(words, lemma, LETTERS[pos])
        return synset and synset.offset()

    def with_pywsd(words, lemmas, lemma, pos):
        context, lemma = " ".join(lemmas), lemma.replace("_", " ")
        try:
            synset = pywsd.simple_lesk(context, lemma, LETTERS[pos], context_is_lemmatized=True)
        except IndexError:
            # The word has no sense with that part of speech.
            return None
        return synset and int(synset.id.split("-")[2])

    return {LESK: with_lesk, PYWSD: with_pywsd}


def doc_taggers(nlp):
    """Each takes a doc that has its lemmas and parts of speech already."""
    from spacy_wordnet.wordnet_annotator import WordnetAnnotator

    def tagger(choose):
        def tag(doc):
            words, lemmas = [token.text for token in doc], [token.lemma_ for token in doc]
            return [choose(words, lemmas, t.lemma_, t.pos_) for t in doc if t.pos_ in LETTERS]

        return tag

    peers = {name: tagger(choose) for name, choose in choosers().items()}
    return {"spacy-wordnet": WordnetAnnotator(nlp, "wordnet"), **peers}


def accuracies(run):
    """Return whether each peer is right on each word of ALL. Like us, they fall back to sense 1."""
    from nltk.corpus import wordnet

    from spacy_polysynset.corpus.lines import read_lines
    from spacy_polysynset.evaluate.all_words import read_sentences

    rows = map(str.split, read_lines(run.file("wsd/all-words/ALL.gold.key.txt")))
    gold = {
        name: {wordnet.lemma_from_key(key).synset().offset() for key in keys}
        for name, *keys in filter(None, rows)
    }

    def judge(choose, words, instances):
        texts, lemmas, _ = map(list, zip(*words, strict=True))
        for each in instances:
            first = (synset.offset() for synset in wordnet.synsets(each.lemma, LETTERS[each.pos]))
            given = choose(texts, lemmas, each.lemma, each.pos) or next(first, None)
            yield given in gold[each.id]

    sentences = list(read_sentences(run.file("wsd/all-words/ALL.data.xml")))
    return {
        name: list(chain.from_iterable(judge(choose, *sentence) for sentence in sentences))
        for name, choose in choosers().items()
    }


def plot(points, unscored, path):
    """`points` has each tagger's words a second and F1; `unscored` the speeds of the rest."""
    import matplotlib.figure

    from spacy_polysynset.evaluate.plots import STYLE

    with matplotlib.rc_context(STYLE):
        canvas = matplotlib.figure.Figure((6.4, 3.4), layout="constrained")
        axes = canvas.subplots()
        for name, point in points.items():
            axes.plot(*point, "o", color="#1b6ca8" if name.startswith("polysynset") else "#c8553d")
            axes.annotate(name, point, (0, 7), textcoords="offset points", ha="center")
        for name, speed in unscored.items():
            axes.axvline(speed, color="#c8553d", linestyle=":")
            label = f"{name} (picks no sense) "
            axes.text(speed, 0.03, label, ha="right", transform=axes.get_xaxis_transform())
        axes.set(xscale="log", xlabel="Words a second, without the tokeniser", ylabel="F1 on ALL")
        axes.margins(0.15)
        axes.grid(alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
        canvas.savefig(path, metadata={"Date": None, "Creator": None})
