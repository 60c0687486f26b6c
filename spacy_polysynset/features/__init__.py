"""Senses as features for other models. A synset has one ID in every language."""

from spacy_polysynset.features.arrays import bag_of_synsets, token_arrays

__all__ = ["bag_of_synsets", "token_arrays"]
