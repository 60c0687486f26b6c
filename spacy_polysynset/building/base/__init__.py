"""Building on a base table: its concepts and members, plus dictionaries and translations."""
