"""Finding a corpus's terms and their translations in its concordance."""
