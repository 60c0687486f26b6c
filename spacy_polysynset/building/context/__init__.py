"""The word vectors, and what they say of a context."""
