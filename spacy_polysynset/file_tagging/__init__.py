"""Tagging files: from passages of text, in batches, to records."""
