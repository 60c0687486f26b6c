"""Resource files: one for each language, with messages that are paired by their keys."""
