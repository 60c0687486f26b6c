"""Sentence alignment, for texts that translate each other but not line by line."""

from spacy_polysynset.sentences.aligner import Link, align_documents, align_sentences
from spacy_polysynset.sentences.splitting import Sentence, split_sentences

__all__ = ["Link", "Sentence", "align_documents", "align_sentences", "split_sentences"]
