"""What turns a context into scores for the options of a word."""
