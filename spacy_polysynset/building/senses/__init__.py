"""From linked words to synsets and their members."""
