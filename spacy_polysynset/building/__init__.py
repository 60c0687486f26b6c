"""From a corpus to a table. Tagging imports nothing from here."""
