"""Choosing senses and translations for word ids. It knows nothing of spaCy."""
