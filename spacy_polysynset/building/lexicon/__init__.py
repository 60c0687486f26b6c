"""Each language's words, lemmas and phrases."""
