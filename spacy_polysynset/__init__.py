"""Word senses for spaCy, learned from translations."""
