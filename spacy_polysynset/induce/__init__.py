"""From aligned shards to synsets."""
